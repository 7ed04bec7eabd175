"""`--leader searched`: the best leader found on some seeds, to be measured on others."""

from collections.abc import Sequence
from dataclasses import replace
from fractions import Fraction
from itertools import islice
from math import log, sqrt
from random import Random
from statistics import fmean, mean, variance

from certify.followers.choice import Choice
from certify.lab.family import Family, Recipe
from certify.lab.match import Match
from certify.lab.own import LearnerFactory
from certify.lab.pairing import Pairing
from certify.lab.plan import Plan
from certify.lab.results import Run
from certify.lab.seeds import play_each
from certify.model import limits
from certify.model.instance import Instance
from certify.model.progress import Progress, silent

CONFIDENCE = 0.95
_SEARCH_WORK, _MEASURING_WORK = 3 * 10**8, 8 * 10**8
_PARENTS, _CHILDREN = 4, 12
_BRIEF = 8  # how many times shorter the search is in a table or a sweep


def _affordable(pairing: Pairing, work: int, least: int, most: int) -> int:
    game = pairing.match.instance.game
    setting_up = 200 * game.n * (game.n + game.m)
    each = pairing.match.instance.rounds * pairing.round_work + setting_up
    return min(max(work // each, least), most)


def search_runs(pairing: Pairing, *, brief: bool) -> int:
    shorter = _BRIEF if brief else 1
    return _affordable(pairing, _SEARCH_WORK // shorter, 24, 640 // shorter)


def fresh_runs(pairing: Pairing) -> int:
    """How many seeds measure the leader that was found, unless the user says."""
    return _affordable(pairing, _MEASURING_WORK, 20, 1000) if pairing.is_random else 1


def best_leader(
    instance: Instance,
    chosen: Choice | LearnerFactory,
    family: Family,
    runs: int,
    seed: int,
    workers: int,
    progress: Progress,
) -> Plan:
    """The best plan after about `runs` runs.

    The best few are varied, and are played again, so that luck on one seed keeps none on top.
    No simulation from the seed `seed` reaches the seeds that are used here.
    """
    random, first_seed = Random(seed), seed + limits.SEEDS
    tried: dict[Plan, tuple[Recipe, Pairing, list[float]]] = {}
    spent = 0

    def play(recipes: Sequence[Recipe], again: Sequence[Plan] = ()) -> None:
        nonlocal spent
        new = {plan: r for r in recipes if (plan := family.plan(r)) not in tried}
        for plan, recipe in new.items():
            tried[plan] = recipe, Pairing(Match(instance, plan), chosen), []
        due = [tried[plan] for plan in (*new, *(p for p in again if tried[p][1].is_random))]
        jobs = [(pairing, first_seed + len(totals)) for _, pairing, totals in due]
        for (_, _, totals), run in zip(due, play_each(jobs, workers, silent), strict=True):
            totals.append(float(run.total))
        spent += max(len(jobs), 1)
        progress("searching leaders", min(spent, runs), runs)

    def best(count: int, among: Sequence[Plan] = ()) -> list[Plan]:
        return sorted(among or tried, key=lambda plan: -fmean(tried[plan][2]))[:count]

    play(list(islice(family.first_tries(), runs // 2)))
    while spent < runs * 3 // 4:
        parents = best(_PARENTS)
        children = min(_CHILDREN, runs // 8)
        play(
            [family.varied(tried[random.choice(parents)][0], random) for _ in range(children)],
            parents,
        )
    finalists = best(_PARENTS)
    while spent < runs:
        play([], finalists)
    return replace(best(1, finalists)[0], tried=len(tried))


def least_mean(pairing: Pairing, runs: Sequence[Run]) -> Fraction:
    """A lower bound on the leader's expected payoff per round, with the chance CONFIDENCE.

    This is Maurer and Pontil's empirical Bernstein bound (2009, Theorem 4). It needs a leader
    that was chosen before these independent runs. Where nothing is random, it is the payoff.
    """
    earned = [run.total / pairing.match.instance.rounds for run in runs]
    if not pairing.is_random:
        return earned[0]
    payoffs = [payoff for row in pairing.match.leader_payoffs for payoff in row]
    least, spread, count = min(payoffs), float(max(payoffs) - min(payoffs)), len(runs)
    if count < 2:
        return least
    logs = log(2 / (1 - CONFIDENCE))
    doubt = sqrt(2 * variance(map(float, earned)) * logs / count) + 7 * spread * logs / (
        3 * count - 3
    )
    return max(least, mean(earned) - Fraction(doubt))
