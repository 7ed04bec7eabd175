"""`certify verify`."""

from pathlib import Path
from typing import Annotated

import typer

from certify.cli.options import Json
from certify.formats.certificate import json_text
from certify.model.errors import FalseClaim


def verify(
    certificate: Annotated[Path, typer.Argument(help="A certificate, as --json prints it.")],
    json: Json = False,
) -> None:
    """Is every claim in this certificate true? Lists what it proved."""
    from certify.workflows.verify import verify_file

    try:
        proved = verify_file(certificate)
    except FalseClaim as error:
        if json:
            print(json_text({"valid": False, "error": str(error)}))
        raise
    if json:
        print(json_text({"valid": True, "proved": proved}))
    else:
        print("Every claim in the certificate holds. Proved:", *proved, sep="\n  ")
