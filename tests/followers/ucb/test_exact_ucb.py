"""Noise-free UCB agrees with a plain replay in exact arithmetic, round by round."""

from dataclasses import astuple
from fractions import Fraction

import mpmath
import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import instance_of, toy

from certify.followers.choice import Choice
from certify.followers.ucb import close_calls
from certify.followers.ucb.close_calls import exact_choice
from certify.games.pure import pure
from certify.kernel.ucb.settings import ucb_of
from certify.kernel.ucb.values import Attack
from certify.lab import plan
from certify.lab.match import Match
from certify.lab.pairing import Pairing, Watcher

MP = mpmath.mp.clone()
MP.dps = 700


def real(value):
    return MP.mpf(value.numerator) / value.denominator


def replay(instance, mixture_for):
    """The actions, with indices to 700 digits; equal means and counts give equal indices."""
    counts = list(instance.past.counts)
    sums = [count * mean for count, mean in zip(counts, instance.past.means, strict=True)]
    actions = []
    for round_ in range(1, instance.rounds + 1):
        if 0 in counts:
            action = counts.index(0)
        else:
            clock = sum(counts) + (ucb_of(instance).clock == "round")
            square = real(ucb_of(instance).c_squared[0]) * MP.log(clock)
            indices = [real(s / n) + MP.sqrt(square / n) for s, n in zip(sums, counts, strict=True)]
            action = indices.index(max(indices))
        counts[action] += 1
        sums[action] += instance.game.follower.expected(mixture_for(round_, action), action)
        actions.append(action)
    return actions


def simulated(instance, played):
    actions = []
    watcher = Watcher(on_tape=lambda first, tape: actions.extend(tape.actions.tolist()))
    Pairing(Match(instance, played), Choice.of(instance.follower)).play(0, watcher)
    return actions


def one_row(rewards, c=1, horizon=60, **keys):
    return instance_of(
        leader_payoffs=[[0] * len(rewards)],
        follower_payoffs=[rewards],
        horizon=horizon,
        ucb={"c": c},
        **keys,
    )


def agrees(instance):
    only = pure(0, 1)
    return simulated(instance, plan.commit(only, 0)) == replay(instance, lambda *_: only)


NUDGES = [0, 0, Fraction(1, 10**17), Fraction(-1, 10**30), Fraction(1, 10**500)]
payoffs = st.builds(
    lambda k, nudge: Fraction(k, 10) + nudge, st.integers(-1, 3), st.sampled_from(NUDGES)
)


@st.composite
def instances(draw):
    n = draw(st.integers(1, 4))
    row = st.lists(payoffs, min_size=n, max_size=n)
    counts = st.lists(st.sampled_from([1, 2, 10**18]), min_size=n, max_size=n)
    return instance_of(
        leader_payoffs=[[0] * n] * 2,
        follower_payoffs=[draw(row), draw(row)],
        horizon=40,
        ucb={
            "c": draw(st.sampled_from(["0.1", "sqrt(2)", "1e-18", "1e-200", "1e20"])),
            "clock": draw(st.sampled_from(["round", "pulls"])),
        },
        history=draw(st.none() | st.fixed_dictionaries({"counts": counts, "means": row})),
    )


@given(instances(), st.integers(0, 20))
def test_a_trap_agrees_in_every_round(instance, honeypot_rounds):
    attack = Attack(0, pure(0, 2), (Fraction(1, 3), Fraction(2, 3)), honeypot_rounds)
    tau = instance.opening + honeypot_rounds
    expected = replay(instance, lambda t, _: attack.honeypot if t <= tau else attack.exploit)
    assert simulated(instance, plan.trap(*astuple(attack))) == expected


@given(instances())
def test_steering_agrees_in_every_round(instance):
    policy = [pure(k % 2, 2) for k in range(instance.game.n)]
    expected = replay(instance, lambda _, action: policy[action])
    assert simulated(instance, plan.steer(instance.game, policy)) == expected


@pytest.mark.parametrize("side", [-1, 1])
@pytest.mark.parametrize("digits", [17, 60, 600])
def test_a_near_tie_between_unequal_counts(side, digits):
    crossing = MP.sqrt(MP.log(11)) * (1 / MP.sqrt(3) - 1 / MP.sqrt(7))
    mean = Fraction(int(crossing * 10**digits) + (side > 0), 10**digits)
    instance = one_row([0, 0], horizon=1, history={"counts": [3, 7], "means": [0, mean]})
    assert simulated(instance, plan.commit(pure(0, 1), 0)) == [1 if side > 0 else 0]


def test_floats_alone_would_disagree(monkeypatch):
    instance = one_row(["0.3", "0.30000000000000000001"])
    assert agrees(instance)
    monkeypatch.setattr(close_calls, "ExactUcbPlayer", lambda floats, *exact: floats)
    assert not agrees(instance)


def test_ties_are_settled_without_leaving_the_loop(monkeypatch):
    monkeypatch.setattr(close_calls, "exact_choice", None)
    instance = one_row(["1/3"] * 5, horizon=100_000)
    run = Pairing(Match(instance, plan.commit(pure(0, 1), 0)), Choice.of(instance.follower)).play()
    assert run.counts == (20_000,) * 5


def test_exact_choice_prefers_the_lowest_of_equals_and_the_rarer_of_equal_means():
    half = Fraction(1, 2)
    assert exact_choice([4, 4], [half, half], Fraction(1), 9) == 0
    assert exact_choice([4, 3, 3], [half] * 3, Fraction(1), 11) == 1


@pytest.mark.parametrize(
    ("c", "honeypot_rounds", "locked"),
    [
        ("0.13", 1000, 195_235),
        ("0.2", 1000, 3525),
        ("0.2", 0, 308),
        ("0.5", 1000, 212),
        (2, 1000, 30),
    ],
)
def test_the_toys_lock_ins(c, honeypot_rounds, locked):
    attack = Attack(0, pure(0, 2), pure(1, 2), honeypot_rounds)
    instance = toy(c)
    run = Pairing(Match(instance, plan.trap(*astuple(attack))), Choice.of(instance.follower)).play()
    assert run.switch_round == honeypot_rounds + 2
    assert run.escape_round == run.switch_round + locked + 1
