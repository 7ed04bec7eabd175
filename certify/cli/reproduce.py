"""`certify reproduce`."""

from pathlib import Path
from typing import Annotated

import typer

from certify.cli.options import Json
from certify.cli.progress import shown_progress
from certify.cli.simulate import refuse_flags
from certify.formats.certificate import json_text
from certify.formats.tree import Node, Source


def reproduce(
    experiment: Annotated[str, typer.Argument(help="table1 or contextual")],
    runs: Annotated[
        int | None, typer.Option(metavar="N", help="For contextual: fewer or more runs.")
    ] = None,
    epochs: Annotated[
        int | None, typer.Option(metavar="N", help="For contextual: fewer or more epochs.")
    ] = None,
    horizon: Annotated[
        str | None, typer.Option(metavar="T", help="For contextual: the rounds of an epoch.")
    ] = None,
    output: Annotated[
        Path | None,
        typer.Option("-o", "--output", help="For contextual: save a .html or .md page with plots."),
    ] = None,
    json: Json = False,
) -> None:
    """The papers' figures beside ours."""
    if Node(experiment, Source("reproduce")).choice(("table1", "contextual")) == "contextual":
        from certify.cli.market import reproduce_contextual

        reproduce_contextual(runs=runs, epochs=epochs, horizon=horizon, json=json, output=output)
        return

    from certify.lab.table1.rows import reproduce_table1
    from certify.lab.table1.words import table1_data, table1_text

    reason = "is for `reproduce contextual`; Table 1 has the paper's settings, and is printed"
    refuse_flags(reason, runs=runs, epochs=epochs, horizon=horizon, output=output)
    with shown_progress() as progress:
        table = reproduce_table1(progress)
    print(json_text(table1_data(table)) if json else table1_text(table))
