"""Gambit's strategic-form files, with flat payoffs or with outcomes."""

import re
from collections import Counter
from collections.abc import Callable
from typing import NoReturn, TypeVar

from certify.formats.numbers import Ratio, parse_ratio, quoted
from certify.formats.payoffs import Payoffs
from certify.games.readers.table import Described, swapped
from certify.model import limits
from certify.model.errors import InputError
from certify.model.game import Game

Item = TypeVar("Item")

_TOKEN = re.compile(r'"(?:\\.|[^"\\])*+"|[{}"]|[^\s{}",]+', re.DOTALL)


def _names(labels: list[str]) -> tuple[str, ...] | None:
    """Gambit lets labels be empty or repeated, and by default they are just 1, 2, 3."""
    if all(label in ("", str(number)) for number, label in enumerate(labels, 1)):
        return None
    uses = Counter(labels)
    numbered = tuple(f"{label} ({number})".lstrip() for number, label in enumerate(labels, 1))
    names = tuple(x if x and uses[x] == 1 else numbered[k] for k, x in enumerate(labels))
    return names if len(set(names)) == len(names) else numbered


class _Tokens:
    """`next` is the coming token, and is empty at the end of the file."""

    def __init__(self, text: str, name: str) -> None:
        self.text, self.name, self._matches = text, name, _TOKEN.finditer(text)
        self.next, self._next_at, self._at = "", 0, 0
        self.take()

    def take(self, form: str = "", wanted: str = "") -> str:
        """The token must match the pattern `form`, if there is one."""
        taken, self._at, match = self.next, self._next_at, next(self._matches, None)
        self.next, self._next_at = (match[0], match.start()) if match else ("", self._at)
        if self.next == '"':
            self.fail("a quotation mark is never closed")
        if form and not re.match(form, taken, re.IGNORECASE):
            self.fail(f"expected {wanted}, but found {quoted(taken) if taken else 'the end'}")
        return taken

    def fail(self, cause: str) -> NoReturn:
        line = self.text.count("\n", 0, self._at) + 1
        raise InputError(f"{self.name}:{line}: {cause}") from None

    def string(self, what: str) -> str:
        return re.sub(r'\\(["\\])', r"\1", self.take('"', f"{what} in double quotes")[1:-1])

    def braced(self, what: str, item: Callable[[str], Item]) -> list[Item]:
        self.take("{", f"`{{` before {what}")
        items = []
        while self.next != "}":
            items.append(item(what))
            if len(items) > limits.PAYOFFS:
                self.fail(f"{what} are more than {limits.PAYOFFS:,}")
        self.take()
        return items

    def number(self) -> Ratio:
        text = self.take()
        try:
            return parse_ratio(text)
        except InputError as error:
            self.fail(str(error))

    def whole(self, what: str, least: int, most: int) -> int:
        text = self.take()
        if not (text.isdecimal() and len(text) < 20 and least <= int(text) <= most):
            self.fail(f"expected {what} from {least} to {most:,}, but found {quoted(text)}")
        return int(text)

    def strategies(self, what: str) -> list[str]:
        """A player's labels, which are empty where the file gives only a count."""
        if self.next == "{":
            return self.braced(what, self.string)
        return [""] * self.whole("a count of strategies", 1, limits.PAYOFFS)

    def outcome(self, what: str) -> tuple[Ratio, Ratio]:
        self.take("{", f"`{{` before each of {what}")
        self.string("the outcome's name")
        payoffs = self.number(), self.number()
        self.take("}", "`}` after an outcome's two payoffs")
        return payoffs


def parse_nfg(text: str, name: str) -> Described:
    tokens = _Tokens(text, name)
    if tokens.next.upper() == "EFG":
        tokens.fail("is a game tree; in Gambit, save its strategic form as .nfg")
    for form in ("NFG$", "1$", "[RD]$"):
        tokens.take(form, "`NFG 1 R` at the start")
    title = tokens.string("the title").strip().partition("\n")[0].strip()
    if len(players := tokens.braced("the players' names", tokens.string)) != 2:
        tokens.fail(f"has {len(players)} players; certify needs two, a leader and a follower")
    tokens.take("{", "`{` before the strategies")
    rows, columns = (tokens.strategies(f"player {k}'s strategies") for k in (1, 2))
    tokens.take("}", "`}` after the two players' strategies")
    if not 0 < (cells := len(rows) * len(columns)) <= limits.PAYOFFS:
        tokens.fail(f"each player has at least one strategy and at most {limits.PAYOFFS:,} payoffs")
    if tokens.next.startswith('"'):
        tokens.take()  # the comment
    flat, outcomes = tokens.next != "{", [((0, 1), (0, 1))]  # Outcome 0 pays nothing.
    outcomes += [] if flat else tokens.braced("the outcomes", tokens.outcome)
    payoffs, found = [Payoffs(tokens.fail) for _ in players], 0
    while tokens.next and found <= 2 * limits.PAYOFFS:
        if flat:
            payoffs[found % 2].add(tokens.number())
        else:
            first, second = outcomes[tokens.whole("an outcome's number", 0, len(outcomes) - 1)]
            payoffs[0].add(first)
            payoffs[1].add(second)
        found += 1
    wanted, what = (2 * cells, "payoffs") if flat else (cells, "outcome numbers")
    if found != wanted:
        tokens.fail(f"{wanted:,} {what} expected, {found:,}{' or more' * bool(tokens.next)} found")
    # Player 1's strategy varies fastest, so the file's rows are player 2's.
    ones, twos = (each.matrix(len(rows)) for each in payoffs)
    game = swapped(Game(twos, ones, _names(columns), _names(rows)))
    return Described(game, title=title or None, players=tuple(players))
