"""The noisy claims on every path that their event allows, with luck as hostile as it can be.

The event is worked out here from each bet's wealth, and not from the kernel's lines.
"""

from dataclasses import replace
from fractions import Fraction
from math import log, log1p
from random import Random

from hypothesis import given, settings
from hypothesis import strategies as st
from random_games import attacked_keys, instance_keys
from reference import choose, payoff, start, tau, trap
from support import instance_of
from test_any_leader import rivals_of_the_bounds

from certify.followers.ucb.search.bounds import find_bounds
from certify.followers.ucb.search.float_instance import FloatInstance
from certify.games.lp.solver import Solver
from certify.games.sse import solve_sse
from certify.jobs.check import check_instance
from certify.kernel.ucb.phased.deadlines import chance_of_a_miss
from certify.kernel.ucb.settings import ucb_of
from certify.kernel.values import Certificate
from certify.model.box import Box
from certify.model.game import Game, Matrix
from certify.model.progress import silent

FEWER = settings(max_examples=settings().max_examples // 3)
NOISES = st.sampled_from(
    [
        {"kind": "bernoulli", "delta": "0.9"},
        {"sigma": "0.02", "delta": "0.9"},
        {"sigma": "0.2", "delta": "0.5"},
    ]
)


class Gamblers:
    """The bets on one action, and rewards that go as far to one side as those bets let them."""

    def __init__(self, instance, chance, deadlines):
        self.noise, self.deadlines, self.plays, self.ones = instance.noise, deadlines, 0, 0
        bets = instance.horizon.bit_length() // 2 + 1
        first = [] if self.noise.bernoulli or bets < 3 else [1 / 3, 1 / 8]
        shares = first + [(1 - sum(first)) / (bets - len(first))] * (bets - len(first))
        self.room = {
            (side, 8 / 2**bet): log(2 * instance.game.n / share / chance) - 1e-9
            for side in (1, -1)
            for bet, share in enumerate(shares)
        }

    def after(self, mean, reward):
        def won(side, bold):
            if self.noise.bernoulli:
                return side * reward * log1p(bold) - log1p(mean * ((1 + bold) ** side - 1))
            return side * bold / 2 * (reward - mean) / self.noise.sigma - bold**2 / 8

        return {bet: room - won(*bet) for bet, room in self.room.items()}

    def reward(self, mean, lean):
        """None if both rewards would leave the event."""
        self.plays += 1
        if self.noise.bernoulli:
            is_due = self.ones < sum(due <= self.plays for due in self.deadlines)
            options = [r for r in (0, 1)[::-lean] if r != 1 - mean and (r or not is_due)]
        else:
            rooms = [(room, bold) for (side, bold), room in self.room.items() if side == lean]
            far = min((room + bold**2 / 8) * 2 / bold for room, bold in rooms) - 1e-9
            options = [mean + Fraction(round(lean * far * 10**12), 10**12) * self.noise.sigma]
        for reward in options:
            if min((room := self.after(mean, reward)).values()) > 0:
                self.room, self.ones = room, self.ones + reward
                return reward
        return None


def unlucky_rounds(instance, leader, random, chance, deadlines=(), game=None):
    """(action, payoff, mean reward) for each round, or None if the path had to leave the event."""
    game, ucb, rounds = game or instance.game, ucb_of(instance), []
    own, theirs, (counts, sums) = game.leader.rows(), game.follower.rows(), start(instance)
    due = {each.action: each.plays for each in deadlines}
    gamblers = [Gamblers(instance, chance, due.get(action, ())) for action in range(game.n)]
    leans, turn = [random.choice([-1, 1]) for _ in gamblers], random.randrange(2 * instance.horizon)
    for t in range(1, instance.horizon + 1):
        action = choose(counts, sums, ucb.c_squared[0], ucb.clock)
        mix = leader(t, action)
        mean = payoff(theirs, mix, action)
        reward = gamblers[action].reward(mean, leans[action] * (1 if t < turn else -1))
        if reward is None:
            return None
        counts[action], sums[action] = counts[action] + 1, sums[action] + reward
        rounds.append((action, payoff(own, mix, action), mean))
    return rounds


def require_bounds_hold(certificate, random, game=None):
    instance, bounds = certificate.instance, certificate.bounds
    deadlines = bounds.phased_witness.deadlines
    chance = instance.noise.delta - sum(map(chance_of_a_miss, deadlines))

    def totals(leader):
        rounds = unlucky_rounds(instance, leader, random, chance, deadlines, game)
        return [[sum(each[part] for each in rounds) for part in (1, 2)]] if rounds else []

    span = bounds.follower_under_policy
    for _ in range(3):
        for earned, paid in totals(lambda _, action: bounds.policy[action]):
            assert earned >= bounds.floor
            assert span.at_least <= paid <= span.at_most
        for earned, _ in totals(lambda *_: bounds.blind.mix):
            assert earned >= bounds.blind.floor
    for leader in rivals_of_the_bounds(certificate, random.random()):
        for earned, paid in totals(leader):
            assert earned <= bounds.ceiling
            assert paid >= bounds.follower_at_least


def with_bounds(instance):
    sse = solve_sse(instance.game, Solver(), silent)
    return Certificate("check", instance, bounds=find_bounds(FloatInstance(instance), sse, silent))


def moved(matrix, shift):
    return Matrix.from_rows([[shift(value) for value in row] for row in matrix.rows()])


@FEWER
@given(instance_keys(rounds=(1, 90), columns=(1, 3)), NOISES, st.booleans(), st.integers())
def test_no_luck_on_the_event_breaks_the_bounds(keys, noise, has_ranges, seed):
    instance, random = instance_of(**keys, noise=noise), Random(seed)
    game = instance.game
    if has_ranges:  # the game that is played has each cell at one end of its range or the other

        def end(sign):
            def shift(value):
                return value + sign * Fraction(random.randrange(2), 20)

            follower = moved(game.follower, lambda value: min(max(shift(value), 0 * value), 1))
            return Game(moved(game.leader, shift), follower)

        box = Box(end(-1), end(1))
        instance = replace(instance, game=box.middle(), box=box)
    require_bounds_hold(with_bounds(instance), random, game)


@FEWER
@given(attacked_keys(rounds=(1, 90)), NOISES, st.integers())
def test_no_luck_on_the_event_breaks_the_lock_in(keys, noise, seed):
    if "kind" in noise:
        rows = keys["follower_payoffs"]
        keys["follower_payoffs"] = [[value / max(map(max, rows)) for value in row] for row in rows]
    instance, random = instance_of(**keys, noise=noise), Random(seed)
    certificate = check_instance(instance, bounds=False).certificate
    attack, lock_in = certificate.attack, certificate.lock_in
    chance, switch = instance.noise.delta / (5 if "kind" in noise else 1), tau(instance, attack)
    for _ in range(4):
        if rounds := unlucky_rounds(instance, trap(instance, attack), random, chance):
            actions, box = [action for action, _, _ in rounds], lock_in.exploration
            assert set(actions[switch : switch + lock_in.rounds]) <= {attack.target}
            rivals = instance.game.rivals(attack.target)
            for rival, fewest, most in zip(rivals, box.fewest, box.most, strict=True):
                assert fewest <= actions[:switch].count(rival) <= most
