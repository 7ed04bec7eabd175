"""One follower in one match, which plays it for any seed."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from certify.followers.choice import Choice, new_player
from certify.followers.compiled import Draws
from certify.followers.protocol import CLOSE_CALL, Setup
from certify.lab.loop import Tape, compiled_for, new_tape, play_rounds
from certify.lab.match import Match
from certify.lab.own import LearnerFactory, led_by, own_follower
from certify.lab.results import Run
from certify.model import job_limits
from certify.model.errors import InputError

TAPE_ROUNDS = 2**16
_STRETCH_WORK = 2**22  # between two looks at progress and Ctrl-C
_PYTHON_WORK = 500  # a round in Python, where a compiled one costs 1 for each action


@dataclass(frozen=True)
class Watcher:
    """Hears of each stretch of rounds. A tape is reused, so copy what must last."""

    on_rounds: Callable[[int], None] = lambda played: None
    on_tape: Callable[[int, Tape], None] | None = None  # the stretch's first round, and its tape


def streams(seed: int) -> tuple[Draws, Draws]:
    """The follower's draws and the noise: apart, so that every follower meets the same noise."""
    return np.random.default_rng([seed, 0]), np.random.default_rng([seed, 1])


class Pairing:
    """`play` may be called from several threads at once, if it `is_compiled`."""

    def __init__(self, match: Match, chosen: Choice | LearnerFactory) -> None:
        instance, plan, n = match.instance, match.plan, match.instance.game.n
        self.match, self.chosen = match, chosen
        self.is_compiled = isinstance(chosen, Choice) and not plan.factory
        self.notes: dict[str, None] = {}  # what a user's own follower has to say, once each
        if isinstance(chosen, Choice):
            self.follower, setup = chosen.follower, chosen.setup(instance)
        else:
            self.follower = own_follower(chosen, plan.watches, self.notes)
            setup = Setup(instance, {})
        if n > (most := self.follower.most_actions):
            raise InputError(f"{self.follower.name} takes at most {most} actions")
        self.is_random = instance.is_noisy or self.follower.is_random or bool(plan.factory)
        rewards = match.follower_payoffs
        if plan.style == "steer" and not plan.bait_rounds:
            # A follower that draws nothing only ever meets the k-th mixture with action k.
            rewards = [[rewards[k][k] for k in range(n)]]
        is_exact = not self.is_random and setup.values.get("batch") == 1
        self._setup = replace(setup, rewards=rewards if is_exact else None)
        # The followers with a lower limit on actions are those whose round costs about n³.
        work = max(4, n if most == job_limits.SIMULATED_ACTIONS else n**3 // 4)
        self.round_work = work if self.is_compiled else _PYTHON_WORK + work

    def play(self, seed: int = 0, watcher: Watcher | None = None) -> Run:
        watcher, instance = watcher or Watcher(), self.match.instance
        setup, leader = replace(self._setup, seed=seed), self.match.new_leader()
        player = new_player(self.follower, setup)
        play = compiled_for(player) if self.is_compiled else play_rounds
        if factory := self.match.plan.factory:
            play = led_by(factory(seed))
        stretch = _STRETCH_WORK // self.round_work + 1
        length = min(stretch, TAPE_ROUNDS) if watcher.on_tape else stretch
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
        tripped = int(getattr(player, "trip_round", [0])[0]) or None
        return self.match.outcome(seed, leader, tripped)
