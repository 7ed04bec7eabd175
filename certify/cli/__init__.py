"""The `certify` command. Each command lives in a file of its own, and imports late."""

import sys
import traceback
from collections.abc import Callable
from functools import wraps
from typing import Annotated, Any

import typer

from certify.cli import (
    audit,
    check,
    defend,
    export,
    fit,
    monitor,
    prove,
    report,
    reproduce,
    simulate,
    start,
    sweep,
    verify,
)
from certify.cli.exits import Exit
from certify.cli.streams import guard_streams
from certify.formats.files import Record, one_run
from certify.model.errors import FalseClaim, InputError, Undecided

COMMANDS: list[Callable[..., Exit | None]] = [
    check.check,
    defend.defend,
    check.sse,
    verify.verify,
    prove.prove,
    export.export,
    report.report,
    simulate.simulate,
    sweep.sweep,
    reproduce.reproduce,
    monitor.monitor,
    fit.fit,
    audit.audit,
    start.init,
    start.schema,
]

app = typer.Typer(
    help="Can the other side deceive this bandit learner, and by how much? Answers with proof.",
    epilog="Exit: 0 done or accepted, 1 rejected or false, 2 bad input, 3 undecided, 70 our fault.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"]},
)


def _show_version(wanted: bool) -> None:
    if wanted:
        from importlib.metadata import version

        print(f"certify {version('certify')}")
        raise typer.Exit


@app.callback()
def _options(
    version: Annotated[
        bool, typer.Option("--version", callback=_show_version, help="Show the version.")
    ] = False,
) -> None:
    pass


def _run(command: Callable[..., Exit | None], arguments: dict[str, Any]) -> Exit:
    record, message = Record(), None
    try:
        with one_run(arguments, record):
            code = command(**arguments) or Exit.DONE
    except InputError as error:
        code, message = Exit.BAD_INPUT, f"error: {error}"
    except FalseClaim as error:
        code, message = Exit.REJECTED, f"refused: {error}"
    except Undecided as error:
        code, message = Exit.UNDECIDED, f"undecided: {error}"
    except MemoryError:
        code, message = Exit.UNDECIDED, "undecided: the machine ran out of memory"
    except KeyboardInterrupt:
        code, message = Exit.INTERRUPTED, "interrupted"
    except Exception:
        code = Exit.OUR_FAULT
        message = f"{traceback.format_exc()}This is a fault in certify, not in your input."
    if message:
        print(message, file=sys.stderr)
    # Other programs read what --json, `sweep` and a bare `fit` print.
    is_a_file = command is sweep.sweep or (command is fit.fit and not arguments["output"])
    aside = message or arguments.get("json") or is_a_file
    for note in record.notes:
        print(f"note: {note}", file=sys.stderr if aside else sys.stdout)
    return code


def _with_exit_codes(command: Callable[..., Exit | None]) -> Callable[..., None]:
    @wraps(command)
    def guarded(**arguments: Any) -> None:
        raise typer.Exit(_run(command, arguments))

    return guarded


for _command in COMMANDS:
    app.command()(_with_exit_codes(_command))


def main() -> None:
    guard_streams()
    app(prog_name="certify")
