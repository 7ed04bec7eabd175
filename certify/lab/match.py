"""An instance and a leader's plan, ready for any follower and seed."""

from fractions import Fraction
from math import isfinite

import numpy as np

from certify.lab.moves import ESCAPE, FIRST_EXPLOIT, LeaderState, new_leader
from certify.lab.plan import Plan
from certify.lab.results import Run
from certify.model import job_limits
from certify.model.errors import InputError
from certify.model.instance import Instance


def check_simulable(instance: Instance, runs: int = 1) -> None:
    game, power = instance.game, job_limits.SIMULATED_EXPONENT
    if instance.rounds * runs > job_limits.SIMULATED_ROUNDS:
        raise InputError(
            f"{instance.rounds * runs:,} rounds in all are more than the limit of "
            f"{job_limits.SIMULATED_ROUNDS:,} for a simulation; shorten the horizon, or use fewer "
            "seeds. `certify check` takes any horizon"
        )
    if game.n > job_limits.SIMULATED_ACTIONS:
        raise InputError(
            f"a simulated follower has at most {job_limits.SIMULATED_ACTIONS:,} actions, "
            f"not {game.n:,}"
        )
    sizes = [
        *(bound for side in (game.leader, game.follower) for bound in (side.least(), side.most())),
        *instance.past.means,
        instance.noise.sigma if instance.noise else Fraction(0),
    ]
    if max(map(abs, sizes)) > 10**power:
        raise InputError(
            f"a simulation needs payoffs, means and σ within ±1e{power}; use a larger unit"
        )


class Match:
    def __init__(self, instance: Instance, plan: Plan) -> None:
        check_simulable(instance)
        self.instance = instance
        self.plan = plan
        # A policy often gives many actions one mixture.
        game, mixtures = instance.game, {id(mix): mix for mix in plan.mixtures}
        self.leader_payoffs, self.follower_payoffs = (
            [known[id(mix)] for mix in plan.mixtures]
            for side in (game.leader, game.follower)
            for known in [{key: side.against(mix) for key, mix in mixtures.items()}]
        )
        self._rewards = np.array(self.follower_payoffs, float)

    def new_leader(self) -> LeaderState:
        leader = new_leader(self.instance, self.plan, self._rewards)
        # A user's leader spreads each round over the rows, by their weights.
        return leader._replace(plays=leader.plays * 0.0) if self.plan.factory else leader  # type: ignore[arg-type]

    def outcome(self, seed: int, leader: LeaderState, trip_round: int | None) -> Run:
        cells = np.argwhere(leader.plays).tolist()
        exact = Fraction if self.plan.factory else int
        plays = tuple((move, k, exact(leader.plays[move, k])) for move, k in cells)
        total, follower_total = (
            sum((times * payoffs[move][action] for move, action, times in plays), Fraction(0))
            for payoffs in (self.leader_payoffs, self.follower_payoffs)
        )
        counts = tuple(map(round, leader.plays.sum(axis=0).tolist()))
        first_exploit, gap = int(leader.marks[FIRST_EXPLOIT]), float(leader.gap_at_switch[0])
        return Run(
            seed,
            total,
            follower_total,
            counts,
            Fraction(counts[self.plan.target], self.instance.rounds),
            first_exploit - 1 if first_exploit else None,
            int(leader.marks[ESCAPE]) or None,
            gap if isfinite(gap) else None,
            trip_round,
            plays,
        )
