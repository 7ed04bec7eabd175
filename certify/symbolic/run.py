"""Find the statements in proofs/ or in a user's file, and run their proofs."""

import inspect
import pkgutil
import re
import runpy
import sys
import traceback
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stdout
from difflib import get_close_matches
from importlib import import_module
from pathlib import Path

from certify.model.errors import FalseClaim, InputError
from certify.model.progress import Progress, silent
from certify.symbolic.proof import Library
from certify.symbolic.statement import Outcome, Statement

_PACKAGE = "certify.proofs"  # mapped from proofs/ at install time, so never imported statically


def _number(statement: Statement) -> str | None:
    found = re.search(r"\b[a-z\d]\.\d+$", statement.name)
    return found[0] if found else None


def statements() -> list[Statement]:
    modules = pkgutil.walk_packages(import_module(_PACKAGE).__path__, f"{_PACKAGE}.")
    found = {
        value
        for module in modules
        for value in vars(import_module(module.name)).values()
        if isinstance(value, Statement)
    }
    # The papers come first, each in the order of its own numbers.
    papers = {statement.source for statement in found if _number(statement)}
    return sorted(
        found,
        key=lambda s: (s.source not in papers, s.source, not _number(s), _number(s) or s.name),
    )


def _key(name: str) -> str:
    return re.sub(r"[\W_]", "", name.lower())


def _named(name: str, known: list[Statement]) -> Statement:
    """`Theorem 6.1`, `theorem-6.1` and `6.1` all name one statement."""
    exact = [s for s in known if _key(name) == _key(s.name)]
    matches = exact or [s for s in known if _key(name) == _key(s.name.rpartition("-")[2])]
    if len(matches) == 1:
        return matches[0]
    close = [s.name for s in matches] or get_close_matches(name.lower(), [s.name for s in known])
    hint = f"did you mean {' or '.join(close)}?" if close else "`certify prove` lists them"
    raise InputError(f"no single statement is called {name[:60]!r}; {hint}")


@contextmanager
def _running(path: Path) -> Iterator[None]:
    """A user's code may import its neighbours and may print. Its errors get their line."""
    sys.path.insert(0, folder := str(path.resolve().parent))
    try:
        with redirect_stdout(sys.stderr):
            yield
    except SyntaxError as error:
        raise InputError(f"{error.filename or path}, line {error.lineno}: {error.msg}") from error
    except (Exception, SystemExit) as error:
        frames = traceback.extract_tb(error.__traceback__)
        lines = [f", line {frame.lineno}" for frame in frames if frame.filename == str(path)]
        place = f"{path}{lines[-1] if lines else ''}"
        raise InputError(f"{place}: {type(error).__name__}: {error}") from error
    finally:
        sys.path.remove(folder)


def _own_statements(path: Path) -> list[Statement]:
    """Those that the file defines, in its order. Those that it imports run only where used."""
    values = runpy.run_path(str(path)).values()
    found = dict.fromkeys(value for value in values if isinstance(value, Statement))
    return [s for s in found if inspect.getfile(inspect.unwrap(s.prove)) == str(path)]


def _outcomes(chosen: list[Statement], progress: Progress) -> list[Outcome]:
    outcomes, library = [], Library()
    for done, statement in enumerate(chosen):
        progress("proving", done, len(chosen))
        outcomes.append(statement.check(library=library))
    return outcomes


def is_file(name: str | None) -> bool:
    return name is not None and name.lower().endswith(".py")


def prove_statements(name: str | None = None, progress: Progress = silent) -> list[Outcome]:
    """Every statement, the one named, or those of a Python file, which is run as code.

    A proof that does not go through has the status `failed`.
    """
    if name is None or not is_file(name):
        return _outcomes(statements() if name is None else [_named(name, statements())], progress)
    if not (path := Path(name)).is_file():
        raise InputError(f"{path}: there is no such file")
    with _running(path):
        outcomes = _outcomes(_own_statements(path), progress)
    if not outcomes:
        raise InputError(f"{path}: it defines no statement; see @statement in docs/theory.md")
    return outcomes


def require_no_failure(outcomes: list[Outcome]) -> None:
    if failed := [f"{outcome.name}: {outcome.failure}" for outcome in outcomes if outcome.failure]:
        raise FalseClaim("; ".join(failed))
