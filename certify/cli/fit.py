"""`certify fit`."""

from pathlib import Path
from typing import Annotated

import typer

from certify.cli.log_options import ArmColumn, Delta, LogPath, Range, RewardColumn, TimeColumn
from certify.cli.options import Json, flag_nodes
from certify.cli.progress import shown_progress
from certify.formats.certificate import json_text
from certify.formats.files import write_text

Output = Annotated[
    Path | None,
    typer.Option("-o", "--output", metavar="FILE.yaml", help="Save the instance here."),
]
LeaderAction = Annotated[
    str | None, typer.Option(metavar="COLUMN", help="What the other side did.")
]
LeaderReward = Annotated[str | None, typer.Option(metavar="COLUMN", help="What it earned.")]
LeaderRange = Annotated[
    str | None, typer.Option(metavar="LOW..HIGH", help="The range of that. Default: as --range.")
]


def fit(
    log: LogPath,
    output: Output = None,
    arm: ArmColumn = None,
    reward: RewardColumn = None,
    time: TimeColumn = None,
    leader_action: LeaderAction = None,
    leader_reward: LeaderReward = None,
    reward_range: Range = "0..1",
    leader_range: LeaderRange = None,
    delta: Delta = "0.05",
    json: Json = False,
) -> None:
    """Write an instance from a log, with a range for each payoff and blanks for the rest."""
    from certify.logs.fit import fit_log
    from certify.logs.fit_words import fit_data, fit_text, instance_text

    given = flag_nodes(arm=arm, reward=reward, time=time, range=reward_range, delta=delta)
    given |= flag_nodes(
        leader_action=leader_action, leader_reward=leader_reward, leader_range=leader_range
    )
    with shown_progress() as progress:
        game = fit_log(log, given, True, progress)
    if output:
        write_text(output, instance_text(game))
    print(json_text(fit_data(game)) if json else fit_text(game, output).rstrip())
