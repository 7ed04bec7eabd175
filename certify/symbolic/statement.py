"""A statement, its proof, and what came of running that proof."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal

from certify.model.errors import FalseClaim
from certify.symbolic.knowledge import Unproved
from certify.symbolic.proof import Proof
from certify.symbolic.steps import SYMBOLIC, Step

Status = Literal["proved", "corrected", "extended", "checked on cases", "assumed", "failed"]


@dataclass(frozen=True)
class Erratum:
    """What is wrong in print. A `narrow` statement is true, but covers less than it seems to."""

    fault: Literal["false", "narrow", "vacuous"]
    text: str


@dataclass(frozen=True)
class Outcome:
    """`conclusion` is what holds; where there is an erratum, it differs from what was printed."""

    name: str
    title: str
    source: str
    status: Status
    hypotheses: str
    conclusion: str
    errata: tuple[Erratum, ...]
    assumed: tuple[str, ...]
    steps: tuple[Step, ...]
    failure: str | None


@dataclass(frozen=True)
class Statement:
    name: str
    title: str
    source: str
    hypotheses: str
    conclusion: str
    errata: tuple[Erratum, ...]
    prove: Callable[[Proof], None]

    def _status(self, proof: Proof) -> Status:
        kinds = {step.kind for step in [*proof.steps, *proof.lemma_steps]}
        if kinds & SYMBOLIC:
            faults = {erratum.fault for erratum in self.errata}
            return "corrected" if faults - {"narrow"} else "extended" if faults else "proved"
        return "checked on cases" if kinds & {"example", "exhaustive search"} else "assumed"

    def check(self, proof: Proof | None = None) -> Outcome:
        proof, failure = proof or Proof(), None
        try:
            self.prove(proof)
            if self.errata and not any(step.kind == "example" for step in proof.steps):
                raise Unproved("an erratum needs its example")
        except (Unproved, FalseClaim) as error:
            failure = str(error)
        return Outcome(
            self.name,
            self.title,
            self.source,
            "failed" if failure else self._status(proof),
            self.hypotheses,
            self.conclusion,
            self.errata,
            tuple(dict.fromkeys(proof.assumed)),
            (*proof.steps, *proof.lemma_steps),
            failure,
        )


def statement(
    name: str,
    title: str,
    *,
    source: str,
    hypotheses: str,
    conclusion: str,
    errata: tuple[Erratum, ...] = (),
) -> Callable[[Callable[[Proof], None]], Statement]:
    """Turns a proof into a statement, which `certify prove` finds in any module of proofs/."""
    return lambda prove: Statement(name, title, source, hypotheses, conclusion, errata, prove)
