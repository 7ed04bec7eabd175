"""The exact `lock_in` and `dominance`, against a follower that plays round by round."""

from dataclasses import replace
from fractions import Fraction
from random import Random

import pytest
from by_hand import HAIR, THREE, game_of, instance_with, ln, numbers, refused, sqrt, tenths
from reference import choose, locked_rounds, payoff, play, start, tau, trap

from certify.kernel.ucb.dominance import check_dominance
from certify.kernel.ucb.lock_in import check_lock_in, closed_form_holds
from certify.kernel.ucb.setbacks import Exploration
from certify.kernel.ucb.settings import ucb_of
from certify.kernel.ucb.state import UcbState, require_stretches
from certify.kernel.ucb.values import Attack, Dominance, LockIn, Streak, Switch
from certify.kernel.values import Certificate

ATTACK = Attack(0, numbers("1 0"), numbers("0 1"), 4)
C_SQUARED = Fraction(1, 4)


def bonus(clock, count, c_squared=C_SQUARED):
    return sqrt(c_squared * ln(clock) / count)


def test_the_choice_is_the_largest_index_and_ties_go_to_the_lowest():
    random = Random(0)
    for _ in range(60):
        counts, means = tuple(random.choices([1, 2, 5], k=4)), tenths(random, 4, 0, 3)
        sums = [count * mean for count, mean in zip(counts, means, strict=True)]
        state = UcbState(C_SQUARED, sum(counts) + 1, counts, means)
        assert state.choice() == choose(counts, sums, C_SQUARED, "round")


def test_the_state_after_the_opening_and_after_some_plays():
    fresh = UcbState.after_opening(instance_with(THREE, c_squared="1/4"), numbers("1 2 3"))
    assert fresh == UcbState(C_SQUARED, 4, (1, 1, 1), numbers("1 2 3"))
    assert fresh.after(1, 3, Fraction(6)) == UcbState(C_SQUARED, 7, (1, 4, 1), numbers("1 5 3"))
    taught = instance_with(c_squared="1/4", history=((2, 5), "7 8"))
    assert UcbState.after_opening(taught, ()) == UcbState(C_SQUARED, 8, (2, 5), numbers("7 8"))


@pytest.mark.parametrize(("reward", "least_mean"), [(0, Fraction(2, 5)), (2, 1)])
def test_a_stretch_holds_while_its_least_mean_leads_in_its_last_round(reward, least_mean):
    """Action 0 has 2 samples of mean 1 in round 10, and 5 samples in round 13."""
    tie, rewards = least_mean + bonus(13, 5) - bonus(13, 7), (Fraction(reward), None)
    behind, ahead = (UcbState(C_SQUARED, 10, (2, 7), (Fraction(1), tie + h)) for h in (-HAIR, HAIR))
    assert behind.along([Streak(0, 4)], rewards, "claim").counts == (6, 7)
    with refused("may leave this path"):
        ahead.along([Streak(0, 4)], rewards, "claim")


@pytest.mark.parametrize("action", [-1, 2])
def test_a_path_names_real_actions(action):
    with refused("may leave this path"):
        UcbState(C_SQUARED, 3, (1, 1), numbers("0 1")).along(
            [Streak(action, 1)], numbers("0 1"), ""
        )


@pytest.mark.parametrize("lengths", [(1, 1), (2, 2), (3, 0), (4, -1), ()])
def test_stretches_tile_their_rounds(lengths):
    require_stretches((1, 2), 3, 2, "claim")
    with refused("does not cover"):
        require_stretches(lengths, 3, 2, "claim")


@pytest.mark.parametrize(("actions", "most"), [(2, 100_000), (1_000, 1_000)])
def test_the_limit_on_stretches(actions, most):
    require_stretches((1,) * most, most, actions, "claim")
    with refused("longer than the limit"):
        require_stretches((1,) * (most + 1), most + 1, actions, "claim")


def replayed(instance, attack=ATTACK):
    """The lock-in with one stretch for each round, and Lemma C.3's Q by trying each in turn."""
    (counts, sums), switch = start(instance), tau(instance, attack)
    rounds = list(play(instance, trap(instance, attack)))[:switch]
    for action, _, reward in rounds:
        counts[action] += 1
        sums[action] += reward
    means = tuple(total / count for total, count in zip(sums, counts, strict=True))
    path = tuple(Streak(action, 1) for action, _, _ in rounds[instance.opening :])
    alpha, rho = (
        payoff(instance.game.follower.rows(), mix, 0) for mix in (attack.honeypot, attack.exploit)
    )

    def qualifies(q):
        rival = means[1] + bonus(sum(counts) + q + 1, counts[1], ucb_of(instance).c_squared[0])
        return max(rho, rival) < min(alpha, (sums[0] + q * rho) / (counts[0] + q))

    largest = max(filter(qualifies, range(instance.horizon - switch + 1)), default=0)
    locked = locked_rounds(instance, attack)
    return LockIn(locked, (1,) * locked, largest, Switch(tuple(counts), means, path))


def lock_in(instance, stated):
    return check_lock_in(Certificate("check", instance, attack=ATTACK, lock_in=stated))


