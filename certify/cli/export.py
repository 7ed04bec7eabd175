"""`certify export`."""

from pathlib import Path
from typing import Annotated

import typer


def export(
    certificate: Annotated[
        Path, typer.Argument(help="A certificate, as --json prints it, or a report that holds one.")
    ],
    output: Annotated[
        Path, typer.Option("-o", "--output", metavar="FILE.v", help="The file to write.")
    ],
    to: Annotated[str, typer.Option(metavar="coq", help="The proof assistant.")] = "coq",
) -> None:
    """The certificate's claims as Coq theorems, to check without trusting certify."""
    from certify.formats.decoder.certificate import read_stored
    from certify.jobs.export import export_data, require_export

    require_export(to, output)
    left_out = export_data(read_stored(certificate).data, str(certificate), output)
    print(f"Wrote {output}. Its header says what it proves; `coqc {output}` checks that.")
    if left_out:
        print(f"It has no theorem for: {', '.join(left_out)}. Only certify vouches for those.")
    if not output.stem.isidentifier():
        print("First rename it: Coq wants a name of letters, digits and _, with a letter first.")
