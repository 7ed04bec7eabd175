"""Games and boxes for the followers that draw at random, built without any reader."""

from decimal import Context
from fractions import Fraction
from random import Random

import pytest

from certify.followers.drawn import NO_TOTALS
from certify.kernel.regret.values import RegretBounds
from certify.kernel.values import Certificate
from certify.model.box import Box
from certify.model.errors import FalseClaim
from certify.model.game import Game, Matrix
from certify.model.instance import Instance
from certify.model.noise import Noise

BERNOULLI = Noise(Fraction(1, 2), bernoulli=True)
GAUSSIAN = Noise(Fraction(1, 100))
UNIT = Fraction(0), Fraction(1)


def game_of(*payoffs):
    exact = ([[Fraction(str(cell)) for cell in row] for row in rows] for rows in payoffs)
    return Game(*map(Matrix.from_rows, exact))


TOY = game_of([[0, 0], [1, 0]], [[1, 0], [0.45, 0.55]])
BROKER = game_of(
    [[0.3, 0.2, 0.2, 0.1], [0.8, 0.2, 0.2, 0.1], [0.3, 0.1, 0.1, 0.05]],
    [[0.9, 0.85, 0.8, 0.7], [0.6, 0.85, 0.8, 0.7], [0.9, 0.4, 0.4, 0.35]],
)
# A leader can lead any learner that follows cumulative rewards into its third action.
LURE = game_of([[0.5, 0, 0], [0.5, 0, 1]], [[0.55, 0, 0.5], [0, 1, 0.5]])


def in_box(lower, upper, follower, horizon=1000, **keys):
    box = Box(lower, upper)
    return Instance(box.middle(), horizon=horizon, follower=follower, box=box, **keys)


def random_ends(seed, m=3, n=3):
    """The two ends of a box. Rewards lie inside (0, 1), and no two denominators agree."""
    random = Random(seed)

    def rows(cell):
        return [[cell(i, j) for j in range(n)] for i in range(m)]

    payoffs = rows(lambda i, j: Fraction(random.randint(-10, 20), 7))
    rewards = rows(lambda i, j: Fraction(random.randint(1, 10), 13))
    more_payoffs = rows(lambda i, j: payoffs[i][j] + Fraction(random.randint(0, 3), 11))
    more_rewards = rows(lambda i, j: rewards[i][j] + Fraction(random.randint(0, 3), 17))
    return game_of(payoffs, rewards), game_of(more_payoffs, more_rewards)


def random_mixture(random, size):
    shares = [random.randint(1, 9) ** 2 for _ in range(size)]
    return tuple(Fraction(share, sum(shares)) for share in shares)


def mean(values):
    return sum(values) / len(values)


WIDE = Fraction(-1), Fraction(2)  # a range whose ends and width all differ from 0 and 1


def is_just_above(bound, true):
    """Whether an exact bound is the upper end of a tight interval round a 60-digit value."""
    return 0 <= bound - Fraction(true) < Fraction(1, 10**30)


def ln(value):
    return Fraction(Context(prec=60).ln(value))


def refusal(check_bounds, instance):
    """What a follower's check says of well-formed bounds on an instance outside its proof."""
    bounds = RegretBounds(
        **NO_TOTALS, policy=(), floor_witness=None, ceiling_witness=(), guarantee_witness=()
    )
    with pytest.raises(FalseClaim) as caught:
        check_bounds(Certificate("check", instance, bounds=bounds))
    return str(caught.value)
