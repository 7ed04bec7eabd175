"""The one shape of linear program that the search solves."""

from dataclasses import dataclass
from fractions import Fraction

from certify.games.scaled import Integers


@dataclass(frozen=True)
class Program:
    """max objective·y, where matrix·y ≤ bounds and y ≥ 0. It is bounded, and y = 0 is feasible."""

    matrix: Integers
    bounds: Integers
    objective: Integers


@dataclass(frozen=True)
class Solution:
    primal: list[Fraction]  # one per column
    dual: list[Fraction]  # one per row
