"""The monitor's kernel, on logs in plain lists: what it must accept, and each way to forge it."""

import math
from collections import Counter
from dataclasses import dataclass, replace
from decimal import Decimal
from fractions import Fraction as F
from types import SimpleNamespace

import pytest
from by_hand import ln

from certify.kernel.interval import reals
from certify.kernel.logs import monitor, shares
from certify.kernel.logs.means import proves_end, proves_fall, tally
from certify.kernel.logs.monitor import arm_chance, regret_bound, verify_monitor
from certify.kernel.logs.values import (
    Alarm,
    LogColumns,
    LogIdentity,
    MonitorCertificate,
    Regret,
    RewardRange,
    Window,
)
from certify.model.errors import FalseClaim, FieldError

UNIT, WIDE = RewardRange(F(0), F(1)), RewardRange(F(-1), F(3))
DELTA = F(1, 20)


@dataclass
class ListLog:
    entries: list  # (time, arm, reward, propensity), in order of time
    range: RewardRange = UNIT
    columns: LogColumns = LogColumns("arm", "reward", "time")  # noqa: RUF009
    sha256: str = "digest"

    @property
    def rows(self):
        return len(self.entries)

    def is_break(self, row):
        return row in (0, self.rows) or self.entries[row - 1][0] < self.entries[row][0]

    def time(self, row):
        return str(self.entries[row - 1][0])

    def arrival(self, arm):
        times = [time for time, other, *_ in self.entries if other == arm]
        seen = [other for time, other, *_ in self.entries if times and time <= times[0]]
        return (len(seen), len(set(seen))) if times else None

    def rewards(self, arm, first, last):
        own = (entry[2] for entry in self.entries[first - 1 : last] if entry[1] == arm)
        return Counter(map(Decimal, own)).items()

    def draws(self, arm, after):
        rows = enumerate(self.entries, 1)
        found = Counter(
            (x, p if (a == arm and row > after) else None) for row, (_, a, x, p) in rows
        )
        return [(Decimal(x), p and Decimal(p), count) for (x, p), count in found.items()]


def falling(times=range(100)):
    """A pays 1 in rows 1 to 64 and 0 in rows 66 to 100. Row 65 is B's."""
    pulls = [("A", 1)] * 64 + [("B", 1)] + [("A", 0)] * 35
    return ListLog([(t, arm, x, "0.5") for t, (arm, x) in zip(times, pulls, strict=True)])


EARLIER, LATER = Window(1, 64, 64, F(64), F(9)), Window(65, 90, 25, F(0), F(1, 9))
ALARM = Alarm("A", 90, F(1, 2), EARLIER, LATER, Window(65, 100, 35, F(0)), "89")


def certificate(log, /, *alarms, **changes):
    identity = LogIdentity(log.sha256, log.columns)
    return replace(
        MonitorCertificate("monitor", identity, log.rows, log.range, DELTA, alarms), **changes
    )


def test_a_true_alarm_and_a_silent_log_verify():
    verify_monitor(certificate(falling(), ALARM), falling())
    verify_monitor(certificate(falling()), falling())


