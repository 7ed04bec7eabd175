"""The rounds of a built-in follower. One compiled loop serves them all, so it compiles once."""

from math import nan
from typing import NamedTuple

import numpy as np
from numpy.random import Generator

from certify.followers.compiled import Floats, Integers, loop, step
from certify.followers.estimates import Estimates, bonus_scale, index_gap, largest_index, tally
from certify.followers.exp3.player import Weights, credit, drawn_action, weigh
from certify.followers.thompson import likeliest_sample, sampled_action
from certify.followers.ucb.close_calls import ExactSums, add_exactly, doubt, settle_equal_counts
from certify.followers.window import Detector, Window, learn_in_window, learn_or_reset
from certify.lab.moves import FIRST_EXPLOIT, Table, is_watching, leader_move, pay

# How a follower chooses and learns. The first four play the largest index.
EXACT_INDEX, INDEX, RESETTING, SLIDING, SAMPLING, WEIGHING = range(6)


class Mind(NamedTuple):
    """A follower's whole state. The parts that its rule does not use are empty."""

    rule: int
    c_squared: float
    clock_ahead: float
    largest_reward: float
    sample_scale: float
    estimates: Estimates
    exact: ExactSums
    detector: Detector
    window: Window
    weights: Weights
    work: Floats
    gap_at_switch: Floats


class Tape(NamedTuple):
    """Room for a stretch of rounds, or none. Round t goes to place (t − 1) mod its length."""

    moves: Integers
    actions: Integers
    rewards: Floats
    gaps: Floats


def new_tape(rounds: int) -> Tape:
    moves, actions = np.zeros((2, rounds), np.int64)
    return Tape(moves, actions, np.zeros(rounds), np.full(rounds, nan))


@step
def record(tape: Tape, round_: int, move: int, action: int, reward: float, gap: float) -> None:
    place = (round_ - 1) % len(tape.moves)
    tape.moves[place], tape.actions[place] = move, action
    tape.rewards[place], tape.gaps[place] = reward, gap


@loop
def play_rounds(
    first: int,
    last: int,
    settled: int,
    mind: Mind,
    table: Table,
    tape: Tape,
    draws: Generator,
    noise: Generator,
) -> int:
    """Returns the next round to play: last + 1, or one with a close call that needs Python.

    `settled` is Python's answer to a close call in round `first`, or −1.
    """
    rule, estimates, taping = mind.rule, mind.estimates, len(tape.moves) > 0
    scale = nan
    for round_ in range(first, last + 1):
        if rule < SAMPLING:
            scale = bonus_scale(estimates, mind.c_squared, mind.clock_ahead)
            action, lead = largest_index(estimates, scale)
            margin = doubt(mind.largest_reward, scale)
            if rule == EXACT_INDEX and lead <= margin:
                if round_ == first and settled >= 0:
                    action = settled
                else:
                    action = settle_equal_counts(mind.exact, estimates, scale, action, margin)
                if action < 0:
                    return round_
            likeliest = action
        elif rule == SAMPLING:
            likeliest = -1
            if is_watching(table):
                likeliest = likeliest_sample(estimates, mind.sample_scale, mind.work)
            action = sampled_action(estimates, mind.sample_scale, draws)
        else:
            likeliest = weigh(mind.weights)
            action = drawn_action(mind.weights, draws)

        move = leader_move(table, round_, likeliest)
        reward = pay(table, round_, move, action, noise)
        switching = table.marks[FIRST_EXPLOIT] == round_
        if taping or switching:
            gap = index_gap(estimates, scale, table.target) if rule < SAMPLING else nan
            if switching:
                mind.gap_at_switch[0] = gap
            if taping:
                record(tape, round_, move, action, reward, gap)

        if rule == WEIGHING:
            credit(mind.weights, action, reward)
        elif rule == RESETTING:
            learn_or_reset(mind.detector, estimates, action, reward)
        elif rule == SLIDING:
            learn_in_window(mind.window, estimates, round_, action, reward)
        else:
            tally(estimates, action, reward, 1)
            add_exactly(mind.exact, 0 if table.answers else move, action)
    return last + 1
