"""One arm's standing with the grim trigger, pull by pull, in outward-rounded arithmetic.

An arm's *excess* is the sum of what its reports promised, less the sum of its rewards. After n
pulls, noise is allowed to explain an excess of W(n) = 2√(n ln T). The *margin* is the excess less
that allowance, and the trigger fires once the margin is positive.
"""

from decimal import ROUND_CEILING, ROUND_FLOOR
from fractions import Fraction
from typing import NamedTuple

from certify.formulas.grim_trigger import excess_after, lower_index, removal_margin, safe_excess
from certify.kernel.game.values import Span
from certify.kernel.interval import Interval, Reals
from certify.kernel.markets.growing import GrowingRidge
from certify.kernel.markets.scores import KnownTheta, Ridge, is_above_zero
from certify.kernel.markets.values import ExactVector, ExcessPoint, PlatformRules
from certify.model.numbers import to_decimal

STATED_DIGITS = 12
TRACE_POINTS = 64

Scorer = KnownTheta | Ridge | GrowingRidge


class Trigger(NamedTuple):
    round: int
    pulls: int
    margin: Span


def stated(value: Interval) -> Span:
    """The interval with the few digits that a certificate shows."""
    return Span(
        Fraction(to_decimal(value.lower, STATED_DIGITS, ROUND_FLOOR)),
        Fraction(to_decimal(value.upper, STATED_DIGITS, ROUND_CEILING)),
    )


class TriggerAccount:
    def __init__(self, scorer: Scorer, rules: PlatformRules, real: Reals) -> None:
        self.scorer, self.horizon, self.real = scorer, rules.horizon, real
        self.tolerance = real.enclose(rules.tolerance)
        self.pulls = 0
        self.excess = real.enclose(0)
        self.trigger: Trigger | None = None  # the first time that it fired
        # Within the tolerance of its trigger an arm is neither, and the platform may choose.
        self.must_stay, self.must_go = True, False
        # W only grows, so an excess that was safe at an earlier pull needs no new root.
        self._safe_below = -self.tolerance
        # Each is a round, the pulls and the excess. One pull in `_stride` is kept for the trace.
        self._points: list[tuple[int, int, Interval]] = []
        self._last: tuple[int, int, Interval] | None = None
        self._stride = 1

    @property
    def margin(self) -> Interval:
        margin: Interval = removal_margin(self.excess, self.pulls, self.horizon, self.real)
        return margin

    def pull(self, round_: int, report: ExactVector, reward: Fraction) -> None:
        self.pulls += 1
        if self.must_go:
            return
        mean, width_squared = self.scorer.score(report)[:2]  # before the estimate sees the reward
        self.scorer.learn(report, reward)
        promised = lower_index(mean, width_squared, self.real) if width_squared else mean
        self.excess = excess_after(self.excess, promised, reward)
        if not self.trigger:
            self._trace(round_)
        if self.excess.high <= self._safe_below.low:
            self.must_stay = True
            return
        self._safe_below = safe_excess(self.pulls, self.horizon, self.tolerance, self.real)
        margin = self.margin
        self.must_stay = not is_above_zero(margin + self.tolerance)
        self.must_go = is_above_zero(margin - self.tolerance)
        if not self.trigger and is_above_zero(margin):
            self.trigger = Trigger(round_, self.pulls, stated(margin))

    def _trace(self, round_: int) -> None:
        """Keep evenly spaced pulls, and drop every other one whenever there are too many."""
        self._last = round_, self.pulls, self.excess
        if self.pulls % self._stride == 0:
            self._points.append(self._last)
            if len(self._points) == TRACE_POINTS:
                self._points, self._stride = self._points[1::2], 2 * self._stride

    def points(self) -> tuple[ExcessPoint, ...]:
        last = [self._last] if self._last and self._last[1] % self._stride else []
        spans = [(round_, pulls, stated(excess)) for round_, pulls, excess in self._points + last]
        return tuple(ExcessPoint(t, n, span.at_least, span.at_most) for t, n, span in spans)
