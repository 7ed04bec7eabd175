"""`lock_in` with noise or a range of c. Each comparison is moved to its edge, then just past it."""

from dataclasses import replace
from random import Random

import pytest
from by_hand import (
    HAIR,
    STEP,
    THREE,
    clock,
    game_of,
    instance_with,
    just_above,
    ln,
    mean,
    numbers,
    radius,
    random_instance,
    refused,
    sqrt,
    stored,
)

from certify.kernel.ucb.exploration import HoneypotPhase, spans
from certify.kernel.ucb.lock_in import check_lock_in, check_locked_rounds
from certify.kernel.ucb.noise import noise_error, noise_radius
from certify.kernel.ucb.phased.luck import ABOVE, BELOW, Luck
from certify.kernel.ucb.setbacks import Exploration
from certify.kernel.ucb.settings import ucb_of
from certify.kernel.ucb.values import Attack, LockIn, Switch
from certify.model.box import Box as PayoffBox
from certify.model.game import Matrix

ATTACK = Attack(0, numbers("1 0"), numbers("0 1"), 20)


def error(instance, past, fewest, most):
    """The most noise over the fewest samples, or else the noise in a mean without a past."""
    bounds = [radius(instance, most) * sqrt(most) / (past + fewest)]
    if fewest:
        bounds.append(radius(instance, fewest) / sqrt(fewest))
    return min(bounds)


@pytest.mark.parametrize("sigma", [None, "0", "1/3"])
def test_the_noise_in_a_mean(sigma):
    instance = instance_with(sigma=sigma)
    for plays in 0, 1, 7, 8, 100:
        assert just_above(noise_radius(instance, plays).upper, radius(instance, plays))
    for past, fewest, most in (0, 1, 9), (0, 3, 3), (4, 0, 0), (4, 0, 5), (1, 1, 30), (50, 2, 4):
        stated = noise_error(instance, past, fewest, most).upper
        assert just_above(stated, error(instance, past, fewest, most))
        for plays in range(fewest, most + 1):
            assert stated >= radius(instance, plays) * sqrt(plays) / (past + plays)


def raised(instance, action, by):
    """Every index of the action is `by` higher, in every state."""
    rows, history = instance.game.follower.rows(), instance.history

    def shift(values):
        return tuple(value + by * (k == action) for k, value in enumerate(values))

    game = replace(instance.game, follower=Matrix.from_rows([shift(row) for row in rows]))
    history = history and replace(history, means=shift(history.means))
    return replace(instance, game=game, history=history)


def with_ranges(instance, action):
    """The action's rewards may be higher, and the others' lower: that cannot cost it a lead."""
    lower, upper = instance, raised(instance, action, 1)
    for rival in instance.game.rivals(action):
        lower = raised(lower, rival, -1)
    return replace(instance, box=PayoffBox(lower.game, upper.game))


class Box:
    """A random instance, and the extremes of its indices over a range of plays, by enumeration."""

    def __init__(self, seed):
        self.random = random = Random(seed)
        self.instance = random_instance(random, (3, 4), (40, 60))
        self.first = int(not self.instance.history)
        self.rivals = range(1, self.instance.game.n)
        self.tau = self.instance.opening + ATTACK.honeypot_rounds
        self.bait, self.trap = self.instance.game.follower.rows()

    def means(self, action, fewest, most):
        return [
            mean(self.instance, action, (n, self.bait[action])) for n in range(fewest, most + 1)
        ]

    def indices(self, action, value, fewest, most, round, sign):
        """At each end of c's range: the least index if `sign` is −1, and the most if it is 1."""
        instance, past = self.instance, self.instance.past.counts[action]
        log = ln(clock(instance, round)) / (past + (fewest if sign > 0 else most))
        value += sign * error(instance, past, fewest, most)
        return [value + sqrt(c_squared * log) for c_squared in ucb_of(instance).c_squared]

    def least(self, action, fewest, most, round):
        return self.indices(action, min(self.means(action, fewest, most)), fewest, most, round, -1)

    def most(self, action, fewest, most, round):
        return self.indices(action, max(self.means(action, fewest, most)), fewest, most, round, 1)

    def assert_edge(self, action, pairs, holds):
        """`holds` exactly if the action is ahead in each pair of indices."""
        gap = min(a - b for above, below in pairs for a, b in zip(above, below, strict=True))
        for lead in STEP, -HAIR:
            exact = raised(self.instance, action, lead - gap)
            for instance in exact, with_ranges(exact, action):
                assert holds(HoneypotPhase(instance, ATTACK)) == (lead > 0)


