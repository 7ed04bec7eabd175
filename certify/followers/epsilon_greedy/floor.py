"""Search a policy that steers ε-greedy.

While the target is greedy, the leader takes what it can and still pays the target some reward.
While a rival is greedy, it starves that rival and still feeds the target. The search is over
that reward, that feed, and the level that divides the two kinds of play.
"""

from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from itertools import product
from math import sqrt

import numpy as np

from certify.followers.float_box import FloatBox, short_mixture
from certify.formulas.epsilon_greedy import event_exponent
from certify.formulas.exploring import CURVATURE
from certify.games.coverage.floats import under_answers
from certify.games.hull import falling_hull
from certify.games.lp.minimax import LARGEST
from certify.games.rounding import power_below, rounded_down
from certify.games.scaled import Floats
from certify.kernel.epsilon_greedy.floor import floor_risk
from certify.kernel.epsilon_greedy.settings import EpsilonGreedy
from certify.kernel.epsilon_greedy.values import SteeringWitness
from certify.kernel.interval import REAL
from certify.model.game import Mixture

_RATES = 16
_LEVELS = 17
_MIXTURES = 5
_ZOOMS = 7
_TARGETS_REFINED = 2
_MOST_TARGETS = 8
_PAYOFFS_SEARCHED = 40_000  # summed over the targets after the first


class _Frontier:
    """For each column of `gains`, the mixture with the most gain that pays the target a reward."""

    def __init__(self, rewards: Floats, gains: Floats) -> None:
        self.rewards, self.gains = rewards, gains

    @cached_property
    def hulls(self) -> list[list[int]]:
        return [falling_hull(self.rewards.tolist(), column) for column in self.gains.T.tolist()]

    def mixtures(self, reward: float) -> Floats:
        """By column: two rows, and the second one's share."""
        pairs = []
        for hull in self.hulls:
            place, share = divmod(np.interp(reward, self.rewards[hull], range(len(hull))), 1)
            pairs.append((hull[int(place)], hull[min(int(place) + 1, len(hull) - 1)], share))
        return np.array(pairs)


def _mixed(box: FloatBox, policy: Floats, payoffs: Floats) -> Floats:
    """Row g has what each action pays while g is greedy."""
    if box.resources:
        chances = 1 - policy[:, 0] - policy[:, 2] * (policy[:, 1] - policy[:, 0])
        return under_answers(payoffs, chances, box.resources)
    first, second = payoffs[policy[:, :2].T.astype(int)]
    return np.asarray(first + policy[:, 2:] * (second - first))


@dataclass(frozen=True)
class _Steering:
    rate: float  # the floor per round
    target: int
    place: tuple[float, float, float]  # the reward, the feed and the level
    policy: Floats  # for each greedy action: two rows, and the second one's share
    rates: Floats  # each action's κ, as a share of the largest allowed


