"""What a statement is, and how its steps are discharged. docs/theory.md explains the rules."""

from certify.symbolic.proof import Proof, lemma
from certify.symbolic.statement import Erratum, statement
from certify.symbolic.terms import REAL, Claim, Term, equal, ln, sqrt

__all__ = ["REAL", "Claim", "Erratum", "Proof", "Term", "equal", "lemma", "ln", "sqrt", "statement"]
