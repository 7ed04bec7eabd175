"""`certify simulate`: one leader against one follower, or every leader against every defence."""

from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from fractions import Fraction
from pathlib import Path

from certify.followers.choice import choices
from certify.followers.table import DEFAULT_KIND, KINDS
from certify.formats.tree import Source, tree_of
from certify.kernel.values import Certificate
from certify.lab.leaders import (
    bound_on_path,
    certificate_for,
    plan_for,
    promises,
    sse_of,
)
from certify.lab.match import Match, check_simulable
from certify.lab.own import Learner, LearnerFactory
from certify.lab.pairing import Pairing
from certify.lab.plan import LEADERS
from certify.lab.results import Defence, Defences, Outcome, Run
from certify.lab.seeds import play_all, seed_range
from certify.lab.trace import play_traced
from certify.lab.workers import worker_count
from certify.model import limits
from certify.model.errors import InputError, Undecided
from certify.model.instance import Instance
from certify.model.progress import Progress, silent

Given = Mapping[str, Fraction]


def named(word: object, key: str, known: Collection[str]) -> str:
    return tree_of(word, Source(key)).choice(known)


def check_trapping(leaders: Collection[str], until_dominant: bool) -> None:
    if until_dominant and not {"trap", "revert"} & set(leaders):
        raise InputError("until-dominant ends a honeypot, which only trap and revert have")


def check_csv_name(path: Path | None) -> None:
    if path and path.suffix.lower() != ".csv":
        raise InputError(f"{path}: the file will hold CSV, so end its name in .csv")


def _own(follower: Learner | LearnerFactory, settings: Given, seeds: range) -> LearnerFactory:
    if settings:
        raise InputError("settings: are for built-in followers; set up your own yourself")
    is_learner = isinstance(follower, Learner) and not isinstance(follower, type)
    if callable(follower) and not is_learner:
        return follower
    if len(seeds) > 1:
        raise InputError(
            "follower: one object plays one run; for several seeds, pass a function that takes "
            "a seed and returns a new follower"
        )
    return lambda seed: follower  # type: ignore[return-value]


def outcome(pairing: Pairing, runs: Sequence[Run], certificate: Certificate) -> Outcome:
    match, sse = pairing.match, sse_of(certificate)
    own = certificate.instance.follower
    is_certified = own is not None and own.kind == pairing.follower.name
    # Runs that drew nothing share one path.
    paths = {run.plays: run for run in runs}
    bounds = {path: bound_on_path(match, run, sse) for path, run in paths.items()}
    return Outcome(
        match.instance,
        match.plan.name,
        pairing.follower.name,
        pairing.parameters,
        pairing.inherited,
        match.plan.target,
        sse.value,
        tuple(runs),
        tuple(bounds[run.plays] for run in runs),
        promises(certificate, match.plan, runs) if is_certified else (),
        match.plan.ignores_noise,
    )


def simulate(
    instance: Instance,
    leader: str = "trap",
    follower: str | Learner | LearnerFactory = DEFAULT_KIND,
    *,
    settings: Given | None = None,
    seeds: int = 1,
    seed: int = 0,
    until_dominant: bool = False,
    trace: Path | None = None,
    workers: int | None = None,
    progress: Progress = silent,
) -> Outcome:
    """`follower` is a name, a learner, or a function from a seed to a new learner."""
    leader = named(leader, "leader", LEADERS)
    each_seed, threads = seed_range(seeds, seed), worker_count(workers)
    check_trapping([leader], until_dominant)
    check_simulable(instance, seeds)
    check_csv_name(trace)
    if trace and instance.rounds * seeds > limits.TRACE_ROWS:
        raise InputError(f"a trace holds at most {limits.TRACE_ROWS:,} rounds; shorten the horizon")
    chosen = (
        choices([named(follower, "follower", KINDS)], settings or {})[0]
        if isinstance(follower, str)
        else _own(follower, settings or {}, each_seed)
    )
    certificate = certificate_for(instance, [leader], progress)
    match = Match(instance, plan_for(leader, certificate, until_dominant))
    pairing = Pairing(match, chosen)
    if trace:
        return outcome(pairing, play_traced(pairing, each_seed, trace, progress), certificate)
    return outcome(pairing, play_all([pairing], each_seed, threads, progress)[0], certificate)


def compare_defences(
    instance: Instance,
    *,
    leader: str | None = None,
    settings: Given | None = None,
    seeds: int = 5,
    seed: int = 0,
    until_dominant: bool = False,
    workers: int | None = None,
    progress: Progress = silent,
) -> Defences:
    """Every follower under honest play and each attack, or only that of `leader`."""
    attackers = [name for name in LEADERS if name != "sse"]
    attackers = attackers if leader is None else [named(leader, "leader", attackers)]
    each_seed, threads = seed_range(seeds, seed), worker_count(workers)
    check_trapping(attackers, until_dominant)
    check_simulable(instance, seeds * len(KINDS) * (len(attackers) + 1))
    followers, notes = [], []
    for follower in choices(KINDS, settings or {}):
        if instance.game.n <= follower.follower.most_actions:
            followers.append(follower)
        else:
            notes.append(f"{follower.kind} takes at most {follower.follower.most_actions} actions.")
    certificate = certificate_for(instance, attackers, progress)
    matches = [Match(instance, plan_for("sse", certificate))]
    left_out = defaultdict(list)
    for name in attackers:
        try:
            matches.append(Match(instance, plan_for(name, certificate, until_dominant)))
        except (InputError, Undecided) as error:
            if leader is not None:
                raise
            left_out[str(error).partition(";")[0]].append(name)
    notes += [f"There is no {' or '.join(names)}: {why}." for why, names in left_out.items()]
    pairings = [Pairing(match, follower) for follower in followers for match in matches]
    played = zip(pairings, play_all(pairings, each_seed, threads, progress), strict=True)
    results = [outcome(pairing, runs, certificate) for pairing, runs in played]
    rows = (results[start : start + len(matches)] for start in range(0, len(results), len(matches)))
    return Defences(
        tuple(Defence(honest.follower, honest, tuple(attacks)) for honest, *attacks in rows),
        tuple(notes),
    )