@pytest.mark.parametrize(
    ("change", "place"),
    [
        ({"log": LogIdentity("other", ListLog.columns)}, "log.sha256"),
        ({"log": LogIdentity("digest", LogColumns("arm", "reward"))}, "log.columns"),
        ({"rows": 99}, "rows"),
        ({"range": WIDE}, "range"),
        ({"delta": F(1, 10**9)}, r"alarms\[0\]: its windows"),
        ({"alarms": (ALARM, ALARM)}, "alarms: name"),
        ({"regret": Regret(F(-100), "A", F(1, 2))}, "regret: needs"),
    ],
)
def test_a_forged_head_is_refused(change, place):
    with pytest.raises(FalseClaim, match="^" + place):
        verify_monitor(certificate(falling(), ALARM, **change), falling())


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"arm": "C"}, "the arm"),
        ({"arm": "B"}, "earlier: is not what"),
        ({"row": 89}, "row: is not"),
        ({"time": "90"}, "time: is not"),
        ({"level": F(99, 100)}, "do not prove"),
        ({"level": F(1, 100)}, "do not prove"),
        ({"level": F(-1)}, "do not prove"),
        ({"level": F(2)}, "do not prove"),
        ({"earlier": replace(EARLIER, total=F(63))}, "earlier: is not what"),
        ({"earlier": replace(EARLIER, pulls=63)}, "earlier: is not what"),
        ({"earlier": replace(EARLIER, first_row=0)}, "earlier: is not a stretch"),
        ({"earlier": Window(2, 1, 0, F(0), F(9))}, "earlier: is not a stretch"),
        ({"earlier": Window(65, 65, 0, F(0), F(9))}, "do not prove"),
        ({"earlier": Window(1, 1, 1, F(1), F(9))}, "do not prove"),
        ({"earlier": Window(1, 66, 65, F(64), F(9))}, "do not prove"),
        ({"earlier": replace(EARLIER, bet=F(8))}, "do not prove"),
        ({"earlier": replace(EARLIER, bet=None)}, "do not prove"),
        ({"later": replace(LATER, bet=F(1, 8))}, "do not prove"),
        ({"later": replace(LATER, total=F(-1))}, "later: is not what"),
        ({"since": Window(65, 101, 35, F(0))}, "since: is not a stretch"),
        ({"since": Window(65, 100, 35, F(1))}, "since: is not what"),
        ({"since": Window(65, 99, 34, F(0))}, "since: does not run"),
        ({"since": Window(66, 100, 35, F(0))}, "since: does not run"),
        ({"since": Window(65, 100, 35, F(0), F(9))}, "since: does not run"),
    ],
)
def test_a_forged_alarm_is_refused(change, cause):
    with pytest.raises(FalseClaim, match=cause):
        verify_monitor(certificate(falling(), replace(ALARM, **change)), falling())


@pytest.mark.parametrize(("tied_row", "window"), [(64, "earlier"), (90, "later")])
def test_a_window_may_not_end_among_rows_of_one_time(tied_row, window):
    log = falling([t - (t == tied_row) for t in range(100)])
    with pytest.raises(FalseClaim, match=f"{window}: splits"):
        verify_monitor(certificate(log, ALARM), log)


def test_a_window_may_not_start_among_rows_of_one_time():
    alarm = replace(ALARM, earlier=Window(9, 64, 56, F(56), F(9)))
    verify_monitor(certificate(falling(), alarm), falling())
    log = falling([t - (t == 8) for t in range(100)])
    with pytest.raises(FalseClaim, match="earlier: splits"):
        verify_monitor(certificate(log, alarm), log)


def least_chance(window, level, share):
    """The chance at which a bet on rewards in WIDE just wins, in floats."""
    total, v, h = (window.total + window.pulls) / 4, (level + 1) / 4, window.bet
    return F(math.exp(window.pulls * math.log(1 + v * (h - 1)) - total * math.log(h)) / share)


def is_threshold(holds, chance):
    return holds(chance * F(1001, 1000)) and not holds(chance * F(999, 1000))


@pytest.mark.parametrize(
    ("skipped", "earlier_pulls", "later_pulls", "decides", "share"),
    [
        ((0, 96), 30, 900, "earlier", 1 / 5 * 3 / 40),
        ((12, 96), 30, 900, "earlier", 1 / 10 * 3 / 40 / (3 * 96)),
        ((0, 960), 960, 40, "later", 1 / 2 * 3 / 40 / (15 * 96)),
        ((0, 2**16), 960, 40, "later", 1 / 2 * 3 / 40 / 384),
        ((0, 2**32 - 1), 960, 40, "later", 1 / 2 * 3 / 40 / (384 * (2**32 - 1))),
    ],
)
def test_each_bet_needs_exactly_its_share(skipped, earlier_pulls, later_pulls, decides, share):
    earlier = Window(1, 1, earlier_pulls, F(5, 2) * earlier_pulls, F(3))
    later = Window(1, 1, later_pulls, F(-1, 2) * later_pulls, F(1, 5))
    alarm = Alarm("A", 1, F(1), earlier, later, later)
    least = least_chance(getattr(alarm, decides), alarm.level, share)
    assert is_threshold(lambda chance: proves_fall(alarm, skipped, WIDE, chance), least)


def test_the_kernel_counts_the_pulls_that_a_window_skips():
    # 64 skipped pulls are a round number, with 63 times the share of 63.
    least = F(math.exp(-25 * math.log(9 / 5)) * 2 * 96 * 2 * 40 / 3)

    def holds(delta):
        try:
            verify_monitor(certificate(falling(), ALARM, delta=delta), falling())
        except FalseClaim:
            return False
        return True

    assert is_threshold(holds, least)


