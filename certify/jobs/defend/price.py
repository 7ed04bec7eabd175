"""What each row earns its owner while nobody attacks it. This is simulated, and proves nothing."""

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

from certify.followers.choice import Choice
from certify.games.pure import pure
from certify.jobs.defend.options import Option, Row, Unproved
from certify.lab import plan
from certify.lab.entrants import leader_entrant
from certify.lab.match import Match
from certify.lab.pairing import Pairing
from certify.lab.results import Mean, mean_of
from certify.lab.seeds import play_all
from certify.lab.workers import worker_count
from certify.model.coverage import CoverageGame
from certify.model.errors import InputError
from certify.model.game import Game, Mixture
from certify.model.progress import Progress, silent

_WORK = 2 * 10**8  # for each row, in the units of `round_work`: a few seconds
_SEEDS = 20
_TOO_LONG = "a run would take too long"


@dataclass(frozen=True)
class Prices:
    mix: Mixture  # what the other side plays in every round
    rewards: Sequence[Mean | str | None]  # for each row: per round, or why it was not played


def _kindest_assignment(game: CoverageGame) -> Mixture:
    rewards = game.follower.columns
    best = max(range(game.n), key=lambda target: max(rewards[target]))
    ranked = sorted(game.rivals(best), key=lambda target: rewards[target][1] - rewards[target][0])
    covered = {*([best] * (rewards[best][0] > rewards[best][1]) + ranked)[: game.resources]}
    return tuple(Fraction(target in covered) for target in range(game.n))


def fair_mixture(game: Game, given: Any = None) -> Mixture:
    """By default the row that pays the follower best; of equal ones, the kindest to its errors."""
    if given is None and isinstance(game, CoverageGame):
        return _kindest_assignment(game)
    if given is None:
        rows = list(zip(*game.follower.columns, strict=True))
        return pure(max(range(game.m), key=lambda i: (max(rows[i]), sum(rows[i]))), game.m)
    try:
        leader = leader_entrant(given, game)
    except InputError:
        leader = ""
    if isinstance(leader, str) or leader.factory:
        wanted = f"name one of the leader's actions, or give {game.m} weights that sum to 1"
        if isinstance(game, CoverageGame):
            wanted = f"give {game.n} chances of cover that sum to {game.resources}"
        raise InputError(f"fair: {wanted}, with commas between them")
    return leader.mixtures[0]


def _reward(row: Row, mix: Mixture, work: int, progress: Progress) -> Mean | str | None:
    instance = row.instance
    if instance.rounds > work:
        return _TOO_LONG
    try:
        match = Match(instance, plan.fixed(instance.game, mix))
        pairing = Pairing(match, Choice.of(instance.learner))
    except InputError as error:
        return str(error).partition(";")[0]
    if not (seeds := min(_SEEDS, work // (instance.rounds * pairing.round_work))):
        return _TOO_LONG
    (runs,) = play_all([pairing], range(seeds), worker_count(None), progress)
    return mean_of([run.follower_total / instance.rounds for run in runs])


def prices(
    rows: Sequence[Option | Unproved],
    mix: Mixture,
    progress: Progress = silent,
    *,
    brief: bool = False,
) -> Prices:
    """Of the unproved rows, only the owner's own is played."""
    work = _WORK // (10 if brief else 1)
    shown = [isinstance(row, Option) or row.role == "current" for row in rows]
    pairs = zip(rows, shown, strict=True)
    return Prices(mix, [_reward(row, mix, work, progress) if s else None for row, s in pairs])
