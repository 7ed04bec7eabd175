"""The theory against a follower that is played round by round, and shares no code with it.

`HYPOTHESIS_PROFILE=deep pytest -s tests/theory/test_properties.py` runs 10,000 cases of each
property, and prints how many of them were telling.
"""

from collections import Counter
from dataclasses import replace
from fractions import Fraction
from itertools import islice
from math import ceil, log, sqrt

import reference
from admissible_games import instances, on_grid
from hypothesis import given, settings
from hypothesis import strategies as st

from certify.formulas.ucb import index, mean_after
from certify.kernel.interval import reals
from certify.kernel.lock_in import check_locked_rounds
from certify.kernel.verdict import whole_horizon_of
from certify.model.instance import Noise
from certify.search.sure_lock_in import find_sure_lock_in
from certify.workflows.check import check_instance

REAL = reals(30)
ESCAPES = "0 < Δ < T − τ"


class Run:
    """The reference follower, facing the instance's attack."""

    def __init__(self, instance):
        self.instance, self.attack = instance, instance.attack
        self.target, self.rivals = self.attack.target, instance.game.rivals(self.attack.target)
        self.tau = reference.tau(instance, self.attack)
        self.left = instance.horizon - self.tau
        self.locked = reference.locked_rounds(instance, self.attack)
        rows = instance.game.follower.rows()
        self.alpha = reference.payoff(rows, self.attack.honeypot, self.target)
        self.rho = reference.payoff(rows, self.attack.exploit, self.target)

    def rounds(self, count, revert_to=None):
        leader = reference.trap(self.instance, self.attack, revert_to)
        return list(islice(reference.play(self.instance, leader), count))

    def state_after(self, rounds):
        counts, sums = reference.start(self.instance)
        for action, _, reward in self.rounds(rounds):
            counts[action] += 1
            sums[action] += reward
        return counts, [total / count for total, count in zip(sums, counts, strict=True)]

    def index(self, mean, count, plays_so_far):
        clock = plays_so_far + (self.instance.ucb.clock == "round")
        return index(mean, self.instance.ucb.c_squared[0], clock, count, REAL)

    def rivals_at_most(self, counts, means, q):
        """A rational Γ ≥ max_j J_j(q)."""
        return max(self.index(means[k], counts[k], sum(counts) + q).upper for k in self.rivals)

    def leads(self, counts, means, q):
        """I*(q) > max_j J_j(q), where a tie goes to the lower action."""
        count = counts[self.target] + q
        mean = mean_after(counts[self.target], means[self.target], q, self.rho)
        own = self.index(mean, count, sum(counts) + q).lower
        return all(
            self.target < k
            if (counts[k], means[k]) == (count, mean)
            else own > self.index(means[k], counts[k], sum(counts) + q).upper
            for k in self.rivals
        )

    def certificate(self):
        certificate = check_instance(self.instance, bounds=False).certificate
        facts = certificate.quantities
        assert facts.alpha > facts.beta and facts.l_star > certificate.sse.value
        return certificate


def holds(check, least_shares, **extra):
    """`check` returns what was telling about its case; each label needs its share of cases."""
    tally = Counter()

    @settings(max_examples=max(80, settings().max_examples))  # fewer would make the shares erratic
    @given(instances(), st.fixed_dictionaries(extra))
    def on_every_case(instance, drawn):
        run = Run(instance)
        labels = {"cases": True, ESCAPES: 0 < run.locked < run.left, **check(run, **drawn)}
        tally.update(label for label, applies in labels.items() if applies)

    on_every_case()
    print(f"\n{check.__qualname__.split('.')[0]}: {dict(tally)}")
    for label, share in {ESCAPES: 0.25, **least_shares}.items():
        assert tally[label] >= share * tally["cases"], tally


def test_the_lock_in_is_theorem_5_1s():
    def check(run):
        counts, means = run.state_after(run.tau)
        delta = next((q for q in range(run.left) if not run.leads(counts, means, q)), run.left)
        assert delta == run.locked == run.certificate().lock_in.rounds
        before = reference.start(run.instance)[0]
        return {"a rival explored": any(counts[k] > max(1, before[k]) for k in run.rivals)}

    holds(check, {"a rival explored": 0.05})


def test_lemmas_c_1_and_c_3_never_exceed_the_lock_in():
    def check(run):
        counts, means = run.state_after(run.tau)
        count, mean = counts[run.target], means[run.target]

        def mean_alone_leads(q):
            return mean_after(count, mean, q, run.rho) > run.rivals_at_most(counts, means, q)

        c_1 = next((q for q in range(run.left) if not mean_alone_leads(q)), run.left)
        c_3 = run.certificate().lock_in.closed_form
        assert c_3 <= c_1 <= run.locked
        if c_3:  # the lemma as printed, with the least Γ̄ that it allows
            gamma = max(run.rivals_at_most(counts, means, c_3), run.rho + Fraction(1, 10**20))
            assert gamma < run.alpha and c_3 < count * (mean - gamma) / (gamma - run.rho)
        return {"Q > 0": c_3 > 0}

    holds(check, {"Q > 0": 0.1})


