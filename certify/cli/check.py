"""`certify check` and `certify sse`."""

import sys
from collections.abc import Sequence
from pathlib import Path
from shlex import quote
from typing import TYPE_CHECKING, Annotated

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
from certify.formats.certificate import certificate_to_data, json_text
from certify.formats.files import write_text
from certify.games.coverage.assignments import require_assignments, saved_assignments
from certify.games.readers.normalize import NORMALIZED
from certify.jobs.gates import Gates
from certify.model.errors import InputError
from certify.pages.commands import with_source

if TYPE_CHECKING:
    from certify.jobs.check import Checked

Output = Annotated[
    Path | None, typer.Option("-o", "--output", help="Also save the certificate here.")
]
Assignments = Annotated[
    Path | None,
    typer.Option(metavar="FILE.csv", help="Save a way to play a security game's commitment."),
]
MaxGain = Annotated[
    str | None,
    typer.Option(
        metavar="X",
        help="Exit 0 if no leader gains more than X per round over V, 1 if one can, 3 if open.",
    ),
]
MaxLoss = Annotated[
    str | None,
    typer.Option(
        metavar="X",
        help="Exit 0 if no leader can cost the learner more than X per round, 1 if one can, "
        "3 if open.",
    ),
]


def _deliver(
    checked: "Checked", as_json: bool, output: Path | None, source: str, closing: Sequence[str] = ()
) -> None:
    from certify.reports.terminal import print_certificate

    if as_json or output:
        text = json_text(certificate_to_data(checked.certificate)) + "\n"
        if output:
            write_text(output, text)
    if as_json:
        sys.stdout.write(text)
        notes = [*checked.notes, *closing]
        sys.stderr.writelines(f"note: {with_source(note, source)}\n" for note in notes)
    else:
        print_certificate(checked.certificate, checked.notes, source, closing)


def check(
    context: typer.Context,
    instance: InstancePath,
    follower: FollowerFlag = None,
    settings: SetFlags = None,
    c: C = None,
    horizon: Horizon = None,
    honeypot_rounds: HoneypotRounds = None,
    max_gain: MaxGain = None,
    max_loss: MaxLoss = None,
    normalize: Normalize = False,
    leading_player: LeadingPlayer = None,
    follower_payoffs: FollowerPayoffs = None,
    json: Json = False,
    output: Output = None,
    assignments: Assignments = None,
) -> Exit:
    """Can the other side exploit this learner, and what can that cost?"""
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

    from certify.jobs.check import check_instance
    from certify.jobs.why_open import with_why_open

    source = source_of(context)
    require_assignments(loaded, assignments)
    try:
        with shown_progress() as progress:
            checked = check_instance(loaded, progress)
            checked = with_why_open(checked, progress)
    except InputError as error:
        raise InputError(with_source(str(error), source)) from None
    certificate = checked.certificate
    _deliver(
        checked.noting(NORMALIZED * normalize),
        json,
        output,
        source,
        [*saved_assignments(certificate, assignments), *gates.sentences(certificate)],
    )
    if gates.limits:
        return exit_for(gates.passes(certificate))
    if certificate.verdict is None:  # Appendix D's test is only for UCB
        return Exit.DONE if certificate.bounds else Exit.UNDECIDED
    return exit_for({"accepted": True, "rejected": False}.get(certificate.verdict))


def sse(
    instance: InstancePath,
    normalize: Normalize = False,
    leading_player: LeadingPlayer = None,
    follower_payoffs: FollowerPayoffs = None,
    json: Json = False,
    output: Output = None,
    assignments: Assignments = None,
) -> None:
    """The exact Stackelberg value, and the commitment that reaches it."""
    loaded = load(
        instance,
        needs_learner=False,
        normalize=normalize,
        leading_player=leading_player,
        follower_payoffs=follower_payoffs,
    )

    from certify.jobs.check import solve_sse

    require_assignments(loaded, assignments)
    with shown_progress() as progress:
        checked = solve_sse(loaded, progress)
    saved = saved_assignments(checked.certificate, assignments)
    _deliver(checked.noting(NORMALIZED * normalize), json, output, quote(str(instance)), saved)
