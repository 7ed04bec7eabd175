"""A monitor's certificate, with what its words and its plot need from the log."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from pathlib import Path

import numpy as np

from certify.kernel.logs.values import MonitorCertificate
from certify.kernel.markets.values import Arm
from certify.logs.columns import Wanted
from certify.logs.reader import SortedLog
from certify.logs.settings import DEFAULT_DELTA, UNIT_RANGE, number_text, range_text

_MOST_ARMS = 100
_MOST_POINTS = 60


@dataclass(frozen=True)
class ArmRates:
    """Plain averages in floats, which claim nothing. `rates` are of equal runs of pulls."""

    arm: Arm
    pulls: int
    average: float
    moments: Sequence[float]
    rates: Sequence[float]


@dataclass(frozen=True)
class Findings:
    certificate: MonitorCertificate
    path: Path | None  # None for a table in memory
    options: Mapping[str, str]  # those that another command needs to read the log alike
    allowed_regret: Fraction | None  # per row
    arms: int
    rates: Sequence[ArmRates]  # alarmed arms first, and then the most pulled
    has_dates: bool
    times: Mapping[int, str | None]  # of the first and last rows, and the ends of later windows
    moments: Mapping[int, float]  # of the same rows

    @property
    def exceeds_regret(self) -> bool:
        regret, allowed = self.certificate.regret, self.allowed_regret
        if regret is None or allowed is None:
            return False
        return regret.at_least > allowed * self.certificate.rows

    @property
    def is_alarming(self) -> bool:
        return bool(self.certificate.alarms) or self.exceeds_regret


def _rates(log: SortedLog, arm: Arm) -> ArmRates:
    moments, scaled = log.pulls(arm)
    low, width = float(log.range.low), float(log.range.high - log.range.low)
    # Rare rewards need long runs: each should hold about ten of the rarer outcome.
    rarer = min(scaled.sum(), len(scaled) - scaled.sum())
    points = int(np.clip(rarer // 10, min(len(scaled), 4), _MOST_POINTS))
    cuts = np.searchsorted(moments, moments[np.arange(points) * len(moments) // points])
    starts = np.unique(cuts)
    sizes = np.diff(starts, append=len(scaled))
    rates = low + width * np.add.reduceat(scaled, starts) / sizes
    middles = moments[starts + sizes // 2]
    return ArmRates(arm, len(scaled), low + width * scaled.mean(), middles.tolist(), rates.tolist())


def findings_of(
    certificate: MonitorCertificate, log: SortedLog, path: Path | None, allowed: Fraction | None
) -> Findings:
    alarms = certificate.alarms
    options = Wanted(("arm", "reward", "time", "propensity")).names_needed(log.header, log.names)
    if certificate.range != UNIT_RANGE:
        options["range"] = range_text(certificate.range)
    if certificate.delta != DEFAULT_DELTA:
        options["delta"] = number_text(certificate.delta)
    busiest = sorted(log.arms, key=lambda arm: -len(log.pulls(arm)[0]))
    shown = list(dict.fromkeys([*(alarm.arm for alarm in alarms), *busiest]))[:_MOST_ARMS]
    rows = {1, log.rows, *(row for alarm in alarms for row in (alarm.later.first_row, alarm.row))}
    return Findings(
        certificate,
        path,
        options,
        allowed,
        len(log.arms),
        [_rates(log, arm) for arm in shown],
        log.has_dates,
        {row: log.time(row) for row in rows},
        {row: log.moment(row) for row in rows},
    )
