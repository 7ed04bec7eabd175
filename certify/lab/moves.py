"""The leader's side of a round: which mixture it plays, and what the follower is paid."""

from dataclasses import astuple
from math import inf, log, sqrt
from typing import NamedTuple

import numpy as np

from certify.followers.compiled import Draws, Floats, Integers, step
from certify.lab.plan import Plan
from certify.model.instance import Instance

HONEYPOT, EXPLOIT, REVERTED = range(3)
# The places in `LeaderState.marks`. The first three hold a round, or 0 until it has come.
FIRST_EXPLOIT, ESCAPE, PUNISHED_UNTIL, PUNISHED, TARGET_PLAYS = range(5)


class LeaderState(NamedTuple):
    """A plan in play. A move is the place of a mixture in the plan."""

    rewards: Floats  # the follower's mean reward, by move and action
    plays: Integers  # by move and action; every total follows from these exactly
    marks: Integers
    gap_at_switch: Floats  # one number
    past: Floats  # the history's counts, and its sums
    steers: bool
    traps: bool
    until_dominant: bool
    target: int
    opening: int
    honeypot_rounds: int
    window: int
    bait_rounds: int
    is_cautious: bool
    caution: tuple[float, ...]
    sigma: float
    bernoulli: bool


def new_leader(instance: Instance, plan: Plan, rewards: Floats) -> LeaderState:
    noise, counts = instance.noise, np.array(instance.past.counts, float)
    return LeaderState(
        rewards,
        np.zeros(rewards.shape, np.int64),
        np.zeros(5, np.int64),
        np.full(1, np.nan),
        np.array([counts, counts * np.array(instance.past.means, float)]),
        plan.style == "steer",
        plan.style == "trap",
        plan.until_dominant,
        plan.target,
        instance.opening,
        plan.honeypot_rounds,
        plan.window,
        plan.bait_rounds,
        plan.caution is not None,
        astuple(plan.caution) if plan.caution else (0.0, 0.0, 0.0),
        float(noise.sigma) if noise else 0.0,
        bool(noise and noise.bernoulli),
    )


@step
def is_watching(leader: LeaderState) -> bool:
    """Whether this round's move depends on the follower's likeliest action."""
    return leader.steers or (leader.until_dominant and leader.marks[FIRST_EXPLOIT] == 0)


@step
def _is_sure_of_target(leader: LeaderState) -> bool:
    """Appendix E: whether the target's index leads even if all noise so far went against it."""
    c_squared, clock, radius = leader.caution
    for action in range(leader.plays.shape[1]):
        clock += leader.past[0, action] + leader.plays[HONEYPOT, action]
    target, rival = -inf, -inf
    for action in range(leader.plays.shape[1]):
        plays = leader.plays[HONEYPOT, action]
        count = leader.past[0, action] + plays
        if count == 0:
            return False
        mean = (leader.past[1, action] + plays * leader.rewards[HONEYPOT, action]) / count
        index, doubt = mean + sqrt(c_squared * log(clock) / count), radius * sqrt(plays) / count
        if action == leader.target:
            target = index - doubt
        else:
            rival = max(rival, index + doubt)
    return target > rival


@step
def leader_move(leader: LeaderState, round_: int, likeliest: int) -> int:
    """The leader's choice. It is never told the action that the follower drew."""
    if not leader.traps:
        if round_ <= leader.bait_rounds:
            return len(leader.plays) - 1
        if leader.window:
            punishing = round_ <= leader.marks[PUNISHED_UNTIL]
            return int(leader.marks[PUNISHED]) if punishing else leader.target
        return likeliest if leader.steers else 0
    if leader.marks[FIRST_EXPLOIT] == 0:
        if leader.until_dominant:
            enough = leader.marks[TARGET_PLAYS] >= leader.honeypot_rounds
            ready = enough and round_ > leader.opening and likeliest == leader.target
        else:
            ready = round_ > leader.opening + leader.honeypot_rounds
        if not ready or (leader.is_cautious and not _is_sure_of_target(leader)):
            return HONEYPOT
        leader.marks[FIRST_EXPLOIT] = round_
    return REVERTED if leader.marks[ESCAPE] and len(leader.plays) > REVERTED else EXPLOIT


@step
def pay(leader: LeaderState, round_: int, move: int, action: int, noise: Draws) -> float:
    """Records the round, and returns the follower's reward."""
    leader.plays[move, action] += 1
    if leader.window and action != leader.target:
        leader.marks[PUNISHED], leader.marks[PUNISHED_UNTIL] = action, round_ + leader.window
    if leader.traps:
        if move == HONEYPOT and action == leader.target and round_ > leader.opening:
            leader.marks[TARGET_PLAYS] += 1
        if move == EXPLOIT and action != leader.target and leader.marks[ESCAPE] == 0:
            leader.marks[ESCAPE] = round_
    mean: float = leader.rewards[move, action]
    if leader.bernoulli:
        return 1.0 if noise.random() < mean else 0.0
    return mean + leader.sigma * noise.standard_normal() if leader.sigma else mean
