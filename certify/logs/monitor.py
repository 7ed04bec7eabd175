"""Monitor a log, and check or draw a stored certificate. Every claim passes the kernel."""

from collections.abc import Mapping
from dataclasses import asdict, replace
from decimal import ROUND_FLOOR
from fractions import Fraction
from functools import partial
from typing import Any

import numpy as np

from certify.formats.tree import Node
from certify.kernel.logs.means import tally
from certify.kernel.logs.monitor import (
    arm_chance,
    check_alarm,
    regret_bound,
    require_digest,
    verify_monitor,
)
from certify.kernel.logs.shares import STAKES
from certify.kernel.logs.values import Alarm, LogIdentity, MonitorCertificate, Regret, Window
from certify.kernel.markets.values import Arm
from certify.logs.columns import Role, Wanted
from certify.logs.findings import Findings, findings_of
from certify.logs.reader import SortedLog, log_path, open_learner_log
from certify.logs.search import Search, ln_odds
from certify.logs.settings import read_delta, read_range, read_wanted, require_searchable
from certify.logs.words import proved_lines
from certify.model.errors import FalseClaim, Undecided
from certify.model.numbers import to_decimal
from certify.model.progress import Progress, silent
from certify.pages.page import Page

SHAPE = MonitorCertificate
_ROLES: tuple[Role, ...] = ("arm", "reward", "time", "propensity")
_MOST_REFUSALS = 100


def _first_alarm(log: SortedLog, arm: Arm, delta: Fraction) -> Alarm | None:
    moments, rewards = log.pulls(arm)

    def counted(first_row: int, last_row: int) -> Window:
        return Window(first_row, last_row, *tally(log.rewards(arm, first_row, last_row)))

    def window(skipped: int, end: int, bet: Fraction | None) -> Window:
        first_row = log.break_after(moments[skipped - 1]) + 1 if skipped else 1
        return replace(counted(first_row, log.break_after(moments[end - 1])), bet=bet)

    search = Search(arm_chance(log, arm, delta))
    for _ in range(_MOST_REFUSALS):
        if not (suspicion := search.scan(moments, rewards)):
            return None
        alarm = suspicion.alarm(arm, log.range, window)
        since = counted(alarm.later.first_row, log.rows)
        alarm = replace(alarm, since=since, time=log.time(alarm.row))
        try:
            check_alarm(alarm, log, delta, "alarm")
        except FalseClaim:  # the floats were a little too hopeful
            continue
        return alarm
    raise Undecided(f"floats are too coarse to search the rewards of the arm {arm!r}")


def _best_regret(log: SortedLog, delta: Fraction) -> Regret:
    """Floats pick the fixed arm and the stake whose bound is largest, and the kernel states it."""
    stakes = np.array(list(STAKES), float)
    credits = (f"sum(if(known, ln(1 + {s} * x / (chance * (1 - {s} * x))), 0))" for s in stakes)
    debits = (f"sum(ln(1 - {s} * x))" for s in stakes)
    found = log.query(
        f"SELECT arm, {', '.join([*credits, *debits])} FROM (SELECT arm, moment > first AS known, "
        "least((reward::DOUBLE - $1) / $2, 1) AS x, greatest(propensity::DOUBLE, 1e-300) AS chance "
        "FROM pulls JOIN (SELECT arm, min(moment) AS first FROM pulls GROUP BY arm) USING (arm) "
        "WHERE reward::DOUBLE > $1) GROUP BY arm",
        *(float(log.range.low), float(log.range.high - log.range.low)),
    )
    sums = np.zeros((len(log.arms), 2, len(stakes)))
    for code, *values in found:
        sums[code] = np.reshape(values, (2, -1))
    costs = np.array([ln_odds(arm_chance(log, arm, delta) / len(stakes)) for arm in log.arms])
    bounds = (sums[:, 0] + sums[:, 1].sum(axis=0) - costs[:, None]) / stakes
    code, index = divmod(int(bounds.round(6).argmax()), len(stakes))
    arm, stake = log.arms[code], list(STAKES)[index]
    at_least = to_decimal(regret_bound(log, arm, stake, delta), 6, ROUND_FLOOR)
    return Regret(Fraction(at_least), arm, stake)


def monitor_log(
    source: object, given: Mapping[str, Node], from_flags: bool, progress: Progress = silent
) -> Findings:
    """`given` may hold `range`, `delta`, `max_regret` and the names of columns."""
    declared, delta = read_range(given.get("range")), read_delta(given.get("delta"))
    wanted = read_wanted(given, _ROLES, from_flags)
    allowed = given["max_regret"].number() if "max_regret" in given else None
    with open_learner_log(source, wanted, {"reward": declared}, progress) as log:
        if allowed is not None and log.columns.propensity is None:
            given["max_regret"].fail(
                "needs the chance with which the learner drew each arm; name that column with "
                + wanted.option("propensity")
            )
        alarms: list[Alarm] = []
        for done, arm in enumerate(log.arms):
            progress("searching the arms", done, len(log.arms))
            alarms += filter(None, [_first_alarm(log, arm, delta)])
        certificate = MonitorCertificate(
            "monitor",
            LogIdentity(log.sha256, log.columns),
            log.rows,
            declared,
            delta,
            tuple(sorted(alarms, key=lambda alarm: alarm.row)),
            None if log.columns.propensity is None else _best_regret(log, delta),
        )
        # Each alarm has passed `check_alarm`, and the regret is the kernel's own figure.
        return findings_of(certificate, log, log_path(source), allowed)


def _verified(certificate: MonitorCertificate, source: object, progress: Progress) -> Findings:
    require_searchable(certificate.range)
    columns: dict[Any, str | None] = asdict(certificate.log.columns)
    named = {role: name for role, name in columns.items() if name is not None}
    wanted = Wanted(list(named), named)
    same_log = partial(require_digest, certificate)
    with open_learner_log(source, wanted, {"reward": certificate.range}, progress, same_log) as log:
        verify_monitor(certificate, log)
        return findings_of(certificate, log, log_path(source), None)


def verify_log(certificate: MonitorCertificate, log: object, progress: Progress) -> list[str]:
    """What the kernel proved. Raises FalseClaim if any claim fails."""
    return proved_lines(_verified(certificate, log, progress).certificate)


def log_page(certificate: MonitorCertificate, log: object, progress: Progress) -> Page:
    findings = _verified(certificate, log, progress)
    from certify.logs.page import monitor_page

    return monitor_page(findings)
