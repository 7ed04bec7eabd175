"""Minimise the largest of many affine pieces, in floats. The answer is only ever a hint."""

from collections.abc import Callable
from typing import Any

import numpy as np

from certify.games.scaled import Floats

LARGEST = 1e7  # no variable or price above this helps, in a game scaled to about [0, 1]
TOLERANCE = 1e-9
_ENTRIES_AT_ONCE = 20_000
_MOST_ENTRIES = 200_000


def solved(cost: Floats, **constraints: Any) -> Floats | None:
    """The minimiser of a linear program, or None if the solver gives none."""
    from scipy.optimize import linprog  # slow to import, and most checks do without it

    point: Floats | None = linprog(cost, **constraints, options={"presolve": False}).x
    return point


def lowest(
    values: Callable[[Floats], Floats],
    slopes: Callable[[Floats], Floats],
    cost: Floats,
    most: float = LARGEST,
    is_mixture: bool = False,
) -> tuple[float, Floats]:
    """The least cost·x + max values(x) found for 0 ≤ x ≤ `most`, and that x.

    `slopes` gives the gradients of the pieces with the given indices. In a large program only
    the pieces that have been among the largest enter, until a budget is spent.
    """
    size = len(cost)
    constants = values(np.zeros(size))
    point = np.full(size, is_mixture / size)
    now = values(point)
    best, reached = (float(cost @ point + now.max()), point), -np.inf
    total = {"A_eq": [[0] + [1] * size], "b_eq": [1]} if is_mixture else {}
    used, batch = np.zeros(0, int), max(_ENTRIES_AT_ONCE // size, 2)
    while len(used) * size < _MOST_ENTRIES:
        above = np.setdiff1d(np.flatnonzero(now > reached + TOLERANCE), used)
        if not len(above):
            break
        used = np.append(used, above[np.argsort(-now[above])[:batch]])
        found = solved(
            np.append(1, cost),
            A_ub=np.column_stack([-np.ones(len(used)), slopes(used)]),
            b_ub=-constants[used],
            bounds=[(-LARGEST, None)] + [(0, most)] * size,
            **total,
        )
        if found is None:
            break
        reached, point = found[0], np.clip(found[1:], 0, most)
        now = values(point)
        best = min(best, (float(cost @ point + now.max()), point), key=lambda each: each[0])
    return best


def safest_mixture(losses: Floats) -> tuple[float, Floats]:
    """The mixture of the columns whose worst row is least, after that row's value."""
    free = np.zeros(losses.shape[1])
    return lowest(lambda mix: losses @ mix, lambda rows: losses[rows], free, is_mixture=True)
