"""Every statement in proofs/, and one run of each proof that the tests share."""

import inspect
from contextlib import ExitStack
from functools import cache
from typing import NamedTuple

from broken_formulas import FORMULAS, on_symbols

from certify.symbolic.run import statements
from certify.symbolic.statement import Outcome

STATEMENTS = statements()


class Run(NamedTuple):
    outcome: Outcome
    formulas: frozenset  # those that the proof gave symbols to


@cache
def runs():
    found, called, library = {}, set(), {}
    with ExitStack() as stack:
        for formula in FORMULAS:
            source = inspect.getsource(formula)
            stack.enter_context(on_symbols(formula, source, lambda f=formula: called.add(f)))
        for statement in STATEMENTS:
            called.clear()
            found[statement] = Run(statement.check(library=library), frozenset(called))
    return found
