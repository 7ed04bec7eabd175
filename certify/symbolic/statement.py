"""A statement, its proof, and what came of running that proof."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import wraps
from typing import Literal

from certify.model.errors import FalseClaim
from certify.symbolic.instances import numbers_for
from certify.symbolic.printing import text
from certify.symbolic.proof import Lemma, Library, NotShown, Proof
from certify.symbolic.steps import SYMBOLIC, Step
from certify.symbolic.terms import Claim, Unproved, conjuncts, negated

Status = Literal[
    "proved", "argued", "corrected", "extended", "checked on cases", "assumed", "failed"
]
IN_PROSE = "The hypotheses and the conclusion are in words, so nothing ties them to the steps."


@dataclass(frozen=True)
class Erratum:
    """What is wrong in print. A `narrow` statement is true, but covers less than it seems to."""

    fault: Literal["false", "narrow", "vacuous"]
    text: str


@dataclass(frozen=True)
class Counterexample:
    """Exact values that meet all hypotheses, and at which the conclusion or one step is false."""

    refutes: Literal["conclusion", "step"]
    claim: str
    values: dict[str, str]

    def __str__(self) -> str:
        values = ", ".join(f"{name} = {value}" for name, value in self.values.items())
        return f"the {self.refutes} {self.claim} is false" + (f" at {values}" if values else "")


@dataclass(frozen=True)
class Outcome:
    """`conclusion` is what holds; where there is an erratum, it differs from what was printed.

    `in_words` lists all that no machine checked, in this proof and in those that it uses.
    `assumed` names the cited results among that. `summary` is the proof's docstring, which
    nothing compares with the hypotheses and the conclusion.
    """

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
    in_words: tuple[str, ...]
    coq: str | None
    counterexample: Counterexample | None
    summary: str


class _Reading(Proof):
    """It checks no step, and so reaches the conclusion of a proof that fails."""

    def _follows(self, claim: Claim, using: Sequence[Claim]) -> bool:
        return True


def _with_lemmas(proof: Proof, seen: set[Lemma]) -> Iterator[tuple[Lemma, Proof]]:
    for lemma, inner in proof.used.items():
        if lemma not in seen:
            seen.add(lemma)
            yield lemma, inner
            yield from _with_lemmas(inner, seen)


def _counterexample(reading: Proof, error: NotShown) -> Counterexample | None:
    targets: list[tuple[Literal["conclusion", "step"], Claim, list[Claim]]] = []
    if reading.conclusion is not None:
        targets.append(("conclusion", reading.conclusion, reading.premises))
    if error.claim != reading.conclusion:
        targets.append(("step", error.claim, error.known))
    for refutes, claim, known in targets:
        values = numbers_for([*known, negated(claim)], no_empty_range=False)
        if values is not None:
            written = {text(x): text(value) for x, value in values.items()}
            return Counterexample(refutes, text(claim), dict(sorted(written.items())))
    return None


@dataclass(frozen=True, eq=False)
class Statement(Lemma):
    name: str
    source: str
    hypotheses: str | None
    conclusion: str | None
    errata: tuple[Erratum, ...]
    coq: str | None

    def _status(self, steps: list[Step], in_words: list[str]) -> Status:
        kinds = {step.kind for step in steps}
        if not kinds & SYMBOLIC:
            return "checked on cases" if kinds & {"example", "exhaustive search"} else "assumed"
        if faults := {erratum.fault for erratum in self.errata}:
            return "corrected" if faults - {"narrow"} else "extended"
        return "argued" if in_words else "proved"

    def _read(self) -> Proof:
        reading = _Reading()
        try:
            return reading.conclude(self)
        except (Unproved, FalseClaim):
            return reading

    def goes_through(self) -> bool:
        """Whether every step holds. It is quicker than `check`, and says nothing of the status."""
        try:
            Proof().finish(self)
        except (Unproved, FalseClaim):
            return False
        return True

    def check(self, proof: Proof | None = None, *, library: Library | None = None) -> Outcome:
        """Run the proof. Statements that share a `library` prove each common lemma once."""
        library = {} if library is None else library
        proof = stated = proof or library.get(self) or Proof(library)
        failure, counterexample, gaps = None, None, []
        try:
            proof.finish(self)
            if self.errata and not any(step.kind == "example" for step in proof.steps):
                raise Unproved("an erratum needs its example")
            if self.conclusion is not None or self.hypotheses is not None:
                gaps.append(IN_PROSE)
            elif proof.conclusion is None:
                raise Unproved("the proof must return its conclusion")
            else:
                gaps += proof.doubts()
        except NotShown as error:
            failure, stated = str(error), self._read()
            counterexample = _counterexample(stated, error)
            if counterexample and counterexample.refutes == "conclusion":
                failure = str(counterexample)
            else:
                failure += f"; {counterexample or 'no counterexample was found either'}"
        except (Unproved, FalseClaim) as error:
            failure = str(error)

        steps, cited = proof.steps, list(proof.cited)
        unchecked = list(steps)
        for lemma, inner in _with_lemmas(proof, {self}):
            cited += inner.cited
            unchecked += inner.steps
            if not isinstance(lemma, Statement):  # a statement shows its own steps
                steps.append(Step("part", f"Lemma: {lemma.title}"))
                steps += [replace(step, depth=step.depth + 1) for step in inner.steps]
        gaps += [s.text for s in unchecked if s.kind in ("assumed", "not machine-checked")]
        hypotheses = "\n".join(
            f"{words}: {'; '.join(map(text, claims))}" for words, claims in stated.hypotheses
        )
        conclusions = [] if stated.conclusion is None else conjuncts(stated.conclusion)
        return Outcome(
            self.name,
            self.title,
            self.source,
            "failed" if failure else self._status(steps, gaps),
            hypotheses if self.hypotheses is None else self.hypotheses,
            "\n".join(map(text, conclusions)) if self.conclusion is None else self.conclusion,
            self.errata,
            tuple(dict.fromkeys(cited)),
            tuple(steps),
            failure,
            tuple(dict.fromkeys(gaps)),
            self.coq,
            counterexample,
            " ".join((self.prove.__doc__ or "").split()),
        )


def statement(
    name: str,
    title: str,
    *,
    source: str = "Your statements",
    hypotheses: str | None = None,
    conclusion: str | None = None,
    errata: tuple[Erratum, ...] = (),
    coq: str | None = None,
) -> Callable[[Callable[[Proof], Claim]], Statement]:
    """Turns a function into a statement, which `certify prove` finds in any module of proofs/.

    The hypotheses are what the function passes to `Proof.given`, and the conclusion is what it
    returns. A statement that gives either as a string instead is at best `argued`.
    `coq` names the theorem of proofs/coq that states the same.
    """

    def made(prove: Callable[[Proof], Claim]) -> Statement:
        @wraps(prove)
        def steps_only(proof: Proof) -> None:
            prove(proof)

        run = prove if conclusion is None else steps_only
        return Statement(title, "", run, name, source, hypotheses, conclusion, errata, coq)

    return made
