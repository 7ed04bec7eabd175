"""Two ways for UCB to forget: a change-point reset, and a sliding window."""

from fractions import Fraction
from typing import NamedTuple

import numpy as np

from certify.followers.compiled import Floats, Integers, step
from certify.followers.estimates import Estimates, forget_all, tally
from certify.model.instance import History


class Detector(NamedTuple):
    """Page's cumulative sum, per action, of how far rewards fall short of their mean."""

    shortfalls: Floats
    drift: float
    threshold: float


@step
def learn_or_reset(detector: Detector, estimates: Estimates, action: int, reward: float) -> None:
    if estimates.counts[action]:
        drop = estimates.centres[action] - reward - detector.drift
        detector.shortfalls[action] = max(detector.shortfalls[action] + drop, 0.0)
    if detector.shortfalls[action] <= detector.threshold:
        tally(estimates, action, reward, 1)
        return
    forget_all(estimates)
    for other in range(len(detector.shortfalls)):
        detector.shortfalls[other] = 0.0


class Window(NamedTuple):
    """A ring of the last plays. Round t overwrites slot (t − 1) mod its size; −1 is empty."""

    actions: Integers
    rewards: Floats


def new_window(size: int, past: History) -> tuple[Window, History]:
    """The window, and the part of the history inside it.

    A history has no order, so each action's plays are taken to be spread evenly over it.
    """
    actions, total = np.full(size, -1, np.int64), sum(past.counts)
    if size and total:
        recent = [min(count, size * count // total + 2) for count in past.counts]
        ages = [(np.arange(k) + 0.5) / count for k, count in zip(recent, past.counts, strict=True)]
        newest = np.argsort(np.concatenate(ages), kind="stable")[:size]
        actions[size - len(newest) :] = np.repeat(np.arange(len(recent)), recent)[newest[::-1]]
    counts = np.bincount(actions[actions >= 0], minlength=len(past.counts))
    rewards = np.array([float(mean) for mean in (*past.means, Fraction(0))])[actions]
    return Window(actions, rewards), History(tuple(counts.tolist()), past.means)


@step
def learn_in_window(
    window: Window, estimates: Estimates, round_: int, action: int, reward: float
) -> None:
    slot = (round_ - 1) % len(window.actions)
    if window.actions[slot] >= 0:
        tally(estimates, window.actions[slot], window.rewards[slot], -1)
    window.actions[slot], window.rewards[slot] = action, reward
    tally(estimates, action, reward, 1)
