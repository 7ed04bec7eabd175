"""What the checks share for the followers that draw at random."""

from dataclasses import replace
from fractions import Fraction

import pytest
from drawn_games import TOY, game_of, in_box

from certify.followers.drawn import NO_TOTALS
from certify.games.pure import pure
from certify.kernel.epsilon_greedy.settings import EpsilonGreedy
from certify.kernel.game.bounds import ProvedTotals
from certify.kernel.game.drawn import (
    PolicyTotals,
    check_drawn,
    negated,
    plain_totals,
    plain_workload,
    proved_totals,
    require_policy,
)
from certify.kernel.game.values import Bases, Bounds, Span, Sse
from certify.kernel.values import Certificate
from certify.model import limits
from certify.model.box import Box
from certify.model.errors import FalseClaim, FieldError, Undecided
from certify.model.instance import Instance

GREEDY = EpsilonGreedy(Fraction(1, 10), Fraction(1, 20))
LOWER = game_of([[2, 3], [3, 4], [0, 0]], [[5, 6], [7, 8], [2, 2]])
UPPER = game_of([[2, 3], [4, 5], [6, 6]], [[6, 7], [8, 9], [30, 30]])
BOXED = in_box(LOWER, UPPER, GREEDY, horizon=10)
POLICY = pure(0, 3), pure(1, 3)


def test_negated_payoffs():
    assert negated(TOY.follower).rows() == [[-u for u in row] for row in TOY.follower.rows()]


def test_plain_totals_take_the_worst_action_of_each_mixture():
    assert plain_totals(BOXED, POLICY) == PolicyTotals(20, Span(50, 90), "certain")


@pytest.mark.parametrize("policy", [POLICY[:1], (pure(0, 3), pure(0, 2))])
def test_a_policy_has_a_mixture_for_each_action(policy):
    require_policy(BOXED, POLICY)
    with pytest.raises(FalseClaim, match="policy"):
        require_policy(BOXED, policy)


@pytest.mark.parametrize(
    ("given", "taken", "basis"),
    [
        ((59, 21), (59, 21), "expectation"),
        ((60, 20), (60, 20), "certain"),
        ((61, 19), (60, 20), "certain"),
    ],
)
def test_a_bound_is_certain_where_the_payoffs_alone_give_it(given, taken, basis):
    policy = PolicyTotals(Fraction(3), Span(4, 5), "probability")
    expected = ProvedTotals(3, *taken, Span(4, 5), Bases("probability", basis, basis))
    assert proved_totals(BOXED, policy, *given) == expected


def test_the_check_refuses_what_lies_outside_its_proof_or_its_budget(monkeypatch):
    totals = NO_TOTALS | {"ceiling": Fraction(11), "follower_under_commitment": Fraction(11, 2)}
    sse = Sse(Fraction(10, 11), (Fraction(1, 11), Fraction(10, 11)), 0, ())
    instance, bounds = Instance(TOY, horizon=11, follower=GREEDY), Bounds(**totals, policy=())
    certificate = Certificate("check", instance, sse, bounds=bounds)

    def proved(instance, bounds):
        return ProvedTotals(0, 11, 0, Span(0, 0))

    def unprovable(instance, bounds):
        raise FieldError("history", "is not covered")

    monkeypatch.setattr(limits, "DRAWN_ACTIONS", 2)
    assert check_drawn(certificate, Bounds, proved).startswith("open; if leaders do not see")
    boxed = replace(certificate, instance=replace(instance, box=Box(TOY, TOY)))
    assert check_drawn(boxed, Bounds, proved).endswith("0, in every game of the ranges")
    with pytest.raises(FalseClaim, match="ceiling"):
        check_drawn(replace(certificate, bounds=replace(bounds, ceiling=10)), Bounds, proved)
    with pytest.raises(FalseClaim, match="bounds: history"):
        check_drawn(certificate, Bounds, unprovable)
    monkeypatch.setattr(limits, "DRAWN_ACTIONS", 1)
    with pytest.raises(Undecided, match="at most 1 actions"):
        check_drawn(certificate, Bounds, proved)


@pytest.mark.parametrize(("m", "n", "steps"), [(2, 3, 30), (20, 5, 1 + 250), (11, 9, 450)])
def test_the_steps_of_a_follower_that_names_none(m, n, steps):
    game = game_of([[1] * n] * m, [[1] * n] * m)
    assert plain_workload(Certificate("check", Instance(game))) == [(steps, None)]
