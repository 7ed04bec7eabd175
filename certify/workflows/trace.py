"""Every round of every run as a CSV file, written as it is played."""

from collections.abc import Iterator
from fractions import Fraction
from math import isfinite
from pathlib import Path
from typing import TextIO

from certify.formats.csv_rows import Cell, csv_text
from certify.formats.files import replacing
from certify.model.progress import Progress
from certify.simulation.loop import Tape
from certify.simulation.match import Watcher
from certify.simulation.results import Run
from certify.simulation.seeds import Meter, Player

_HEADER = (
    "seed",
    "round",
    "phase",
    "action",
    "reward",
    "leader_payoff",
    "total",
    "follower_total",
    "index_gap",
)


def _play(player: Player, seed: int, file: TextIO, meter: Meter) -> Run:
    match = player.match
    names = match.instance.game.follower_actions or range(1, match.instance.game.n + 1)
    total = follower_total = Fraction(0)

    def rows(first: int, tape: Tape) -> Iterator[tuple[Cell, ...]]:
        nonlocal total, follower_total
        played = zip(*(column.tolist() for column in tape), strict=True)
        for round_, (move, action, reward, gap) in enumerate(played, first):
            payoff = match.leader_payoffs[move][action]
            total += payoff
            follower_total += match.follower_payoffs[move][action]
            sums = float(payoff), float(total), float(follower_total)
            place = seed, round_, match.plan.phase(move), names[action]
            yield *place, reward, *sums, gap if isfinite(gap) else None

    def write(first: int, tape: Tape) -> None:
        file.write(csv_text(rows(first, tape)))

    return player.play(seed, Watcher(meter.add, write))


def play_traced(player: Player, seeds: range, path: Path, progress: Progress) -> tuple[Run, ...]:
    instance = player.match.instance
    meter = Meter(progress, instance.rounds * len(seeds))
    # Excel takes a file for UTF-8 only if it starts with a byte order mark.
    encoding = "utf-8" if "".join(instance.game.follower_actions or ()).isascii() else "utf-8-sig"
    with replacing(path) as scratch, scratch.open("w", encoding=encoding, newline="") as file:
        file.write(csv_text([_HEADER]))
        return tuple(_play(player, seed, file, meter) for seed in seeds)
