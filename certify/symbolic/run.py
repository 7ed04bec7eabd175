"""Find the statements in proofs/, and run their proofs."""

import pkgutil
import re
from difflib import get_close_matches
from importlib import import_module

from certify.model.errors import InputError
from certify.model.progress import Progress, silent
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


def prove_statements(name: str | None = None, progress: Progress = silent) -> list[Outcome]:
    """Every statement, or the one named. A proof that does not go through has status `failed`."""
    chosen = statements() if name is None else [_named(name, statements())]
    outcomes = []
    for done, statement in enumerate(chosen):
        progress("proving", done, len(chosen))
        outcomes.append(statement.check())
    return outcomes
