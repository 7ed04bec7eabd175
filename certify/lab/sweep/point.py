"""The figures at one point of a sweep. This is all that a worker runs."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from decimal import ROUND_CEILING, ROUND_FLOOR
from fractions import Fraction
from functools import lru_cache

from certify.followers.choice import Choice
from certify.followers.keys import Given, each_chosen, takes_c, with_c
from certify.followers.table import certified_kinds
from certify.formats.csv_rows import Cell
from certify.kernel.gain import gain_range, loss_range
from certify.kernel.game.bounds import bases, best_floor
from certify.kernel.values import Certificate
from certify.lab.entrants import FollowerEntrant, LeaderEntrant, leader_name
from certify.lab.leaders import certificate_for, default_leader
from certify.lab.match import check_simulable
from certify.lab.plan import BOUNDED, TRAPS, Plan
from certify.lab.results import FIGURES
from certify.lab.seeds import play_all
from certify.lab.simulate import Arena, aimed_at
from certify.lab.sweep.answers import SUMMARY
from certify.lab.sweep.axes import SETTINGS, Point, instance_at, node_at
from certify.model.errors import InputError, Undecided
from certify.model.instance import Instance, Settings
from certify.model.numbers import to_decimal
from certify.model.progress import silent

_DIGITS = 15


def _end(pair: tuple[Fraction, Fraction] | None, place: int) -> Cell:
    return pair[place] if pair else None


_Reader = Callable[[Certificate], Cell]
_OF_ATTACK: dict[str, _Reader] = {
    "verdict": lambda c: c.verdict,
    "lock_in": lambda c: c.lock_in.rounds if c.lock_in else None,
    "margin": lambda c: c.margin,
    "total_at_least": lambda c: c.whole_horizon.total_at_least if c.whole_horizon else None,
}
_OF_BOUNDS: dict[str, _Reader] = {
    "bounds_verdict": lambda c: c.bounds.verdict if c.bounds else None,
    "floor": lambda c: best_floor(c) if c.bounds else None,
    "ceiling": lambda c: c.bounds.ceiling if c.bounds else None,
    "floor_gain": lambda c: _end(gain_range(c), 0),
    "ceiling_gain": lambda c: _end(gain_range(c), 1),
    "loss_at_most": lambda c: _end(loss_range(c), 1),
    "follower_at_least": lambda c: c.bounds.follower_at_least if c.bounds else None,
}
_RESTS_ON = {
    **dict.fromkeys(("floor", "floor_gain"), "floor"),
    **dict.fromkeys(("ceiling", "ceiling_gain"), "ceiling"),
    **dict.fromkeys(("follower_at_least", "loss_at_most"), "follower_at_least"),
}
CERTIFIED = _OF_ATTACK | _OF_BOUNDS
SIMULATED = (*FIGURES, "gain_at_least")
MEASURES = (*CERTIFIED, *SIMULATED)


@dataclass(frozen=True)
class Job:
    """What all points share. A point's own values take the place of these."""

    instance: Instance
    measures: tuple[str, ...]
    leader: LeaderEntrant | None  # None: the default
    follower: FollowerEntrant
    settings: Given
    kinds: tuple[str, ...]  # of the followers at all points
    seeds: range
    until_dominant: bool
    history_means: tuple[Fraction, ...]

    @property
    def simulates(self) -> bool:
        return any(measure in SIMULATED for measure in self.measures)

    @property
    def runs_own_code(self) -> bool:
        is_own = isinstance(self.leader, Plan) and self.leader.factory is not None
        return is_own or not isinstance(self.follower, Choice)

    @property
    def columns(self) -> tuple[str, ...]:
        ends = ("", "_low", "_high") if len(self.seeds) > 1 else ("",)
        names = (m + end for m in self.measures for end in (ends if m in FIGURES else ("",)))
        return (*names, "note")

    def players_at(self, point: Point) -> tuple[Instance, LeaderEntrant, FollowerEntrant]:
        instance, follower = instance_at(self.instance, point, self.history_means), self.follower
        _ = instance.rounds  # raises if it is missing
        if isinstance(follower, Choice):
            own: Settings | None = (
                with_c(follower, node_at("c", point["c"]))
                if "c" in point and takes_c(follower)
                else follower
            )
            own = own if "follower" not in point else instance.follower
            given = {**self.settings, **{k: node_at(k, point[k]) for k in point if k in SETTINGS}}
            place = self.kinds.index(str(point.get("follower", follower.name)))
            follower = each_chosen(own, self.kinds, given)[place]
        return (
            instance,
            str(point["leader"]) if "leader" in point else self.leader or default_leader(instance),
            follower,
        )


