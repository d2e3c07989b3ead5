"""Making witnesses by hand, so that they can be made false."""

import numpy as np

from lifecore import LIFE, Pattern
from lifecore.engines.work import MEMORY, Meter, memory_for
from lifecore.fate.endings.nets.search import NetDecider
from lifecore.fate.finding import Search
from lifecore.fate.searching.budgets import Budgets
from lifecore.fate.searching.history import History
from lifecore.objects.orbit import Orbit


def history_of(pattern, memory=MEMORY):
    """Of a pattern or of Life's cells, where they lie."""
    pattern = pattern if isinstance(pattern, Pattern) else Pattern.from_cells(pattern, LIFE)
    return History(pattern.shape, pattern.rule, Meter(memory=memory))


def orbit_of(pattern, period, dx=0, dy=0):
    """The real first phases, with whatever period and shift are claimed."""
    phases = [pattern.advance(time).cells for time in range(period)]
    return Orbit(pattern.rule, np.concatenate(phases), np.cumsum([0, *map(len, phases)]), dx, dy)


def ending_of(pattern):
    """The ending that the search finds, and the history."""
    history = history_of(pattern)
    ending, _ = Search(history, Budgets.of(pattern.population, 4)).ending()
    history.meter.budget = float("inf")
    return ending, history


def kind_found(pattern, effort=1):
    """The kind of ending that the search finds at that effort, with nothing described."""
    budgets = Budgets.of(pattern.population, effort)
    history = History.of(pattern, Meter(budgets.search, memory=memory_for(effort)))
    return type(Search(history, budgets).ending()[0]).__name__


def decider_for(decider, history, effort):
    """One that is asked on its own, with all the work of a last resort."""
    budgets = Budgets.of(history.population(0), effort)
    subject = Search(history, budgets).subject
    history.meter.budget = budgets.aside
    return decider(subject)


def net_of(pattern):
    """The net that is found without watching first, or None; and the history."""
    history = history_of(pattern)
    net = decider_for(NetDecider, history, 4).net()
    history.meter.budget = float("inf")
    return net, history
