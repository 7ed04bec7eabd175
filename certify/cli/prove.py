"""`certify prove`."""

from dataclasses import asdict
from typing import Annotated

import typer

from certify.cli.options import Json
from certify.cli.progress import shown_progress
from certify.formats.certificate import json_text
from certify.model.errors import FalseClaim


def prove(
    statement: Annotated[
        str | None, typer.Argument(help="Show the steps of one statement, such as theorem-5.1.")
    ] = None,
    json: Json = False,
) -> None:
    """Do the general theorems hold, and which of the papers' do not?"""
    from certify.symbolic.run import prove_statements
    from certify.symbolic.words import steps_text, table_text

    with shown_progress() as progress:
        outcomes = prove_statements(statement, progress)
    if json:
        print(json_text({"statements": [asdict(outcome) for outcome in outcomes]}))
    else:
        print(table_text(outcomes) if statement is None else steps_text(outcomes[0]))
    if failed := [f"{outcome.name}: {outcome.failure}" for outcome in outcomes if outcome.failure]:
        raise FalseClaim("; ".join(failed))
