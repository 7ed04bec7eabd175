"""`--leader searched`: the best leader found on some seeds, to be measured on others."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from fractions import Fraction
from functools import cache
from itertools import islice
from math import log
from random import Random

import numpy as np

from certify.followers.choice import Choice
from certify.lab.family import Family
from certify.lab.match import Match
from certify.lab.own import LearnerFactory
from certify.lab.pairing import Pairing
from certify.lab.plan import Plan
from certify.lab.results import Run
from certify.lab.seeds import play_each
from certify.model import job_limits
from certify.model.instance import Instance
from certify.model.progress import Progress, silent

CONFIDENCE = 0.95
_SEARCH_WORK, _MEASURING_WORK = 3 * 10**8, 8 * 10**8
_PARENTS, _CHILDREN, _CLEAR = 4, 12, 4
_AS_GOOD = 5e-4  # of the range of payoffs, per round
_STAKES, _BISECTIONS = 10, 30
_BRIEF = 12  # how many times shorter the search is in a table or a sweep


def _affordable(pairing: Pairing, work: int, least: int, most: int) -> int:
    game = pairing.match.instance.game
    setting_up = 200 * game.n * (game.n + game.m)
    each = pairing.match.instance.rounds * pairing.round_work + setting_up
    return min(max(work // each, least), most)


def search_runs(pairing: Pairing, *, brief: bool) -> int:
    shorter = _BRIEF if brief else 1
    return _affordable(pairing, _SEARCH_WORK // shorter, 36, 1000 // shorter)


def fresh_runs(pairing: Pairing) -> int:
    """How many seeds measure the leader that was found, unless the user says."""
    most = min(1000, job_limits.SIMULATED_ROUNDS // pairing.match.instance.rounds)
    return _affordable(pairing, _MEASURING_WORK, 60, most) if pairing.is_random else 1


class _Track:
    """Plays plans on the search's seeds, each pair once. Plans are compared on the same seeds."""

    def __init__(self, instance: Instance, chosen: Choice | LearnerFactory, workers: int) -> None:
        self.pairing = cache(lambda plan: Pairing(Match(instance, plan), chosen))
        self.totals: dict[Plan, dict[int, float]] = defaultdict(dict)
        self.spent, self._workers = 0, workers

    def ranked(self, plans: Sequence[Plan], seeds: Sequence[int]) -> list[Plan]:
        """The best first. A tie keeps the order."""
        due = [(plan, seed) for plan in plans for seed in seeds if seed not in self.totals[plan]]
        jobs = [(self.pairing(plan), seed) for plan, seed in due]
        for (plan, seed), run in zip(due, play_each(jobs, self._workers, silent), strict=True):
            self.totals[plan][seed] = float(run.total)
        self.spent += max(len(due), 1)
        return sorted(plans, key=lambda plan: -sum(self.totals[plan][seed] for seed in seeds))

    def halved(self, plans: Sequence[Plan], seeds: Sequence[int], count: int) -> list[Plan]:
        """From `count` seeds on, the better half plays twice as many. Those that last, in order."""
        while count < len(seeds):
            plans = self.ranked(plans, seeds[:count])[: len(plans) // 2 + 1]
            count *= 2
        return self.ranked(plans, seeds)

    def challenged(self, holder: Plan, plans: Sequence[Plan], seeds: Sequence[int]) -> Plan:
        """The same among those that lead `holder`, until one has won on each of several seeds."""
        count, held = 1, self.totals[holder]
        while True:
            ranked = self.ranked([holder, *plans], seeds[:count])
            plans, won = ranked[: min(ranked.index(holder), len(plans) // 2 + 1)], ranked[0]
            is_clear = count >= _CLEAR and all(self.totals[won][s] > held[s] for s in seeds[:count])
            if not plans or is_clear or count >= len(seeds):
                return won
            count *= 2


def best_leader(
    instance: Instance,
    chosen: Choice | LearnerFactory,
    family: Family,
    runs: int,
    seed: int,
    workers: int,
    progress: Progress,
) -> Plan:
    """The best plan after about `runs` runs: the best of the plain ones, varied step by step.

    No simulation from the seed `seed` reaches the seeds that are used here.
    """
    random, track = Random(seed), _Track(instance, chosen, workers)
    recipes = {family.plan(r): r for r in islice(family.first_tries(), runs // 3)}
    count = min(max(runs // 24, 3), 32) if track.pairing(next(iter(recipes))).is_random else 1
    seeds = [seed + job_limits.SEEDS + k for k in range(count)]
    progress("searching leaders", 0, runs)
    leaders = track.halved(list(recipes), seeds, max(count // 16, 1))[:_PARENTS][::-1]
    while track.spent < runs - 3 * count:
        progress("searching leaders", track.spent, runs)
        parents = random.choices([*leaders[-_PARENTS:], *leaders[-1:] * _PARENTS], k=_CHILDREN)
        varied = [family.varied(recipes[parent], random) for parent in parents[: runs // 8]]
        new = {plan: recipe for recipe in varied if (plan := family.plan(recipe)) not in recipes}
        recipes |= new
        best = track.challenged(leaders[-1], list(new), random.sample(seeds, count))
        leaders += [best] * (best != leaders[-1])
    finalists = dict.fromkeys([*leaders[:-_PARENTS:-1], *leaders[:_PARENTS][-1:]])
    best = track.ranked(list(finalists), seeds)[0]
    # An owner should not be told that an attack needs to see more than it does.
    plans = [*map(family.plan, family.blinder(recipes[best])), best]
    track.ranked(plans, seeds)
    earned, payoffs = {p: sum(track.totals[p].values()) for p in plans}, instance.game.leader
    slack = _AS_GOOD * count * instance.rounds * float(payoffs.most() - payoffs.least())
    best = next(plan for plan in plans if earned[plan] >= earned[best] - slack)
    return replace(best, tried=len(track.totals))


def least_mean(pairing: Pairing, runs: Sequence[Run]) -> Fraction:
    """A lower bound on the leader's expected payoff per round, with the chance CONFIDENCE.

    It needs a leader that was chosen before these runs. Where nothing is random, it is the payoff.
    """
    earned = [run.total / pairing.match.instance.rounds for run in runs]
    if not pairing.is_random:
        return earned[0]
    least = min(map(min, pairing.match.leader_payoffs))
    return least + Fraction(mean_at_least([max(float(each - least), 0.0) for each in earned]))


def mean_at_least(samples: Sequence[float]) -> float:
    """A lower confidence bound on the mean of independent samples X ≥ 0, by betting against it.

    A stake s in [0, 1] multiplies wealth by 1 − s + s·X/m, whose expectation is 1 at the true mean
    m. By Markov's inequality, that m leaves a wealth of 1/δ with a chance of at most δ. Wealth
    falls as m rises, so every m that leaves as much is too low. Half of the wealth bets all, a
    quarter bets half, and so on, which suits any variance.
    """
    values, stakes = np.array(samples), 0.5 ** np.arange(_STAKES)[:, None]
    low, high = 0.0, float(values.mean())
    for _ in range(_BISECTIONS if high else 0):
        middle = (low + high) / 2
        with np.errstate(divide="ignore"):  # a sample of 0 takes all of the largest stake
            growth = np.log(1 - stakes + stakes * (values / middle)).sum(axis=1)
        wealth = np.logaddexp.reduce(growth + np.log(stakes[:, 0] / 2))
        low, high = (middle, high) if wealth > -log(1 - CONFIDENCE) else (low, middle)
    return low