def test_a_rise_is_no_fall_and_an_unlisted_start_has_no_share():
    high, low = Window(1, 1, 900, F(900), F(9)), Window(1, 1, 900, F(0), F(1, 9))
    fall, rise = (Alarm("A", 1, F(1, 2), a, b, b) for a, b in ((high, low), (low, high)))
    assert proves_fall(fall, (4, 1024), UNIT, DELTA)
    assert not proves_fall(rise, (4, 1024), UNIT, DELTA)
    for window in (high, low):
        assert not proves_fall(replace(fall, earlier=window, later=window), (4, 1024), UNIT, DELTA)
    assert not proves_fall(fall, (4, 2**32), UNIT, DELTA)
    assert not proves_fall(fall, (4, 903), UNIT, DELTA)


def compared(split=1024, more=512, before=F(2), after=F(3, 2), **changes):
    earlier, later = Window(1, 1, split, before * split), Window(1, 1, more, after * more)
    return replace(Alarm("A", 1, (before + after) / 2, earlier, later, later), **changes)


@pytest.mark.parametrize(("split", "more", "odds"), [(1024, 512, 768), (2**16, 2**13, 3072)])
def test_a_comparison_needs_exactly_its_share(split, more, odds):
    least = F(math.exp(-2 / 64 * split * more / (split + more)) * 5 * odds)
    alarm = compared(split, more)
    assert is_threshold(lambda chance: proves_fall(alarm, (0, split), WIDE, chance), least)


@pytest.mark.parametrize(
    ("alarm", "skipped"),
    [
        (compared(before=F(-1), after=F(3)), (0, 1024)),
        (compared(before=F(0), after=F(2)), (0, 1024)),
        (compared(before=F(3), after=F(-1), level=F(2)), (0, 1024)),
        (compared(before=F(3), after=F(-1)), (0, 1152)),
        (compared(before=F(3), after=F(-1)), (128, 1152)),
        (compared(1023, 513, F(3), F(-1)), (0, 1023)),
        (compared(1024, 513, F(3), F(-1)), (0, 1024)),
        (compared(1024, 1280, F(3), F(-1)), (0, 1024)),
        (replace(compared(), later=Window(1, 1, 0, F(0))), (0, 1024)),
        (replace(compared(), earlier=Window(1, 1, 0, F(0))), (0, 0)),
    ],
)
def test_a_forged_comparison_is_refused(alarm, skipped):
    assert proves_fall(compared(before=F(3), after=F(-1)), (0, 1024), WIDE, DELTA)
    assert not proves_fall(alarm, skipped, WIDE, DELTA)


def test_the_shares_add_up_to_at_most_one():
    kinds = shares.HIGH_FROM_THE_START, shares.HIGH_LATER, shares.LOW_LATER, shares.COMPARISON
    assert sum(kinds) == 1
    for table in (shares.BETS_ON_HIGH, shares.BETS_ON_LOW, shares.STAKES):
        assert sum(table.values()) == 1
    assert list(shares.BETS_ON_HIGH) == [1 + F(2) ** g for g in range(-10, 10)]
    assert shares._bets(1, range(-6, 4)) == shares.BETS_ON_HIGH
    assert list(shares.BETS_ON_LOW) == [1 / bet for bet in shares.BETS_ON_HIGH]
    assert list(shares.STAKES) == [F(1, 2**k) for k in range(1, 17)]
    favoured = [
        [bet for bet, share in table.items() if share > F(1, 20)]
        for table in (shares.BETS_ON_HIGH, shares.BETS_ON_LOW)
    ]
    assert [(bets[0], bets[-1]) for bets in favoured] == [(F(65, 64), 9), (F(4, 5), F(1, 129))]
    # Among the numbers of b binary digits, each odd part below 2^b occurs once, and the sum of
    # 1/k over the first K odd numbers is at most 1 + ln(2K − 1)/2.
    assert all(shares.start_odds(a) * (a & -a) == 96 * a for a in (1, 6, 96, 2**16 - 1))
    early = sum(1 / k * (17 - k.bit_length()) for k in range(1, 2**16, 2)) / 96
    late = sum(1 / k for k in range(1, 2**16, 2)) * 16 + sum(b * math.log(2) / 2 for b in range(17))
    assert 0.97 < early + late / shares.start_odds(2**31) < 0.99
    counts = sorted({digits << shift for digits in range(32) for shift in range(30)})
    total = sum(
        shares.comparison_share(a, b) for i, a in enumerate(counts) for b in counts[i:][:20]
    )
    assert total == shares.COMPARISON * (F(8, 12) + F(15, 48))


