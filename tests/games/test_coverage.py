"""The coverage form against the listed one, and the assignments that play a coverage."""

from fractions import Fraction
from random import Random

import pytest
from hypothesis import given, settings
from security_games import (
    coverage_instance,
    game_inside,
    listed,
    random_instance,
    random_rows,
    randoms,
    security_of,
)
from support import INSTANCES

import certify
from certify.games.coverage.assignments import comb
from certify.games.coverage.value import solve_coverage
from certify.jobs.check import solve_sse

THRICE = settings(max_examples=3 * settings().max_examples)


def solved(instance):
    return solve_sse(instance).certificate


@THRICE
@given(randoms())
def test_it_gives_exactly_the_listed_value(random):
    instance = random_instance(random, is_usual=random.random() < 0.2, most_targets=7)
    assert solved(instance).sse.value == solved(listed(instance)).sse.value


@given(randoms())
def test_no_claim_over_ranges_fails_in_any_game(random):
    instance = random_instance(random, has_ranges=True)
    found = solved(instance)
    value, robust = found.sse_range, found.robust
    assert robust.plain_value <= robust.value <= value.at_least
    assert robust.value <= robust.at_most
    for _ in range(8):
        game = game_inside(random, instance).game
        sse = solve_coverage(game)
        assert value.at_least <= sse.value <= value.at_most
        paid = game.follower.expected(sse.coverage, sse.response)
        assert value.follower.at_least <= paid <= value.follower.at_most
        for mix, sure in ((robust.mix, robust.value), (robust.plain_mix, robust.plain_value)):
            rewards, payoffs = game.follower.against(mix), game.leader.against(mix)
            assert all(
                u >= sure for u, r in zip(payoffs, rewards, strict=True) if r == max(rewards)
            )


@settings(max_examples=settings().max_examples // 2)
@given(randoms())
def test_over_ranges_it_is_as_good_as_the_listed_form(random):
    instance = random_instance(random, has_ranges=True, is_usual=random.random() < 0.7)
    ours, theirs = solve_sse(instance), solve_sse(listed(instance))
    assert ours.certificate.sse_range.at_most == theirs.certificate.sse_range.at_most
    if "exhaustive" in ours.notes[0]:
        assert ours.certificate.robust.value >= theirs.certificate.robust.value - Fraction(1, 10**6)


def test_ranges_of_no_width_leave_a_small_game_listed():
    plain = certify.sse(INSTANCES / "security.yaml")
    assert certify.sse(INSTANCES / "security.yaml", uncertainty={"leader": 0}).data == plain.data
    assert {"leader_payoffs", "follower_payoffs", "security"} <= plain.data["instance"].keys()
    assert list(plain.data["sse"]) == ["value", "mix", "response", "witnesses", "coverage"]
    assert sum(plain.sse.coverage) == 2


@given(randoms())
def test_the_assignments_give_exactly_the_coverage(random):
    instance = random_instance(random, most_targets=12)
    coverage, game = solve_coverage(instance.game).coverage, instance.game
    rows = list(comb(coverage))
    assert len(rows) <= game.n
    assert sum(chance for chance, _ in rows) == 1
    assert all(chance > 0 and len(set(cover)) == game.resources for chance, cover in rows)
    assert tuple(sum(x for x, cover in rows if j in cover) for j in range(game.n)) == coverage


@pytest.mark.parametrize("uncertainty", [None, {"follower": "10%"}])
def test_a_certificate_grows_in_step_with_the_targets(uncertainty):
    def numbers(count):
        security = security_of(count // 10, random_rows(Random(0), count, 9, is_usual=True))
        found = certify.sse({"security": security}, uncertainty=uncertainty)
        assert certify.verify(found.data)
        return str(found.data).count(",")

    assert numbers(400) < 4.5 * numbers(100)


def test_spare_resources_must_go_somewhere():
    """The defender would leave the first target open, but the second one can take only so much."""
    instance = coverage_instance(2, [[0, 9, 5, 6], [0, 0, 0, 0], [0, 0, 11, 0]])
    sse = solved(instance).sse
    assert (sse.value, sse.coverage) == (Fraction(9, 2), (Fraction(1, 2), 1, Fraction(1, 2)))
