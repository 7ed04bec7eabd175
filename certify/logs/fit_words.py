"""A fitted game as a commented instance file, as JSON, and as a few lines for the terminal."""

import json
import re
import shlex
import textwrap
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any

from certify.formats.blanks import BLANK, MEANINGS
from certify.formats.encoder import encode
from certify.logs.fit import FittedGame, PayoffRange, Payoffs
from certify.logs.settings import UNIT_RANGE, number_text, range_text
from certify.logs.words import percent
from certify.model.numbers import exact_text
from certify.pages.page import Bullets, Command, Paragraph, Section, Table
from certify.pages.text import sections_text
from certify.pages.words import counted, printable

_AS_LOGGED, _OTHER = "as_logged", "something_else"
_SHOWN_ARMS, _SHOWN_ACTIONS = 5, 10
_COVERS = (
    "A ceiling on what the other side can take covers only those of its actions that are listed, "
    "and a log shows only those that it has used."
)


def _cell(payoff: PayoffRange) -> str:
    return f"{number_text(payoff.low)}..{number_text(payoff.high)}"


def _name(name: str) -> str:
    """Quoted, so that YAML reads any name as that very text."""
    if re.fullmatch(r"[A-Za-z]\w*", name, re.ASCII) and not re.fullmatch(
        "(?i)y|n|yes|no|on|off|true|false|null", name
    ):
        return name
    letters = (
        c if c.isprintable() else f"\\U{ord(c):08x}" for c in json.dumps(name, ensure_ascii=False)
    )
    return "".join(letters)


def _list(items: Iterable[str]) -> str:
    return f"[{', '.join(items)}]"


def _comment(text: str) -> str:
    return textwrap.fill(printable(text), 100, initial_indent="# ", subsequent_indent="# ")


def _row_names(game: FittedGame) -> Sequence[str]:
    return game.leader_actions or (_AS_LOGGED, _OTHER)


def _matrix(key: str, payoffs: Payoffs | None, game: FittedGame) -> Iterator[str]:
    yield f"{key}:"
    for index, name in enumerate(_row_names(game)):
        if payoffs and index < len(payoffs):
            pulls = ", ".join(str(cell.pulls) for cell in payoffs[index])
            yield f"  - {_list(map(_cell, payoffs[index]))}  # {_name(name)}; rows: {pulls}"
        else:
            yield f"  - {_list([BLANK] * len(game.arms))}  # {_name(name)}"


def blanks(game: FittedGame) -> dict[str, str]:
    """What the log cannot tell, by the key of the instance."""
    told = {
        "follower_payoffs": game.leader_actions,
        "leader_payoffs": game.leader_actions and game.leader_payoffs,
    }
    return {key: meaning for key, meaning in MEANINGS.items() if not told.get(key)}


def _columns_text(game: FittedGame) -> str:
    used = ", ".join(f"{role.replace('_', ' ')} `{name}`" for role, name in game.columns.items())
    return f"Columns: {used}."


def _assumption(game: FittedGame) -> str:
    if game.leader_actions:
        given = "each pair of actions has one payoff throughout the log"
    else:
        given = (
            "the other side acted alike throughout the log, which an alarm of `certify monitor` "
        )
        given += "would disprove"
    return (
        f"If {given}, the chance that any payoff lies outside its range is at most "
        f"{percent(game.delta)}. Later claims count that chance too."
    )


def _noise(game: FittedGame) -> list[str]:
    if game.only_zeros_and_ones and game.range == UNIT_RANGE:
        return [_comment(f"Every logged reward is 0 or 1. {_COVERS}"), "noise: bernoulli"]
    sigma = number_text((game.range.high - game.range.low) / 2)
    return [
        _comment(f"Rewards in {range_text(game.range)} are at most this noisy. {_COVERS}"),
        f"noise: {{sigma: {sigma}}}",
    ]


