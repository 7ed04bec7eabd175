"""What a statement is, and how z3 discharges it. docs/theory.md explains the rules."""

from certify.symbolic.proof import Proof, lemma
from certify.symbolic.statement import Erratum, statement
from certify.symbolic.terms import (
    REAL,
    Claim,
    Term,
    equal,
    every,
    exp,
    implies,
    larger,
    ln,
    smaller,
    sqrt,
    total,
    when,
)

__all__ = [
    "REAL",
    "Claim",
    "Erratum",
    "Proof",
    "Term",
    "equal",
    "every",
    "exp",
    "implies",
    "larger",
    "lemma",
    "ln",
    "smaller",
    "sqrt",
    "statement",
    "total",
    "when",
]