def test_each_arm_has_its_rank_and_ties_take_the_last():
    log = ListLog([(0, "A", 1, "1"), (1, "B", 1, "1"), (1, "C", 1, "1")])
    assert [arm_chance(log, arm, F(1, 2)) for arm in "ABC"] == [F(1, 4), F(1, 24), F(1, 24)]
    log.columns = LogColumns("arm", "reward", "time", "p")
    assert arm_chance(log, "A", F(1, 2)) == F(1, 8)


@pytest.mark.parametrize(("bet", "end"), [(F(3), F(0)), (F(1, 3), F(2))])
def test_an_end_of_a_range_needs_a_fortieth_of_the_chance(bet, end):
    window = Window(1, 100, 100, F(100), bet)
    least = least_chance(window, end, 1 / 40)
    assert is_threshold(lambda chance: proves_end(window, end, WIDE, chance), least)
    assert not proves_end(replace(window, bet=bet * F(101, 100)), end, WIDE, F(1, 2))
    assert not proves_end(replace(window, bet=None), end, WIDE, F(1, 2))
    assert not proves_end(window, WIDE.low if bet > 1 else WIDE.high, WIDE, F(1, 2))


def steered_log():
    entries = [(0, "B", "3", "0.5"), (1, "A", "3", "0.01"), (1, "A", "3", "0.01")]
    entries += [
        (t, "B", "-0.5", "0.75") if t % 4 else (t, "A", "2.5", "0.25") for t in range(2, 400)
    ]
    return ListLog(entries, WIDE, LogColumns("arm", "reward", "time", "p"))


def test_the_regret_is_that_of_the_formula_and_no_more():
    log = steered_log()
    growth = 3 * math.log(3 / 4) + 299 * math.log(1 - 1 / 32) + 99 * math.log(1 + 21 / 32)
    expected = 4 * (growth - math.log(16 * 6 * 40)) * 4
    bound = regret_bound(log, "A", F(1, 4), DELTA)
    assert bound == pytest.approx(expected, rel=1e-12) and bound > 0
    verify_monitor(certificate(log, regret=Regret(bound, "A", F(1, 4))), log)
    for regret, cause in (
        (Regret(bound + F(1, 10**30), "A", F(1, 4)), "at_least"),
        (Regret(bound, "B", F(1, 4)), "at_least"),
        (Regret(F(0), "A", F(1, 5)), "stake"),
        (Regret(F(0), "C", F(1, 4)), "the arm"),
    ):
        with pytest.raises(FalseClaim, match=cause):
            verify_monitor(certificate(log, regret=regret), log)


def test_each_step_of_the_regret_rounds_down(monkeypatch):
    """With two digits, 53/32 is 1.6 and its cube 4.0; (3/4)² is 0.56, and their product 2.2."""
    coarse = SimpleNamespace(down=reals(2).down, up=reals(2).up, ln=reals(40).ln)
    monkeypatch.setattr(monitor, "reals", lambda digits: coarse)
    entries = [(0, "A", "3", "1")] * 2 + [(1, "A", "2.5", "0.25")] * 3
    bound = regret_bound(replace(steered_log(), entries=entries), "A", F(1, 4), DELTA)
    assert 0 < 16 * ln(F(22, 10) / (16 * 4 * 20)) - bound < F(1, 10**30)


def test_sums_are_exact():
    rewards = [(Decimal("1e-300"), 3), (Decimal("0.1"), 10**9)]
    assert tally(rewards) == (10**9 + 3, 10**8 + F(3, 10**300))


@pytest.mark.parametrize("delta", [0, 1])
def test_a_chance_and_a_range_must_make_sense(delta):
    with pytest.raises(FieldError):
        certificate(falling(), delta=F(delta))
    with pytest.raises(FieldError):
        RewardRange(F(delta), F(0))
    assert RewardRange(F(delta), F(2)).low == delta
