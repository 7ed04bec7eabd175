"""The guard's round."""

from typing import NamedTuple

from certify.followers.batch import batched
from certify.followers.compiled import Draws, Floats, Integers, zeros
from certify.followers.parameters import scaling
from certify.followers.protocol import Player, Setup
from certify.followers.swap_hedge.player import fresh_swap_hedge


class GuardPlayer(NamedTuple):
    learner: Player
    successor: Player
    regrets: Floats  # by the action proposed and the action that might have taken its place
    largest: Floats  # of each row of `regrets`
    # Each of these holds one number.
    proposal: Integers
    rounds: Integers
    trip_round: Integers  # the learner's last round, or 0 while it still plays
    explore: float
    trip_at: float
    batch: int
    low: float
    spread: float

    def foresee(self, watched: bool) -> int:
        if self.trip_round[0]:
            return self.successor.foresee(watched)
        return self.learner.foresee(watched)

    def draw(self, likeliest: int, draws: Draws) -> int:
        if self.trip_round[0]:
            return self.successor.draw(likeliest, draws)
        self.proposal[0] = proposal = self.learner.draw(likeliest, draws)
        explores = draws.random() < self.explore
        return int(draws.random() * len(self.largest)) if explores else proposal

    def learn(self, move: int, action: int, reward: float) -> None:
        if self.trip_round[0]:
            self.successor.learn(move, action, reward)
            return
        self.learner.learn(move, action, reward)
        n, proposal = len(self.largest), self.proposal[0]
        chance = (1 - self.explore) * (action == proposal) + self.explore / n
        estimate = ((reward - self.low) / self.spread - 0.5) / chance
        largest = total = 0.0
        for k in range(n):
            self.regrets[proposal, k] += estimate * (int(action == k) - int(action == proposal))
            largest = max(largest, self.regrets[proposal, k])
        self.largest[proposal] = largest
        for k in range(n):
            total += self.largest[k]
        self.rounds[0] += 1
        if total > self.trip_at and self.rounds[0] % self.batch == 0:
            self.trip_round[0] = self.rounds[0]


def start(setup: Setup) -> GuardPlayer:
    n, values = setup.instance.game.n, setup.values
    return GuardPlayer(
        batched(values["learner"](), setup),
        batched(fresh_swap_hedge(setup), setup),
        zeros(n, n),
        zeros(n),
        zeros(1, of=int),
        zeros(1, of=int),
        zeros(1, of=int),
        values["explore"],
        values["trip_at"],
        int(values["batch"]),
        *scaling(values),
    )
