"""The API's jobs on a learner's log."""

from collections.abc import Sequence
from functools import partial
from typing import Any

from certify.api.inputs import Number, nodes_of, optional_path
from certify.api.results import Result
from certify.formats.certificate import certificate_to_data
from certify.formats.files import write_text
from certify.formats.inputs import FilePath
from certify.jobs.monitor import run_monitor
from certify.logs.findings import Findings
from certify.logs.fit import fit_log
from certify.logs.fit_words import fit_data, fit_text, instance_text
from certify.logs.words import monitor_text

# A file, a DataFrame, a mapping from names to columns, or the pair (arms, rewards).
LogLike = Any


def _findings_data(findings: Findings) -> dict[str, Any]:
    return certificate_to_data(findings.certificate)


class Monitoring(Result):
    """A monitor's certificate. `alarmed` is whether the command would exit 1."""

    def __init__(self, findings: Findings, log: LogLike) -> None:
        super().__init__(findings, _findings_data, monitor_text)
        self._log = findings.path.absolute() if findings.path else log
        self.rows = findings.certificate.rows
        self.alarms = findings.certificate.alarms
        self.regret = findings.certificate.regret
        self.alarmed = findings.is_alarming


def monitor(
    log: LogLike,
    rewards: Sequence[Any] | None = None,
    *,
    arm: str | None = None,
    reward: str | None = None,
    time: str | None = None,
    propensity: str | None = None,
    range: Sequence[Number] | str = (0, 1),
    delta: Number = 0.05,
    max_regret: Number | None = None,
    output: FilePath | None = None,
) -> Monitoring:
    """Did an arm's mean reward fall? With `rewards`, `log` is the array of the arms played."""
    given = nodes_of(arm=arm, reward=reward, time=time, propensity=propensity)
    given |= nodes_of(range=range, delta=delta, max_regret=max_regret)
    log = log if rewards is None else (log, rewards)
    findings = run_monitor(log, given, optional_path("output", output), from_flags=False)
    return Monitoring(findings, log)


def fit(
    log: LogLike,
    rewards: Sequence[Any] | None = None,
    *,
    output: FilePath | None = None,
    arm: str | None = None,
    reward: str | None = None,
    time: str | None = None,
    leader_action: str | None = None,
    leader_reward: str | None = None,
    range: Sequence[Number] | str = (0, 1),
    leader_range: Sequence[Number] | str | None = None,
    delta: Number = 0.05,
) -> Result:
    """An instance from a log, with a range for each payoff and blanks for what it cannot tell."""
    given = nodes_of(arm=arm, reward=reward, time=time, range=range, delta=delta)
    given |= nodes_of(
        leader_action=leader_action, leader_reward=leader_reward, leader_range=leader_range
    )
    path = optional_path("output", output)
    game = fit_log(log if rewards is None else (log, rewards), given, False)
    if path:
        write_text(path, instance_text(game))
    return Result(game, fit_data, partial(fit_text, output=path))
