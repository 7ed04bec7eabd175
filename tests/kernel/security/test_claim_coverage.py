"""V, its bounds and the robust commitment in coverage form, true and forged."""

from dataclasses import replace
from fractions import Fraction as F
from itertools import pairwise
from random import Random

import pytest
from by_hand import refused
from security_games import coverage_instance, listed, random_instance
from support import INSTANCES

import certify
from certify.games.coverage.value import find_faces
from certify.jobs.check import solve_sse
from certify.kernel import verify
from certify.kernel.game.values import Span
from certify.kernel.security.faces import ANY_CHANCE, Faces, where_not_negative
from certify.model.errors import InputError

HAIR = F(1, 10**30)
ROWS = [[1, -4, -1, 3], [0, -2, -1, 1], [3, -3, "-1/2", 2]]
EXACT = solve_sse(coverage_instance(1, ROWS)).certificate
RANGED = solve_sse(
    coverage_instance(1, ROWS, uncertainty={"leader": 1, "follower": 0.1})
).certificate


def forged(certificate, section, **changes):
    return replace(certificate, **{section: replace(getattr(certificate, section), **changes)})


def exact_face(game, own, target):
    """By trying every chance at which some constraint can become tight."""
    rivals = [[game.follower.at(s, t) for s in (0, 1)] for t in game.rivals(target)]

    def rooms(chance):
        reward, least, most = own.under(chance, target), chance, chance
        for covered, uncovered in rivals:
            root = (uncovered - reward) / (uncovered - covered or 1)
            least += max(root, 0) if covered < uncovered else 0
            most += min(root, 1) if covered > uncovered else 1
        return game.resources - least, most - game.resources, reward - max(map(min, rivals))

    covered, uncovered = own.at(0, target), own.at(1, target)
    bends = ((uncovered - x) / (uncovered - covered or 1) for pair in rivals for x in pair)
    grid = sorted({F(0), F(1), *(x for x in bends if 0 < x < 1)})
    for a, b in pairwise(grid[:]):
        pairs = zip(rooms(a), rooms(b), strict=True)
        grid += [a + (b - a) * u / (u - v) for u, v in pairs if u * v < 0]
    fitting = [chance for chance in grid if min(rooms(chance)) >= 0]
    return Span(min(fitting), max(fitting)) if fitting else None


@pytest.mark.parametrize("seed", range(60))
def test_the_right_levels_give_each_face_exactly_and_no_level_cuts_into_it(seed):
    instance = random_instance(random := Random(seed), has_ranges=seed % 2, most_targets=6)
    game, own = instance.lower, instance.upper.follower
    faces, (_, levels) = Faces(game, own), find_faces(game, own)
    true = {j: face for j in range(game.n) if (face := exact_face(game, own, j))}
    assert faces.by_target(levels, "levels") == true
    for target, face in true.items():
        for _ in range(6):
            assert faces.cut(face, target, F(random.randint(-40, 40), 8)) == face


@pytest.mark.parametrize(
    ("ends", "span"),
    [
        ((0, 0), (0, 1)),
        ((0, -1), (1, 1)),
        ((-1, 0), (0, 0)),
        ((3, -1), (F(1, 4), 1)),
        ((-1, -1), ()),
    ],
)
def test_where_a_mean_is_not_negative(ends, span):
    assert where_not_negative(ANY_CHANCE, *ends) == (Span(*span) if span else None)


def test_true_claims_are_worded():
    assert verify(EXACT) == ["sse: V = -9/23; the coverage reaches it, and no other beats it"]
    value, robust = verify(RANGED)
    assert value.startswith("sse: -") and "≤ V ≤" in value
    assert robust.startswith("robust: against any best response")


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"value": EXACT.sse.value + HAIR}, "sse.value: is not what"),
        ({"value": EXACT.sse.value - HAIR}, "sse.value: is not what"),
        ({"coverage": (F(1), F(1), F(1))}, "sse.coverage: is not a coverage, which is 3 chances"),
        ({"coverage": (F(2), F(-1), F(0))}, "sse.coverage"),
        ({"coverage": (F(1), F(0))}, "sse.coverage"),
        ({"response": 3}, "sse.response: is no action"),
        ({"response": -1}, "sse.response: is no action"),
        ({"coverage": (F(0), F(0), F(1)), "value": F(3)}, "sse.response: is not a best"),
        ({"coverage": (F(0), F(0), F(1)), "response": 0, "value": F(-4)}, "target 1 may hold"),
        ({"levels": ((), (), ())}, "sse.value: target 1 may hold"),
        ({"levels": (*EXACT.sse.levels[:2], (F(3),))}, "sse.value: target 3 may hold"),
        ({"levels": EXACT.sse.levels[:2]}, "sse.levels: needs an entry for each"),
        ({"levels": (*EXACT.sse.levels, ())}, "sse.levels: needs an entry for each"),
        ({"levels": (*EXACT.sse.levels[:2], (F(0),) * 3)}, "sse.levels: needs an entry for each"),
    ],
)
def test_a_forged_value(changes, cause):
    with refused(cause):
        verify(forged(EXACT, "sse", **changes))