def instance_text(game: FittedGame) -> str:
    name = game.path.name.partition(".")[0] if game.path else ""
    rows_meaning = (
        "The other side's actions, as the log has them. Add any that it could use but has not."
        if game.leader_actions
        else f"The log does not say what the other side did, so `{_AS_LOGGED}` stands for all of "
        f"it. Rename `{_OTHER}` to what you fear that it could do, and add a row for each such "
        "action."
    )
    lines = [
        _comment(
            f"Fitted by certify to {counted(game.rows, 'row')} of {game.path or 'a table'}. "
            f"{_columns_text(game)} Replace each {BLANK}, then run `certify check` on this file. "
            "A payoff is a number, or a range such as 0.2..0.4."
        ),
        f"name: {_name(name or 'fitted')}",
        "",
        _comment(rows_meaning),
        f"leader_actions: {_list(map(_name, _row_names(game)))}",
        _comment("Your learner's arms."),
        f"follower_actions: {_list(map(_name, game.arms))}",
        "",
        _comment(
            "Your mean reward, with a row for each action of the other side and a column for each "
            "arm. A pair that the log never saw has the whole range of rewards."
        ),
        *_matrix("follower_payoffs", game.follower_payoffs, game),
        _comment("What the other side earns."),
        *_matrix("leader_payoffs", game.leader_payoffs, game),
        _comment(_assumption(game)),
        f"uncertainty: {{delta: {number_text(game.delta)}}}",
        "",
        _comment("How many more rounds the learner will play."),
        f"horizon: {BLANK}",
        _comment("Your learner, such as {kind: ucb, c: sqrt(2)}, {kind: ucb, library: river} or"),
        _comment("{kind: epsilon-greedy, epsilon: 0.1}."),
        f"follower: {BLANK}",
        "",
        *_noise(game),
        "",
        _comment("Each arm's pulls and average reward so far. Delete this for a fresh learner."),
        "history:",
        f"  counts: {_list(map(str, game.history.counts))}",
        f"  means: {_list(map(exact_text, game.history.means))}",
    ]
    return "\n".join(lines) + "\n"


def fit_data(game: FittedGame) -> dict[str, Any]:
    def table(payoffs: Payoffs | None) -> object:
        return payoffs and [[encode(cell) for cell in row] for row in payoffs]

    return {
        "kind": "fit",
        "log": {"sha256": game.sha256, "columns": dict(game.columns)},
        "rows": str(game.rows),
        "range": encode(game.range),
        "delta": exact_text(game.delta),
        "leader_actions": list(_row_names(game)[: len(game.follower_payoffs)]),
        "follower_actions": list(game.arms),
        "follower_payoffs": table(game.follower_payoffs),
        "leader_payoffs": table(game.leader_payoffs),
        "history": encode(game.history),
        "blanks": list(blanks(game)),
        "instance": instance_text(game),
    }


def fit_text(game: FittedGame, output: Path | None) -> str:
    if output is None:
        return instance_text(game)
    actions = list(zip(_row_names(game), game.follower_payoffs, strict=False))
    cut = len(game.arms) > _SHOWN_ARMS or len(actions) > _SHOWN_ACTIONS
    table = Table(
        ("the other side", *game.arms[:_SHOWN_ARMS]),
        [(name, *map(_cell, row[:_SHOWN_ARMS])) for name, row in actions[:_SHOWN_ACTIONS]],
        "The file has the rest. " * cut + _assumption(game),
    )
    reading = (
        f"{counted(game.rows, 'row')} of {counted(len(game.arms), 'arm')}. {_columns_text(game)} "
        + "No time column is used, so the rows are assumed to be in order. "
        * ("time" not in game.columns)
        + f"Rewards are taken to lie in {range_text(game.range)}, with delta = "
        f"{number_text(game.delta)}."
    )
    sections = [
        Section("What does each arm pay you?", [table]),
        Section(
            f"What can the log not tell? Replace each {BLANK} in the file.",
            [
                Bullets([f"{key}: {meaning}" for key, meaning in blanks(game).items()]),
                Paragraph(f"{_COVERS} Add any other that you fear."),
            ],
        ),
        Section(
            "What next?",
            [
                Paragraph("This names the blanks that are left, and then says what can be taken:"),
                Command(shlex.join(["certify", "check", str(output)])),
            ],
        ),
        Section("What was read", [Paragraph(reading)]),
    ]
    return f"Wrote {printable(str(output))}.\n\n{sections_text(sections)}"
