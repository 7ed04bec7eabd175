"""The monitor inside a running process."""

from collections.abc import Hashable, Sequence
from dataclasses import replace
from fractions import Fraction

from certify.formats.tree import Node, Source, tree_of
from certify.formulas.betting import chance_for_rank, scaled_total
from certify.kernel.logs.means import proves_fall
from certify.kernel.logs.shares import MOST_PULLS
from certify.kernel.logs.values import Alarm, RewardRange, Window
from certify.kernel.markets.values import Arm
from certify.logs.search import Search
from certify.logs.settings import range_text, read_delta, read_range
from certify.model.errors import InputError

_NO_PULLS = 0, Fraction(0)


def _node(name: str, value: object) -> Node:
    return tree_of(value, Source(name))


class _WatchedArm:
    """One arm's search, and the exact totals from which the kernel can check what it finds."""

    def __init__(self, arm: Arm, declared: RewardRange, chance: Fraction) -> None:
        self.arm, self.declared, self.chance = arm, declared, chance
        self.pulls, self.total, self.scaled_total = 0, Fraction(0), 0.0
        self.alarm: Alarm | None = None
        self._search = Search(chance)
        self._after = {0: _NO_PULLS}  # by a count of pulls: the row, and the total by then
        self._room = 16

    def window(self, skipped: int, end: int, bet: Fraction | None) -> Window:
        (row_before, before), (last_row, total) = self._after[skipped], self._after[end]
        return Window(row_before + 1, last_row, end - skipped, total - before, bet)

    def pull(self, row: int, reward: Fraction, scaled: float) -> None:
        self.pulls += 1
        self.total += reward
        self.scaled_total += scaled
        if self.alarm:
            return
        self._after[self.pulls] = row, self.total
        if found := self._search.step(self.pulls, self.scaled_total):
            alarm = found.alarm(self.arm, self.declared, self.window)
            if proves_fall(alarm, (found.earlier[0], found.later[0]), self.declared, self.chance):
                self.alarm, self._before_fall = alarm, self.window(0, found.later[0], None)
        if len(self._after) > self._room:
            self._after = {count: self._after[count] for count in self._search.remembered() | {0}}
            self._room = 2 * len(self._after) + 16

    def alarm_by(self, row: int) -> Alarm | None:
        if self.alarm is None:
            return None
        pulls, total = self.pulls - self._before_fall.pulls, self.total - self._before_fall.total
        return replace(self.alarm, since=Window(self.alarm.later.first_row, row, pulls, total))


class Monitor:
    """Watches a learner's rewards, one at a time, for an arm whose mean falls.

    The chance that it ever raises a false alarm is at most `delta`, and the kernel has checked
    each alarm exactly. It keeps a logarithmic number of values per arm, and can be pickled.

    >>> monitor = Monitor()
    >>> for reward in [1] * 100 + [0] * 20:
    ...     _ = monitor.update("A", reward)
    >>> [alarm.arm for alarm in monitor.alarms]
    ['A']
    """

    def __init__(self, range: Sequence[object] | str = (0, 1), delta: object = 0.05) -> None:
        self._declared = read_range(_node("range", range))
        self._delta = read_delta(_node("delta", delta))
        self._arms: dict[Hashable, _WatchedArm] = {}
        self._alarmed: list[_WatchedArm] = []
        self.rows = 0

    @property
    def alarms(self) -> list[Alarm]:
        """At most one for each arm, oldest first. No alarm does not mean that nobody steers."""
        return [alarm for watched in self._alarmed if (alarm := watched.alarm_by(self.rows))]

    def update(self, arm: Hashable, reward: object) -> Alarm | None:
        """Returns the alarm that this reward raises, if any. A refused reward changes nothing."""
        low, high, place = self._declared.low, self._declared.high, f"row {self.rows + 1}"
        if getattr(reward, "shape", None) == ():
            reward = reward.item()  # type: ignore[attr-defined]
        if isinstance(reward, int) or (isinstance(reward, float) and reward.is_integer()):
            exact = Fraction(int(reward))
        else:
            exact = _node(f"{place}: reward", reward).number()
        if not low <= exact <= high:
            raise InputError(
                f"{place}: the reward {reward} is outside the range {range_text(self._declared)}; "
                "give Monitor the range in which rewards can lie"
            )
        if arm is None or not isinstance(arm, Hashable) or str(arm) in ("nan", "<NA>", "NaT"):
            raise InputError(f"{place}: the arm must be a name or a number")
        if arm not in self._arms:
            chance = chance_for_rank(self._delta, len(self._arms) + 1)
            self._arms[arm] = _WatchedArm(arm, self._declared, chance)  # type: ignore[arg-type]
        watched = self._arms[arm]
        if watched.pulls + 1 >= MOST_PULLS:
            raise InputError(f"{place}: an arm is limited to 2^32 pulls; start a new Monitor")
        self.rows += 1
        was_silent = watched.alarm is None
        watched.pull(self.rows, exact, float(scaled_total(exact, 1, low, high)))
        if was_silent and watched.alarm:
            self._alarmed.append(watched)
            return watched.alarm_by(self.rows)
        return None

    def __repr__(self) -> str:
        return f"<Monitor: {self.rows:,} rows, alarms on {[w.arm for w in self._alarmed]}>"
