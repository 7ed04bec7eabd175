"""Search the hurdles of a ceiling or a guarantee against ε-greedy.

A lower level is kept sooner and more surely, but it constrains the leader less. For each of some
levels, the best weights are a linear program.
"""

from collections.abc import Iterator
from dataclasses import replace
from fractions import Fraction
from math import ceil, exp, log, sqrt

import numpy as np

from certify.followers.float_box import FloatBox, short_weights
from certify.formulas.epsilon_greedy import (
    free_rounds,
    past_surplus,
    risk_exponent,
    rival_surplus,
    waived_surplus,
)
from certify.games.coverage.floats import under
from certify.games.lp.minimax import LARGEST, lowest
from certify.games.rounding import decimal_of, power_below, rounded_up
from certify.games.scaled import Floats
from certify.kernel.epsilon_greedy.values import Hurdle
from certify.kernel.interval import REAL

_ZERO = Fraction(0)
_MOST_EXPONENT = 100  # no horizon is long enough for a smaller risk to matter
_MOST_PAYOFFS_FOR_ALL_LEVELS = 100_000


class HurdleSearch:
    def __init__(self, box: FloatBox, epsilon: Fraction) -> None:
        self.box, self.instance, self.epsilon = box, box.instance, epsilon
        self.past = self.instance.past
        self.least = [self.instance.lower.follower.least(action) for action in range(box.n)]
        self.choices = [each for each in dict.fromkeys(self._choices()) if each]
        if box.m * box.n > _MOST_PAYOFFS_FOR_ALL_LEVELS:
            self.choices = self.choices[:2]

    def _free(self, hurdle: Hurdle) -> Fraction:
        wait = hurdle.plays and hurdle.plays * self.box.n / self.epsilon
        return Fraction(free_rounds(wait, self.instance.rounds, hurdle.risk))

    def _kept_by(self, rival: int, level: Fraction) -> Hurdle | None:
        """The plays and the risk with which one rival keeps a level most cheaply."""
        count, margin = self.past.counts[rival], self.least[rival] - level
        past = past_surplus(count, self.past.means[rival], level)
        if past < 0 and not margin:
            return None
        fewest = max(ceil(-past / margin) if past < 0 else 0, 0 if count else 1)
        counts = [fewest]
        if self.instance.is_noisy and margin:
            # Hoeffding's exponent is about 2·plays·margin², and is worth having from 1 to 40.
            unit = max(1 / (2 * margin**2), Fraction(1))
            counts += [2 * fewest + ceil(unit * Fraction(3, 2) ** power) for power in range(10)]
        options = []
        for plays in counts:
            if plays <= (self.instance.rounds if self.epsilon else 0):
                exponent = risk_exponent(rival_surplus(past, plays, margin), plays, margin, REAL)
                risk = decimal_of(exp(-min(exponent, _MOST_EXPONENT))) * Fraction(1001, 1000)
                risk = rounded_up(risk, power_below(risk) / 100) * self.instance.is_noisy
                options.append(Hurdle(rival, _ZERO, level, rival, plays, risk))
        return min(options, key=self._free, default=None)

    def _margins(self) -> list[Fraction]:
        """How far below a rival's least reward to put the level, the likeliest first."""
        if not self.instance.is_noisy and not self.instance.history:
            return [_ZERO]
        size, rounds = self.box.reward.size, self.instance.rounds
        wait = float(self.box.n / max(self.epsilon * rounds, Fraction(self.box.n)))
        if self.instance.is_noisy:
            balanced = Fraction((max(wait, 1 / rounds) * log(rounds + 1)) ** (1 / 3))
        else:
            balanced = size * Fraction(sqrt(max(wait, 1 / rounds) * max(self.past.counts)))
            balanced = min(balanced, size)
        margins = (balanced / 2 * Fraction(2) ** power for power in (0, -1, 1, -2, -3, -5))
        short = [rounded_up(margin, power_below(margin) / 10) for margin in margins]
        return short if self.instance.is_noisy else [_ZERO, *short]

    def _choices(self) -> Iterator[tuple[Hurdle, ...]]:
        """Hurdles without their weights. The safest action is the rival of all the others."""
        rankings = [self.least]
        if self.instance.history:  # a poor past can hold a safe action's mean down for long
            rankings.append(list(map(min, self.least, self.past.means)))
        for margin in self._margins() if self.box.n > 1 else ():
            for levels in rankings:
                safest, second = sorted(range(self.box.n), key=lambda k: -levels[k])[:2]
                kept = {k: self._kept_by(k, levels[k] - margin) for k in (safest, second)}
                pairs = ((j, kept[second if j == safest else safest]) for j in range(self.box.n))
                yield tuple(replace(hurdle, action=j) for j, hurdle in pairs if hurdle)

    def _cost(self, hurdle: Hurdle) -> float:
        """What one unit of the hurdle's weight adds to the rate, whatever the leader plays."""
        action, level, rounds = hurdle.action, hurdle.level, self.instance.rounds
        past = past_surplus(self.past.counts[action], self.past.means[action], level)
        waived = waived_surplus(self._free(hurdle), level, self.least[action], past, REAL)
        noise = Fraction(self.instance.is_noisy / sqrt(rounds))
        return self.box.reward_length(waived / rounds + noise)

    def _weigh(
        self, hurdles: tuple[Hurdle, ...], payoffs: Floats, rewards: Floats, most: float
    ) -> tuple[float, Floats]:
        box, epsilon = self.box, float(self.epsilon)
        actions = [hurdle.action for hurdle in hurdles]
        levels = [box.reward_length(hurdle.level - box.reward.shift) for hurdle in hurdles]
        surplus = rewards[:, actions] - np.array(levels)
        drawn = epsilon / box.n * np.maximum(surplus, 0)
        bare = (1 - epsilon) * payoffs + epsilon * payoffs.mean(axis=1, keepdims=True)
        own = (1 - epsilon) * surplus
        if box.resources:  # a row is the state of the greedy target, and the others share the rest
            usual = under(drawn, np.array(box.resources / box.n))
            own, drawn = own + drawn - usual, np.tile(usual, (2, 1))
            bare = (1 - epsilon + epsilon / box.n) * payoffs

        def values(weights: Floats) -> Floats:
            rates: Floats = bare + (drawn @ weights)[:, None]
            rates[:, actions] += own * weights
            return rates.ravel()

        def slopes(pieces: Floats) -> Floats:
            rows, greedy = np.divmod(pieces, box.n)
            return np.asarray(drawn[rows] + (greedy[:, None] == np.array(actions)) * own[rows])

        return lowest(values, slopes, np.array([self._cost(hurdle) for hurdle in hurdles]), most)

    def _best(
        self, payoffs: Floats, rewards: Floats, most: float, scale: Fraction
    ) -> tuple[Hurdle, ...]:
        found = [(*self._weigh(each, payoffs, rewards, most), each) for each in self.choices]
        if not found:
            return ()
        _, weights, hurdles = min(found, key=lambda each: each[0])
        pairs = zip(hurdles, short_weights(weights, scale), strict=True)
        return tuple(replace(hurdle, weight=weight) for hurdle, weight in pairs if weight)

    def ceiling_witness(self) -> tuple[Hurdle, ...]:
        box = self.box
        scale = box.payoff.size / box.reward.size
        return self._best(box.most_payoffs, box.most_rewards, LARGEST, scale)

    def guarantee_witness(self) -> tuple[Hurdle, ...]:
        return self._best(-self.box.least_rewards, self.box.least_rewards, 1, Fraction(1))
