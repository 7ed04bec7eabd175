"""`certify prove`."""

import sys
from dataclasses import asdict
from typing import Annotated

import typer

from certify.cli.options import Json
from certify.cli.progress import shown_progress
from certify.formats.certificate import json_text


def prove(
    statement: Annotated[
        str | None,
        typer.Argument(
            help="One statement, such as theorem-5.1, to see its steps. Or a FILE.py of your own "
            "statements, which is run as code: give only a file that you trust."
        ),
    ] = None,
    json: Json = False,
) -> None:
    """Do the general theorems hold, and which of the papers' do not?"""
    from certify.symbolic.run import is_file, prove_statements, require_no_failure
    from certify.symbolic.words import outcomes_text

    if is_file(statement):
        print(f"{statement} is run as Python code.", file=sys.stderr)
    with shown_progress() as progress:
        outcomes = prove_statements(statement, progress)
    if json:
        print(json_text({"statements": [asdict(outcome) for outcome in outcomes]}))
    else:
        print(outcomes_text(outcomes, statement))
    require_no_failure(outcomes)
