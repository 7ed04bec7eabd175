"""As blind.py, in coverage form: from the commitment towards one that favours its response."""

from collections.abc import Callable

import numpy as np

from certify.followers.ucb.search.float_instance import FloatInstance
from certify.games.coverage.floats import short_coverage, under, with_chance
from certify.games.scaled import Floats
from certify.kernel.game.values import Sse
from certify.model.game import Mixture

_STEPS = 25


def best_blind_coverage(
    floats: FloatInstance, sse: Sse, floors: Callable[[list[Floats]], Floats]
) -> Mixture:
    """`floats` is of the game of two rows, and `sse.mix` is a coverage."""
    lower, upper, rounds = floats.instance.lower, floats.instance.upper, floats.instance.rounds
    sides = [floats.follower.matrix(end.follower) for end in (lower, upper)]
    sides.append(floats.leader.matrix(lower.leader))
    start = np.array(sse.mix, float)
    lure = with_chance(start, sse.response, float(sides[0][:, sse.response].argmax() == 0))
    shares = np.append(0, np.geomspace(rounds ** -(1 / 3) / 4, 1, _STEPS))[:, None]
    along = start + shares * (lure - start)
    best = along[floors([under(side, along) for side in sides]).argmax()]
    return short_coverage(best, round(start.sum()), 10 ** (len(str(rounds)) // 2 + 3))
