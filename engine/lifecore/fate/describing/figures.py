"""The columns of one still life, oscillator or spaceship, in groups that may each be given up."""

from lifecore.fate.checking.ending import Columns
from lifecore.fate.describing.attempts import Attempts
from lifecore.objects import appearance, statistics
from lifecore.objects.constellation import Constellation

_NEITHER = None, None


def of_activity(whole: Constellation, fate: str) -> Columns:
    activity = statistics.activity(whole)
    columns: Columns = {"heat": activity.heat}
    if fate != "spaceship":
        columns["rotor"], columns["stator"] = activity.rotor, activity.active - activity.rotor
        columns["temperature"] = activity.temperature
    if fate == "oscillator":
        columns["volatility"] = activity.volatility
        columns["strict_volatility"] = activity.strict_volatility
    return columns


def population_range(whole: Constellation, attempt: Attempts) -> Columns:
    found = attempt("min_population or max_population", statistics.population_range, whole)
    least, greatest = found or _NEITHER
    return {"min_population": least, "max_population": greatest}


def of_form(whole: Constellation, attempt: Attempts) -> Columns:
    form = appearance.Appearance(whole)
    return {
        "apgcode": attempt("apgcode", form.apgcode),
        "mod": attempt("mod", form.mod),
        "symmetry": form.symmetry(),
    }


def envelope(whole: Constellation, attempt: Attempts) -> Columns:
    found = attempt("envelope_width or envelope_height", appearance.envelope, whole)
    width, height = found or _NEITHER
    return {"envelope_width": width, "envelope_height": height}


def rule_range(whole: Constellation, attempt: Attempts) -> Columns:
    least, greatest = attempt("min_rule or max_rule", statistics.rule_range, whole) or _NEITHER
    return {"min_rule": least, "max_rule": greatest}