# Neighbouring points often differ only in their players.
@lru_cache(maxsize=8)
def _certified_for(instance: Instance, leader: str) -> Certificate:
    return certificate_for(instance, [leader], silent)


def _certificate(job: Job, instance: Instance, leader: str) -> Certificate:
    """One for both kinds of figure. A steering leader's has the bounds, and a trap's the attack."""
    if leader in BOUNDED or any(measure in _OF_BOUNDS for measure in job.measures):
        return _certified_for(instance, "steer")
    traps = leader in TRAPS or any(measure in _OF_ATTACK for measure in job.measures)
    return _certified_for(instance, "trap" if traps else "sse")


def _outward(measure: str, cell: Cell) -> Cell:
    """Rounded so that it stays true as a bound."""
    if not isinstance(cell, Fraction) or cell.denominator == 1:
        return cell
    rounding = ROUND_CEILING if measure.startswith(("ceiling", "loss")) else ROUND_FLOOR
    return Fraction(to_decimal(cell, _DIGITS, rounding))


def _certified(job: Job, point: Point, cells: dict[str, Cell]) -> list[str]:
    wanted = [measure for measure in job.measures if measure in CERTIFIED]
    if not wanted:
        return []
    instance, leader, follower = job.players_at(point)
    if not isinstance(follower, Choice) or not follower.follower.certifier:
        return [f"certified figures are about {', '.join(certified_kinds())} alone"]
    follower.certified(instance)  # refuses a batch, and settings that are missing
    certificate = _certificate(
        job,
        replace(instance, follower=follower.simplest),
        leader_name(leader) if job.simulates else "sse",
    )
    cells.update({name: _outward(name, read(certificate)) for name, read in CERTIFIED.items()})
    notes = []
    if certificate.bounds:
        basis = vars(bases(certificate.instance, certificate.bounds.basis))
        averaged = [m for m in wanted if basis.get(_RESTS_ON.get(m, "")) == "expectation"]
        cells.update(bases=" ".join(basis.values()), averaged=" ".join(averaged))
        notes += [f"{', '.join(averaged)}: on average over runs"] * bool(averaged)
    if all(cells[measure] is not None for measure in wanted):
        return notes
    if certificate.verdict is None and not set(wanted).isdisjoint(_OF_ATTACK):
        return [*notes, f"the honeypot-and-trap test is not about {follower.name}"]
    if certificate.verdict == "rejected":
        return ["no admissible attack"]
    return ["`certify check` says what is open"]


def _simulated(job: Job, point: Point, cells: dict[str, Cell]) -> list[str]:
    if not job.simulates:
        return []
    instance, leader, follower = job.players_at(point)
    check_simulable(instance, len(job.seeds))
    target = aimed_at(instance, follower, name := leader_name(leader))
    is_shared = isinstance(follower, Choice) and follower.is_follower_of(target)
    certificate = _certificate(job, target, name) if is_shared else _certified_for(target, name)
    arena = Arena(certificate, job.until_dominant, job.seeds[0])
    pairing = arena.pair(leader, follower)
    simulation = arena.outcome(pairing, play_all([pairing], job.seeds, 1, silent)[0])
    cells["gain_at_least"] = _outward("gain_at_least", simulation.gain_at_least)
    notes, runs = [], len(job.seeds)
    for figure in (f for f in dict.fromkeys((*job.measures, *SUMMARY)) if f in FIGURES):
        mean = simulation.mean(figure)
        if mean is None:
            notes.append(f"no run has a value for {figure}")
            continue
        cells.update({figure: mean.mean, f"{figure}_low": mean.low, f"{figure}_high": mean.high})
        if mean.runs < runs:
            notes.append(f"{figure} is the mean of the {mean.runs} in {runs} runs that have one")
    return notes


def measure(point: Point, job: Job) -> tuple[Cell, ...]:
    """The job's columns and the SUMMARY. What cannot be had is empty, and the note says why."""
    cells: dict[str, Cell] = {}
    notes: list[str] = []
    for part in (_certified, _simulated):
        try:
            notes += part(job, point, cells)
        except (InputError, Undecided) as error:
            notes.append(str(error))
    cells["note"] = "; ".join(dict.fromkeys(notes)) or None
    return tuple(cells.get(column) for column in (*job.columns, *SUMMARY))