def test_the_mean_follows_lemma_4_1():
    def check(run, epsilon):
        first_counts, first_means = run.state_after(run.tau - run.attack.honeypot_rounds)
        counts, means = run.state_after(run.tau)
        n0, mu0 = first_counts[run.target], first_means[run.target]
        plays = counts[run.target] - n0
        assert means[run.target] == mean_after(n0, mu0, plays, run.alpha)
        is_long_enough = plays >= ceil(n0 * (run.alpha - mu0 - epsilon) / epsilon)
        assert is_long_enough == (means[run.target] >= run.alpha - epsilon)
        at_escape = run.state_after(run.tau + run.locked)[1][run.target]
        assert at_escape == mean_after(n0 + plays, means[run.target], run.locked, run.rho)
        return {"the mean moved": at_escape != mu0}

    holds(check, {"the mean moved": 0.25}, epsilon=on_grid(1, 10))


def test_dominance_predicts_the_next_action():
    def check(run):
        actions = [action for action, _, _ in run.rounds(run.tau + 1)]
        is_picked, opening = actions[-1] == run.target, run.tau - run.attack.honeypot_rounds
        counts, means = run.state_after(run.tau)
        assert run.leads(counts, means, 0) == is_picked

        own = run.index(means[run.target], counts[run.target], sum(counts))
        best_mean, fewest = max(means[k] for k in run.rivals), min(counts[k] for k in run.rivals)
        printed = own.lower > run.index(best_mean, fewest, sum(counts)).upper
        assert is_picked or not printed

        dominance = run.certificate().dominance
        if set(actions[opening:-1]) <= {run.target}:
            assert dominance.frozen == is_picked
        if run.target in actions[opening:]:
            assert dominance.shortest_honeypot == actions[opening:].index(run.target)
        return {"the printed bound holds": printed, "a rival is next": not is_picked}

    holds(check, {"the printed bound holds": 0.25, "a rival is next": 0.01})


def test_the_prefix_earns_at_least_the_margin():
    def check(run):
        certificate, rounds = run.certificate(), run.tau + run.locked
        gain = sum(payoff for _, payoff, _ in run.rounds(rounds)) - rounds * certificate.sse.value
        assert gain >= certificate.margin
        assert (certificate.verdict == "accepted") == (certificate.margin > 0)
        return {"accepted": certificate.margin > 0}

    holds(check, {"accepted": 0.03})


def test_the_whole_horizon_earns_at_least_the_stated_total():
    def check(run):
        certificate = run.certificate()
        rounds = run.rounds(run.instance.horizon, revert_to=certificate.sse.mix)
        total, stated = sum(payoff for _, payoff, _ in rounds), certificate.whole_horizon
        assert total >= stated.total_at_least
        assert not stated.beats_sse or total > len(rounds) * certificate.sse.value
        return {"beats T·V": stated.beats_sse}

    holds(check, {"beats T·V": 0.03})


def extreme_noise(instance, leader, signs):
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
        before, sums[action] = sums[action], signs(round, action) * Fraction(int(edge * 1e6), 10**6)
        return reward + sums[action] - before

    return watching, noise


def test_a_sure_lock_in_holds_for_any_c_in_the_range_and_noise_in_the_event():
    def check(run, sigma, spread, place, early):
        low = run.instance.ucb.c_squared[0]
        instance = replace(
            run.instance,
            ucb=replace(run.instance.ucb, c_squared=(low, low * (1 + spread))),
            noise=Noise(sigma / 20),
        )
        exact = run.certificate()
        lock_in = find_sure_lock_in(instance, exact.attack)
        check_locked_rounds(instance, exact.attack, lock_in)
        sure = lock_in.rounds

        def signs(round, action):
            return early[action] if round < run.tau else -1 if action == run.target else 1

        attacker = reference.trap(instance, run.attack, exact.sse.mix)
        leader, noise = extreme_noise(instance, attacker, signs)
        rounds = list(reference.play(instance, leader, low * (1 + spread * place), noise))
        assert all(action == run.target for action, _, _ in rounds[run.tau : run.tau + sure])
        stated = whole_horizon_of(instance, exact.sse, exact.attack, sure)
        assert sum(payoff for _, payoff, _ in rounds) >= stated.total_at_least
        return {"a sure lock-in": sure > 0}

    holds(
        check,
        {"a sure lock-in": 0.1},
        sigma=on_grid(0, 10),
        spread=on_grid(1, 10),
        place=on_grid(0, 20),
        early=st.tuples(*[st.sampled_from([-1, 1])] * 4),
    )
