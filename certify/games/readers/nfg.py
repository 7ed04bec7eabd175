"""Gambit's strategic-form files, with flat payoffs or with outcomes."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NoReturn

from certify.formats.files import read_text
from certify.formats.numbers import Ratio, parse_number, plain_ratio, quoted
from certify.formats.payoffs import Payoffs
from certify.model import limits
from certify.model.errors import InputError
from certify.model.game import Game, Matrix

_TOKEN = re.compile(r'"(?:\\"|[^"])*+"|[{}"]|[^\s{}",]+')
_NOTHING = ((0, 1), (0, 1))


@dataclass(frozen=True)
class StrategicForm:
    """Two players, before it is said who leads. In `game`, player 1 does."""

    title: str
    players: tuple[str, ...]
    game: Game

    def led_by(self, player: int) -> Game:
        """`player` counts from 0."""
        if player == 0:
            return self.game
        game = self.game
        leader, follower = (
            Matrix(tuple(zip(*matrix.columns, strict=True)), matrix.denominator)
            for matrix in (game.follower, game.leader)
        )
        return Game(leader, follower, game.follower_actions, game.leader_actions)


def strategy_names(labels: Sequence[str]) -> tuple[str, ...] | None:
    """Gambit lets labels be empty or repeated, and by default they are just 1, 2, 3."""
    if all(label in ("", str(number)) for number, label in enumerate(labels, 1)):
        return None
    uses = Counter(labels)
    names = tuple(
        label if label and uses[label] == 1 else f"{label} ({number})".lstrip()
        for number, label in enumerate(labels, 1)
    )
    if len(set(names)) == len(names):
        return names
    return tuple(f"{label} ({number})".lstrip() for number, label in enumerate(labels, 1))


class _Tokens:
    """`next` is the coming token, and is empty at the end of the file."""

    def __init__(self, text: str, name: str) -> None:
        self.text, self.name = text, name
        self._matches = _TOKEN.finditer(text)
        self.next, self._at = "", 0
        self.take()

    def take(self) -> str:
        taken, match = self.next, next(self._matches, None)
        self.next, self._at = (match[0], match.start()) if match else ("", self._at)
        return taken

    def fail(self, cause: str) -> NoReturn:
        line = self.text.count("\n", 0, self._at) + 1
        raise InputError(f"{self.name}:{line}: {cause}") from None

    def unexpected(self, wanted: str) -> NoReturn:
        if self.next == '"':
            self.fail("a quotation mark is never closed")
        self.fail(f"expected {wanted}, but found {quoted(self.next) if self.next else 'the end'}")

    def expect(self, token: str, purpose: str) -> None:
        if self.next != token:
            self.unexpected(f"`{token}` {purpose}")
        self.take()

    @property
    def at_string(self) -> bool:
        return len(self.next) > 1 and self.next[0] == '"'

    def string(self, what: str) -> str:
        if not self.at_string:
            self.unexpected(f"{what} in double quotes")
        return self.take()[1:-1].replace('\\"', '"')

    def strings(self, what: str) -> list[str]:
        self.expect("{", f"before {what}")
        found = []
        while self.at_string:
            found.append(self.string(what))
            if len(found) > limits.PAYOFFS:
                self.fail(f"lists more than {limits.PAYOFFS:,} names")
        self.expect("}", f"after {what}, each in double quotes")
        return found

    def number(self, what: str) -> Ratio:
        if self.next[:1] in '{}"':
            self.unexpected(what)
        try:
            value = plain_ratio(self.next) or parse_number(self.next).as_integer_ratio()
        except InputError as error:
            self.fail(str(error))
        self.take()
        return value

    def whole(self, what: str, least: int, most: int) -> int:
        digits = self.next.isascii() and self.next.isdigit() and len(self.next) < 20
        if not digits or not least <= int(self.next) <= most:
            self.unexpected(f"{what} from {least} to {most:,}")
        return int(self.take())

    def require_count(self, found: int, wanted: int, what: str) -> None:
        """Counts what is left of the file, as far as any valid file could go."""
        while self.next and found <= 2 * limits.PAYOFFS:
            if self.next == '"':  # each open quotation mark costs a scan to the end
                self.unexpected(what)
            self.take()
            found += 1
        if found != wanted:
            count = f"more than {found - 1:,}" if self.next else f"{found:,}"
            self.fail(f"{wanted:,} {what} expected, {count} found")


def _strategies(tokens: _Tokens) -> tuple[list[int], list[list[str]]]:
    tokens.expect("{", "before the strategies")
    labels: list[list[str]] = [[], []]
    if tokens.next == "{":
        labels = [tokens.strings(f"player {player}'s strategies") for player in (1, 2)]
        sizes = [len(names) for names in labels]
    else:
        sizes = [tokens.whole("a count of strategies", 1, limits.PAYOFFS) for _ in labels]
    if not 0 < sizes[0] * sizes[1] <= limits.PAYOFFS:
        tokens.fail(
            f"{sizes[0]:,}×{sizes[1]:,} strategies: each player needs at least one strategy, "
            f"and can have at most {limits.PAYOFFS:,} payoffs"
        )
    tokens.expect("}", "after the two players' strategies")
    return sizes, labels


def _flat_payoffs(tokens: _Tokens, cells: int, players: Sequence[Payoffs]) -> None:
    found = 0
    while tokens.next and found < 2 * cells:
        players[found % 2].add(tokens.number("a payoff"))
        found += 1
    tokens.require_count(found, 2 * cells, "payoffs")


def _outcome_payoffs(tokens: _Tokens, cells: int, players: Sequence[Payoffs]) -> None:
    tokens.expect("{", "before the outcomes")
    outcomes = [_NOTHING]
    while tokens.next == "{":
        if len(outcomes) > limits.PAYOFFS:
            tokens.fail(f"lists more than {limits.PAYOFFS:,} outcomes")
        tokens.take()
        tokens.string("the outcome's name")
        outcomes.append((tokens.number("player 1's payoff"), tokens.number("player 2's payoff")))
        tokens.expect("}", "after an outcome's two payoffs")
    tokens.expect("}", "after the outcomes")
    while tokens.next and len(players[0]) < cells:
        outcome = outcomes[tokens.whole("an outcome's number", 0, len(outcomes) - 1)]
        for payoffs, ratio in zip(players, outcome, strict=True):
            payoffs.add(ratio)
    tokens.require_count(len(players[0]), cells, "outcome numbers")


def parse_nfg(text: str, name: str) -> StrategicForm:
    tokens = _Tokens(text, name)
    if tokens.next.upper() == "EFG":
        tokens.fail("is a game tree; in Gambit, save its strategic form as .nfg")
    for allowed in (("NFG",), ("1",), ("R", "D")):
        if tokens.next.upper() not in allowed:
            tokens.unexpected("`NFG 1 R` at the start")
        tokens.take()
    title = tokens.string("the title")
    players = tokens.strings("the players' names")
    if len(players) != 2:
        tokens.fail(f"has {len(players)} players; certify needs two, a leader and a follower")
    (rows, columns), labels = _strategies(tokens)
    if tokens.at_string:
        tokens.take()  # the comment
    payoffs = [Payoffs(tokens.fail) for _ in players]
    (_outcome_payoffs if tokens.next == "{" else _flat_payoffs)(tokens, rows * columns, payoffs)
    first, second = (
        each.by_columns(rows) for each in payoffs
    )  # player 1's strategy varies fastest
    game = Game(first, second, strategy_names(labels[0]), strategy_names(labels[1]))
    return StrategicForm(title.strip(), tuple(players), game)


def read_nfg(path: Path) -> StrategicForm:
    return parse_nfg(read_text(path, limits.INSTANCE_BYTES), str(path))
