"""Any player, updated only every `batch` rounds, as a deployed learner is by the hour or day."""

from typing import NamedTuple

from certify.followers.compiled import Draws, Floats, Integers, zeros
from certify.followers.protocol import Player, Setup


class BatchedPlayer(NamedTuple):
    inner: Player
    actions: Integers
    rewards: Floats
    waiting: Integers  # one number: the rewards that it has not heard yet

    def foresee(self, watched: bool) -> int:
        return self.inner.foresee(watched)

    def draw(self, likeliest: int, draws: Draws) -> int:
        return self.inner.draw(likeliest, draws)

    def learn(self, move: int, action: int, reward: float) -> None:
        place = self.waiting[0]
        self.actions[place], self.rewards[place] = action, reward
        self.waiting[0] = (place + 1) % len(self.actions)
        if self.waiting[0] == 0:
            for place in range(len(self.actions)):
                self.inner.learn(0, self.actions[place], self.rewards[place])


def batched(player: Player, setup: Setup) -> Player:
    size = min(int(setup.values.get("batch", 1)), setup.instance.rounds)
    if size == 1:
        return player
    return BatchedPlayer(player, zeros(size, of=int), zeros(size), zeros(1, of=int))
