"""`certify check` and `certify sse`."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from certify.cli.exits import Exit
from certify.cli.options import (
    C,
    FollowerPayoffs,
    HoneypotRounds,
    Horizon,
    InstancePath,
    Json,
    LeadingPlayer,
    Normalize,
    flag_node,
    load,
)
from certify.cli.progress import shown_progress
from certify.formats.certificate import certificate_to_data, json_text
from certify.formats.files import write_text
from certify.games.readers.normalize import NORMALIZED

if TYPE_CHECKING:
    from certify.jobs.check import Checked

Output = Annotated[
    Path | None, typer.Option("-o", "--output", help="Also save the certificate here.")
]
MaxGain = Annotated[
    str | None,
    typer.Option(
        metavar="X",
        help="Exit 0 if no leader gains more than X per round over V, 1 if one can, 3 if open.",
    ),
]


def _deliver(checked: "Checked", as_json: bool, output: Path | None, closing: list[str]) -> None:
    from certify.reports.terminal import print_certificate

    if as_json or output:
        text = json_text(certificate_to_data(checked.certificate)) + "\n"
        if output:
            write_text(output, text)
    notes = [*checked.notes, *closing]
    if as_json:
        sys.stdout.write(text)
        sys.stderr.writelines(f"note: {note}\n" for note in notes)
    else:
        print_certificate(checked.certificate, notes)


def check(
    instance: InstancePath,
    c: C = None,
    horizon: Horizon = None,
    honeypot_rounds: HoneypotRounds = None,
    max_gain: MaxGain = None,
    normalize: Normalize = False,
    leading_player: LeadingPlayer = None,
    follower_payoffs: FollowerPayoffs = None,
    json: Json = False,
    output: Output = None,
) -> Exit:
    """Does a honeypot-and-trap attack pass Appendix D, and what can any leader get?"""
    allowed = None if max_gain is None else flag_node("max_gain", max_gain).number()
    loaded = load(
        instance,
        c=c,
        horizon=horizon,
        honeypot_rounds=honeypot_rounds,
        normalize=normalize,
        leading_player=leading_player,
        follower_payoffs=follower_payoffs,
    )
    closing = [NORMALIZED] if normalize else []

    from certify.jobs.check import check_instance
    from certify.kernel.gain import gain_within

    with shown_progress() as progress:
        checked = check_instance(loaded, progress)
    if allowed is None:
        _deliver(checked, json, output, closing)
        codes = {"accepted": Exit.DONE, "rejected": Exit.REJECTED}
        return codes.get(checked.certificate.verdict or "", Exit.UNDECIDED)
    code, answer = {
        True: (Exit.DONE, "passes: no leader can gain more than that per round"),
        False: (Exit.REJECTED, "fails: a leader can gain more than that per round"),
        None: (Exit.UNDECIDED, "is open: the bounds do not settle it"),
    }[gain_within(checked.certificate, allowed)]
    _deliver(checked, json, output, [*closing, f"--max-gain {max_gain} {answer}."])
    return code


def sse(
    instance: InstancePath,
    normalize: Normalize = False,
    leading_player: LeadingPlayer = None,
    follower_payoffs: FollowerPayoffs = None,
    json: Json = False,
    output: Output = None,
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

    with shown_progress() as progress:
        checked = solve_sse(loaded, progress)
    _deliver(checked, json, output, [NORMALIZED] if normalize else [])
