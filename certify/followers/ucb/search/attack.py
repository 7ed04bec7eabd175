"""Search what the instance leaves out of the attack, for the largest margin.

Floats rank every target and honeypot. The best few are then evaluated exactly.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction
from itertools import pairwise

import numpy as np

from certify.followers.ucb.search.exploits import Exploits, Frontier
from certify.followers.ucb.search.float_instance import FloatInstance
from certify.followers.ucb.search.honeypots import Honeypots
from certify.followers.ucb.search.landscape import Landscape, Peak
from certify.followers.ucb.search.lock_in import find_lock_in
from certify.games.hull import between, dense
from certify.games.rounding import decimal_of, rounded_up
from certify.kernel.ucb.admissible import is_exploit
from certify.kernel.ucb.programs import lead
from certify.kernel.ucb.setbacks import Obstacle
from certify.kernel.ucb.values import Attack, LockIn
from certify.kernel.ucb.verdict import margin_of
from certify.model import job_limits
from certify.model.errors import Undecided
from certify.model.game import Mixture
from certify.model.progress import Progress

_FINALISTS = 4
_PURE_BAITS = 64  # per target


@dataclass(frozen=True)
class Found:
    attack: Attack
    lock_in: LockIn
    margin: Fraction


@dataclass(frozen=True)
class _Plan:
    honeypot: Mixture
    frontier: Frontier
    landscape: Landscape


class AttackSearch:
    def __init__(self, floats: FloatInstance, value: Fraction, honeypots: Honeypots) -> None:
        self.floats, self.instance, self.game = floats, floats.instance, floats.instance.game
        self.value, self.honeypots = value, honeypots
        self.obstacles: list[Obstacle] = []
        self.skipped_programs = 0
        self.leader = floats.leader.matrix(self.game.leader)
        self.follower = floats.follower.matrix(self.game.follower)

    def _baits(self, target: int, has_plan: bool) -> list[Mixture] | Obstacle:
        given, honeypots, game = self.instance.attack.honeypot, self.honeypots, self.game
        if given is not None:
            return [given] if lead(game, target, given) > 0 else Obstacle(target, "3.1", ())
        if obstacle := honeypots.dominated(target):
            return obstacle
        baits = honeypots.pure_baits(target, _PURE_BAITS)
        spent = (len(honeypots.solved) + 1) * game.m * game.n
        if spent > job_limits.HONEYPOT_WORK and (has_plan or baits):
            self.skipped_programs += 1
            return baits
        baits += [bait for bait in honeypots.optimal_bait(target) if bait not in baits]
        return baits or honeypots.obstacle(target)

    def _plan(self, target: int, honeypot: Mixture, frontier: Frontier) -> _Plan:
        floats, weights = self.floats, np.array(honeypot, dtype=float)
        round_cost = max(floats.leader.point(self.value) - (weights @ self.leader).min(), 0)
        rhos = floats.follower.points(corner.rho for corner in frontier)
        gains = np.array([floats.leader.length(c.l_star - self.value) for c in frontier])
        landscape = Landscape(floats, target, weights @ self.follower, round_cost, rhos, gains)
        return _Plan(honeypot, frontier, landscape)

    def _ranked_plans(self, progress: Progress) -> list[_Plan]:
        game, given = self.game, self.instance.attack.target
        targets = (
            sorted(range(game.n), key=lambda j: -game.leader.most(j)) if given is None else [given]
        )
        ranked: list[tuple[float, _Plan]] = []
        for done, target in enumerate(targets):
            progress("attack targets", done, len(targets))
            most = self.floats.leader.length(game.leader.most(target) - self.value)
            if ranked and 0 < most * self.instance.rounds < ranked[0][0]:
                break  # even a lock-in for the whole horizon would earn less
            frontiers = Exploits(self.instance, self.value, target).frontiers()
            baits = (
                frontiers if isinstance(frontiers, Obstacle) else self._baits(target, bool(ranked))
            )
            if isinstance(baits, Obstacle):
                self.obstacles.append(baits)
            elif not isinstance(frontiers, Obstacle):
                plans = [self._plan(target, bait, each) for bait in baits for each in frontiers]
                ranked += [(plan.landscape.peaks(thorough=False)[0].margin, plan) for plan in plans]
                ranked = sorted(ranked, key=lambda entry: -entry[0])[: 2 * _FINALISTS]
        return [plan for _, plan in ranked]

    def _exploits_near(self, plan: _Plan, peak: Peak) -> Iterator[Mixture]:
        """The frontier's point at the peak's ρ, rounded up, and the corners on either side."""
        rho = self.floats.follower.exact(decimal_of(peak.rho + 1e-14))
        step = Fraction(1, 10 ** max(6, len(str(self.instance.rounds)) // 2 + 3))
        mixes = [plan.frontier[-1].mix]
        for left, right in pairwise(plan.frontier):
            if rho < right.rho:
                share = rounded_up(max(rho - left.rho, Fraction(0)) / (right.rho - left.rho), step)
                inside = [between(left.mix, right.mix, share)] if step < share < 1 else []
                mixes = [left.mix, right.mix, *inside]
                break
        for mix in (dense(mix, self.game.m) for mix in [*mixes, plan.frontier[0].mix]):
            if is_exploit(self.instance, self.value, plan.landscape.target, mix):
                yield mix

    def best(self, progress: Progress) -> Found | None:
        """None if no attack is admissible; `obstacles` then says why."""
        if self.game.n > job_limits.SEARCHED_ACTIONS:
            raise Undecided(
                f"an attack is searched among at most {job_limits.SEARCHED_ACTIONS:,} follower "
                "actions; give the whole `attack`"
            )
        plans = self._ranked_plans(progress)
        peaks = [(peak, plan) for plan in plans for peak in plan.landscape.peaks(thorough=True)]
        peaks.sort(key=lambda entry: -entry[0].margin)
        finalists = peaks[: _FINALISTS if self.instance.is_exact else 1]
        attacks = dict.fromkeys(
            Attack(plan.landscape.target, plan.honeypot, exploit, length)
            for peak, plan in finalists
            for length in self._lengths_near(peak, peak is peaks[0][0])
            for exploit in self._exploits_near(plan, peak)
        )
        found, undecided = [], None
        for done, attack in enumerate(attacks):
            progress("exact lock-ins", done, len(attacks))
            try:
                lock_in = find_lock_in(self.floats, attack)
            except Undecided as error:
                undecided = error
                continue
            margin = margin_of(self.instance, self.value, attack, lock_in.rounds)
            found.append(Found(attack, lock_in, margin))
        if undecided and not found:
            raise undecided
        return max(found, key=lambda each: each.margin, default=None)

    def _lengths_near(self, peak: Peak, is_best: bool) -> list[int]:
        """The floats can misplace a rival's play by a round, so try the best peak's neighbours."""
        instance = self.instance
        if instance.attack.honeypot_rounds is not None or not is_best:
            return [peak.length]
        near = [peak.length - 1, peak.length + 1] if instance.is_exact else []
        room = instance.rounds - instance.opening
        return [length for length in (peak.length, *near, 0) if 0 <= length <= room]
