"""The theory against a follower that is played round by round, and shares no code with it.

Every property is checked on every case, because drawing and solving a game is most of the cost.
`HYPOTHESIS_PROFILE=deep pytest -s tests/proofs/test_properties.py` runs 10,000 cases.
"""

from collections import Counter
from dataclasses import replace
from fractions import Fraction
from itertools import takewhile
from math import ceil, log, sqrt

import reference
from admissible_games import instances, on_grid
from hypothesis import given, settings
from hypothesis import strategies as st

from certify.followers.ucb.search.sure_lock_in import find_sure_lock_in
from certify.formulas.ucb import index, mean_after
from certify.jobs.check import check_instance
from certify.kernel.interval import reals
from certify.kernel.ucb.lock_in import check_locked_rounds
from certify.kernel.ucb.settings import ucb_of
from certify.kernel.ucb.verdict import whole_horizon_of
from certify.model.noise import Noise

REAL = reals(30)
LEAST_SHARES = {
    "0 < Δ < T − τ": 0.25,
    "a rival explored": 0.1,
    "Q > 0": 0.05,
    "the mean moved": 0.25,
    "the printed bound holds": 0.2,
    "a rival is next": 0.02,
    "accepted": 0.03,
    "beats T·V": 0.02,
    "a sure lock-in": 0.1,
}


class Case:
    """An instance's certificate, and the reference follower's run against a reverting leader."""

    def __init__(self, instance):
        self.instance, self.attack = instance, instance.attack
        self.target, self.rivals = self.attack.target, instance.game.rivals(self.attack.target)
        self.certificate = check_instance(instance, bounds=False).certificate
        facts = self.certificate.quantities
        assert facts.alpha > facts.beta and facts.l_star > self.certificate.sse.value

        rows = instance.game.follower.rows()
        self.alpha = reference.payoff(rows, self.attack.honeypot, self.target)
        self.rho = reference.payoff(rows, self.attack.exploit, self.target)
        self.tau = reference.tau(instance, self.attack)
        self.opening, self.left = (
            self.tau - self.attack.honeypot_rounds,
            instance.horizon - self.tau,
        )
        played = reference.play(instance, self.leader())
        self.actions, self.payoffs, self.rewards = zip(*played, strict=True)
        self.locked = len(list(takewhile(self.target.__eq__, self.actions[self.tau :])))
        self.counts, self.means = self.state_after(self.tau)

    def leader(self):
        return reference.trap(self.instance, self.attack, revert_to=self.certificate.sse.mix)

    def state_after(self, rounds):
        counts, sums = reference.start(self.instance)
        for action, reward in zip(self.actions[:rounds], self.rewards, strict=False):
            counts[action] += 1
            sums[action] += reward
        return counts, [total / count for total, count in zip(sums, counts, strict=True)]

    def index(self, mean, count, q):
        clock = sum(self.counts) + q + (ucb_of(self.instance).clock == "round")
        return index(mean, ucb_of(self.instance).c_squared[0], clock, count, REAL)

    def target_mean(self, q):
        return mean_after(self.counts[self.target], self.means[self.target], q, self.rho)

    def rival_at_most(self, k, q):
        return self.index(self.means[k], self.counts[k], q).upper

    def leads(self, q):
        """I*(q) > max_j J_j(q), where a tie goes to the lower action."""
        count, mean = self.counts[self.target] + q, self.target_mean(q)
        own = self.index(mean, count, q).lower
        return all(
            self.target < k
            if (self.counts[k], self.means[k]) == (count, mean)
            else own > self.rival_at_most(k, q)
            for k in self.rivals
        )

    def first_failure(self, holds):
        return next((q for q in range(self.left) if not holds(q)), self.left)


def the_lock_in_is_theorem_5_1s(case):
    assert case.first_failure(case.leads) == case.locked == case.certificate.lock_in.rounds
    return {
        "0 < Δ < T − τ": 0 < case.locked < case.left,
        "a rival explored": bool(set(case.actions[case.opening : case.tau]) - {case.target}),
    }


def lemmas_c_1_and_c_3_never_exceed_it(case):
    def gamma(q):
        return max(case.rival_at_most(k, q) for k in case.rivals)

    c_1 = case.first_failure(lambda q: case.target_mean(q) > gamma(q))
    c_3 = case.certificate.lock_in.closed_form
    assert c_3 <= c_1 <= case.locked
    if c_3:  # the lemma as printed, with the least Γ̄ that it allows
        bar = max(gamma(c_3), case.rho + Fraction(1, 10**20))
        surplus = case.counts[case.target] * (case.means[case.target] - bar)
        assert bar < case.alpha and c_3 < surplus / (bar - case.rho)
    return {"Q > 0": c_3 > 0}