class _TargetSearch:
    """The kernel's floor in floats, for many levels and rates at once."""

    def __init__(self, box: FloatBox, greedy: EpsilonGreedy, target: int) -> None:
        self.box, self.target, self.epsilon = box, target, float(greedy.epsilon)
        instance, past = box.instance, box.instance.past
        self.rounds, self.is_noisy = float(instance.rounds), instance.is_noisy
        self.exponent = float(event_exponent(box.n, floor_risk(instance, greedy), REAL).upper)
        self.counts = np.array(past.counts, float)
        self.means = np.array([box.reward_length(mean - box.reward.shift) for mean in past.means])
        self.ends = [box.reward_length(end - box.reward.shift) for end in (0, 1)]
        self.signs = np.where(np.arange(box.n) == target, -1, 1)
        self.shares = np.geomspace(1, 1 / sqrt(self.rounds + 100), _RATES)[:, None, None]
        payoffs, paid = box.least_payoffs, box.least_rewards[:, target]
        earned = (1 - self.epsilon) * payoffs[:, target] + self.epsilon * payoffs.mean(axis=1)
        self.exploits = _Frontier(paid, earned[:, None])
        # Among equal ways to starve a rival, prefer the one that pays the leader most.
        self.punishments = _Frontier(paid, payoffs / LARGEST - box.most_rewards)
        self.span = paid.min(), paid.max()
        self.hope = earned.max()  # no floor with this target is higher

    def _drift(self, ends: Floats, levels: Floats, rates: Floats) -> Floats:
        excess = self.signs * (ends[:, None] - levels)
        variance = self.is_noisy * (ends - self.ends[0]) * (self.ends[1] - ends)
        squares = float(CURVATURE) * (excess**2 + variance[:, None])
        worst: Floats = np.maximum(excess[0] + rates * squares[0], excess[1] + rates * squares[1])
        return worst

    def _caps(self, policy: Floats, levels: Floats) -> Floats:
        """By share of the largest rate, level and action."""
        box, own = self.box, np.eye(self.box.n, dtype=bool)
        low, high = _mixed(box, policy, box.least_rewards), _mixed(box, policy, box.most_rewards)
        ends = np.array([np.where(own, 2, low).min(axis=0), np.where(own, -1, high).max(axis=0)])
        least, most = self.ends if self.is_noisy else (0, 1)
        rates = self.shares / (most - least)
        drawn = self.epsilon / box.n
        while_not = drawn * self._drift(ends, levels, rates)
        own_ends = np.array([low[own], high[own]])
        while_greedy = (1 - self.epsilon + drawn) * self._drift(own_ends, levels, rates)
        rise = np.maximum(np.where(self.signs < 0, while_greedy, while_not), 0)
        slope = rise - np.where(self.signs < 0, while_not, while_greedy)
        room = self.signs * self.counts * (self.means - levels) + self.exponent / rates
        room = room + rise * self.rounds
        caps = np.clip(1 + room / np.maximum(slope, 1e-100), 0, self.rounds)
        return np.asarray(np.where(slope > 0, caps, self.rounds * (room >= slope * self.rounds)))

    def judge(self, policy: Floats, reward: float, feed: float, levels: Floats) -> _Steering:
        payoffs = _mixed(self.box, policy, self.box.least_payoffs)
        by_rate = self._caps(policy, levels[:, None])
        means = (1 - self.epsilon) * payoffs.diagonal() + self.epsilon * payoffs.mean(axis=1)
        losses, caps = np.maximum(means[self.target] - means, 0), by_rate.min(axis=0) / self.rounds
        lost = caps[:, self.target] * losses.max() + caps @ losses
        best = int(lost.argmin())
        drawn = np.ptp(payoffs, axis=1).max() * sqrt(self.exponent / 2 / self.rounds)
        rate = means[self.target] - min(lost[best], losses.max()) - drawn
        rates = self.shares.ravel()[by_rate[:, best].argmin(axis=0)]
        return _Steering(rate, self.target, (reward, feed, levels[best]), policy, rates)

    def around(self, place: tuple[float, float, float], reach: float) -> _Steering:
        """The best on a grid that reaches this share of the target's rewards to either side."""
        least, most = self.span
        steps = np.linspace(-reach, reach, _MIXTURES) * (most - least)
        rewards, feeds = (np.unique(np.clip(middle + steps, least, most)) for middle in place[:2])
        levels = np.clip(place[2] + np.linspace(-reach, reach, _LEVELS), 0, 1)
        exploits = {reward: self.exploits.mixtures(reward) for reward in rewards}
        punishments = {feed: self.punishments.mixtures(feed) for feed in feeds}
        is_target, found = self.signs[:, None] < 0, []
        for reward, feed in product(rewards, feeds):
            policy = np.where(is_target, exploits[reward], punishments[feed])
            found.append(self.judge(policy, reward, feed, levels))
        return max(found, key=lambda steering: steering.rate)

    def coarse(self) -> _Steering:
        middle = sum(self.span) / 2
        return self.around((middle, middle, 1 / 2), 1 / 2)

    def refined(self, best: _Steering) -> _Steering:
        for zoom in range(_ZOOMS if self.box.m * self.box.n <= _PAYOFFS_SEARCHED else 2):
            near = self.around(best.place, 0.2 * 0.4**zoom)
            best = max(best, near, key=lambda steering: steering.rate)
        return best


def steering_policy(
    box: FloatBox, greedy: EpsilonGreedy, response: int
) -> tuple[tuple[Mixture, ...], SteeringWitness]:
    """It tries the commitment's own `response`, and the targets that may pay most."""
    safe = box.least_rewards.min(axis=0).max()
    hopes = (box.least_payoffs + np.minimum(box.least_rewards - safe, 0)).max(axis=0)
    others = [int(action) for action in np.argsort(-hopes) if action != response]
    targets = [response, *others[: min(_MOST_TARGETS, _PAYOFFS_SEARCHED // (box.m * box.n) or 1)]]
    searches = {target: _TargetSearch(box, greedy, target) for target in targets}
    coarse: list[_Steering] = []
    for search in searches.values():
        if all(search.hope > each.rate for each in coarse):
            coarse.append(search.coarse())
    best, *runners_up = sorted(coarse, key=lambda each: -each.rate)[:_TARGETS_REFINED]
    for each in (best, *runners_up):
        if searches[each.target].hope > best.rate:
            best = max(best, searches[each.target].refined(each), key=lambda found: found.rate)

    # No reward is further from the level than this, so no share of its inverse is too large a rate.
    reach = Fraction(1) if box.instance.is_noisy else box.reward.size
    rates = (Fraction(share) / reach for share in best.rates)
    level = box.reward.exact(Fraction(round(best.place[2] * 10**6), 10**6))
    short = tuple(rounded_down(rate, power_below(rate) / 1000) for rate in rates)
    mixes = (
        np.bincount([int(first), int(second)], [1 - share, share], len(box.least_rewards))
        for first, second, share in best.policy
    )
    policy = tuple(short_mixture(mix, 10**6) for mix in mixes)
    return policy, SteeringWitness(best.target, level, short)
