"""`certify simulate`: one leader against one follower, or every leader against every defence."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from certify.followers.choice import Choice
from certify.followers.keys import Given, each_chosen
from certify.followers.table import KINDS
from certify.kernel.values import Certificate
from certify.lab import search
from certify.lab.coverage import CoverageFamily
from certify.lab.entrants import (
    FollowerEntrant,
    LeaderEntrant,
    copy_notes,
    follower_entrant,
    leader_entrant,
    leader_name,
)
from certify.lab.family import Family
from certify.lab.leaders import (
    aimed,
    bound_on_path,
    certificate_for,
    default_leader,
    plan_for,
    promises,
    sse_of,
)
from certify.lab.match import Match, check_simulable
from certify.lab.pairing import Pairing
from certify.lab.plan import Plan
from certify.lab.results import Defence, Defences, Outcome, Run
from certify.lab.seeds import play_all, seed_range
from certify.lab.trace import play_traced
from certify.lab.workers import worker_count
from certify.model import job_limits
from certify.model.coverage import CoverageInstance
from certify.model.errors import InputError, Undecided
from certify.model.instance import Instance
from certify.model.progress import Progress, silent

_ATTACKERS = ("trap", "revert", "steer", "myopic", "searched")


def check_trapping(leaders: Collection[str], until_dominant: bool) -> None:
    if until_dominant and not {"trap", "revert"} & set(leaders):
        raise InputError("until-dominant ends a honeypot, which only trap and revert have")


def check_csv_name(path: Path | None) -> None:
    if path and path.suffix.lower() != ".csv":
        raise InputError(f"{path}: the file will hold CSV, so end its name in .csv")


def aimed_at(instance: Instance, follower: FollowerEntrant, leader: str) -> Instance:
    return aimed(instance, follower if isinstance(follower, Choice) else None, leader)


@dataclass(frozen=True)
class Arena:
    """Makes leaders from one certificate, and sets their runs beside it."""

    certificate: Certificate
    until_dominant: bool
    seed: int
    workers: int = 1
    progress: Progress = silent
    brief: bool = True  # whether a search is one of many

    def _family(self, *, may_watch: bool) -> Family:
        sse = sse_of(self.certificate)
        if isinstance(instance := self.certificate.instance, CoverageInstance):
            return CoverageFamily(instance, sse.mix, sse.response, may_watch)
        return Family(self.certificate.instance, sse.mix, sse.response, may_watch)

    def plan(self, leader: LeaderEntrant) -> Plan:
        """Of any leader but `searched`, which depends on the follower."""
        if leader == "reactive":
            return self._family(may_watch=False).reactive()
        if isinstance(leader, str):
            return plan_for(leader, self.certificate, self.until_dominant)
        return leader

    def pair(self, leader: LeaderEntrant, follower: FollowerEntrant) -> Pairing:
        instance = self.certificate.instance
        if leader != "searched":
            return Pairing(Match(instance, self.plan(leader)), follower)
        runs = search.search_runs(self.pair("sse", follower), brief=self.brief)
        check_simulable(instance, runs)
        may_watch = isinstance(follower, Choice) or hasattr(follower(self.seed), "likeliest")
        family = self._family(may_watch=may_watch)
        best = search.best_leader(
            instance, follower, family, runs, self.seed, self.workers, self.progress
        )
        return Pairing(Match(instance, best), follower)

    def outcome(self, pairing: Pairing, runs: Sequence[Run], notes: Sequence[str] = ()) -> Outcome:
        match, sse, chosen = pairing.match, sse_of(self.certificate), pairing.chosen
        built_in = chosen if isinstance(chosen, Choice) else None
        is_certified = built_in and built_in.is_follower_of(match.instance)
        # Runs that drew nothing share one path.
        paths = {run.plays: run for run in runs}
        bounds = {path: bound_on_path(match, run, sse) for path, run in paths.items()}
        return Outcome(
            match.instance,
            match.plan,
            pairing.follower.name,
            built_in.shown(match.instance) if built_in else {},
            built_in.inherited() if built_in else "",
            sse.value,
            match.instance.game.follower.expected(sse.mix, sse.response),
            tuple(runs),
            tuple(bounds[run.plays] for run in runs),
            search.least_mean(pairing, runs) - sse.value,
            search.CONFIDENCE if pairing.is_random else 1.0,
            promises(self.certificate, match.plan, runs) if is_certified else (),
            (*pairing.notes, *notes),
        )


def simulate(
    instance: Instance,
    leader: Any = None,
    follower: Any = None,
    *,
    settings: Given | None = None,
    seeds: int | None = None,
    seed: int = 0,
    until_dominant: bool = False,
    trace: Path | None = None,
    bounds_gain: bool = False,
    workers: int | None = None,
    progress: Progress = silent,
) -> Outcome:
    """entrants.py says what a leader and a follower may be.

    A search, or one who `bounds_gain`, plays enough seeds for that unless `seeds` says otherwise.
    """
    each_seed, threads = seed_range(1 if seeds is None else seeds, seed), worker_count(workers)
    given = default_leader(instance) if leader is None else leader
    leading = leader_entrant(given, instance.game, copied=len(each_seed) > 1)
    copied = len(each_seed) > 1 or leading == "searched"
    chosen = follower_entrant(follower, instance, settings or {}, copied=copied)
    check_trapping([name := leader_name(leading)], until_dominant)
    check_simulable(instance, len(each_seed))
    check_csv_name(trace)
    if trace and name == "own":
        raise InputError("trace: is for built-in leaders and mixtures; your own sees every round")
    if trace and instance.rounds * len(each_seed) > job_limits.TRACE_ROWS:
        raise InputError(
            f"a trace holds at most {job_limits.TRACE_ROWS:,} rounds; shorten the horizon"
        )
    if isinstance(chosen, Choice):
        chosen.setup(instance)  # refuses what cannot be played, before any work
    certificate = certificate_for(aimed_at(instance, chosen, name), [name], progress)
    arena = Arena(certificate, until_dominant, seed, threads, progress, brief=False)
    pairing = arena.pair(leading, chosen)
    if (bounds_gain or leading == "searched") and seeds is None and not trace:
        each_seed = seed_range(search.fresh_runs(pairing), seed)
    runs = (
        play_traced(pairing, each_seed, trace, progress)
        if trace
        else play_all([pairing], each_seed, threads, progress)[0]
    )
    return arena.outcome(pairing, runs, copy_notes(leader, follower) if copied else ())


def _playable(instance: Instance, settings: Given) -> tuple[list[FollowerEntrant], list[str]]:
    """The built-in followers that can play this instance, and why the others cannot."""
    followers: list[FollowerEntrant] = []
    left_out = defaultdict(list)
    for choice in each_chosen(instance.follower, KINDS, settings):
        if instance.game.n > (most := choice.follower.most_actions):
            left_out[f"the limit is {most} actions"].append(choice.name)
        elif choice.lacks_base:
            left_out["the instance gives no c; pass --c"].append(choice.name)
        else:
            choice.setup(instance)  # refuses what cannot be played, before any work
            followers.append(choice)
    return followers, [
        f"There is no {' or '.join(names)}: {why}." for why, names in left_out.items()
    ]


def compare_defences(
    instance: Instance,
    *,
    leader: Any = None,
    follower: Any = None,
    settings: Given | None = None,
    seeds: int = 5,
    seed: int = 0,
    until_dominant: bool = False,
    workers: int | None = None,
    progress: Progress = silent,
) -> Defences:
    """Every follower, and `follower` too, under honest play and each attack, or only `leader`."""
    attackers = list(_ATTACKERS) if leader is None else [leader_entrant(leader, instance.game)]
    if attackers == ["sse"]:
        raise InputError("leader: `sse` is the honest play that every attack is set beside")
    if attackers == ["proved"]:
        raise InputError("leader: `proved` is built for one follower; try `steer` or `searched`")
    names = [leader_name(each) for each in attackers]
    each_seed, threads = seed_range(seeds, seed), worker_count(workers)
    check_trapping(names, until_dominant)
    check_simulable(instance, seeds * len(KINDS) * (len(attackers) + 1))
    followers, notes = _playable(instance, settings or {})
    if follower is not None:
        followers.insert(0, follower_entrant(follower, instance, {}))
    target, left_out = aimed(instance, None), defaultdict(list)
    try:
        certificate = certificate_for(target, names, progress)
    except InputError:  # no proof covers the instance's follower
        if leader is not None:
            raise
        certificate = certificate_for(target, ["sse"], progress)
    arena = Arena(certificate, until_dominant, seed, threads, progress)
    plans: list[LeaderEntrant] = [arena.plan("sse")]
    for each in attackers:
        try:
            plans.append(each if each == "searched" else arena.plan(each))
        except (InputError, Undecided) as error:
            if leader is not None:
                raise
            left_out[str(error).partition(";")[0]].append(leader_name(each))
    notes += [f"There is no {' or '.join(names)}: {why}." for why, names in left_out.items()]
    rows = []
    for chosen in followers:
        playable = plans
        if not isinstance(chosen, Choice) and not hasattr(chosen(seed), "likeliest"):
            playable = (
                [p for p in plans if isinstance(p, str) or not p.watches]
                if leader is None
                else plans
            )
        pairings = [arena.pair(each, chosen) for each in playable]
        played = zip(pairings, play_all(pairings, each_seed, threads, progress), strict=True)
        honest, *attacks = (arena.outcome(pairing, runs) for pairing, runs in played)
        rows.append(Defence(honest.follower, honest, tuple(attacks)))
        notes += honest.notes
    kinds, own = [row.follower for row in rows], instance.follower and instance.follower.kind
    place = kinds.index(own) if follower is None and own in kinds else 0
    return Defences(tuple(rows), (*notes, *copy_notes(leader, follower)), place)
