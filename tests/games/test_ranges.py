"""Payoff ranges: how they are read, and what is claimed of V in every game inside them."""

from fractions import Fraction
from itertools import product

import pytest
from hypothesis import given
from hypothesis import strategies as st
from random_games import boxed, instance_keys, mixtures
from reference import payoff, stackelberg_value
from support import TOY_GAME, instance_of

import certify
from certify.kernel.box.commitment import guarantee
from certify.model import job_limits

RARE = {
    "leader_payoffs": [["0.1", 0, 0], ["0.3", 0, 0], ["0.6", 0, 0]],
    "follower_payoffs": [[a, "0.05", "0.045"] for a in ("0.08", "0.055", "0.02")],
}


@given(instance_keys((1, 1), rows=(1, 3), columns=(1, 4)).flatmap(boxed), st.data())
def test_no_claim_fails_in_any_game_of_the_box(pair, data):
    ranges, inside = pair
    found, leader, follower = (
        certify.sse(ranges),
        inside["leader_payoffs"],
        inside["follower_payoffs"],
    )
    assert certify.verify(found.data)
    assert found.sse.at_least <= stackelberg_value(leader, follower) <= found.sse.at_most
    own = certify.sse(inside).sse
    reward = payoff(follower, own.mix, own.response - 1)
    assert found.sse.follower.at_least <= reward <= found.sse.follower.at_most

    robust, actions = found.robust, range(len(leader[0]))
    for mix, value in ((robust.mix, robust.value), (robust.plain_mix, robust.plain_value)):
        rewards = [payoff(follower, mix, j) for j in actions]
        assert all(payoff(leader, mix, j) >= value for j in actions if rewards[j] == max(rewards))
    other = guarantee(instance_of(**ranges).box, tuple(data.draw(mixtures(len(leader)))))
    assert other <= robust.at_most and "exhaustive" in found.notes[0]
    assert other <= robust.value + Fraction(1, 10**4)


def test_rare_rewards_within_half_a_percent():
    found = certify.sse(RARE, uncertainty={"follower": 0.005})
    assert (found.sse.at_least, found.sse.at_most) == (Fraction(4, 15), Fraction(13, 30))
    assert 0 < Fraction(4, 15) - found.robust.value < Fraction(1, 10**6)
    assert (found.robust.at_most, found.robust.plain_value) == (Fraction(4, 15), 0)
    assert "value" not in found.data["sse"]


def test_the_upper_bound_on_v_is_reached_at_a_corner():
    found = certify.sse(TOY_GAME, uncertainty={"follower": "0.01"})
    signs = product((-Fraction("0.01"), Fraction("0.01")), repeat=4)
    corners = ([[1 + a, b], [Fraction("0.45") + c, Fraction("0.55") + d]] for a, b, c, d in signs)
    values = [stackelberg_value(TOY_GAME["leader_payoffs"], corner) for corner in corners]
    assert (found.sse.at_least, found.sse.at_most) == (min(values), max(values))


def test_a_search_that_stops_early_says_so_and_keeps_its_upper_bound(monkeypatch):
    monkeypatch.setattr(job_limits, "ROBUST_PROGRAMS", 0)
    found = certify.sse(RARE, uncertainty={"follower": 0.005})
    assert "a better one may exist" in found.notes[0]
    assert found.robust.value <= Fraction(4, 15) <= found.robust.at_most


def test_a_range_of_no_width_gives_the_plain_answer():
    plain = certify.sse(TOY_GAME).data
    assert certify.sse(TOY_GAME, uncertainty={"leader": 0, "follower": "0%"}).data == plain
    assert certify.sse(TOY_GAME | {"leader_payoffs": [["0..0", 0], ["1..1", 0]]}).data == plain


@pytest.mark.parametrize(
    ("keys", "cell"),
    [
        ({"uncertainty": {"follower": "0.5"}}, "-1/2..1"),
        ({"uncertainty": {"follower": "10 %"}}, "0..11/20"),
        ({"uncertainty": {"follower": "0.6"}, "noise": "bernoulli"}, "0..1"),
        ({"uncertainty": {"follower": "0.5"}, "normalize": True}, "0..1"),
    ],
)
def test_uncertainty_widens_a_cell(keys, cell):
    game = {"leader_payoffs": [[1]], "follower_payoffs": [["0..0.5"]]}
    assert certify.sse(game, **keys).data["instance"]["follower_payoffs"] == [[cell]]


def test_a_percentage_is_of_each_payoffs_size():
    data = certify.sse(([[-2, 0]], [[1, 0]]), uncertainty={"leader": "10%"}).data
    assert data["instance"]["leader_payoffs"] == [["-11/5..-9/5", "0"]]


@pytest.mark.parametrize(
    ("uncertainty", "message"),
    [
        ({"follower": -1}, "uncertainty.follower: must be 0 or more"),
        ({"leader": "101%"}, "uncertainty.leader: .* at most 100%"),
        ({"leader": "ten"}, "uncertainty.leader: 'ten' is not a number"),
        ({"delta": 1}, "uncertainty.delta: is a chance"),
        ({"folower": 1}, "did you mean `follower`"),
    ],
)
def test_a_bad_uncertainty_is_refused_with_its_place(uncertainty, message):
    with pytest.raises(certify.InputError, match=message):
        certify.sse(TOY_GAME | {"uncertainty": uncertainty})
