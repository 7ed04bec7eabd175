"""Bounds on V over every game in a box, and on what commitment pays the follower there."""

from collections.abc import Sequence
from contextlib import suppress
from fractions import Fraction

import numpy as np

from certify.games.hull import best_under
from certify.games.lp.solver import Solver
from certify.games.robust import CommitmentSearch
from certify.games.scaled import integers
from certify.games.sse import weighted
from certify.kernel.box.commitment import value_at_least
from certify.kernel.box.value import face_bound, negated
from certify.kernel.box.values import FaceMultipliers, SseRange
from certify.kernel.game.duality import excess
from certify.kernel.game.values import Span
from certify.model.box import Box
from certify.model.errors import Undecided
from certify.model.game import Matrix, Mixture
from certify.model.progress import Progress


def _most_over_faces(
    box: Box, solver: Solver, payoffs: Matrix, least_value: Fraction, progress: Progress
) -> tuple[Fraction, tuple[FaceMultipliers, ...]]:
    """One multiplier bounds each face. Only the faces that then decide the bound get an LP."""
    low, high, leader = box.lower.follower, box.upper.follower, box.upper.leader
    lows, highs = integers(low) * high.denominator, integers(high) * low.denominator
    least, faces = min(map(min, payoffs.columns)) - 1, range(box.lower.n)
    earned = [excess(column, leader.denominator, least_value) for column in leader.columns]
    earning_unit = Fraction(earned[0].denominator, payoffs.denominator)
    rival_unit = Fraction(low.denominator * high.denominator, payoffs.denominator)

    choices = (best_under(earned[j].rows, payoffs.columns[j], least) for j in faces)
    witness = [FaceMultipliers((), choice.multiplier * earning_unit) for choice in choices]
    bounds = [face_bound(box, payoffs, j, witness[j], least_value) for j in faces]
    reached = Fraction(least, payoffs.denominator)
    with suppress(Undecided):  # the bounds so far still hold
        for done, face in enumerate(sorted(faces, key=lambda face: -bounds[face])):
            if bounds[face] <= reached:
                break
            progress("faces over the ranges", done, len(faces))
            rivals = box.lower.rivals(face)
            earning = np.array(earned[face].rows, dtype=object)
            slacks = np.column_stack([highs[:, face, None] - lows[:, rivals], earning])
            own = np.array(payoffs.columns[face], dtype=object)
            answer = solver.best_mixture(own, slacks, least, reached * payoffs.denominator)
            *prices, price = answer.multipliers
            rival_prices = weighted(rivals, [each * rival_unit for each in prices])
            witness[face] = FaceMultipliers(rival_prices, price * earning_unit)
            bounds[face] = face_bound(box, payoffs, face, witness[face], least_value)
            reached = max(reached, bounds[face])
    return max(bounds), tuple(witness)


def find_sse_range(
    box: Box, solver: Solver, starts: Sequence[Mixture], response: int, progress: Progress
) -> SseRange:
    """`starts` are mixtures worth trying, and `response` is the middle game's."""
    search = CommitmentSearch(box, solver, value_at_least, Fraction(0))
    mix, _ = search.run(starts, response)
    (most, witness), (loss, low_witness), (reward, high_witness) = (
        _most_over_faces(box, Solver(), payoffs, search.value, progress)
        for payoffs in (box.upper.leader, negated(box.lower.follower), box.upper.follower)
    )
    return SseRange(
        search.value, most, mix, Span(-loss, reward), witness, low_witness, high_witness
    )
