"""What a proof leaves behind: steps for a reader, and obligations for a second checker."""

from dataclasses import dataclass
from typing import Literal

from certify.symbolic.terms import Claim

Kind = Literal[
    "part",
    "given",
    "definition",
    "identity",
    "sign",
    "derivative",
    "induction",
    "lemma",
    "law",
    "example",
    "exhaustive search",
    "assumed",
    "not machine-checked",
]
SYMBOLIC: frozenset[Kind] = frozenset({"identity", "sign", "derivative", "induction"})


@dataclass(frozen=True)
class Step:
    kind: Kind
    text: str
    formulas: tuple[str, ...] = ()
    depth: int = 0


@dataclass(frozen=True)
class Obligation:
    """`claim` follows from `known`, and was derived from `used`, in real arithmetic."""

    claim: Claim
    used: tuple[Claim, ...]
    known: tuple[Claim, ...]
