"""`certify report`."""

from pathlib import Path
from typing import Annotated

import typer

from certify.cli.lab_options import FollowerFlag, SetFlags, follower_flags
from certify.cli.options import (
    C,
    FollowerPayoffs,
    HoneypotRounds,
    Horizon,
    LeadingPlayer,
    Log,
    Normalize,
    flag_nodes,
)
from certify.cli.progress import shown_progress

Sources = Annotated[
    list[Path],
    typer.Argument(
        metavar="INSTANCE_OR_CERTIFICATE...", help="One for a page; one or several for a table."
    ),
]
Output = Annotated[
    Path | None,
    typer.Option("-o", "--output", metavar="FILE", help="A page (.html or .md) or a table (.tex)."),
]
Figures = Annotated[
    Path | None,
    typer.Option(metavar="DIR", help="Save each plot here as PDF and SVG, with its data."),
]
NoDefend = Annotated[
    bool, typer.Option("--no-defend", help="Leave out the comparison of fixes, which is quicker.")
]


def report(
    sources: Sources,
    output: Output = None,
    figures: Figures = None,
    follower: FollowerFlag = None,
    settings: SetFlags = None,
    c: C = None,
    horizon: Horizon = None,
    honeypot_rounds: HoneypotRounds = None,
    normalize: Normalize = False,
    leading_player: LeadingPlayer = None,
    follower_payoffs: FollowerPayoffs = None,
    log: Log = None,
    no_defend: NoDefend = False,
) -> None:
    """A page for people, with its certificate inside; or a table and figures for a paper."""
    from certify.jobs.report import require_outputs, subject_at, write_report

    require_outputs(len(sources), output, figures)
    flags = follower_flags(follower, settings) | flag_nodes(
        c=c,
        horizon=horizon,
        honeypot_rounds=honeypot_rounds,
        leading_player=leading_player,
        follower_payoffs=follower_payoffs,
    )
    with shown_progress() as progress:
        subjects = [subject_at(path, flags, normalize, log, progress) for path in sources]
        written = write_report(subjects, output, figures, progress, not no_defend)
    print(f"Wrote {', '.join(map(str, written))}." if written else "There is no plot to write.")
