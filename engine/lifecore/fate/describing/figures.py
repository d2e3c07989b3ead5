"""The columns of one still life, oscillator or spaceship are found here, in groups.

A function that takes an `attempt` gives None for any column that it has to give up.
"""

from lifecore.fate.checking.ending import Columns
from lifecore.fate.describing.attempts import Attempts
from lifecore.objects import appearance, statistics
from lifecore.objects.constellation import Constellation
from lifecore.rule import Rule, ranges

_NEITHER = None, None


def of_activity(whole: Constellation, fate: str) -> Columns:
    """Returns the heat, and whichever of the rotor, temperature and volatility the fate has."""
    activity = statistics.activity(whole)
    columns: Columns = {"heat": activity.heat}
    if fate != "spaceship":
        columns["rotor"] = activity.rotor
        columns["stator"] = activity.active - activity.rotor
        columns["temperature"] = activity.temperature
    if fate == "oscillator":
        columns["volatility"] = activity.volatility
        columns["strict_volatility"] = activity.strict_volatility
    return columns


def population_range(whole: Constellation, attempt: Attempts) -> Columns:
    """Returns the least and the greatest population of any phase."""
    found = attempt("min_population or max_population", statistics.population_range, whole)
    least, greatest = found or _NEITHER
    return {"min_population": least, "max_population": greatest}


def of_form(whole: Constellation, attempt: Attempts) -> Columns:
    """Returns the apgcode, the mod and the symmetry."""
    form = appearance.Appearance(whole)
    return {
        "apgcode": attempt("apgcode", form.apgcode),
        "mod": attempt("mod", form.mod),
        "symmetry": form.symmetry(),
    }


def envelope(whole: Constellation, attempt: Attempts) -> Columns:
    """Returns the width and height of a box that holds every phase, and moves with a ship."""
    found = attempt("envelope_width or envelope_height", appearance.envelope, whole)
    width, height = found or _NEITHER
    return {"envelope_width": width, "envelope_height": height}


def rule_range(transitions: int, rule: Rule, attempt: Attempts) -> Columns:
    """Returns the least and the greatest rule that agree with `rule` on some transitions."""
    found = attempt("min_rule or max_rule", ranges.rule_range, transitions, rule)
    least, greatest = found or _NEITHER
    return {"min_rule": least, "max_rule": greatest}
