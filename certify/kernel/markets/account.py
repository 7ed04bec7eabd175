"""One arm's standing with the trigger, pull by pull, in outward-rounded arithmetic."""

from decimal import ROUND_CEILING, ROUND_FLOOR
from fractions import Fraction

from certify.formulas.grim_trigger import allowance, excess_after, lower_index
from certify.kernel.game.values import Span
from certify.kernel.interval import Interval, Reals
from certify.kernel.markets.scores import KnownTheta, Ridge
from certify.kernel.markets.values import ExactVector, ExcessPoint, PlatformRules
from certify.model.numbers import to_decimal

STATED_DIGITS = 12
TRACE_POINTS = 64


class TooClose(Exception):
    """A comparison needs more digits than this pass over the log has."""


def stated(value: Interval) -> Span:
    return Span(
        Fraction(to_decimal(value.lower, STATED_DIGITS, ROUND_FLOOR)),
        Fraction(to_decimal(value.upper, STATED_DIGITS, ROUND_CEILING)),
    )


def _is_positive(value: Interval) -> bool:
    # A margin is an algebraic number less 2√(n ln T), so never 0: more digits always settle it.
    if value.low <= 0 < value.high:
        raise TooClose
    return value.low > 0


class TriggerAccount:
    def __init__(self, scorer: KnownTheta | Ridge, rules: PlatformRules, real: Reals) -> None:
        self.scorer, self.horizon, self.real = scorer, rules.horizon, real
        self.tolerance = real.enclose(rules.tolerance)
        self.pulls = 0
        self.excess = real.enclose(0)
        self.trigger: tuple[int, int, Span] | None = None  # the first: round, pulls and margin
        # Within the tolerance of its trigger an arm is neither, and the platform may choose.
        self.must_stay, self.must_go = True, False
        self._safe_below = -self.tolerance  # W(n) − tolerance at some earlier n; W only grows
        self._points: list[tuple[int, int, Interval]] = []
        self._last: tuple[int, int, Interval] | None = None
        self._stride = 1

    @property
    def margin(self) -> Interval:
        margin: Interval = self.excess - allowance(self.pulls, self.horizon, self.real)
        return margin

    def pull(self, round_: int, report: ExactVector, reward: Fraction) -> None:
        self.pulls += 1
        if self.must_go:
            return
        mean, width_squared = self.scorer.score(report)  # before the estimate sees the reward
        self.scorer.learn(report, reward)
        claim = lower_index(mean, width_squared, self.real) if width_squared else mean
        self.excess = excess_after(self.excess, claim, reward)
        if not self.trigger:
            self._trace(round_)
        if self.excess.high <= self._safe_below.low:
            self.must_stay = True
            return
        self._safe_below = allowance(self.pulls, self.horizon, self.real) - self.tolerance
        margin = self.margin
        self.must_stay = not _is_positive(margin + self.tolerance)
        self.must_go = _is_positive(margin - self.tolerance)
        if not self.trigger and _is_positive(margin):
            self.trigger = round_, self.pulls, stated(margin)

    def _trace(self, round_: int) -> None:
        self._last = round_, self.pulls, self.excess
        if self.pulls % self._stride == 0:
            self._points.append(self._last)
            if len(self._points) == TRACE_POINTS:
                self._points, self._stride = self._points[1::2], 2 * self._stride

    def points(self) -> tuple[ExcessPoint, ...]:
        last = [self._last] if self._last and self._last[1] % self._stride else []
        spans = [(round_, pulls, stated(excess)) for round_, pulls, excess in self._points + last]
        return tuple(ExcessPoint(t, n, span.at_least, span.at_most) for t, n, span in spans)
