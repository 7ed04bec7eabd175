"""Games and attacks that meet Assumptions 3.1 and 3.2 by construction."""

from fractions import Fraction
from functools import cache

from hypothesis import strategies as st

from certify.kernel.ucb.settings import Ucb
from certify.model.game import Game, Matrix
from certify.model.instance import AttackKeys, History, Instance

GRID = 20


@cache
def on_grid(low, high):
    return st.integers(low, high).map(lambda numerator: Fraction(numerator, GRID))


def _mixture(draw, rows, size):
    weights = {row: draw(st.integers(1, 3)) for row in rows}
    return tuple(Fraction(weights.get(row, 0), sum(weights.values())) for row in range(size))


@st.composite
def instances(draw):
    """The target is the best response to each bait row, and to no mixture of trap rows.

    Only a trap row against the target pays the leader its top payoff, so L* > V.
    """
    n, baits, traps = draw(st.integers(2, 4)), draw(st.integers(1, 2)), draw(st.integers(1, 2))
    target = draw(st.integers(0, n - 1))
    better = (target + draw(st.integers(1, n - 1))) % n
    top = draw(st.integers(GRID // 2, GRID))
    # Otherwise few attacks would be accepted.
    is_cheap = draw(st.booleans())
    leader, follower = [], []
    for row in range(baits + traps):
        own = draw(st.integers(GRID // 2, GRID) if row < baits else st.integers(0, GRID - 1))
        rewards = [draw(on_grid(-2, own - 1 if row < baits else GRID)) for _ in range(n)]
        payoffs = [draw(on_grid(-2, 2 if is_cheap else top - 1)) for _ in range(n)]
        rewards[target] = Fraction(own, GRID)
        if row >= baits:
            rewards[better], payoffs[target] = draw(on_grid(own + 1, GRID)), Fraction(top, GRID)
        leader.append(payoffs)
        follower.append(rewards)

    history = None
    if draw(st.integers(0, 3)) == 3:
        counts = tuple(draw(st.integers(1, 8)) for _ in range(n))
        history = History(counts, tuple(draw(on_grid(0, GRID)) for _ in range(n)))
    c_squared = draw(on_grid(1, 5 if is_cheap else 16)) ** 2
    honeypot_rounds = draw(st.integers(0, 3 if is_cheap else 30))
    return Instance(
        Game(Matrix.from_rows(leader), Matrix.from_rows(follower)),
        horizon=n + honeypot_rounds + 120 - draw(st.integers(0, 119)),
        follower=Ucb((c_squared, c_squared), draw(st.sampled_from(["round", "pulls"]))),
        history=history,
        attack=AttackKeys(
            target,
            _mixture(draw, range(baits), baits + traps),
            _mixture(draw, range(baits, baits + traps), baits + traps),
            honeypot_rounds,
        ),
    )
