"""Verify a stored certificate, and write its claims as Coq theorems."""

from pathlib import Path

from certify.followers.ucb.coq.export import coq_file
from certify.formats.files import write_text
from certify.jobs.verify import log_subject, verified_game
from certify.model import limits
from certify.model.errors import InputError
from certify.pages.files import require_output


def require_export(to: str, output: Path) -> None:
    if to != "coq":
        raise InputError(f"to: cannot export to {str(to)[:40]!r}; write coq")
    require_output(output, (".v",))


def export_data(data: object, name: str, output: Path) -> None:
    """Raises FalseClaim, and writes nothing, if any claim fails. `name` is the data's place."""
    if log_subject(data):
        raise InputError(f"{name}: is an audit's; only those of `check` and `sse` can be exported")
    certificate, _ = verified_game(data, name)
    if certificate.sse is None:
        raise InputError(f"{name}: has no `sse` section, which every exported theorem rests on")
    game = certificate.instance.game
    if (size := game.n * (game.m + game.n)) > limits.COQ_NUMBERS:
        raise InputError(
            f"{name}: a {game.m}×{game.n} game is too large for Coq: n·(m + n) is {size:,}, "
            f"and the limit is {limits.COQ_NUMBERS:,}"
        )
    write_text(output, coq_file(certificate))
