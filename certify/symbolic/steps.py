"""What a proof leaves behind for a reader."""

from dataclasses import dataclass
from typing import Literal

Kind = Literal[
    "part",
    "given",
    "definition",
    "identity",
    "sign",
    "derivative",
    "induction",
    "sum",
    "lemma",
    "law",
    "conclusion",
    "example",
    "exhaustive search",
    "assumed",
    "not machine-checked",
]
SYMBOLIC: frozenset[Kind] = frozenset(
    {"identity", "sign", "derivative", "induction", "sum", "conclusion"}
)


@dataclass(frozen=True)
class Step:
    kind: Kind
    text: str
    formulas: tuple[str, ...] = ()
    depth: int = 0
