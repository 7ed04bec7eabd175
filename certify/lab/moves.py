"""The leader's side of a round: which mixture it plays, and what the follower is paid."""

from typing import NamedTuple

import numpy as np
from numpy.random import Generator

from certify.followers.compiled import Floats, Integers, step
from certify.lab.plan import Plan
from certify.model.instance import Instance

HONEYPOT, EXPLOIT, REVERTED = range(3)
# The places in `Table.marks`. The first two hold a round, or 0 until it has come.
FIRST_EXPLOIT, ESCAPE, TARGET_PLAYS = range(3)


class Table(NamedTuple):
    """A plan in play. A move is the place of a mixture in the plan."""

    rewards: Floats  # the follower's mean reward, by move and action
    plays: Integers  # by move and action; every total follows from these exactly
    marks: Integers
    answers: bool
    traps: bool
    until_dominant: bool
    target: int
    opening: int
    honeypot_rounds: int
    sigma: float
    bernoulli: bool


def new_table(instance: Instance, plan: Plan, rewards: Floats) -> Table:
    noise = instance.noise
    return Table(
        rewards,
        np.zeros(rewards.shape, np.int64),
        np.zeros(3, np.int64),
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
def is_watching(table: Table) -> bool:
    """Whether this round's move depends on the follower's likeliest action."""
    return table.answers or (table.until_dominant and table.marks[FIRST_EXPLOIT] == 0)


@step
def leader_move(table: Table, round_: int, likeliest: int) -> int:
    """The leader's choice. It is never told the action that the follower drew."""
    if not table.traps:
        return likeliest if table.answers else 0
    if table.marks[FIRST_EXPLOIT] == 0:
        if table.until_dominant:
            enough = table.marks[TARGET_PLAYS] >= table.honeypot_rounds
            ready = enough and round_ > table.opening and likeliest == table.target
        else:
            ready = round_ > table.opening + table.honeypot_rounds
        if not ready:
            return HONEYPOT
        table.marks[FIRST_EXPLOIT] = round_
    return REVERTED if table.marks[ESCAPE] and len(table.plays) > REVERTED else EXPLOIT


@step
def pay(table: Table, round_: int, move: int, action: int, noise: Generator) -> float:
    """Records the round, and returns the follower's reward."""
    table.plays[move, action] += 1
    if table.traps:
        if move == HONEYPOT and action == table.target and round_ > table.opening:
            table.marks[TARGET_PLAYS] += 1
        if move == EXPLOIT and action != table.target and table.marks[ESCAPE] == 0:
            table.marks[ESCAPE] = round_
    mean: float = table.rewards[move, action]
    if table.bernoulli:
        return 1.0 if noise.random() < mean else 0.0
    return mean + table.sigma * noise.standard_normal() if table.sigma else mean
