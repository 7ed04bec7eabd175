"""Claims `sse` and `robust` in coverage form. faces.py bounds them from above."""

from collections.abc import Mapping
from fractions import Fraction

from certify.kernel.box.commitment import guarantee, robust_words, value_at_least
from certify.kernel.box.value import range_words
from certify.kernel.game.values import Span
from certify.kernel.require import needed, needed_as, require, require_equal, shown
from certify.kernel.security.faces import Faces, extremes, paying
from certify.kernel.security.policy import require_coverage
from certify.kernel.security.values import CoverageBoxCertificate, CoverageCertificate
from certify.model.coverage import CoverageGame, CoverageInstance, Covered


def span_over(faces: Mapping[int, Span], low: Covered, high: Covered) -> Span:
    """What the attack pays, whichever of these targets it is on."""
    least = min(min(extremes(chances, low, target)) for target, chances in faces.items())
    most = max(max(extremes(chances, high, target)) for target, chances in faces.items())
    return Span(least, most)


def earning(faces: Mapping[int, Span], payoffs: Covered, least: Fraction) -> dict[int, Span]:
    """A best commitment earns at least V's lower bound, so it lies on one of these."""
    narrowed = {j: paying(chances, payoffs, j, least) for j, chances in faces.items()}
    return {target: chances for target, chances in narrowed.items() if chances}


def _require_none_beats(
    faces: Mapping[int, Span], payoffs: Covered, value: Fraction, claim: str
) -> None:
    for target, chances in faces.items():
        holds = max(extremes(chances, payoffs, target)) <= value
        require(holds, claim, f"target {target + 1} may hold a better one")


def check_sse(certificate: CoverageCertificate) -> str:
    game = needed_as(CoverageGame, certificate.instance.game, "security")
    sse = needed(certificate.sse, "sse")
    require_coverage(game, sse.coverage, "sse.coverage")
    require(0 <= sse.response < game.n, "sse.response", "is no action")
    rewards = game.follower.against(sse.coverage)
    require(rewards[sse.response] == max(set(rewards)), "sse.response", "is not a best response")
    reached = game.leader.expected(sse.coverage, sse.response)
    require(reached == sse.value, "sse.value", "is not what the commitment earns")
    faces = Faces(game, game.follower).by_target(sse.levels, "sse.levels")
    _require_none_beats(faces, game.leader, sse.value, "sse.value")
    return f"V = {shown(sse.value)}; the coverage reaches it, and no other beats it"


def check_sse_range(certificate: CoverageBoxCertificate) -> str:
    instance = needed_as(CoverageInstance, certificate.instance, "security")
    lower, upper, sse = instance.lower, instance.upper, needed(certificate.sse_range, "sse")
    require_coverage(lower, sse.coverage, "sse.coverage")
    holds = sse.at_least <= value_at_least(needed(instance.box, "box"), sse.coverage)
    require(holds, "sse.at_least", "the coverage may earn less")
    faces = Faces(lower, upper.follower).by_target(sse.levels, "sse.levels")
    _require_none_beats(faces, upper.leader, sse.at_most, "sse.at_most")
    paid = span_over(earning(faces, upper.leader, sse.at_least), lower.follower, upper.follower)
    holds = sse.follower.at_least <= paid.at_least and paid.at_most <= sse.follower.at_most
    require(holds, "sse.follower", "is not shown to hold in every game")
    return range_words(*certificate.commitment)


def check_robust(certificate: CoverageBoxCertificate) -> str:
    box, robust = needed(certificate.instance.box, "box"), needed(certificate.robust, "robust")
    lowered = set(robust.lowered)
    require(lowered <= set(range(box.lower.n)), "robust.lowered", "names no action")
    corner = needed_as(CoverageGame, box.corner(lowered), "security")
    require_coverage(corner, robust.mix, "robust.mix")
    require_equal(robust.value, guarantee(box, robust.mix), "robust.value")
    require_coverage(corner, robust.plain_mix, "robust.plain_mix")
    require_equal(robust.plain_value, guarantee(box, robust.plain_mix), "robust.plain_value")
    faces = Faces(corner, corner.follower).by_target(robust.levels, "robust.levels")
    _require_none_beats(faces, corner.leader, robust.at_most, "robust.at_most")
    return robust_words(robust.value, robust.plain_value, robust.at_most)
