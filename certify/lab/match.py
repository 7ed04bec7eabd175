"""An instance and a leader's plan, ready for any follower and seed."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from fractions import Fraction
from math import isfinite, nan

import numpy as np
from numpy.random import Generator

from certify.kernel.ucb.settings import ucb_of
from certify.lab.loop import Tape
from certify.lab.moves import ESCAPE, FIRST_EXPLOIT, Table, new_table
from certify.lab.plan import Plan
from certify.lab.results import Run
from certify.model import limits
from certify.model.errors import InputError
from certify.model.instance import Instance

TAPE_ROUNDS = 2**16


@dataclass(frozen=True)
class Watcher:
    """Hears of each stretch of rounds. A tape is reused, so copy what must last."""

    on_rounds: Callable[[int], None] = lambda played: None
    on_tape: Callable[[int, Tape], None] | None = None  # the stretch's first round, and its tape

    def stretches(self, rounds: int, length: int, tape: Tape) -> Iterator[tuple[int, int]]:
        """Yields the first and last round of each, and reports it once it has been played."""
        length = len(tape.moves) or length
        for first in range(1, rounds + 1, length):
            played = min(length, rounds + 1 - first)
            yield first, first + played - 1
            if self.on_tape:
                moves, actions, rewards, gaps = tape
                used = slice(played)
                self.on_tape(first, Tape(moves[used], actions[used], rewards[used], gaps[used]))
            self.on_rounds(played)


def check_simulable(instance: Instance, runs: int = 1) -> None:
    game, power = instance.game, limits.SIMULATED_EXPONENT
    if instance.rounds * runs > limits.SIMULATED_ROUNDS:
        raise InputError(
            f"{instance.rounds * runs:,} rounds in all are more than the limit of "
            f"{limits.SIMULATED_ROUNDS:,} for a simulation; shorten the horizon, or use fewer "
            "seeds. `certify check` takes any horizon"
        )
    if game.n > limits.SIMULATED_ACTIONS:
        raise InputError(
            f"a simulated follower has at most {limits.SIMULATED_ACTIONS:,} actions, not {game.n:,}"
        )
    if instance.follower and ucb_of(instance).is_range:
        raise InputError("ucb.c: is a range, but a simulated follower has one c; pass --c")
    sizes = [
        *(bound for side in (game.leader, game.follower) for bound in (side.least(), side.most())),
        *instance.past.means,
        instance.noise.sigma if instance.noise else Fraction(0),
    ]
    c_squared = ucb_of(instance).c_squared[0] if instance.follower else 0
    if max(map(abs, sizes)) > 10**power or c_squared > 100**power:
        raise InputError(
            f"a simulation needs payoffs, means, σ and c within ±1e{power}; use a larger unit"
        )


def streams(seed: int) -> tuple[Generator, Generator]:
    """The follower's draws and the noise: apart, so that every follower meets the same noise."""
    return np.random.default_rng([seed, 0]), np.random.default_rng([seed, 1])


class Match:
    def __init__(self, instance: Instance, plan: Plan) -> None:
        check_simulable(instance)
        self.instance = instance
        self.plan = plan
        self.leader_payoffs = [instance.game.leader.against(mix) for mix in plan.mixtures]
        self.follower_payoffs = [instance.game.follower.against(mix) for mix in plan.mixtures]
        self._rewards = np.array(self.follower_payoffs, float)

    def new_table(self) -> Table:
        return new_table(self.instance, self.plan, self._rewards)

    def outcome(self, seed: int, table: Table, gap: float = nan) -> Run:
        cells = np.argwhere(table.plays).tolist()
        plays = tuple((move, action, int(table.plays[move, action])) for move, action in cells)
        total, follower_total = (
            sum((times * payoffs[move][action] for move, action, times in plays), Fraction(0))
            for payoffs in (self.leader_payoffs, self.follower_payoffs)
        )
        counts = tuple(table.plays.sum(axis=0).tolist())
        first_exploit = int(table.marks[FIRST_EXPLOIT])
        return Run(
            seed,
            total,
            follower_total,
            counts,
            Fraction(counts[self.plan.target], self.instance.rounds),
            first_exploit - 1 if first_exploit else None,
            int(table.marks[ESCAPE]) or None,
            gap if isfinite(gap) else None,
            plays,
        )
