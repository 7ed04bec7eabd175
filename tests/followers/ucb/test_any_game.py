"""The claims for payoff ranges, against play in one game inside them."""

from dataclasses import replace
from fractions import Fraction

import pytest
from by_hand import HAIR, refused
from hypothesis import given, settings
from hypothesis import strategies as st
from random_games import attacked_keys, boxed, instance_keys
from reference import locked_rounds, play, stackelberg_value, tau, trap
from support import instance_of, toy
from test_any_leader import rivals_of_the_bounds, totals

from certify.jobs.check import check_instance
from certify.kernel import verify

FEWER = settings(max_examples=settings().max_examples // 2)


def certificate_of(instance):
    return check_instance(instance).certificate


@FEWER
@given(instance_keys(rounds=(1, 100)).flatmap(boxed), st.integers())
def test_the_bounds_hold_in_every_game(pair, seed):
    certificate, inside = certificate_of(instance_of(**pair[0])), instance_of(**pair[1])
    bounds, span = certificate.bounds, certificate.bounds.follower_under_policy
    earned, paid = totals(inside, lambda _, action: bounds.policy[action])
    assert earned >= bounds.floor and span.at_least <= paid <= span.at_most
    assert totals(inside, lambda *_: bounds.blind.mix)[0] >= bounds.blind.floor
    for leader in rivals_of_the_bounds(replace(certificate, instance=inside), seed):
        earned, paid = totals(inside, leader)
        assert earned <= bounds.ceiling and paid >= bounds.follower_at_least
    assert bounds.limit >= certificate_of(inside).bounds.limit


def paying(keys):
    """Only the trap pays the leader, and it pays the follower less than a rival: so most pass."""
    target, (bait, *rest) = keys["attack"]["target"] - 1, keys["follower_payoffs"]
    traps = [[Fraction(1 + (k != target), 10) for k in range(len(bait))] for _ in rest]
    own = [[int(k == target and row > 0) for k in range(len(bait))] for row in range(1 + len(rest))]
    bait = [Fraction(int(k == target)) for k in range(len(bait))]
    return keys | {"leader_payoffs": own, "follower_payoffs": [bait, *traps]}


@FEWER
@given(attacked_keys(rounds=(1, 100)).map(paying).flatmap(boxed))
def test_the_attack_holds_in_every_game(pair):
    certificate = check_instance(instance_of(**pair[0]), bounds=False).certificate
    assert certificate.verdict != "rejected"
    if attack := certificate.attack:
        inside = instance_of(**pair[1])
        assert locked_rounds(inside, attack) >= certificate.lock_in.rounds
        earned = [
            own for _, own, _ in play(inside, trap(inside, attack, certificate.committed_mix))
        ]
        assert sum(earned) >= certificate.whole_horizon.total_at_least
        value = stackelberg_value(inside.game.leader.rows(), inside.game.follower.rows())
        prefix = tau(inside, attack) + certificate.lock_in.rounds
        assert sum(earned[:prefix]) - prefix * value >= certificate.margin


def test_the_toy_is_exploitable_in_every_game_near_it_and_the_rest_is_named():
    checked = check_instance(toy(uncertainty={"follower": "0.001"}))
    certificate = checked.certificate
    assert (certificate.verdict, certificate.bounds.verdict) == ("accepted", "exploitable")
    assert any("are left out" in note for note in checked.notes)


@pytest.mark.parametrize("section", ["lock_in", "bounds"])
def test_a_claim_of_the_middle_game_alone_is_refused(section):
    certificate = certificate_of(toy("0.5", 100, 5000, uncertainty={"follower": "0.01"}))
    middle = certificate_of(toy(["0.5", "0.50001"], 100, 5000))
    with refused(section):
        verify(replace(certificate, **{section: getattr(middle, section)}))


def test_an_attack_is_never_rejected_and_its_margin_is_exact():
    certificate = certificate_of(toy(uncertainty={"follower": "0.001"}))
    with refused("verdict"):
        verify(replace(certificate, verdict="rejected"))
    with refused("margin"):
        verify(replace(certificate, margin=certificate.margin + HAIR))
