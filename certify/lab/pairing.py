"""One follower in one match, which plays it for any seed."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from certify.followers.choice import Choice
from certify.followers.compiled import Draws
from certify.followers.protocol import CLOSE_CALL, Setup
from certify.lab.loop import Tape, compiled_for, new_tape, play_rounds
from certify.lab.match import Match
from certify.lab.own import LearnerFactory, own_follower
from certify.lab.results import Run
from certify.model import limits
from certify.model.errors import InputError

TAPE_ROUNDS = 2**16
_STRETCH_WORK = 2**22  # between two looks at progress and Ctrl-C
_PYTHON_STRETCH = 1024


@dataclass(frozen=True)
class Watcher:
    """Hears of each stretch of rounds. A tape is reused, so copy what must last."""

    on_rounds: Callable[[int], None] = lambda played: None
    on_tape: Callable[[int, Tape], None] | None = None  # the stretch's first round, and its tape


def streams(seed: int) -> tuple[Draws, Draws]:
    """The follower's draws and the noise: apart, so that every follower meets the same noise."""
    return np.random.default_rng([seed, 0]), np.random.default_rng([seed, 1])


class Pairing:
    """`play` may be called from several threads at once, if the follower is compiled."""

    def __init__(self, match: Match, chosen: Choice | LearnerFactory) -> None:
        instance, n = match.instance, match.instance.game.n
        self.match, self.is_compiled = match, isinstance(chosen, Choice)
        if isinstance(chosen, Choice):
            self.follower, self.parameters = chosen.follower, chosen.parameters(instance)
            inherited, self.inherited = chosen.inherited(instance)
        else:
            self.follower, self.parameters = own_follower(chosen, match.plan.watches), {}
            inherited, self.inherited = {}, ""
        if n > (most := self.follower.most_actions):
            raise InputError(f"{self.follower.name} takes at most {most} actions")
        self.is_random = instance.is_noisy or self.follower.is_random
        rewards = match.follower_payoffs
        if match.plan.answers:
            # A follower that draws nothing only ever meets the k-th mixture with action k.
            rewards = [[rewards[k][k] for k in range(n)]]
        self._values = {**inherited, **self.parameters}
        self._rewards = None if self.is_random else rewards
        # The followers with a lower limit on actions are those whose round costs n³.
        work = n if most == limits.SIMULATED_ACTIONS else n**3
        self._stretch = _STRETCH_WORK // work + 1 if self.is_compiled else _PYTHON_STRETCH

    def play(self, seed: int = 0, watcher: Watcher | None = None) -> Run:
        watcher, instance = watcher or Watcher(), self.match.instance
        setup = Setup(instance, self._values, self._rewards, seed)
        player, leader = self.follower.start(setup), self.match.new_leader()
        play = compiled_for(player) if self.is_compiled else play_rounds
        length = min(self._stretch, TAPE_ROUNDS) if watcher.on_tape else self._stretch
        tape = new_tape(length if watcher.on_tape else 0)
        state = player, leader, tape, *streams(seed)
        for first in range(1, instance.rounds + 1, length):
            played = min(length, instance.rounds + 1 - first)
            round_ = play(first, last := first + played - 1, CLOSE_CALL, *state)
            while round_ <= last and self.follower.settle:
                watcher.on_rounds(0)
                round_ = play(round_, last, self.follower.settle(setup, leader.plays), *state)
            if watcher.on_tape:
                watcher.on_tape(first, Tape._make(column[:played] for column in tape))
            watcher.on_rounds(played)
        return self.match.outcome(seed, leader)
