"""Every round of every run as a CSV file, written as it is played."""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from math import isfinite, lcm
from pathlib import Path
from typing import TextIO

from certify.formats.csv_rows import Cell, csv_text
from certify.formats.files import replacing
from certify.lab.loop import Tape
from certify.lab.pairing import Pairing, Watcher
from certify.lab.results import Run
from certify.lab.seeds import Meter
from certify.model.progress import Progress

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


def _over_one_denominator(rows: Sequence[Sequence[Fraction]]) -> tuple[list[list[int]], int]:
    """Running totals stay exact, at a tenth of the cost of Fractions."""
    common = lcm(*{value.denominator for row in rows for value in row})
    return [[int(value * common) for value in row] for row in rows], common


def _play(pairing: Pairing, seed: int, file: TextIO, meter: Meter) -> Run:
    match = pairing.match
    names = match.instance.game.follower_actions or range(1, match.instance.game.n + 1)
    earned, unit = _over_one_denominator(match.leader_payoffs)
    paid, follower_unit = _over_one_denominator(match.follower_payoffs)
    phases = [match.plan.phase(move) for move in range(len(earned))]
    total = follower_total = 0

    def rows(first: int, tape: Tape) -> Iterator[tuple[Cell, ...]]:
        nonlocal total, follower_total
        played = zip(*(column.tolist() for column in tape), strict=True)
        for round_, (move, action, reward, gap) in enumerate(played, first):
            total += earned[move][action]
            follower_total += paid[move][action]
            sums = earned[move][action] / unit, total / unit, follower_total / follower_unit
            place = seed, round_, phases[move], names[action]
            yield *place, reward, *sums, gap if isfinite(gap) else None

    def write(first: int, tape: Tape) -> None:
        file.write(csv_text(rows(first, tape)))

    return pairing.play(seed, Watcher(meter.add, write))


def play_traced(pairing: Pairing, seeds: range, path: Path, progress: Progress) -> tuple[Run, ...]:
    instance = pairing.match.instance
    meter = Meter(progress, instance.rounds * len(seeds))
    # Excel takes a file for UTF-8 only if it starts with a byte order mark.
    encoding = "utf-8" if "".join(instance.game.follower_actions or ()).isascii() else "utf-8-sig"
    with replacing(path) as scratch, scratch.open("w", encoding=encoding, newline="") as file:
        file.write(csv_text([_HEADER]))
        return tuple(_play(pairing, seed, file, meter) for seed in seeds)