STEEP = game_of("0 0, 1 0", "1 0, -1 .55")
ESCAPING = instance_with(STEEP, horizon=20)


@pytest.mark.parametrize(
    "instance",
    [
        ESCAPING,
        instance_with(horizon=9),  # the horizon ends both Δ and Q
        instance_with(STEEP, 20, "2"),  # Q = 0
        instance_with(STEEP, 20, "1/9"),  # Q = 1
        instance_with(STEEP, 20, history=((3, 2), "0 .2")),
    ],
)
def test_only_the_true_lock_in_and_the_largest_q_pass(instance):
    true = replayed(instance)
    proved = f"exactly {true.rounds} rounds after the switch; Lemma C.3 gives {true.closed_form}"
    assert lock_in(instance, true).endswith(proved)
    assert lock_in(instance, replace(true, closed_form=None)).endswith("after the switch")
    for step in -1, 1:
        rounds = true.rounds + step
        with refused("lock_in.rounds"):
            lock_in(instance, replace(true, rounds=rounds, stretches=(1,) * rounds))
        with refused("lock_in.closed_form"):
            lock_in(instance, replace(true, closed_form=true.closed_form + step))


def test_a_forged_lock_in():
    true = replayed(ESCAPING)
    switch, longer = true.switch, replayed(ESCAPING, replace(ATTACK, honeypot_rounds=9))
    for forgery, cause in [
        (replace(true, rounds=true.rounds + 1), "lock_in.rounds: does not cover"),
        (replace(true, rounds=15, stretches=(15,)), "past the horizon"),
        (longer, "path: does not cover"),
        (replace(true, switch=replace(switch, counts=(9, 1))), "switch.counts"),
        (replace(true, switch=replace(switch, means=numbers("2 0"))), "switch.means"),
        (replace(true, exploration=Exploration((1,), (1,), (4,))), "needs noise"),
    ]:
        with refused(cause):
            lock_in(ESCAPING, forgery)


def test_a_negative_q_is_refused_even_where_its_formula_holds():
    """Q = 0 fails by a hair, but Q = −1 would raise the target's mean."""
    rival = Fraction(2, 3) - bonus(10_007, 10_000, Fraction(1, 25)) + HAIR
    attack = replace(ATTACK, honeypot_rounds=0)
    instance = instance_with(STEEP, 20, history=((6, 10_000), f"2/3 {rival}"))
    true = Certificate("check", instance, attack=attack, lock_in=replayed(instance, attack))
    assert check_lock_in(true).endswith("gives 0")
    with refused("lock_in.closed_form"):
        check_lock_in(replace(true, lock_in=replace(true.lock_in, closed_form=-1)))


@pytest.mark.parametrize(("alpha", "top"), [("1", "3/4"), ("1/2", "1/2")])
def test_the_closed_form_needs_every_rival_below_alpha_and_the_final_mean(alpha, top):
    """Two rounds at ρ = 0 take the target's mean from 1 to 3/4, and the clock to 12."""
    tie = Fraction(top) - bonus(12, 2)
    for hair in -HAIR, HAIR:
        state = UcbState(C_SQUARED, 10, (1, 6, 2), (Fraction(-9), Fraction(1), tie + hair))
        assert closed_form_holds(state, 1, Fraction(alpha), Fraction(0), 2) == (hair < 0)


def test_the_closed_form_needs_rho_below_alpha():
    state = UcbState(C_SQUARED, 10, (6, 3), numbers("1 -9"))
    assert not closed_form_holds(state, 0, Fraction(1, 2), Fraction(1, 2), 2)


def dominance(instance, *stated, rounds=4):
    attack = replace(ATTACK, honeypot_rounds=rounds)
    return check_dominance(
        Certificate("check", instance, attack=attack, dominance=Dominance(*stated))
    )


def test_dominance_over_frozen_rivals():
    """Four rounds of bait take the target to 6 samples of mean 2/3, and the clock to 10."""
    tie = Fraction(2, 3) + bonus(10, 6) - bonus(10, 3)
    for hair in -HAIR, HAIR:
        instance = instance_with(c_squared="1/4", history=((2, 3), f"0 {tie + hair}"))
        assert ("holds" if hair < 0 else "fails") in dominance(instance, hair < 0)
        with refused("dominance.frozen"):
            dominance(instance, hair > 0)
    with refused("not defined with noise"):
        dominance(instance_with(sigma="1/100"), True)


def test_only_the_shortest_honeypot_passes():
    instance = instance_with(horizon=12, history=((2, 3), ".4 .9"))
    actions = [action for action, _, _ in play(instance, lambda *_: ATTACK.honeypot)]
    shortest, path = actions.index(0), tuple(Streak(action, 1) for action in actions)
    assert f"after {shortest} honeypot" in dominance(
        instance, False, shortest, path[:shortest], rounds=0
    )
    for stated, length, cause in [
        (shortest - 1, shortest - 1, "does not lead"),
        (shortest + 1, shortest + 1, "a shorter one does"),
        (shortest - 1, shortest, "does not cover"),
    ]:
        with refused(cause):
            dominance(instance, False, stated, path[:length], rounds=0)
    for half in (shortest, None), (None, path):
        with refused("is missing"):
            dominance(instance, False, *half, rounds=0)
