"""The rules in which a proof is written. A rule raises Unproved unless its step holds."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any

import sympy

from certify.symbolic.knowledge import Knowledge, Unproved
from certify.symbolic.prover import derive
from certify.symbolic.steps import Kind, Obligation, Step
from certify.symbolic.terms import Claim, Log, Root, Term, equal, ln, text

Function = Callable[[Term], Term]
Reasons = Callable[[Term], Sequence[Claim]]


class Proof:
    def __init__(self) -> None:
        self.steps: list[Step] = []
        self.obligations: list[Obligation] = []
        self.hypotheses: list[tuple[Claim, ...]] = []  # each set must be satisfiable
        self.assumed: list[str] = []
        self._known = Knowledge()
        self._names: set[str] = set()
        self._depth = 0

    def _note(self, kind: Kind, words: str, claims: Iterable[Claim] = ()) -> None:
        self.steps.append(Step(kind, words, tuple(map(text, claims)), self._depth))

    def _take(self, kind: Kind, words: str, claims: Sequence[Claim]) -> None:
        for claim in claims:
            self._known.add(claim)
        self._note(kind, words, claims)

    @contextmanager
    def _scope(self) -> Iterator[None]:
        outer = self._known, self._names, self._depth
        self._known, self._names, self._depth = outer[0].branch(), set(outer[1]), outer[2] + 1
        try:
            yield
        finally:
            self._known, self._names, self._depth = outer

    def _prove(
        self, words: str, claim: Claim, using: Sequence[Claim] = (), cases: Sequence[Claim] = ()
    ) -> None:
        if claim in self._known.claims:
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
        for name in names.split():
            if name in self._names:
                raise Unproved(f"the symbol {name} is already in use")
            self._names.add(name)
        return [sympy.Symbol(name) for name in names.split()]

    def given(self, words: str, *claims: Claim) -> None:
        """Hypotheses."""
        self._take("given", words, claims)
        self.hypotheses.append(tuple(self._known.claims))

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
    ) -> Claim:
        with self._scope():
            (x,) = self.numbers("ξ")
            self._known.add(ends[0] <= x)
            self._known.add(x <= ends[1])
            reasons = by(x)
            for reason in reasons:
                self._prove(words, reason)
            value = f(x)
            self._known.read(value)
            for inner in sorted(value.atoms(Root, Log), key=sympy.default_sort_key):
                if inner.has(x):  # a root has no derivative at 0
                    self._prove(words, inner.args[0] > 0)
            claim = sign(sympy.diff(value, x, order, simplify=False))
            self._prove(words, claim, reasons)
        return claim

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
        self._prove(words, low < high if strictly else low <= high)
        slope = self._derivative_sign(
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
        self._prove(words, low <= middle)
        self._prove(words, middle <= high)
        bend = self._derivative_sign(words, f, (low, high), 2, lambda d: d <= 0, using)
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
        self._take("assumed", f"{name}: {words}", claims)
        self.hypotheses.append(tuple(self._known.claims))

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