def test_a_target_may_have_two_levels():
    levels = tuple((*own, F(0), F(0))[:2] for own in EXACT.sse.levels)
    assert verify(forged(EXACT, "sse", levels=levels)) == verify(EXACT)


def test_a_coverage_above_one_is_refused_even_if_it_sums_right():
    certificate = solve_sse(coverage_instance(2, ROWS)).certificate
    with refused("sse.coverage"):
        verify(forged(certificate, "sse", coverage=(F(3, 2), F(1, 2), F(0))))


VALUE, ROBUST, PAID = RANGED.sse_range, RANGED.robust, RANGED.sse_range.follower


@pytest.mark.parametrize(
    ("section", "changes", "cause"),
    [
        ("sse_range", {"at_least": VALUE.at_least + HAIR}, "sse.at_least"),
        ("sse_range", {"at_most": VALUE.at_most - HAIR}, "sse.at_most"),
        ("sse_range", {"follower": replace(PAID, at_least=PAID.at_least + HAIR)}, "sse.follower"),
        ("sse_range", {"follower": replace(PAID, at_most=PAID.at_most - HAIR)}, "sse.follower"),
        ("sse_range", {"coverage": (F(1),) * 3}, "sse.coverage"),
        ("sse_range", {"levels": ((),) * 3}, "sse.at_most"),
        ("robust", {"value": ROBUST.value + HAIR}, "robust.value"),
        ("robust", {"plain_value": ROBUST.plain_value + HAIR}, "robust.plain_value"),
        ("robust", {"mix": (F(1),) * 3}, "robust.mix"),
        ("robust", {"plain_mix": (F(1),) * 3}, "robust.plain_mix"),
        ("robust", {"at_most": ROBUST.at_most - HAIR}, "robust.at_most"),
        ("robust", {"lowered": (3,)}, "robust.lowered"),
        ("robust", {"lowered": (0, 1)}, "robust.at_most"),
    ],
)
def test_a_forged_claim_over_ranges(section, changes, cause):
    with refused(cause):
        verify(forged(RANGED, section, **changes))


def test_the_follower_s_reward_is_bounded_only_where_the_leader_earns_enough():
    theirs = solve_sse(listed(RANGED.instance)).certificate.sse_range
    assert PAID.at_most == pytest.approx(theirs.follower.at_most)
    assert PAID.at_least == pytest.approx(theirs.follower.at_least)


def test_every_target_may_be_lowered():
    assert verify(forged(RANGED, "robust", lowered=(0, 1, 2), at_most=F(9)))


@pytest.mark.spares_mutants
def test_the_two_rows_cannot_pass_for_actions():
    """As actions, the first row would cover every target at once."""
    as_actions = solve_sse(EXACT.instance.two_rows()).certificate.sse
    assert as_actions.value > EXACT.sse.value
    data = certify.sse(INSTANCES / "harbour.yaml").data
    with pytest.raises(InputError, match="unknown field `mix`"):
        certify.verify(data | {"sse": data["sse"] | {"mix": ["1", "0"]}})
    with pytest.raises(InputError, match="in coverage form has no `leader_payoffs`"):
        certify.verify(data | {"instance": data["instance"] | {"leader_payoffs": [["1"]]}})


@pytest.mark.spares_mutants
def test_a_listed_game_s_coverage_is_checked():
    data = certify.sse(INSTANCES / "security.yaml").data
    data["sse"]["coverage"].reverse()
    with refused("sse.coverage"):
        certify.verify(data)