@pytest.mark.parametrize("seed", range(14))
def test_a_rival_stays_at_its_cap(seed):
    box = Box(seed)
    cap, others = box.random.randint(1, 4), box.first * (len(box.rivals) - 1)
    all_caps = cap + others + box.random.randint(0, 5)
    last = box.tau - 1 - cap - others  # the target's plays before round τ
    start = box.random.choice([box.first, 5, last])
    end = start + box.random.choice([0, 3, 30])
    most = min(end, last)
    target = box.least(0, start, most, most + cap + others + 1)
    rival = box.most(1, cap, cap, min(box.tau, most + all_caps + 1))
    box.assert_edge(0, [(target, rival)], lambda h: h.stays_capped(1, cap, all_caps, start, end))
    hopeless = HoneypotPhase(raised(box.instance, 0, -99), ATTACK)
    assert hopeless.stays_capped(1, cap, all_caps, last + 1, last + 5)


@pytest.mark.parametrize("seed", range(14))
def test_a_rival_is_forced_to_its_fewest_plays(seed):
    box = Box(seed)
    plays = box.first + box.random.randint(1, 5)
    before = box.random.choice([box.first, 2, 9])  # the target's last sure play is the next
    all_caps = box.tau - before - 1
    rounds = range(before + box.first * len(box.rivals) + 1, box.tau + 1)
    pairs = [
        (box.least(1, box.first, plays - 1, t), box.most(0, before, before, t)) for t in rounds
    ]
    box.assert_edge(1, pairs, lambda honeypot: honeypot.is_forced(1, plays, all_caps))
    assert HoneypotPhase(raised(box.instance, 1, -99), ATTACK).is_forced(1, box.first, box.tau)
    no_sure_play = box.tau - box.first
    assert not HoneypotPhase(raised(box.instance, 1, 99), ATTACK).is_forced(1, plays, no_sure_play)


@pytest.mark.parametrize("seed", range(14))
def test_the_target_leads_from_every_state_in_the_box(seed):
    box = Box(seed)
    fewest = [box.first + box.random.randint(0, 2) for _ in box.rivals]
    most = [plays + box.random.choice([0, 2, 12]) for plays in fewest]
    start = box.random.choice([0, 4])
    end = start + box.random.randint(0, 3)
    low, high, round = max(box.first, box.tau - sum(most)), box.tau - sum(fewest), box.tau + end + 1
    least_mean = min(
        mean(box.instance, 0, (baited, box.bait[0]), (trapped, box.trap[0]))
        for baited in range(low, high + 1)
        for trapped in range(start, end + 1)
    )
    target = box.indices(0, least_mean, low + start, high + end, round, -1)
    pairs = [(target, box.most(k, fewest[k - 1], most[k - 1], round)) for k in box.rivals]
    box.assert_edge(0, pairs, lambda honeypot: honeypot.stays_locked(fewest, most, start, end))


def test_stretches_leave_no_round_out():
    assert list(spans(1, [2, 1, 3])) == [(1, 2), (3, 3), (4, 6)]


def box_holds(fewest, most, stretches=(20,), locked=(), instance=None, attack=ATTACK):
    lock_in = LockIn(sum(locked), locked, exploration=Exploration(fewest, most, stretches))
    check_locked_rounds(instance or instance_with(c_squared="1/100 1/25"), attack, lock_in)


def test_a_box_round_a_rival_that_is_played_once():
    """The target's mean is 1 and the rival's index is under 1/2, for all of the 22 rounds."""
    box_holds((1,), (1,), locked=(9,))
    box_holds((1,), (22,))
    for *forgery, cause in [
        ((0,), (1,), "not a range"),
        ((2,), (1,), "not a range"),
        ((1,), (23,), "not a range"),
        ((2,), (2,), "action 2 may be played less often"),
        ((), (), "misses a rival"),
        ((1,), (1, 1), "misses a rival"),
        ((1, 1), (1,), "misses a rival"),
        ((1,), (1,), (19,), "does not cover"),
    ]:
        with refused(cause):
            box_holds(*forgery)


