"""The rules in which a proof is written. A rule raises Unproved unless its step holds."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from typing import Any

import sympy

from certify.symbolic.knowledge import Knowledge, Unproved
from certify.symbolic.linear import contradiction
from certify.symbolic.prover import derive
from certify.symbolic.steps import Kind, Obligation, Step
from certify.symbolic.terms import Claim, Log, Root, Term, equal, ln, substituted, text

Function = Callable[[Term], Term]
Reasons = Callable[[Term], Sequence[Claim]]
_Proved = tuple[list[Term], list[Claim]]  # a lemma's symbols; its hypotheses, then its conclusion


class Proof:
    def __init__(self) -> None:
        self.steps: list[Step] = []
        self.lemma_steps: list[Step] = []  # the proofs of the lemmas that those steps use
        self.obligations: list[Obligation] = []
        self.hypotheses: list[tuple[Claim, ...]] = []  # each set must be satisfiable
        self.assumed: list[str] = []
        self._known = Knowledge()
        self._premises: list[Claim] = []  # what is given outside every part
        self._lemmas: dict[Lemma, _Proved] = {}
        self._depth = 0

    def _note(self, kind: Kind, words: str, claims: Iterable[Claim] = ()) -> None:
        self.steps.append(Step(kind, words, tuple(map(text, claims)), self._depth))

    def _take(self, kind: Kind, words: str, claims: Sequence[Claim]) -> None:
        for claim in claims:
            self._known.add(claim)
        self._note(kind, words, claims)

    @contextmanager
    def _scope(self) -> Iterator[None]:
        outer = self._known, self._depth
        self._known, self._depth = outer[0].branch(), outer[1] + 1
        try:
            yield
        finally:
            self._known, self._depth = outer

    def _prove(
        self, words: str, claim: Claim, using: Sequence[Claim] = (), cases: Sequence[Claim] = ()
    ) -> None:
        if self._known.holds(claim):
            return
        if cases:
            for case in (cases[0], ~cases[0]):
                with self._scope():
                    self._known.add(case)
                    self._prove(words, claim, [case, *using], cases[1:])
            self._known.add(claim)
            return
        for reason in using:
            self._prove(words, reason)
        known = self._known
        goal = known.fact(claim)
        known.compare_logs()
        origins = derive(known, goal, [known.recalled(reason) for reason in using])
        if origins is None:
            raise Unproved(f"{words}: could not show {text(claim)}")
        used = tuple(known.claims[number] for number in sorted(origins | known.conditions))
        self.obligations.append(Obligation(claim, used, tuple(known.claims)))
        known.add(claim)

    def numbers(self, names: str) -> list[Any]:
        """Fresh symbols for arbitrary real numbers, one for each word."""
        symbols = [sympy.Symbol(name) for name in names.split()]
        for symbol in symbols:
            if symbol in self._known.symbols:
                raise Unproved(f"the symbol {symbol.name} is already in use")
            self._known.symbols.add(symbol)
        return symbols

    def _suppose(self, kind: Kind, words: str, claims: Sequence[Claim]) -> None:
        self._take(kind, words, claims)
        if contradiction(self._known.facts) is not None:
            raise Unproved(f"{words}: the hypotheses contradict each other")
        self.hypotheses.append(tuple(self._known.claims))

    def given(self, words: str, *claims: Claim) -> None:
        """Hypotheses."""
        self._suppose("given", words, claims)
        if self._depth == 0:
            self._premises += claims

    def let(self, name: str, term: Term) -> Any:
        """A name for a term. The prover looks inside only where `equal(name, term)` is used."""
        self._known.read(sympy.sympify(term))
        (symbol,) = self.numbers(name)
        self._take("definition", "Write", [equal(symbol, term)])
        return symbol

    def show(
        self, words: str, *claims: Claim, using: Sequence[Claim] = (), cases: Sequence[Claim] = ()
    ) -> Claim:
        """Prove each claim in turn, for all values of the symbols. Returns the last.

        Linear steps may use all that is known. Others use the facts about the claim's own
        symbols and those of `using`, which are proved first. Each of `cases` splits the proof.
        """
        for claim in claims:
            self._prove(words, claim, using, cases)
        is_identity = all(isinstance(claim, sympy.Eq) for claim in claims)
        self._note("identity" if is_identity else "sign", words, claims)
        return claims[-1]

    def _proved(self, lemma: "Lemma") -> "_Proved":
        inner = Proof()
        inner._lemmas = self._lemmas
        symbols = inner.numbers(lemma.symbols)
        try:
            conclusion = lemma.prove(inner, *symbols)
        finally:
            self.lemma_steps.append(Step("part", f"Lemma: {lemma.title}"))
            self.lemma_steps += [replace(step, depth=step.depth + 1) for step in inner.steps]
            self.lemma_steps += inner.lemma_steps
        claims = [*inner._premises, conclusion]
        if not inner._known.holds(conclusion) or any(c.free_symbols - {*symbols} for c in claims):
            raise Unproved(f"{lemma.title}: a lemma must show a claim about its own symbols")
        self.obligations += inner.obligations
        self.hypotheses += inner.hypotheses
        self.assumed += inner.assumed
        return symbols, claims

    def use(self, lemma: "Lemma", *terms: Term) -> Claim:
        """A lemma's conclusion for these terms, once its hypotheses are shown of them.

        The lemma itself is proved, for arbitrary numbers, where a statement first uses it.
        """
        if lemma not in self._lemmas:
            self._lemmas[lemma] = self._proved(lemma)
        symbols, claims = self._lemmas[lemma]
        values = dict(zip(symbols, map(sympy.sympify, terms), strict=True))
        for value in values.values():
            self._known.read(value)
        *premises, conclusion = (substituted(claim, values) for claim in claims)
        for premise in premises:
            self._prove(lemma.title, premise)
        self._take("lemma", lemma.title, [conclusion])
        return conclusion

    @contextmanager
    def part(self, title: str) -> Iterator[None]:
        """A lemma or a case. Its symbols, hypotheses and results end with it."""
        self._note("part", title)
        with self._scope():
            yield

    @contextmanager
    def induction(
        self, words: str, start: Mapping[str, Term], invariant: Callable[..., Sequence[Claim]]
    ) -> Iterator["Induction"]:
        """Running quantities keep `invariant`, from `start` through any number of steps.

        The block describes one step, and ends with `.to(...)`. Afterwards the symbols in
        `.state` stand for the final values, and the invariant is known of them.
        """
        first = [sympy.sympify(value) for value in start.values()]
        for claim in invariant(*first):
            self._prove(f"{words} (base)", claim)
        induction = Induction(self.numbers(" ".join(start)))
        begins = [equal(*pair) for pair in zip(induction.state, first, strict=True)]
        self._note("induction", f"{words}. It holds at the start", begins)
        with self._scope():
            self._take("given", "Suppose that it holds so far", invariant(*induction.state))
            yield induction
            if len(induction.after) != len(first):
                raise Unproved(f"{words}: the step must give each quantity its next value")
            claims = invariant(*induction.after)
            for claim in claims:
                self._prove(f"{words} (step)", claim, induction.using)
            self._note("induction", "It holds after one more step", claims)
        for claim in invariant(*induction.state):
            self._known.add(claim)

    def _derivative_sign(
        self, words: str, f: Function, ends: Sequence[Term], order: int, sign: Function, by: Reasons
    ) -> tuple[Claim, Function]:
        """The claim about the derivative, and the very function that it is about."""
        with self._scope():
            (x,) = self.numbers("ξ")
            self._known.add(ends[0] <= x)
            self._known.add(x <= ends[1])
            reasons = by(x)
            for reason in reasons:
                self._prove(words, reason)
            value = sympy.sympify(f(x))
            self._known.read(value)
            for inner in sorted(value.atoms(Root, Log), key=sympy.default_sort_key):
                if inner.has(x):  # a root has no derivative at 0
                    self._prove(words, inner.args[0] > 0)
            claim = sign(sympy.diff(value, x, order, simplify=False))
            self._prove(words, claim, reasons)
        return claim, lambda at: value.xreplace({x: sympy.sympify(at)})

    def falls(
        self,
        words: str,
        f: Function,
        low: Term,
        high: Term,
        *,
        strictly: bool = False,
        using: Reasons = lambda x: (),
    ) -> Claim:
        """f(high) ≤ f(low), from the sign of f′ at every ξ between them."""
        low, high = map(sympy.sympify, (low, high))
        self._prove(words, low < high if strictly else low <= high)
        slope, f = self._derivative_sign(
            words, f, (low, high), 1, lambda d: d < 0 if strictly else d <= 0, using
        )
        claim = f(high) < f(low) if strictly else f(high) <= f(low)
        self._known.add(claim)
        self._note("derivative", words, [slope, claim])
        return claim

    def concave(
        self,
        words: str,
        f: Function,
        low: Term,
        middle: Term,
        high: Term,
        *,
        using: Reasons = lambda x: (),
    ) -> Claim:
        """f(middle) is not below the chord, from the sign of f″ at every ξ between the ends."""
        low, middle, high = map(sympy.sympify, (low, middle, high))
        self._prove(words, low <= middle)
        self._prove(words, middle <= high)
        bend, f = self._derivative_sign(words, f, (low, high), 2, lambda d: d <= 0, using)
        claim = (high - middle) * f(low) + (middle - low) * f(high) <= (high - low) * f(middle)
        self._known.add(claim)
        self._note("derivative", words, [bend, claim])
        return claim

    def ln_tangent(self, at: Term, x: Term) -> Claim:
        """The logarithm lies under its tangent."""
        claim = ln(x) <= ln(at) + (x - at) / sympy.sympify(at)
        self._take("law", "ln lies under its tangent", [claim])
        return claim

    def ln_product(self, left: Term, right: Term) -> Claim:
        claim = equal(ln(left * right), ln(left) + ln(right))
        self._take("law", "ln turns a product into a sum", [claim])
        return claim

    def example(self, words: str, holds: bool) -> None:
        """One case, computed exactly. It can refute a general claim, and never proves one."""
        if holds is not True:
            raise Unproved(f"{words}: the example does not come out so")
        self._note("example", words)

    def search(self, words: str, grid: str, outcomes: Iterable[bool]) -> None:
        """A claim about every point of a stated finite grid, and about nothing else."""
        results = list(outcomes)
        if not results or not all(result is True for result in results):
            raise Unproved(f"{words}: fails on the grid, or the grid is empty")
        self._note("exhaustive search", f"{words}. Grid: {grid} ({len(results):,} cases)")

    def assume(self, name: str, words: str, *claims: Claim) -> None:
        """A known result that is cited and not proved. `claims` are what is taken from it."""
        self.assumed.append(name)
        self._suppose("assumed", f"{name}: {words}", claims)

    def argue(self, words: str) -> None:
        """Reasoning in words that joins checked steps. It adds nothing to what is known."""
        self._note("not machine-checked", words)


class Induction:
    def __init__(self, state: list[Any]) -> None:
        self.state = state
        self.after: Sequence[Term] = ()
        self.using: Sequence[Claim] = ()

    def to(self, *after: Term, using: Sequence[Claim] = ()) -> None:
        """The quantities after one more step, in the order of `start`."""
        self.after, self.using = [sympy.sympify(value) for value in after], using


@dataclass(frozen=True)
class Lemma:
    title: str
    symbols: str
    prove: Callable[..., Claim]


def lemma(title: str, symbols: str) -> Callable[[Callable[..., Claim]], Lemma]:
    """For `Proof.use`. The function takes a proof and the symbols, and returns what it showed."""
    return lambda prove: Lemma(title, symbols, prove)
