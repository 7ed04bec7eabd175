"""Plays a built-in follower: sets up its state, and drives the compiled loop."""

from fractions import Fraction
from math import nan

import numpy as np

from certify.followers.estimates import new_estimates
from certify.followers.exp3.player import new_weights
from certify.followers.table import INDEX_FOLLOWERS, Follower, reward_range
from certify.followers.ucb.close_calls import ExactSums, exact_choice, exact_sums
from certify.followers.window import Detector, new_window
from certify.kernel.ucb.settings import clock_offset, ucb_of
from certify.lab import loop
from certify.lab.match import TAPE_ROUNDS, Match, Watcher, streams
from certify.lab.moves import Table
from certify.lab.results import Run
from certify.model.errors import InputError

_RULES = {
    "ucb": loop.INDEX,
    "changepoint": loop.RESETTING,
    "window": loop.SLIDING,
    "robust": loop.INDEX,
    "thompson": loop.SAMPLING,
    "robust-thompson": loop.SAMPLING,
    "exp3": loop.WEIGHING,
    "swap": loop.WEIGHING,
}
_STRETCH_WORK = 2**22  # between two looks at progress and Ctrl-C


class BuiltIn:
    """One follower in one match. `play` may be called from several threads at once."""

    def __init__(self, match: Match, follower: Follower) -> None:
        instance, n = match.instance, match.instance.game.n
        if n > follower.most_actions():
            raise InputError(f"{follower.kind} takes at most {follower.most_actions()} actions")
        self.match = match
        self.parameters = follower.parameters(instance)
        self.kind = follower.kind
        self._is_exact = follower.kind == "ucb" and not instance.is_noisy
        self.is_random = instance.is_noisy or follower.kind not in INDEX_FOLLOWERS
        self._range = reward_range(instance)
        past, rewards = instance.past, match.follower_payoffs
        self._past_sums = [k * mean for k, mean in zip(past.counts, past.means, strict=True)]
        if match.plan.answers:
            # UCB hides nothing, so action k only ever meets the k-th mixture.
            rewards = [[rewards[k][k] for k in range(n)]]
        self._largest_reward = float(max(abs(v) for row in (past.means, *rewards) for v in row))
        self._exact = ExactSums(np.zeros((n, 0), np.int64), np.zeros((0, n, 0), np.int64))
        if self._is_exact:
            self._exact = exact_sums(self._past_sums, rewards)

    def _new_mind(self) -> loop.Mind:
        instance, kind, value = self.match.instance, self.kind, self.parameters.get
        n, past = instance.game.n, instance.past
        window, in_window = new_window(int(value("window", 0)), past)
        copies = {"exp3": 1, "swap": n}.get(kind, 0)
        ucb = ucb_of(instance) if kind in INDEX_FOLLOWERS else None
        return loop.Mind(
            rule=loop.EXACT_INDEX if self._is_exact else _RULES[kind],
            c_squared=float(ucb.c_squared[0]) if ucb else 0.0,
            clock_ahead=float(ucb is not None and ucb.clock == "round"),
            largest_reward=self._largest_reward,
            sample_scale=value("scale", 0.0),
            estimates=new_estimates(in_window if kind == "window" else past, value("budget", 0.0)),
            exact=self._exact._replace(sums=self._exact.sums.copy()),
            detector=Detector(np.zeros(n), value("drift", 0.0), value("threshold", 0.0)),
            window=window,
            weights=new_weights(copies, value("gamma", 0.0), past, *self._range),
            work=np.zeros((4, n)),
            gap_at_switch=np.array([nan]),
        )

    def _settle(self, round_: int, mind: loop.Mind, table: Table) -> int:
        instance, sums = self.match.instance, list(self._past_sums)
        for move, action in np.argwhere(table.plays).tolist():
            times = int(table.plays[move, action])
            sums[action] += times * self.match.follower_payoffs[move][action]
        counts = mind.estimates.counts.tolist()
        means = [Fraction(total, count) for total, count in zip(sums, counts, strict=True)]
        clock = round_ + clock_offset(instance)
        return exact_choice(counts, means, ucb_of(instance).c_squared[0], clock)

    def play(self, seed: int = 0, watcher: Watcher | None = None) -> Run:
        watcher = watcher or Watcher()
        rounds, n = self.match.instance.rounds, self.match.instance.game.n
        mind, table, (draws, noise) = self._new_mind(), self.match.new_table(), streams(seed)
        length = _STRETCH_WORK // (n**3 if self.kind == "swap" else n) + 1
        tape = loop.new_tape(min(length, TAPE_ROUNDS) if watcher.on_tape else 0)
        for first, last in watcher.stretches(rounds, length, tape):
            round_ = loop.play_rounds(first, last, -1, mind, table, tape, draws, noise)
            while round_ <= last:
                watcher.on_rounds(0)
                action = self._settle(round_, mind, table)
                round_ = loop.play_rounds(round_, last, action, mind, table, tape, draws, noise)
        return self.match.outcome(seed, table, float(mind.gap_at_switch[0]))
