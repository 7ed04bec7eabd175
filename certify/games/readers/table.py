"""One player's payoffs from any source, and two such tables as one game."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import NoReturn

from certify.formats.files import tell
from certify.formats.numbers import Ratio, quoted
from certify.formats.payoffs import Payoffs
from certify.formats.tree import Labels
from certify.model import limits
from certify.model.errors import FieldError, InputError
from certify.model.game import Game, Matrix
from certify.model.security import Security

_AXES = ("row", "column")
_SUMMARY = re.compile(
    r"\b((sub)?total|gesamt|ergebnis|totaal)|合计|合計|総計|总计|итог|"
    r"^\W*(sum|summ?[ae]|soma?|somm[ae]|all|overall|margins?|mean|median|average|avg|max|min|[σ∑])\W*$",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class Described:
    """Where cells are ranges, `game` holds their low ends and `upper` their high ends."""

    game: Game
    upper: Game | None = None
    security: Security | None = None
    title: str | None = None
    players: tuple[str, ...] = ()

    def changed(self, change: Callable[[Game], Game]) -> "Described":
        return replace(self, game=change(self.game), upper=self.upper and change(self.upper))


@dataclass(frozen=True)
class Table:
    name: str
    ends: tuple[Matrix, Matrix]  # of each cell's range
    labels: tuple[Labels, Labels] = ((), ())  # of the rows, and of the columns
    unsure: tuple[bool, bool] = (False, False)  # whether the first row, or column, may be labels
    ambiguous: bool = False  # whether every cell could be one payoff or two: 2,1 or (2,50)


def _lines(matrix: Matrix, axis: int) -> Iterator[tuple[int, ...]]:
    """The numerators of each row, or of each column."""
    return iter(matrix.columns) if axis else zip(*matrix.columns, strict=True)


def swapped(game: Game) -> Game:
    """The same game, led by the other player."""
    new = [Matrix(tuple(_lines(m, 0)), m.denominator) for m in (game.follower, game.leader)]
    return Game(new[0], new[1], game.follower_actions, game.leader_actions)


def parse_range(cell: str, parse: Callable[[str], Ratio]) -> tuple[Ratio, Ratio]:
    texts = [text.strip() for text in cell.split("..")]
    # Both 1...5 and -5..5% could be read in two ways.
    if len(texts) != 2 or "" in texts or "..." in cell or cell.count("%") == 1:
        raise InputError(f"{quoted(cell)} is not a range; write one like 0.07..0.09 or 7%..9%")
    low, high = map(parse, texts)
    if Fraction(*low) > Fraction(*high):
        raise InputError(f"{quoted(cell)} is a reversed range; write the low end first")
    return low, high


def read_cells(
    rows: list[list[str]], parse: Callable[[str], Ratio], fail: Callable[..., NoReturn]
) -> tuple[Matrix, Matrix]:
    """The low and high ends. `fail` takes a cause, then the row and column at fault, if any."""
    width = len(rows[0])
    if len(rows) * width > limits.PAYOFFS:
        fail(f"has more than {limits.PAYOFFS:,} payoffs", len(rows) - 1)

    def matrix(end: int) -> Matrix:
        payoffs = Payoffs(fail)
        for i, row in enumerate(rows):
            if len(row) != width or not row:
                cause = f"row {i + 1} has {len(row)} payoffs" + f", but row 1 has {width}" * (i > 0)
                fail(f"{cause}; write one per follower action, with a point for decimals", i)
            for j, cell in enumerate(row):
                try:
                    ratio = parse_range(cell, parse)[end] if ".." in cell else parse(cell)
                except InputError as error:
                    fail(str(error), i, j)
                payoffs.add(ratio)
        return payoffs.matrix(width)

    low = matrix(0)
    return low, matrix(1) if any(".." in "|".join(row) for row in rows) else low


def _matched(leader: Table, follower: Table, axis: int) -> Sequence[int]:
    """Where the follower's table has each of the leader's rows, or columns."""
    labels = leader.labels[axis], follower.labels[axis]
    ours, theirs = ([str(label).casefold() for label in each] for each in labels)
    places = {label: k for k, label in enumerate(theirs)}
    if ours != theirs and sorted(ours) == sorted(places):
        tell(f"{follower.name}: its {_AXES[axis]}s were matched to the leader's by their labels.")
        return [places[label] for label in ours]
    if ours != theirs and all(isinstance(each, tuple) and each for each in labels):
        our, their = next(map(quoted, x) for x in zip(ours, theirs, strict=True) if x[0] != x[1])
        cause = f"has the label {their} where leader_payoffs has {our}; both need the same actions"
        raise FieldError("follower_payoffs", cause)
    return range(leader.ends[0].shape[axis])


def _question_first_line(leader: Table, follower: Table, axis: int) -> None:
    """Labels that are numbers give themselves away: they are distinct, and both tables agree."""
    matrices = leader.ends[0], follower.ends[0]
    ours, theirs = ({Fraction(x, m.denominator) for x in next(_lines(m, axis))} for m in matrices)
    shape, names = leader.ends[0].shape, leader.labels[axis]
    if ours == theirs and len(ours) == shape[1 - axis]:
        name = f", {quoted(str(names[0]))}," if names else ""
        doubt = (
            f"{leader.name}: the first {_AXES[axis]}{name} has the same numbers for both players, "
            "as labels would, such as a pivot table's header or the 0, 1 that pandas writes"
        )
        fix = "label both rows and columns, and leave the top left cell empty"
        if names and shape[axis] > 2:
            raise InputError(f"{doubt}; {fix}")
        tell(f"{doubt}. It was read as payoffs; if it is not, delete it, or {fix}.")


def question_totals(place: str, names: Sequence[str], across: list[tuple[int, ...]]) -> None:
    """A row or column of sums or means would pass for one more action."""
    last = len(across[0]) - 1
    named = [k for k in (0, last) if names and _SUMMARY.search(names[k])]
    for k in {*named, last} if last else ():
        parts = [(line[k], [*line[:k], *line[k + 1 :]]) for line in across]
        exact = any(all(sum(rest) == n * value for value, rest in parts) for n in (1, last))
        exact = exact and last > 1 and any(len(set(line)) > 1 for line in across)
        # Means may be weighted, and sums rounded.
        near = all(
            min(rest) <= value <= max(rest) or abs(sum(rest) - value) * 10 <= sum(map(abs, rest))
            for value, rest in parts
        )
        line = f"{place} {quoted(names[k]) if names else k + 1}"
        if near if k in named else exact and names:
            fix = "remove it, or give the action another name and place"
            raise InputError(f"{line} sums or averages the others; {fix}")
        if exact or k in named:
            tell(f"{line} may be a total, but was read as an action.")


def joined(leader: Table, follower: Table) -> Described:
    """Actions are matched by label, where both tables have labels."""
    Game(leader.ends[0], follower.ends[0])  # This refuses shapes that differ.
    rows, columns = orders = [_matched(leader, follower, axis) for axis in (0, 1)]
    low, high = (
        Matrix(tuple(tuple(end.columns[j][i] for i in rows) for j in columns), end.denominator)
        for end in follower.ends
    )
    names = []
    for axis, order in enumerate(orders):
        given = [leader.labels[axis], follower.labels[axis] if isinstance(order, range) else ()]
        names.append(next((each for each in given if isinstance(each, tuple) and each), None))
        if leader.unsure[axis] and follower.unsure[axis]:
            _question_first_line(leader, follower, axis)
        if names[axis] or leader.unsure[axis]:
            across = [line for each in (leader.ends[0], low) for line in _lines(each, 1 - axis)]
            question_totals(f"{leader.name}: the {_AXES[axis]}", names[axis] or (), across)
    lower, upper = Game(leader.ends[0], low, *names), Game(leader.ends[1], high, *names)
    return Described(lower, None if upper == lower else upper)
