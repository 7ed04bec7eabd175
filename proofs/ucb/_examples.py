"""The paper's toy game, and runs of it that are computed exactly, with the kernel's follower."""

from collections.abc import Sequence
from fractions import Fraction
from functools import cache

from certify.formulas.attack import margin
from certify.formulas.ucb import index
from certify.games.pure import pure
from certify.kernel.interval import Interval, reals
from certify.kernel.ucb.lock_in import check_locked_rounds
from certify.kernel.ucb.setbacks import Exploration
from certify.kernel.ucb.settings import Ucb
from certify.kernel.ucb.state import UcbState
from certify.kernel.ucb.values import Attack, LockIn
from certify.model.game import Game, Matrix
from certify.model.instance import Instance
from certify.model.noise import Noise

BAIT = (Fraction(1), Fraction(0))  # the follower's rewards under the paper's honeypot
TRAP = (Fraction(9, 20), Fraction(11, 20))  # and under its exploit, where L* = 1 and H_min = 0
COMMITMENT = (Fraction(1, 2), Fraction(1, 2))  # and under x_SSE = (1/11, 10/11)
VALUE = Fraction(10, 11)
HORIZON = 200_000


def streak(state: UcbState, action: int, reward: Fraction, most: int) -> int:
    """How many rounds on end the follower plays `action`, up to `most`."""
    played, length = 0, 1
    while played < most and length:
        length = min(length, most - played)
        if state.worst_in_stretch(action, length, reward).choice() == action:
            state, played, length = state.after(action, length, reward), played + length, 2 * length
        else:
            length //= 2
    return played


def played(state: UcbState, rewards: Sequence[Fraction], rounds: int) -> UcbState:
    while rounds:
        action = state.choice()
        length = streak(state, action, rewards[action], rounds)
        state, rounds = state.after(action, length, rewards[action]), rounds - length
    return state


def toy_opening(c: str) -> UcbState:
    return UcbState(Fraction(c) ** 2, 3, (1, 1), BAIT)


@cache
def toy_switch(c: str, honeypot_rounds: int) -> UcbState:
    return played(toy_opening(c), BAIT, honeypot_rounds)


@cache
def toy_lock_in(c: str, honeypot_rounds: int, horizon: int = HORIZON) -> int:
    """Δ."""
    return streak(toy_switch(c, honeypot_rounds), 0, TRAP[0], horizon - 2 - honeypot_rounds)


@cache
def toy_reverting_total(c: str, honeypot_rounds: int) -> Fraction:
    """The leader earns 1 in a locked round, and V whenever x_SSE meets the target."""
    locked = toy_lock_in(c, honeypot_rounds)
    escaped = toy_switch(c, honeypot_rounds).after(0, locked, TRAP[0]).after(1, 1, TRAP[1])
    end = played(escaped, COMMITMENT, HORIZON + 1 - escaped.clock)
    return locked + (end.counts[0] - escaped.counts[0]) * VALUE


def toy_margin(c: str, honeypot_rounds: int) -> Fraction:
    return Fraction(margin(toy_lock_in(c, honeypot_rounds), 1, VALUE, 2 + honeypot_rounds, 0))


def frozen_rival_is_behind(c: str, honeypot_rounds: int) -> bool:
    """The paper's dominance, as if the target had taken every honeypot round."""
    return toy_opening(c).after(0, honeypot_rounds, BAIT[0]).choice() == 0


def toy_rival_index(state: UcbState, rounds_later: int = 0) -> Interval:
    """J(q) in the toy game."""
    clock = state.clock + rounds_later
    result: Interval = index(state.means[1], state.c_squared, clock, state.counts[1], reals(20))
    return result


@cache
def noisy_toy_is_surely_locked() -> bool:
    """c = 0.5, 1000 honeypot rounds, σ = 0.001: the rival has 2 plays, and Δ ≥ 200."""
    leader = Matrix(columns=((0, 1), (0, 0)), denominator=1)
    instance = Instance(
        Game(leader, Matrix.from_rows([BAIT, TRAP])),
        horizon=HORIZON,
        follower=Ucb((Fraction(1, 4), Fraction(1, 4))),
        noise=Noise(Fraction(1, 1000)),
    )
    box = Exploration(fewest=(2,), most=(2,), stretches=(1000,))
    attack = Attack(0, pure(0, 2), pure(1, 2), 1000)
    check_locked_rounds(instance, attack, LockIn(200, (200,), exploration=box))  # or it raises
    return not frozen_rival_is_behind("0.5", 1000)
