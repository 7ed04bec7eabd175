"""Δ, Q and dominance, from the follower's real state at the switch."""

from fractions import Fraction
from itertools import islice

import pytest
from hypothesis import given
from random_games import attacked_keys
from reference import locked_rounds, play, tau, trap
from support import TOY_GAME, instance_of, toy

from certify.jobs.check import check_instance


def attack_of(instance):
    return check_instance(instance, bounds=False).certificate


@pytest.mark.parametrize(
    ("c", "honeypot_rounds", "horizon", "counts", "locked", "margin"),
    [
        ("0.13", 1000, 200_000, (1001, 1), 195_235, "185215/11"),
        ("0.2", 1000, 200_000, (1001, 1), 3_525, "-6495/11"),
        ("0.2", 0, 200_000, (1, 1), 308, "288/11"),
        ("0.5", 1000, 200_000, (1000, 2), 212, "-9808/11"),
        ("2", 1000, 200_000, (981, 21), 30, "-9990/11"),
        ("0.1", 1000, 10**12, (1001, 1), 624_023_862, "624013842/11"),
        ("0.1", 1000, 10**18, (1001, 1), 624_023_862, "624013842/11"),
    ],
)
def test_the_toy_table(c, honeypot_rounds, horizon, counts, locked, margin):
    certificate = attack_of(toy(c, honeypot_rounds, horizon))
    assert certificate.lock_in.switch.counts == counts
    assert (certificate.lock_in.rounds, certificate.margin) == (locked, Fraction(margin))
    assert certificate.verdict == ("accepted" if certificate.margin > 0 else "rejected")
    assert certificate.scope == "given"


@pytest.mark.parametrize(
    ("c", "honeypot_rounds", "locked", "closed_form"),
    [("0.13", 1000, 195_235, 186_107), ("0.2", 1000, 3_525, 3_286), ("0.3", 0, 32, 11)],
)
def test_the_closed_form(c, honeypot_rounds, locked, closed_form):
    lock_in = attack_of(toy(c, honeypot_rounds)).lock_in
    assert (lock_in.rounds, lock_in.closed_form) == (locked, closed_form)


def test_the_horizon_caps_both():
    lock_in = attack_of(toy("0.2", 1000, 1500)).lock_in
    assert (lock_in.rounds, lock_in.closed_form) == (498, 498)


def test_passing_appendix_d_is_not_beating_the_whole_horizon():
    certificate = attack_of(toy("0.2", 0))
    assert certificate.verdict == "accepted"
    assert (certificate.whole_horizon.total_at_least, certificate.whole_horizon.beats_sse) == (
        308,
        False,
    )


def test_frozen_dominance_is_not_monotone():
    frozen = [attack_of(toy("0.5", rounds)).dominance.frozen for rounds in (0, 122, 123, 1000)]
    assert frozen == [True, True, False, False]


def test_a_long_honeypot_costs_only_the_rivals_plays():
    path = attack_of(toy("0.5", 10**17, 10**18)).lock_in.switch.path
    assert sum(run.rounds for run in path) == 10**17
    assert len(path) < 50


def test_too_many_rival_plays_are_undecided():
    checked = check_instance(toy("1000", 10**15, 10**18))
    assert (checked.certificate.verdict, checked.certificate.lock_in) == ("undecided", None)
    assert "stretches" in checked.notes[0]
    assert checked.certificate.bounds is not None


def test_a_history_replaces_the_opening_and_sets_the_clock():
    history = {"counts": [1001, 1], "means": [1, 0]}
    certificate = attack_of(toy("0.2", 0, history=history))
    assert (certificate.quantities.tau, certificate.lock_in.rounds) == (0, 3_525)


def test_a_near_tie_is_settled_exactly():
    """The two instances differ by 10⁻⁴⁰ in a past mean, and no float can tell them apart."""
    tiny, locked = Fraction(1, 10**40), []
    for lead in (tiny, -tiny):
        history = {"counts": [5, 5], "means": [Fraction(1, 2) + lead, "1/2"]}
        locked.append(attack_of(toy("0.2", 0, history=history)).lock_in.rounds)
    assert locked == [1, 0]


def test_an_attack_that_breaks_an_assumption_is_rejected():
    for keys in ({"honeypot": [0, 1]}, {"exploit": [1, 0]}, {"gap": "0.2"}):
        attack = {"target": 1, "honeypot": [1, 0], "exploit": [0, 1], "honeypot_rounds": 0, **keys}
        instance = instance_of(**TOY_GAME, horizon=1000, ucb={"c": "0.01"}, attack=attack)
        assert attack_of(instance).verdict == "rejected"


@given(attacked_keys(rounds=(1, 300)))
def test_the_lock_in_is_a_round_by_round_followers(keys):
    instance = instance_of(**keys)
    certificate = attack_of(instance)
    attack, switch = certificate.attack, certificate.lock_in.switch
    assert certificate.lock_in.rounds == locked_rounds(instance, attack)
    played = [
        a for a, _, _ in islice(play(instance, trap(instance, attack)), tau(instance, attack))
    ]
    assert switch.counts == tuple(k + played.count(a) for a, k in enumerate(instance.past.counts))

    baited = [a for a, _, _ in play(instance, lambda *_: attack.honeypot)][instance.opening :]
    shortest = certificate.dominance.shortest_honeypot
    if attack.target in baited:
        assert shortest == baited.index(attack.target)
    else:
        assert shortest in (None, len(baited))
