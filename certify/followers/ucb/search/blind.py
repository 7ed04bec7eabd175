"""Search the one fixed mixture with the highest floor: what a leader gets who sees nothing.

The commitment leaves the follower indifferent, so UCB goes on trying its other actions. A blind
leader does better by moving some way towards the mixture that favours one response most.
"""

from collections.abc import Callable
from fractions import Fraction

import numpy as np

from certify.followers.ucb.search.float_instance import FloatInstance
from certify.followers.ucb.search.honeypots import Honeypots
from certify.games.lp.solver import Solver
from certify.games.pure import pure
from certify.games.rounding import decimal_of, rounded_mixture
from certify.games.scaled import Floats
from certify.kernel.game.values import Sse
from certify.model.game import Matrix, Mixture

_ROWS, _TARGETS, _STEPS = 12, 3, 6
_PAYOFFS_FOR_PROGRAMS = 2_500  # beyond this, the linear programs would slow a check down


def _segments(floats: FloatInstance, sse: Sse) -> list[tuple[Mixture, Mixture]]:
    """From a mixture that pays the leader well to one that makes its response a clear best."""
    game = floats.instance.game
    if game.n == 1 or game.m * game.n > _PAYOFFS_FOR_PROGRAMS:
        return [(sse.mix, sse.mix)]
    honeypots, rivals = Honeypots(game, Solver()), game.rivals(sse.response)
    segments = [(sse.mix, honeypots.optimum(sse.response).mix)]
    for target in sorted(rivals, key=game.leader.most, reverse=True)[: _TARGETS - 1]:
        column = game.leader.columns[target]
        segments.append((pure(column.index(max(column)), game.m), honeypots.optimum(target).mix))
    return segments


def best_blind_mixture(
    floats: FloatInstance, sse: Sse, floors: Callable[[list[Floats]], Floats]
) -> Mixture:
    """`floors` estimates the floors of a batch of policies, given as `PolicyHulls.paid` does."""
    instance, segments = floats.instance, _segments(floats, sse)
    used = {row for ends in segments for mix in ends for row, weight in enumerate(mix) if weight}
    column = instance.lower.leader.columns[sse.response]
    rows = sorted(used | {*sorted(range(len(column)), key=column.__getitem__)[-_ROWS:]})

    def in_rows(matrix: Matrix) -> Matrix:
        return Matrix(
            tuple(tuple(c[row] for row in rows) for c in matrix.columns), matrix.denominator
        )

    matrices = [
        floats.follower.matrix(in_rows(end.follower)) for end in (instance.lower, instance.upper)
    ]
    matrices.append(floats.leader.matrix(in_rows(instance.lower.leader)))

    def best_of(mixes: Floats) -> tuple[Floats, int]:
        top = int(floors([mixes @ matrix for matrix in matrices]).argmax())
        return mixes[top], top

    least_step = instance.rounds ** -(1 / 3) / 4
    shares = np.unique([0, *np.geomspace(least_step, 1, 9), 0.3, 0.5, 0.7])[:, None]
    ends = np.array([[[float(mix[row]) for row in rows] for mix in pair] for pair in segments])
    along = [start + shares * (end - start) for start, end in ends]
    mix, _ = best_of(np.vstack([*along, np.eye(len(rows))[:_ROWS]]))
    step, last = max(least_step, float(np.abs(mix - ends[:, 0]).max(axis=1).min()) / 2), mix
    for _ in range(_STEPS):
        towards = np.eye(len(rows))[np.argsort(-mix, kind="stable")[:_ROWS]] - mix
        towards = np.vstack(
            [towards, -towards[mix @ towards.T > -mix @ mix], ends[:, 1] - mix, mix - ends[:, 1]]
        )
        mixes = np.maximum(np.vstack([mix, 2 * mix - last, mix + min(step, 0.5) * towards]), 0)
        last, (mix, top) = mix, best_of(mixes / mixes.sum(axis=1, keepdims=True))
        step *= 0.8 if top else 0.3

    weights = dict(zip(rows, map(decimal_of, mix), strict=True))
    total = sum(weights.values(), Fraction(0))
    whole = [weights.get(row, 0) / total for row in range(instance.game.m)]
    return rounded_mixture(whole, 10 ** (len(str(instance.rounds)) // 2 + 3))
