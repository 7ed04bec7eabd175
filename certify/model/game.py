"""A two-player game. Inside the package, actions count from 0; users count from 1."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import Annotated

from certify.model import limits
from certify.model.errors import FieldError
from certify.model.numbers import as_integers, common_denominator

# In a file an action is an integer counted from 1. Every other number is a string.
Action = Annotated[int, "action"]
Mixture = tuple[Fraction, ...]


def is_mixture(weights: Sequence[Fraction], size: int) -> bool:
    numerators, denominator = as_integers(filter(None, weights))
    return len(weights) == size and sum(numerators) == denominator and min(numerators) >= 0


@dataclass(frozen=True, repr=False)
class Matrix:
    """One player's payoffs, as integers over one denominator: `columns[j][i]` is U(i, j)."""

    columns: tuple[tuple[int, ...], ...]
    denominator: int

    @staticmethod
    def from_rows(rows: Sequence[Sequence[Fraction]]) -> Matrix:
        digits = min(limits.DENOMINATOR_DIGITS, limits.MATRIX_DIGITS // (len(rows) * len(rows[0])))
        common = common_denominator((v.denominator for row in rows for v in row), digits)
        scaled = ([v.numerator * (common // v.denominator) for v in row] for row in rows)
        return Matrix(tuple(zip(*scaled, strict=True)), common)

    @property
    def shape(self) -> tuple[int, int]:
        return len(self.columns[0]), len(self.columns)

    def rows(self) -> list[list[Fraction]]:
        rows = zip(*self.columns, strict=True)
        return [[Fraction(value, self.denominator) for value in row] for row in rows]

    def at(self, row: int, column: int) -> Fraction:
        return Fraction(self.columns[column][row], self.denominator)

    def least(self, column: int | None = None) -> Fraction:
        columns = self.columns if column is None else [self.columns[column]]
        return Fraction(min(map(min, columns)), self.denominator)

    def most(self, column: int | None = None) -> Fraction:
        columns = self.columns if column is None else [self.columns[column]]
        return Fraction(max(map(max, columns)), self.denominator)

    def against(self, mix: Mixture, columns: Sequence[int] | None = None) -> list[Fraction]:
        """U(x, j) for each of the columns j, by default all."""
        support = [row for row, weight in enumerate(mix) if weight]
        weights, common = as_integers(mix[row] for row in support)
        return [
            Fraction(
                sum(w * self.columns[j][row] for w, row in zip(weights, support, strict=True)),
                common * self.denominator,
            )
            for j in (range(len(self.columns)) if columns is None else columns)
        ]

    def expected(self, mix: Mixture, column: int) -> Fraction:
        return self.against(mix, [column])[0]


@dataclass(frozen=True)
class Game:
    """Rows are the leader's m actions, columns the follower's n."""

    leader: Matrix
    follower: Matrix
    leader_actions: tuple[str, ...] | None = None
    follower_actions: tuple[str, ...] | None = None

    def __post_init__(self) -> None:
        if self.leader.shape != self.follower.shape:
            rows, columns = self.follower.shape
            raise FieldError(
                "follower_payoffs",
                f"is {rows}×{columns}, but leader_payoffs is {self.m}×{self.n}; both need one "
                "row per leader action and one column per follower action",
            )
        for key, names, size in (
            ("leader_actions", self.leader_actions, self.m),
            ("follower_actions", self.follower_actions, self.n),
        ):
            if names is not None and len(names) != size:
                raise FieldError(key, f"has {len(names)} names for {size} actions")
            if names is not None and len(set(names) - {""}) != size:
                raise FieldError(key, "give each action a name of its own")

    @property
    def m(self) -> int:
        return self.leader.shape[0]

    @property
    def n(self) -> int:
        return self.leader.shape[1]

    def rivals(self, target: int) -> list[int]:
        return [action for action in range(self.n) if action != target]

    def leader_name(self, action: int) -> str:
        return self.leader_actions[action] if self.leader_actions else f"row {action + 1}"

    def follower_name(self, action: int) -> str:
        return self.follower_actions[action] if self.follower_actions else f"action {action + 1}"
