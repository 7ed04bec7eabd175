"""Exact upper hulls. Against one action, a mixture matters only through a point in the plane."""

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from itertools import pairwise

from certify.model.game import Mixture

Blended = dict[int, Fraction]  # a mixture, by the rows that it uses


def dense(mix: Blended, size: int) -> Mixture:
    weights = [Fraction(0)] * size
    for row, weight in mix.items():
        weights[row] = weight
    return tuple(weights)


def between(left: Blended, right: Blended, share: Fraction) -> Blended:
    """`share` of the way from one mixture to the other."""
    rows = left.keys() | right.keys()
    return {row: (1 - share) * left.get(row, 0) + share * right.get(row, 0) for row in rows}


def upper_hull(xs: Sequence[int], ys: Sequence[int]) -> list[int]:
    """The rows at the hull's corners, from left to right."""
    hull: list[int] = []
    for x, y, row in sorted(zip(xs, ys, range(len(xs)), strict=True)):
        if hull and xs[hull[-1]] == x:
            hull.pop()
        while len(hull) > 1:
            a, b = hull[-2:]
            if (ys[b] - ys[a]) * (x - xs[a]) > (y - ys[a]) * (xs[b] - xs[a]):
                break
            hull.pop()
        hull.append(row)
    return hull


def falling_hull(xs: Sequence[int], ys: Sequence[int]) -> list[int]:
    """From the highest corner rightwards: where more of x costs y."""
    hull = upper_hull(xs, ys)
    peak = max(range(len(hull)), key=lambda place: (ys[hull[place]], place))
    return hull[peak:]


@dataclass(frozen=True)
class Choice:
    mix: Blended | None  # None if no mixture meets the constraint
    value: Fraction  # the best row's Lagrangian, which the mixture reaches
    multiplier: Fraction


def best_under(slacks: Sequence[int], payoffs: Sequence[int], least: int) -> Choice:
    """max payoffs·x over the mixtures with slacks·x ≥ 0, or the value `least` if there is none."""
    hull = falling_hull(slacks, payoffs)
    if slacks[hull[0]] >= 0:
        return Choice({hull[0]: Fraction(1)}, Fraction(payoffs[hull[0]]), Fraction(0))
    for a, b in pairwise(hull):
        if slacks[b] >= 0:
            slope = Fraction(payoffs[a] - payoffs[b], slacks[b] - slacks[a])
            share = Fraction(-slacks[a], slacks[b] - slacks[a])
            return Choice({a: 1 - share, b: share}, payoffs[a] + slope * slacks[a], slope)
    return Choice(None, Fraction(least), Fraction(payoffs[hull[0]] - least, -slacks[hull[-1]]))
