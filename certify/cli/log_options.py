"""The arguments that `monitor` and `fit` share."""

from pathlib import Path
from typing import Annotated

import typer

LogPath = Annotated[
    Path,
    typer.Argument(
        metavar="LOG",
        help="One row for each pull: CSV, CSV.gz, Parquet, JSON Lines or Vowpal Wabbit's text.",
    ),
]
ArmColumn = Annotated[str | None, typer.Option(metavar="COLUMN", help="The arm that was played.")]
RewardColumn = Annotated[str | None, typer.Option(metavar="COLUMN", help="What it paid.")]
TimeColumn = Annotated[
    str | None, typer.Option(metavar="COLUMN", help="When. `none` takes the file's order.")
]
Range = Annotated[
    str, typer.Option("--range", metavar="LOW..HIGH", help="The range in which rewards can lie.")
]
Delta = Annotated[str, typer.Option(metavar="CHANCE", help="The chance of any false claim.")]
PageOrCertificate = Annotated[
    Path | None,
    typer.Option(
        "-o", "--output", metavar="FILE", help="A page (.html or .md), or the certificate."
    ),
]
