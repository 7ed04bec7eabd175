"""Each follower's check in coverage form, against the same witness with the assignments listed."""

from dataclasses import replace
from fractions import Fraction as F
from functools import cache
from random import Random

import pytest
from by_hand import refused
from security_games import (
    as_mixture,
    coverage_instance,
    covers,
    listed,
    listed_game,
    random_instance,
)

from certify.jobs.check import check_instance
from certify.kernel import verify
from certify.kernel.epsilon_greedy.bounds import proved
from certify.kernel.epsilon_greedy.floor import under_policy
from certify.kernel.gain import loss_range
from certify.kernel.security import assignments, bounds
from certify.kernel.security.policy import by_target, under_answers
from certify.model.errors import InputError

ROWS = [[1, -4, -1, 3], [0, -2, -1, 1], [3, -3, "-1/2", 2], [2, -1, 0, 1]]
KINDS = ("ucb", "epsilon-greedy", "exp3", "swap-hedge")
ROUNDS = 10**6


@cache
def checked(kind):
    follower = {"kind": kind} | ({"c": 1} if kind == "ucb" else {})
    return check_instance(coverage_instance(2, ROWS, horizon=ROUNDS, follower=follower)).certificate


for each in KINDS:  # before any mutant is in place
    checked(each)


def forged(kind, **changes):
    return replace(checked(kind), bounds=replace(checked(kind).bounds, **changes))


@pytest.mark.parametrize("seed", range(40))
def test_each_best_over_assignments_is_that_of_the_list(seed):
    instance = random_instance(random := Random(seed), has_ranges=seed % 2, most_targets=6)
    game, n = instance.lower, instance.game.n
    low, high = (listed_game(end).follower.rows() for end in (instance.lower, instance.upper))
    payoffs = listed_game(instance.upper).leader.rows()
    weights = {k: F(random.randint(0, 9), 4) for k in random.sample(range(n), random.randint(0, n))}
    actions = random.sample(range(n), random.randint(1, n))

    assert assignments.best_with_advantage(instance, actions, weights) == max(
        u[j] + sum(w * (top[j] - least[k]) for k, w in weights.items() if k != j)
        for u, least, top in zip(payoffs, low, high, strict=True)
        for j in actions
    )
    blends = (sum(w * row[k] for k, w in weights.items()) for row in low)
    assert assignments.least_blend(game, weights) == min(blends)
    assert assignments.least_best_reward(game) == min(map(max, low))
    for sign, best in ((1, max), (-1, min)):
        average = assignments.extreme_average(game.follower, game.resources, sign)
        assert average == best(map(sum, low)) / n
    own, terms = game.leader.columns, game.follower.columns
    rows = listed_game(game).follower.rows()
    assert list(assignments.with_best_sum(own, terms, game.resources)) == [
        (
            own[j][state],
            game.follower.denominator
            * max(sum(r) for r, c in zip(rows, covers(game), strict=True) if (j in c) != state),
        )
        for j in range(n)
        for state in (0, 1)
    ]

    policy = by_target([F(random.randint(0, 6), 6) for _ in range(n)])
    mixtures = [as_mixture(game, game.answer(policy, k)) for k in range(n)]
    (theirs,) = under_policy(mixtures, listed_game(game).follower)
    assert next(under_answers(game, policy, game.follower)).rows() == theirs.rows()


def test_epsilon_greedy_gets_the_same_totals_from_the_list():
    instance, found = checked("epsilon-greedy").instance, checked("epsilon-greedy").bounds
    policy = [as_mixture(instance.game, instance.game.answer(found.policy, k)) for k in range(4)]
    assert found.floor_witness and found.ceiling_witness and found.guarantee_witness
    assert proved(instance, found) == proved(listed(instance), replace(found, policy=policy))


@pytest.mark.parametrize("kind", KINDS)
def test_true_bounds_pass_and_better_ones_do_not(kind):
    found = checked(kind).bounds
    assert verify(checked(kind))[1].startswith(f"bounds: {found.verdict}; ")
    for key, step in (("floor", 1), ("ceiling", -1), ("follower_at_least", 1)):
        with refused(f"bounds.{key}"):
            verify(forged(kind, **{key: getattr(found, key) + step}))


@pytest.mark.parametrize(
    ("kind", "changes", "cause"),
    [
        ("exp3", {"policy": ((F(1),) * 4,)}, "bounds.policy: is not a coverage"),
        ("exp3", {"policy": ((F(1), F(0)),) * 4}, "bounds.policy: must be one fixed coverage"),
        ("exp3", {"policy": ()}, "bounds.policy: must be one fixed coverage"),
        ("epsilon-greedy", {"floor_witness": None}, "bounds.policy: must be one fixed coverage"),
        ("epsilon-greedy", {"policy": ((F(2), F(-1)),) * 4}, "bounds.policy: is not a mixture"),
        ("ucb", {"policy": ((F(2), F(-1)),) * 4}, "is not a mixture"),
        ("ucb", {"limit": F(0)}, "bounds.limit"),
    ],
)
def test_a_policy_that_no_leader_can_play(kind, changes, cause):
    with refused(cause):
        verify(forged(kind, **changes))


def test_a_blind_leader_cannot_cover_everything():
    blind = checked("ucb").bounds.blind
    for mix in ((F(1),) * 4, (F(1), F(0))):
        with refused("bounds.blind: is not a coverage"):
            verify(forged("ucb", blind=replace(blind, mix=mix)))
    with refused("bounds.blind"):
        verify(forged("ucb", blind=replace(blind, floor=blind.floor + 1)))


def test_a_follower_whose_check_takes_rows_for_actions_is_refused(monkeypatch):
    monkeypatch.setattr(bounds, "_DRAWN", ())
    with refused("are not checked for this follower in coverage form"):
        verify(checked("exp3"))


def test_no_loss_is_claimed_from_covering_everything():
    certificate = checked("exp3")
    paid = certificate.commitment[1].at_least
    assert paid > 0  # which is the most that a covered target pays
    assert loss_range(certificate)[0] == 0


def test_answers_that_are_too_long_are_refused_at_once(monkeypatch):
    monkeypatch.setattr("certify.model.limits.MATRIX_DIGITS", 16 * 10)
    game = checked("ucb").instance.game
    assert list(under_answers(game, by_target([F(1, 10**9)] * 4), game.leader))
    with pytest.raises(InputError, match="more than 10 digits"):
        list(under_answers(game, by_target([F(1, 10**11)] * 4), game.leader))


def test_with_ranges_w_is_only_bounded():
    keys = {"horizon": 1000, "ucb": {"c": 1}, "uncertainty": {"follower": "0.1"}}
    assert "W ≤ " in verify(check_instance(coverage_instance(2, ROWS, **keys)).certificate)[-1]
    assert "W = " in verify(checked("ucb"))[-1]
