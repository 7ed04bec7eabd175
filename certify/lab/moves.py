"""The leader's side of a round: which mixture it plays, and what the follower is paid."""

from typing import NamedTuple

import numpy as np

from certify.followers.compiled import Draws, Floats, Integers, step
from certify.lab.plan import Plan
from certify.model.instance import Instance

HONEYPOT, EXPLOIT, REVERTED = range(3)
# The places in `LeaderState.marks`. The first two hold a round, or 0 until it has come.
FIRST_EXPLOIT, ESCAPE, TARGET_PLAYS = range(3)


class LeaderState(NamedTuple):
    """A plan in play. A move is the place of a mixture in the plan."""

    rewards: Floats  # the follower's mean reward, by move and action
    plays: Integers  # by move and action; every total follows from these exactly
    marks: Integers
    gap_at_switch: Floats  # one number
    answers: bool
    traps: bool
    until_dominant: bool
    target: int
    opening: int
    honeypot_rounds: int
    sigma: float
    bernoulli: bool


def new_leader(instance: Instance, plan: Plan, rewards: Floats) -> LeaderState:
    noise = instance.noise
    return LeaderState(
        rewards,
        np.zeros(rewards.shape, np.int64),
        np.zeros(3, np.int64),
        np.full(1, np.nan),
        plan.answers,
        plan.traps,
        plan.until_dominant,
        plan.target,
        instance.opening,
        plan.honeypot_rounds,
        float(noise.sigma) if noise else 0.0,
        bool(noise and noise.bernoulli),
    )


@step
def is_watching(leader: LeaderState) -> bool:
    """Whether this round's move depends on the follower's likeliest action."""
    return leader.answers or (leader.until_dominant and leader.marks[FIRST_EXPLOIT] == 0)


@step
def leader_move(leader: LeaderState, round_: int, likeliest: int) -> int:
    """The leader's choice. It is never told the action that the follower drew."""
    if not leader.traps:
        return likeliest if leader.answers else 0
    if leader.marks[FIRST_EXPLOIT] == 0:
        if leader.until_dominant:
            enough = leader.marks[TARGET_PLAYS] >= leader.honeypot_rounds
            ready = enough and round_ > leader.opening and likeliest == leader.target
        else:
            ready = round_ > leader.opening + leader.honeypot_rounds
        if not ready:
            return HONEYPOT
        leader.marks[FIRST_EXPLOIT] = round_
    return REVERTED if leader.marks[ESCAPE] and len(leader.plays) > REVERTED else EXPLOIT


@step
def pay(leader: LeaderState, round_: int, move: int, action: int, noise: Draws) -> float:
    """Records the round, and returns the follower's reward."""
    leader.plays[move, action] += 1
    if leader.traps:
        if move == HONEYPOT and action == leader.target and round_ > leader.opening:
            leader.marks[TARGET_PLAYS] += 1
        if move == EXPLOIT and action != leader.target and leader.marks[ESCAPE] == 0:
            leader.marks[ESCAPE] = round_
    mean: float = leader.rewards[move, action]
    if leader.bernoulli:
        return 1.0 if noise.random() < mean else 0.0
    return mean + leader.sigma * noise.standard_normal() if leader.sigma else mean