def the_mean_follows_lemma_4_1(case, epsilon):
    n0, mu0 = (values[case.target] for values in case.state_after(case.opening))
    plays, mean = case.counts[case.target] - n0, case.means[case.target]
    assert mean == mean_after(n0, mu0, plays, case.alpha)
    is_long_enough = plays >= ceil(n0 * (case.alpha - mu0 - epsilon) / epsilon)
    assert is_long_enough == (mean >= case.alpha - epsilon)
    at_escape = case.state_after(case.tau + case.locked)[1][case.target]
    assert at_escape == case.target_mean(case.locked)
    return {"the mean moved": at_escape != mu0}


def dominance_predicts_the_next_action(case):
    is_picked = case.actions[case.tau] == case.target
    assert case.leads(0) == is_picked

    own = case.index(case.means[case.target], case.counts[case.target], 0)
    best_mean = max(case.means[k] for k in case.rivals)
    printed = own.lower > case.index(best_mean, min(case.counts[k] for k in case.rivals), 0).upper
    assert is_picked or not printed

    dominance, choices = case.certificate.dominance, case.actions[case.opening : case.tau + 1]
    if set(choices[:-1]) <= {case.target}:
        assert dominance.frozen == is_picked
    if case.target in choices:
        assert dominance.shortest_honeypot == choices.index(case.target)
    return {"the printed bound holds": printed, "a rival is next": not is_picked}


def the_prefix_earns_at_least_the_margin(case):
    certificate, rounds = case.certificate, case.tau + case.locked
    assert sum(case.payoffs[:rounds]) - rounds * certificate.sse.value >= certificate.margin
    assert (certificate.verdict == "accepted") == (certificate.margin > 0)
    return {"accepted": certificate.margin > 0}


def the_whole_horizon_earns_at_least_the_stated_total(case):
    total, stated = sum(case.payoffs), case.certificate.whole_horizon
    assert total >= stated.total_at_least
    assert not stated.beats_sse or total > case.instance.horizon * case.certificate.sse.value
    return {"beats T·V": stated.beats_sse}


def extreme_noise(instance, leader, sign):
    """A leader and a noise that keep each action's noise at the very edge of the event."""
    sigma, delta, n = instance.noise.sigma, instance.noise.delta, instance.game.n
    plays, sums, coming = [0] * n, [0] * n, []

    def watching(round, action):
        coming.append((round, action))
        return leader(round, action)

    def noise(reward):
        round, action = coming.pop()
        plays[action] += 1
        share = min(instance.horizon, 2 * plays[action] ** 2)
        edge = sigma * sqrt(2 * plays[action] * log(4 * n * share / delta))
        before, sums[action] = sums[action], sign(round, action) * Fraction(int(edge * 1e6), 10**6)
        return reward + sums[action] - before

    return watching, noise


def a_sure_lock_in_survives_the_range_of_c_and_the_noise_event(case, sigma, spread, place, signs):
    low, attack = ucb_of(case.instance).c_squared[0], case.certificate.attack
    ucb = replace(case.instance.follower, c_squared=(low, low * (1 + spread)))
    instance = replace(case.instance, follower=ucb, noise=Noise(sigma / 20))
    lock_in = find_sure_lock_in(instance, attack)
    check_locked_rounds(instance, attack, lock_in)

    def sign(round, action):
        return signs[action] if round < case.tau else -1 if action == case.target else 1

    leader, noise = extreme_noise(instance, case.leader(), sign)
    played = reference.play(instance, leader, low * (1 + spread * place), noise)
    actions, payoffs, _ = zip(*played, strict=True)
    box = lock_in.exploration
    for rival, fewest, most in zip(case.rivals, box.fewest, box.most, strict=True):
        assert fewest <= actions[: case.tau].count(rival) <= most
    assert set(actions[case.tau : case.tau + lock_in.rounds]) <= {case.target}
    stated = whole_horizon_of(replace(case.certificate, instance=instance), attack, lock_in.rounds)
    assert sum(payoffs) >= stated.total_at_least
    return {"a sure lock-in": lock_in.rounds > 0}


def test_the_theory_agrees_with_a_follower_played_round_by_round():
    tally = Counter()
    signs = st.tuples(*[st.sampled_from([-1, 1])] * 4)

    @settings(max_examples=max(120, settings().max_examples))  # fewer make the shares erratic
    @given(
        instances(),
        on_grid(1, 10),
        st.tuples(on_grid(0, 10), on_grid(1, 10), on_grid(0, 20), signs),
    )
    def on_every_case(instance, epsilon, uncertainty):
        case = Case(instance)
        telling = {
            "cases": True,
            **the_lock_in_is_theorem_5_1s(case),
            **lemmas_c_1_and_c_3_never_exceed_it(case),
            **the_mean_follows_lemma_4_1(case, epsilon),
            **dominance_predicts_the_next_action(case),
            **the_prefix_earns_at_least_the_margin(case),
            **the_whole_horizon_earns_at_least_the_stated_total(case),
            **a_sure_lock_in_survives_the_range_of_c_and_the_noise_event(case, *uncertainty),
        }
        tally.update(label for label, applies in telling.items() if applies)

    on_every_case()
    print(dict(tally))
    for label, share in LEAST_SHARES.items():
        assert tally[label] >= share * tally["cases"], tally
