"""V in coverage form, exactly, and its bounds over payoff ranges. No linear program is needed."""

from bisect import bisect_left
from collections.abc import Sequence
from fractions import Fraction
from math import floor

from certify.kernel.box.commitment import value_at_least
from certify.kernel.box.value import negated
from certify.kernel.game.values import Span
from certify.kernel.security.commitment import earning, span_over
from certify.kernel.security.faces import ANY_CHANCE, Faces, Needs, extremes
from certify.kernel.security.values import CoverageSse, CoverageSseRange, Levels
from certify.model.box import Box
from certify.model.coverage import CoverageGame, CoverageInstance, Covered
from certify.model.game import Mixture
from certify.model.numbers import as_integers


def _first_level(needs: Needs) -> int:
    """The highest top to which the supply cannot hold all targets. Most faces end near it."""

    def is_short(count: int) -> bool:
        return needs.tops[count] + needs.weights[count] * needs.negated_tops[count] > needs.supply

    count = bisect_left(range(len(needs.negated_tops)), True, key=is_short)
    is_any = count < len(needs.negated_tops)
    return -needs.negated_tops[count] if is_any else min(map(min, needs.rewards.columns))


def _narrowest(
    faces: Faces, target: int, first: Fraction
) -> tuple[Span | None, tuple[Fraction, ...]]:
    """Newton's method: each end is cut at the level that it pays, until neither moves."""
    unit, chances = faces.needs[0].rewards.denominator, faces.widest(target)
    due, tried = [first], set()
    of_end: dict[str, Fraction] = {}  # the level that last moved each
    while chances and due:
        tried.add(level := due.pop())
        if (cut := faces.cut(chances, target, level)) is None:
            # One end has passed the other, and the last level of that end is not needed.
            alone = faces.widest(target)
            others = (
                (level, other)
                for other in (level, *of_end.values())
                if not faces.cut(faces.cut(alone, target, other), target, level)
            )
            return None, tuple(dict.fromkeys(next(others)))
        of_end |= {end: level for end, at in vars(cut).items() if at != getattr(chances, end)}
        chances, paid = cut, extremes(cut, faces.own, target)
        due = [x for reward in paid if (x := Fraction(floor(reward * unit), unit)) not in tried]
    return chances, tuple(dict.fromkeys(of_end.values()))


def find_faces(game: CoverageGame, own: Covered) -> tuple[dict[int, Span], Levels]:
    """For each target exactly the chances at which it can be a best response, with the proof."""
    faces = Faces(game, own)
    first = Fraction(max(map(_first_level, faces.needs)), game.follower.denominator)
    found = [_narrowest(faces, target, first) for target in range(game.n)]
    spans = {target: chances for target, (chances, _) in enumerate(found) if chances}
    return spans, tuple(levels for _, levels in found)


def filled(allowed: Sequence[Span], resources: int) -> Mixture:
    """Each target gets its least, and what is left goes to the first that have room."""
    chances = [span.at_least for span in allowed]
    shares, whole = as_integers(chances)
    left = resources - Fraction(sum(shares), whole)
    for target, span in enumerate(allowed):
        if not left:
            break
        more = min(left, span.at_most - span.at_least)
        chances[target], left = chances[target] + more, left - more
    return tuple(chances)


def solve_coverage(game: CoverageGame) -> CoverageSse:
    faces, levels = find_faces(game, game.follower)
    value, _, response, chance = max(
        (game.leader.under(chance, target), -target, target, chance)
        for target, span in faces.items()
        for chance in (span.at_least, span.at_most)
    )
    losses = Covered(**vars(negated(game.follower)))
    least_loss = losses.under(chance, response)
    allowed = [_held(losses, target, least_loss) for target in range(game.n)]
    allowed[response] = Span(chance, chance)
    return CoverageSse(value, filled(allowed, game.resources), response, levels)


def _held(losses: Covered, target: int, least: Fraction) -> Span:
    """The chances at which a target pays the attacker no more than its best response does."""
    # Dividing a long fraction by a short one is far quicker than reducing two long integers.
    covered, uncovered = losses.columns[target]
    if covered == uncovered:
        return ANY_CHANCE
    root = (least * losses.denominator - uncovered) / (covered - uncovered)
    if covered > uncovered:
        return Span(max(root, Fraction(0)), Fraction(1))
    return Span(Fraction(0), min(root, Fraction(1)))


def find_coverage_range(
    instance: CoverageInstance, box: Box, starts: Sequence[Mixture]
) -> CoverageSseRange:
    """`starts` are coverages worth trying."""
    lower, upper = instance.lower, instance.upper
    least, coverage = max(((value_at_least(box, x), x) for x in starts), key=lambda each: each[0])
    faces, levels = find_faces(lower, upper.follower)
    most = span_over(faces, upper.leader, upper.leader).at_most
    paid = span_over(earning(faces, upper.leader, least), lower.follower, upper.follower)
    return CoverageSseRange(least, most, coverage, paid, levels)
