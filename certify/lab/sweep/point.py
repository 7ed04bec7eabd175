"""The figures at one point of a sweep. This is all that a worker runs."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from decimal import ROUND_CEILING, ROUND_FLOOR
from fractions import Fraction
from functools import lru_cache

from certify.followers.choice import Choice
from certify.followers.table import parameters_of
from certify.formats.csv_rows import Cell
from certify.kernel.values import Certificate
from certify.lab.leaders import certificate_for, plan_for, sse_of
from certify.lab.match import Match, check_simulable
from certify.lab.pairing import Pairing
from certify.lab.results import FIGURES
from certify.lab.seeds import play_all
from certify.lab.simulate import outcome
from certify.lab.sweep.axes import Point, instance_at
from certify.model.errors import InputError, Undecided
from certify.model.instance import Instance
from certify.model.numbers import to_decimal
from certify.model.progress import silent

_DIGITS = 15


def _gain(certificate: Certificate, total: Fraction) -> Fraction:
    return total / certificate.instance.rounds - sse_of(certificate).value


_Reader = Callable[[Certificate], Cell]
_OF_ATTACK: dict[str, _Reader] = {
    "verdict": lambda c: c.verdict,
    "lock_in": lambda c: c.lock_in.rounds if c.lock_in else None,
    "margin": lambda c: c.margin,
    "total_at_least": lambda c: c.whole_horizon.total_at_least if c.whole_horizon else None,
}
_OF_BOUNDS: dict[str, _Reader] = {
    "bounds_verdict": lambda c: c.bounds.verdict if c.bounds else None,
    "floor": lambda c: c.bounds.floor if c.bounds else None,
    "ceiling": lambda c: c.bounds.ceiling if c.bounds else None,
    "floor_gain": lambda c: _gain(c, c.bounds.floor) if c.bounds else None,
    "ceiling_gain": lambda c: _gain(c, c.bounds.ceiling) if c.bounds else None,
    "follower_at_least": lambda c: c.bounds.follower_at_least if c.bounds else None,
}
CERTIFIED = _OF_ATTACK | _OF_BOUNDS
MEASURES = (*CERTIFIED, *FIGURES)


@dataclass(frozen=True)
class Job:
    """What all points share. A point's own values take the place of these."""

    instance: Instance
    measures: tuple[str, ...]
    leader: str
    follower: str
    settings: Mapping[str, Fraction]
    seeds: range
    until_dominant: bool
    history_means: tuple[Fraction, ...]

    @property
    def simulates(self) -> bool:
        return any(measure in FIGURES for measure in self.measures)

    @property
    def columns(self) -> tuple[str, ...]:
        ends = ("", "_low", "_high") if len(self.seeds) > 1 else ("",)
        names = (m + end for m in self.measures for end in (ends if m in FIGURES else ("",)))
        return (*names, "note")

    def instance_at(self, point: Point) -> Instance:
        instance = instance_at(self.instance, point, self.history_means)
        _ = instance.rounds, instance.learner  # each raises if it is missing
        return instance


# Neighbouring points often differ only in their players.
@lru_cache(maxsize=8)
def _certified_for(instance: Instance, leader: str) -> Certificate:
    return certificate_for(instance, [leader], silent)


def _certificate(job: Job, point: Point) -> Certificate:
    """One for both kinds of figure. A steering leader's has the bounds, and a trap's the attack."""
    leader = point.get("leader", job.leader) if job.simulates else "sse"
    if leader == "steer" or any(measure in _OF_BOUNDS for measure in job.measures):
        return _certified_for(job.instance_at(point), "steer")
    traps = leader in ("trap", "revert") or any(measure in _OF_ATTACK for measure in job.measures)
    return _certified_for(job.instance_at(point), "trap" if traps else "sse")


def _outward(measure: str, cell: Cell) -> Cell:
    """Rounded so that it stays true as a bound."""
    if not isinstance(cell, Fraction) or cell.denominator == 1:
        return cell
    rounding = ROUND_CEILING if measure.startswith("ceiling") else ROUND_FLOOR
    return Fraction(to_decimal(cell, _DIGITS, rounding))


def _certified(job: Job, point: Point, cells: dict[str, Cell]) -> list[str]:
    wanted = [measure for measure in job.measures if measure in CERTIFIED]
    if not wanted:
        return []
    if point.get("follower", job.follower) != (own := job.instance_at(point).learner.kind):
        return [f"certified figures are about {own} alone"]
    certificate = _certificate(job, point)
    cells.update(
        {measure: _outward(measure, CERTIFIED[measure](certificate)) for measure in wanted}
    )
    if all(cells[measure] is not None for measure in wanted):
        return []
    if certificate.verdict == "rejected":
        return ["no admissible attack"]
    return ["`certify check` says what is open"]


def _simulated(job: Job, point: Point, cells: dict[str, Cell]) -> list[str]:
    if not job.simulates:
        return []
    instance = job.instance_at(point)
    check_simulable(instance, len(job.seeds))
    leader, kind = str(point.get("leader", job.leader)), str(point.get("follower", job.follower))
    given = {**job.settings, **point}
    follower = Choice(kind, {k: Fraction(given[k]) for k in parameters_of(kind) if k in given})
    certificate = _certificate(job, point)
    pairing = Pairing(Match(instance, plan_for(leader, certificate, job.until_dominant)), follower)
    simulation = outcome(pairing, play_all([pairing], job.seeds, 1, silent)[0], certificate)
    notes, runs = [], len(job.seeds)
    for figure in (figure for figure in job.measures if figure in FIGURES):
        mean = simulation.mean(figure)
        if mean is None:
            notes.append(f"no run has a value for {figure}")
            continue
        cells.update({figure: mean.mean, f"{figure}_low": mean.low, f"{figure}_high": mean.high})
        if mean.runs < runs:
            notes.append(f"{figure} is the mean of the {mean.runs} in {runs} runs that have one")
    return notes


def measure(point: Point, job: Job) -> tuple[Cell, ...]:
    """A cell for each of the job's columns. What cannot be had is empty, and the note says why."""
    cells: dict[str, Cell] = {}
    notes: list[str] = []
    for part in (_certified, _simulated):
        try:
            notes += part(job, point, cells)
        except (InputError, Undecided) as error:
            notes.append(str(error))
    cells["note"] = "; ".join(dict.fromkeys(notes)) or None
    return tuple(cells.get(column) for column in job.columns)
