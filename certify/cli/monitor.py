"""`certify monitor`."""

from typing import Annotated

import typer

from certify.cli.exits import Exit
from certify.cli.log_options import (
    ArmColumn,
    Delta,
    LogPath,
    PageOrCertificate,
    Range,
    RewardColumn,
    TimeColumn,
)
from certify.cli.options import Json, flag_nodes
from certify.cli.progress import shown_progress
from certify.formats.certificate import certificate_to_data, json_text

Propensity = Annotated[
    str | None, typer.Option(metavar="COLUMN", help="The chance with which that arm was drawn.")
]
MaxRegret = Annotated[
    str | None, typer.Option(metavar="X", help="Exit 1 too if regret above X per row is proved.")
]


def monitor(
    log: LogPath,
    arm: ArmColumn = None,
    reward: RewardColumn = None,
    time: TimeColumn = None,
    propensity: Propensity = None,
    reward_range: Range = "0..1",
    delta: Delta = "0.05",
    max_regret: MaxRegret = None,
    json: Json = False,
    output: PageOrCertificate = None,
) -> Exit:
    """Did an arm's mean reward fall in this log? Exits 1 on an alarm."""
    from certify.jobs.monitor import run_monitor
    from certify.logs.words import monitor_text

    given = flag_nodes(arm=arm, reward=reward, time=time, propensity=propensity)
    given |= flag_nodes(range=reward_range, delta=delta, max_regret=max_regret)
    with shown_progress() as progress:
        findings = run_monitor(log, given, output, from_flags=True, progress=progress)
    print(json_text(certificate_to_data(findings.certificate)) if json else monitor_text(findings))
    return Exit.REJECTED if findings.is_alarming else Exit.DONE
