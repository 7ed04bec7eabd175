"""`certify verify`."""

from pathlib import Path
from typing import Annotated

import typer

from certify.cli.options import Json, Log
from certify.cli.progress import shown_progress
from certify.formats.certificate import json_text
from certify.model.errors import FalseClaim

_ONLY_THE_CERTIFICATE = (
    "This checked the certificate embedded in the report, not the report's words or plots. "
    "`certify report` draws those afresh from it."
)


def verify(
    certificate: Annotated[
        Path, typer.Argument(help="A certificate, as --json prints it, or a report that holds one.")
    ],
    log: Log = None,
    json: Json = False,
) -> None:
    """Is every claim in this certificate true? Lists what it proved."""
    from certify.formats.decoder.certificate import read_stored
    from certify.jobs.verify import verify_data

    stored = read_stored(certificate)
    try:
        with shown_progress() as progress:
            proved = verify_data(stored.data, str(certificate), log, progress=progress)
    except FalseClaim as error:
        if json:
            print(json_text({"valid": False, "error": str(error)}))
        raise
    if json:
        note = {"note": _ONLY_THE_CERTIFICATE} if stored.in_report else {}
        print(json_text({"valid": True, "proved": proved, **note}))
        return
    print("Every claim in the certificate holds. Proved:", *proved, sep="\n  ")
    if stored.in_report:
        print(_ONLY_THE_CERTIFICATE)
