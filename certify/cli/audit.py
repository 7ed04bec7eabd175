"""`certify audit`."""

import sys
from pathlib import Path
from typing import Annotated, Any

import typer

from certify.cli.log_options import PageOrCertificate
from certify.cli.options import Json, flag_nodes
from certify.cli.progress import shown_progress
from certify.formats.certificate import json_text
from certify.formats.files import write_text
from certify.model.errors import InputError


def _flag(metavar: str, meaning: str) -> Any:
    return typer.Option(metavar=metavar, help=meaning)


def audit(
    log: Annotated[
        Path,
        typer.Argument(metavar="LOG", help="Rows of round, arm, pulled, reward, x1 ... xd."),
    ],
    horizon: Annotated[str | None, _flag("T", "The T in the platform's trigger. Required.")] = None,
    mechanism: Annotated[str | None, _flag("NAME", "ggtm or optgtm.")] = None,
    theta: Annotated[str | None, _flag("1,0.8,...", "GGTM's known θ.")] = None,
    radius: Annotated[str | None, _flag("R", "OptGTM's confidence radius.")] = None,
    radius_growth: Annotated[
        str | None, _flag("G", "After n pulls it is R + G·√(4 ln T + d·ln(1 + n/λd)). Default 0.")
    ] = None,
    ridge: Annotated[str | None, _flag("λ", "OptGTM's V starts at λI. Default 1.")] = None,
    sigma: Annotated[
        str | None, _flag("S", "The noise, for the chance of a false removal.")
    ] = None,
    theta_norm: Annotated[
        str | None, _flag("S", "A bound on ‖θ‖, for that chance under OptGTM. Default 1.")
    ] = None,
    tolerance: Annotated[
        str | None, _flag("E", "Within this, the platform's floats are not accused. Default 1e-9.")
    ] = None,
    json: Json = False,
    output: PageOrCertificate = None,
) -> None:
    """Which seller must a grim trigger remove, and in which round?"""
    from certify.contextual.audit import audit_log
    from certify.contextual.words.audit import CANNOT_SHOW, audit_text
    from certify.formats.certificate import certificate_to_data
    from certify.pages.files import PAGE_SUFFIXES, write_page

    given = flag_nodes(
        horizon=horizon,
        mechanism=mechanism,
        theta=theta,
        radius=radius,
        radius_growth=radius_growth,
        ridge=ridge,
        sigma=sigma,
        theta_norm=theta_norm,
        tolerance=tolerance,
    )
    if not given:
        raise InputError("give --horizon, and --mechanism ggtm --theta or optgtm --radius")
    with shown_progress() as progress:
        certificate = audit_log(log, given, progress)
    text = json_text(certificate_to_data(certificate)) + "\n"
    if output and output.suffix.lower() in PAGE_SUFFIXES:
        from certify.contextual.words.audit_page import audit_page

        write_page(audit_page(certificate), output, log)
    elif output:
        write_text(output, text)
    if json:
        sys.stdout.write(text)
        sys.stderr.writelines(f"A log cannot show: {limit}\n" for limit in CANNOT_SHOW)
    else:
        print(audit_text(certificate))