@pytest.mark.parametrize(
    ("c_squared", "narrow", "wide", "locked", "cause"),
    [
        # With 22 plays for the rival, the target has no sure play that could force a second.
        ("1 1.01", (2, 4), (2, 22), (), "may be played less often"),
        # At the switch the target's index is 1.39; the rival's is 1.25, or 1.77 after one play.
        ("1 1.01", (2, 3), (1, 3), (1,), "may escape earlier"),
        # After 19 its mean is .74, or .48 if it had one play of the bait; the rival's index is .67.
        (".11 .12", (1, 1), (1, 22), (20,), "may escape earlier"),
    ],
)
def test_a_wider_box_proves_less(c_squared, narrow, wide, locked, cause):
    instance = instance_with(c_squared=c_squared)
    box_holds(narrow[:1], narrow[1:], (1,) * 20, locked, instance)
    with refused(cause):
        box_holds(wide[:1], wide[1:], (1,) * 20, locked, instance)


def test_a_cap_is_checked_for_each_rival():
    instance = instance_with(THREE, c_squared="1/100 1/25")
    attack = Attack(0, numbers("0 1 0"), numbers("0 1 0"), 20)
    with refused("action 2 may be played more often"):
        box_holds((1, 1), (1, 23), instance=instance, attack=attack)


def test_the_first_round_of_the_trap_is_checked():
    """The target is behind at the switch, and would lead after one play of the exploit."""
    instance = instance_with(c_squared="1/1000 1/999", history=((1, 1), "0 .1"))
    with refused("may escape earlier"):
        box_holds((0,), (0,), (), (1,), instance, replace(ATTACK, honeypot_rounds=0))


@pytest.mark.parametrize("means", ["0 .1", "9 5"])
def test_a_stretch_is_checked_at_both_ends(means):
    """The target's mean crosses the rival's within the stretch: rising, or falling."""
    instance = instance_with(c_squared="1/1000 1/999", history=((1, 1), means))
    with refused("may be played more often"):
        box_holds((0,), (0,), (20,), (), instance)
    with refused("may escape earlier"):
        box_holds((0,), (0,), (), (20,), instance, replace(ATTACK, honeypot_rounds=0))


def test_a_rival_may_need_a_play_before_it_falls_behind():
    """One play takes its mean from 1.5 to .75, and the target's stays 1."""
    instance = instance_with(c_squared="1/1000 1/999", history=((1, 1), "1 1.5"))
    box_holds((0,), (1,), instance=instance)
    with refused("may be played more often"):
        box_holds((0,), (0,), instance=instance)


def test_the_limit_on_a_boxs_stretches():
    instance = instance_with(horizon=300, c_squared="1/10000 1/9999")
    box_holds((1,), (1,), (10, 10), (1,) * 198, instance)
    with refused("more stretches than the limit"):
        box_holds((1,), (1,), (10, 10), (1,) * 199, instance)


def test_bets_bound_the_noise_over_all_of_a_rival_s_plays():
    """Action 1 has no bait, and a long history: its index is highest with the most new noise."""
    attack, flat = replace(ATTACK, honeypot_rounds=99), game_of("0 0, 0 0", "0 0, 0 0")
    exact = instance_with(flat, 200, c_squared="1e-80", sigma="1", history=((9, 500), "0 0"))
    luck = Luck(exact, exact.noise.delta)
    gap = luck.error(ABOVE, [0], 500, 1, 50) + luck.error(BELOW, [0], 9, 49, 98)
    for lead in STEP, -STEP:
        honeypot = HoneypotPhase(raised(exact, 0, gap + lead), attack, by_bets=True)
        assert honeypot.stays_locked([1], [50], 0, 0) == (lead > 0)


def test_only_noise_has_bets():
    lock_in = LockIn(0, (), exploration=Exploration((1,), (22,), (20,), by_bets=True))
    check_locked_rounds(instance_with(sigma="1/100"), ATTACK, lock_in)
    with refused("has bets without noise"):
        check_locked_rounds(instance_with(c_squared="1/100 1/25"), ATTACK, lock_in)


def test_a_stored_lock_in_cannot_be_longer_or_claim_an_exact_state():
    certificate = stored("toy-noisy")
    true = certificate.lock_in
    assert f"at least {true.rounds:,} rounds" in check_lock_in(certificate)
    for forgery, cause in [
        ({"rounds": true.rounds + 1, "stretches": (*true.stretches, 1)}, "may escape earlier"),
        ({"closed_form": 10**6}, "no exact state"),
        ({"switch": Switch((), (), ())}, "no exact state"),
    ]:
        with refused(cause):
            check_lock_in(replace(certificate, lock_in=replace(true, **forgery)))
