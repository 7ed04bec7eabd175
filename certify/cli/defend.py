"""`certify defend`."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from certify.cli.exits import Exit, exit_for
from certify.cli.lab_options import FollowerFlag, SetFlags, follower_flags
from certify.cli.options import (
    C,
    FollowerPayoffs,
    HoneypotRounds,
    Horizon,
    InstancePath,
    Json,
    LeadingPlayer,
    Normalize,
    flag_nodes,
    load,
    source_of,
)
from certify.cli.progress import shown_progress
from certify.formats.certificate import json_text
from certify.games.readers.normalize import NORMALIZED
from certify.jobs.gates import Gates

MaxGain = Annotated[
    str | None,
    typer.Option(metavar="X", help="Recommend only what lets no leader gain over X per round."),
]
MaxLoss = Annotated[
    str | None,
    typer.Option(metavar="X", help="Recommend only what can cost you at most X per round."),
]
Fair = Annotated[
    str | None,
    typer.Option(
        metavar="ACTION",
        help="What the other side plays when it is fair: an action, or a mixture such as 0.9,0.1. "
        "By default, the action that pays you best.",
    ),
]
Output = Annotated[
    Path | None,
    typer.Option("-o", "--output", metavar="FILE", help="Also save a page (.html, .md) or .json."),
]
Certificates = Annotated[
    Path | None, typer.Option(metavar="DIR", help="Save each option's certificate here.")
]


def defend(
    context: typer.Context,
    instance: InstancePath,
    follower: FollowerFlag = None,
    settings: SetFlags = None,
    c: C = None,
    horizon: Horizon = None,
    honeypot_rounds: HoneypotRounds = None,
    max_gain: MaxGain = None,
    max_loss: MaxLoss = None,
    fair: Fair = None,
    normalize: Normalize = False,
    leading_player: LeadingPlayer = None,
    follower_payoffs: FollowerPayoffs = None,
    json: Json = False,
    output: Output = None,
    certificates: Certificates = None,
) -> Exit:
    """What should I change? Your learner beside the alternatives, each with its proof.

    With limits, exit 0 if an option is proved to meet them, 1 if all are proved to fail, or else 3.
    """
    gates = Gates.read(flag_nodes(max_gain=max_gain, max_loss=max_loss))
    loaded = load(
        instance,
        follower_flags(follower, settings),
        c=c,
        horizon=horizon,
        honeypot_rounds=honeypot_rounds,
        normalize=normalize,
        leading_player=leading_player,
        follower_payoffs=follower_payoffs,
    )

    from certify.jobs.defend import job

    job.require_defence_output(output)
    notes = [NORMALIZED * normalize]
    with shown_progress() as progress:
        found = job.defend(loaded, gates, fair, source_of(context), notes, progress)
    written = found.write(output, certificates)
    if json:
        print(json_text(found.data()))
        sys.stderr.writelines(f"note: {note}\n" for note in found.notes)
    else:
        print(found.text() + f"\n\nWrote {', '.join(map(str, written))}." * bool(written))
    return exit_for(found.advice.passes)
