"""The rules in which a proof is written. A rule raises Unproved unless its step holds."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any

import sympy
from sympy.core.function import UndefinedFunction

from certify.symbolic.instances import numbers_for
from certify.symbolic.knowledge import Knowledge
from certify.symbolic.printing import text
from certify.symbolic.steps import Kind, Step
from certify.symbolic.terms import (
    All,
    Claim,
    Every,
    Exp,
    Implies,
    Log,
    Root,
    Term,
    Total,
    Unproved,
    as_claim,
    as_term,
    compared,
    conjuncts,
    domain,
    equal,
    exp,
    implies,
    ln,
    negated,
    product,
    sequence_for,
    substituted,
    unknowns,
)

Function = Callable[[Term], Term]
Reasons = Callable[[Term], Sequence[Claim]]
NO_INSTANCE = "No numbers were found that meet the hypotheses, so they may contradict each other."
_STILL_OPEN = "a `with` block of the proof is still open"


class NotShown(Unproved):
    """z3 did not derive the claim from what was known."""

    def __init__(self, words: str, claim: Claim, known: Iterable[Claim]) -> None:
        super().__init__(f"{words}: could not show {text(claim)}")
        self.claim, self.known = claim, list(known)


@dataclass(frozen=True, eq=False)
class Lemma:
    """`prove` takes a proof and the named symbols, and returns its conclusion."""

    title: str
    symbols: str
    prove: Callable[..., Claim]


def lemma(title: str, symbols: str) -> Callable[[Callable[..., Claim]], Lemma]:
    """For `Proof.use`. The function takes a proof and the symbols, and returns what it showed."""
    return lambda prove: Lemma(title, symbols, prove)


@dataclass
class _Block:
    """The whole proof, or the body of one `with`."""

    takes_hypotheses: bool
    hypotheses: list[tuple[str, tuple[Claim, ...]]] = field(default_factory=list)
    last_result: Sequence[Claim] = ()


# The finished proofs of one run. None marks a proof that is under way.
Library = dict[Lemma, "Proof | None"]


class Proof:
    def __init__(self, library: Library | None = None) -> None:
        self.used: dict[Lemma, Proof] = {}
        self.conclusion: Claim = None
        self.cited: list[str] = []
        self.hints: list[Claim] = []
        self._notes: list[tuple[Kind, str, Sequence[Claim], int]] = []
        self._library = {} if library is None else library
        self._known = Knowledge()
        self._blocks = [_Block(takes_hypotheses=True)]
        self._parameters: list[Any] = []  # the statement holds for all their values
        self._definitions: dict[Term, Term] = {}

    @property
    def steps(self) -> list[Step]:
        return [Step(k, words, tuple(map(text, c)), depth) for k, words, c, depth in self._notes]

    @property
    def hypotheses(self) -> Sequence[tuple[str, Sequence[Claim]]]:
        """What is given outside every block, each with its name."""
        return tuple(self._blocks[0].hypotheses)

    @property
    def premises(self) -> list[Claim]:
        return [claim for _, claims in self.hypotheses for claim in claims]

    def _note(self, kind: Kind, words: str, claims: Sequence[Claim] = ()) -> None:
        self._notes.append((kind, words, claims, len(self._blocks) - 1))

    def _take(self, kind: Kind, words: str, claims: Sequence[Claim]) -> list[Claim]:
        claims = [as_claim(claim) for claim in claims]
        self._note(kind, words, claims)  # first, in case a proof catches an error and goes on
        for claim in claims:
            self._known.add(claim)
        if claims and kind not in ("given", "definition"):
            self._blocks[-1].last_result = claims
        return claims

    @contextmanager
    def _block(self, *, takes_hypotheses: bool = False) -> Iterator[_Block]:
        self._blocks.append(block := _Block(takes_hypotheses))
        try:
            with self._known.scope():
                yield block
        finally:
            if self._blocks[-1] is not block:  # it then stays, so that nothing can be concluded
                raise Unproved(_STILL_OPEN)
            self._blocks.pop()

    def _prove(
        self, words: str, claim: Claim, using: Sequence[Claim] = (), cases: Sequence[Claim] = ()
    ) -> None:
        claim, using = as_claim(claim), [as_claim(reason) for reason in using]
        if cases:
            for case in (as_claim(cases[0]), negated(as_claim(cases[0]))):
                with self._block():
                    self._known.add(case)
                    self._prove(words, claim, [case, *using], cases[1:])
        elif claim not in self._known.claims:
            for reason in using:
                self._prove(words, reason)
            if not self._follows(claim, using):
                raise NotShown(words, claim, self._known.claims)
        self._known.add(claim)

    def _follows(self, claim: Claim, using: Sequence[Claim]) -> bool:
        return self._known.follows(claim, using)

    def _declare(self, fresh: Iterable[Any]) -> list[Any]:
        declared = [self._known.declare(unknown) for unknown in fresh]
        if len(self._blocks) == 1:
            self._parameters += declared
        return declared

    def numbers(self, names: str) -> list[Any]:
        """Fresh symbols for arbitrary real numbers, one for each word."""
        return self._declare(map(sympy.Symbol, names.split()))

    def integers(self, names: str) -> list[Any]:
        """Fresh symbols for arbitrary whole numbers, which may be negative."""
        return self._declare(sympy.Symbol(name, integer=True) for name in names.split())

    def sequences(self, names: str, *, whole: bool = False) -> list[Any]:
        """Arbitrary functions, such as r(t) or N(t, k). With `whole`, their values are integers."""
        kind = {"integer": True} if whole else {}
        return self._declare(sympy.Function(name, **kind) for name in names.split())

    def given(self, words: str, *claims: Claim) -> None:
        """Hypotheses of the statement, or of the part that they stand in."""
        if not self._blocks[-1].takes_hypotheses:
            raise Unproved(f"{words}: a hypothesis cannot stand inside `each` or `induct`")
        self._blocks[-1].hypotheses.append((words, tuple(map(as_claim, claims))))
        self._take("given", words, claims)
        if len(self._blocks) == 1 and self._known.follows_at_once(sympy.false):
            raise Unproved(f"{words}: the hypotheses contradict each other")

    def instance(self, *claims: Claim) -> None:
        """Where to look for numbers that meet the hypotheses. It adds nothing to what is known."""
        self.hints += map(as_claim, claims)

    def let(self, name: str, term: Term) -> Any:
        """A name for a term. Where a step must look inside, put `equal(name, term)` in `using`."""
        term = as_term(term)
        self._known.require_declared(term)
        kind = {"integer": True} if term.is_integer else {}
        symbol = self._known.declare(sympy.Symbol(name, **kind))
        definition = self._take("definition", "Write", [equal(symbol, term)])
        if len(self._blocks) == 1 and unknowns(term) <= {*self._parameters, *self._definitions}:
            self._definitions[symbol] = substituted(term, self._definitions)
            self._blocks[0].hypotheses.append(("Write", tuple(definition)))
        return symbol

    def show(
        self, words: str, *claims: Claim, using: Sequence[Claim] = (), cases: Sequence[Claim] = ()
    ) -> Claim:
        """Prove each claim in turn, for all values of the symbols. Returns the last.

        z3 first multiplies only the facts about the symbols of the claim and of `using`, which
        are proved first. Each of `cases` splits the proof in two.
        """
        for claim in claims:
            self._prove(words, claim, using, cases)
        is_identity = all(isinstance(claim, sympy.Eq) for claim in claims)
        return self._take("identity" if is_identity else "sign", words, claims)[-1]

    def conclude(self, lemma: Lemma) -> "Proof":
        """Run a lemma's function on this proof, and discharge the conclusion that it returns."""
        returned = lemma.prove(self, *self.numbers(lemma.symbols))
        if returned is None:
            return self
        if len(self._blocks) > 1:
            raise Unproved(_STILL_OPEN)
        conclusion = as_claim(returned)
        for claim in (*self.premises, conclusion):
            if not unknowns(claim) <= {*self._parameters, *self._definitions}:
                raise Unproved(f"{text(claim)} must speak only of the statement's own symbols")
        self._prove("The conclusion", conclusion)
        self._note("conclusion", "Hence", [conclusion])
        self.conclusion = conclusion
        return self

    def finish(self, lemma: Lemma) -> None:
        """Conclude, unless that is done, and enter this proof in the library."""
        if self._library.get(lemma) is not self:
            self._library[lemma] = None
            try:
                self._library[lemma] = self.conclude(lemma)
            except BaseException:
                del self._library[lemma]
                raise
            finally:
                self._known.rest()

    def doubts(self) -> list[str]:
        """Why the conclusion, though it follows, may say less than it seems to."""
        try:
            return list(self._doubts())
        finally:
            self._known.rest()

    def _doubts(self) -> Iterator[str]:
        if numbers_for([*self.premises, *self.hints], no_empty_range=True) is None:
            if self._follows(sympy.false, self.premises):
                raise Unproved("the hypotheses contradict each other")
            yield NO_INSTANCE
        claims = conjuncts(self.conclusion)
        if not claims or sympy.true in claims:
            yield "sympy reduced a conclusion to True as it was written, so z3 never saw it."
        for condition in [claim.args[0] for claim in claims if isinstance(claim, Implies)]:
            with self._block():
                self._known.add(condition)
                if self._known.follows_at_once(sympy.false):
                    yield f"The case {text(condition)} contradicts the hypotheses."
        for need in domain(All(*self._definitions.values(), self.conclusion)):
            if not self._follows(need, ()):
                yield f"A term of the conclusion may have no value: could not show {text(need)}."
                return

    def _finished(self, lemma: Lemma) -> "Proof":
        if lemma not in self._library:
            type(self)(self._library).finish(lemma)
        if (proof := self._library[lemma]) is None:
            raise Unproved(f"{lemma.title}: its proof is circular, since it uses itself")
        if proof.conclusion is None:
            raise Unproved(f"{lemma.title}: it returns no conclusion that could be used")
        return proof

    def _values(self, lemma: Lemma, proof: "Proof", terms: Sequence[Any]) -> dict[Any, Any]:
        stated, named = All(*proof.premises, proof.conclusion), lemma.symbols.split()
        parameters = [x for x in proof._parameters if x in unknowns(stated) or x.name in named]
        names = [parameter.name for parameter in parameters]
        if len(terms) == 1 and isinstance(terms[0], Mapping):
            chosen = dict(terms[0])
        elif terms and len(terms) != len(named or names):
            raise Unproved(f"{lemma.title}: it takes terms for {lemma.symbols or ' '.join(names)}")
        else:
            chosen = dict(zip(names, terms, strict=False))
        for name in sorted(chosen.keys() - set(names)):
            raise Unproved(f"{lemma.title}: it has no symbol {name}")
        values = {}
        for parameter in parameters:
            if (value := chosen.get(parameter.name, self._known.names.get(parameter.name))) is None:
                raise Unproved(f"{lemma.title}: say what its {parameter.name} stands for")
            if isinstance(parameter, UndefinedFunction):
                values[parameter] = sequence_for(parameter, value, stated)
            elif parameter.is_integer and not as_term(value).is_integer:
                raise Unproved(f"{lemma.title}: its {parameter.name} must be a whole number")
            else:
                values[parameter] = as_term(value)
        return values

    def use(self, lemma: Lemma, *terms: Any) -> Claim:
        """The conclusion of a lemma or a statement, once its hypotheses are shown of these terms.

        Give the terms in the order of its symbols, or as one dictionary by name. A sequence takes
        a Python function. A name that is left out means the symbol of that name in this proof.
        """
        proof = self.used[lemma] = self._finished(lemma)
        values = self._values(lemma, proof, terms)
        values |= {name: substituted(term, values) for name, term in proof._definitions.items()}
        for premise in proof.premises:
            self._prove(lemma.title, substituted(premise, values))
        return self._take("lemma", lemma.title, [substituted(proof.conclusion, values)])[0]

    @contextmanager
    def part(self, title: str) -> Iterator[None]:
        """A case. Afterwards it is known that its hypotheses imply its last result.

        Nothing is kept if those speak of a symbol that was declared inside the part.
        """
        self._note("part", title)
        with self._block(takes_hypotheses=True) as block:
            yield
        cases = [claim for _, claims in block.hypotheses for claim in claims]
        result = implies(cases, block.last_result)
        if block.last_result and unknowns(result) <= set(self._known.names.values()):
            self._known.add(result)

    @staticmethod
    def _range(words: str, claim: Claim) -> Every:
        if not isinstance(claim, Every):
            raise Unproved(f"{words}: this rule takes a claim made by every()")
        return claim

    @contextmanager
    def each(self, words: str, claim: Claim) -> Iterator[Term]:
        """Prove `every(...)`. The block gets an arbitrary number of the range, for its steps."""
        self._known.require_declared(self._range(words, claim))
        self._note("part", words)
        with self._block():
            point = self._known.arbitrary(claim)
            self._take("given", "Take any", [claim.covers(point)])
            yield point
            self._prove(words, claim.at(point))
        self._take("sign", "So", [claim])

    @contextmanager
    def induct(self, words: str, claim: Claim) -> Iterator[Term]:
        """Prove `every(...)` by induction. The block gets t, and leads from t to t + 1."""
        self._known.require_declared(self._range(words, claim))
        low, high = claim.args[1:3]
        self._prove(f"{words} (base)", implies(compared("<=", low, high), claim.at(low)))
        self._note("induction", f"{words}. It holds at the start", [claim.at(low)])
        with self._block():
            point = self._known.arbitrary(claim)
            within = [compared("<=", low, point), compared("<", point, high)]
            self._take("given", "Suppose that it holds so far", [*within, claim.at(point)])
            yield point
            self._prove(f"{words} (step)", claim.at(point + 1))
        self._take("induction", "It holds after one more step, and so throughout", [claim])

    def at(self, words: str, claim: Claim, point: Term) -> Claim:
        """From `every(...)`, its claim at one point. z3 would find it, but more slowly."""
        self._prove(words, self._range(words, claim))
        if not as_term(point).is_integer:
            raise Unproved(f"{words}: {point} must be a whole number")
        self._prove(words, claim.covers(point))
        return self._take("sign", words, [claim.at(point)])[0]

    def summed(self, words: str, claim: Claim) -> Claim:
        """From `every(..., a ≤ b)`, which is proved first, the sum of the a is at most that of b.

        It may also be ≥ or an equation.
        """
        variable, low, high, body = self._range(words, claim).args
        if getattr(body, "rel_op", None) not in ("<=", ">=", "=="):
            raise Unproved(f"{words}: only ≤, ≥ and equations can be summed")
        self._prove(words, claim)
        sums = compared(body.rel_op, *(Total(variable, low, high, side) for side in body.args))
        return self._take("sum", words, [claim, sums])[1]

    @contextmanager
    def induction(
        self, words: str, start: Mapping[str, Term], invariant: Callable[..., Sequence[Claim]]
    ) -> Iterator["Induction"]:
        """Running quantities keep `invariant`, from `start` through any number of steps.

        The block describes one step, and ends with `.to(...)`. Afterwards the symbols in
        `.state` stand for the final values, and the invariant is known of them. Hypotheses and
        conclusions cannot speak of those symbols; for that, use sequences and `induct`.
        """
        first = [as_term(value) for value in start.values()]
        induction = Induction([self._known.declare(sympy.Symbol(name)) for name in start])
        kept = [as_claim(claim) for claim in invariant(*induction.state)]

        def kept_at(terms: Sequence[Term]) -> list[Claim]:
            values = dict(zip(map(sympy.Symbol, start), terms, strict=True))
            return [substituted(claim, values) for claim in kept]

        for claim in kept_at(first):
            self._prove(f"{words} (base)", claim)
        begins = [equal(*pair) for pair in zip(induction.state, first, strict=True)]
        self._note("induction", f"{words}. It holds at the start", begins)
        with self._block(takes_hypotheses=True):
            self._take("given", "Suppose that it holds so far", kept)
            yield induction
            if len(induction.after) != len(first):
                raise Unproved(f"{words}: the step must give each quantity its next value")
            claims = kept_at(induction.after)
            for claim in claims:
                self._prove(f"{words} (step)", claim, induction.using)
            self._note("induction", "It holds after one more step", claims)
        for claim in kept:
            self._known.add(claim)

    def _derivative_sign(
        self, words: str, f: Function, ends: Sequence[Term], order: int, sign: Function, by: Reasons
    ) -> tuple[Claim, Function]:
        """The claim about the derivative, and the very function that it is about."""
        with self._block():
            (x,) = self.numbers("ξ")
            self._known.add(ends[0] <= x)
            self._known.add(x <= ends[1])
            reasons = by(x)
            for reason in reasons:
                self._prove(words, reason)
            value = as_term(f(x))
            for condition in (*domain(value), *_smooth(value, x)):
                self._prove(words, condition)
            claim = sign(sympy.diff(value, x, order, simplify=False))
            self._prove(words, claim, reasons)
        return claim, lambda at: substituted(value, {x: at})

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
        low, high = map(as_term, (low, high))
        self._prove(words, low < high if strictly else low <= high)
        slope, f = self._derivative_sign(
            words, f, (low, high), 1, lambda d: d < 0 if strictly else d <= 0, using
        )
        claim = f(high) < f(low) if strictly else f(high) <= f(low)
        self._note("derivative", words, [slope])
        self._take("derivative", "So", [claim])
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
        low, middle, high = map(as_term, (low, middle, high))
        self._prove(words, low <= middle)
        self._prove(words, middle <= high)
        bend, f = self._derivative_sign(words, f, (low, high), 2, lambda d: d <= 0, using)
        chord = product([high - middle, f(low)]) + product([middle - low, f(high)])
        claim = compared("<=", chord, product([high - low, f(middle)]))
        self._note("derivative", words, [bend])
        self._take("derivative", "So", [claim])
        return claim

    def ln_tangent(self, at: Term, x: Term) -> Claim:
        """The logarithm lies under its tangent."""
        at, x = as_term(at), as_term(x)
        self._prove("ln needs positive numbers", [compared(">", y, 0) for y in (at, x)])
        claim = ln(x) <= ln(at) + (x - at) / at
        self._take("law", "ln lies under its tangent", [claim])
        return claim

    def ln_product(self, left: Term, right: Term) -> Claim:
        self._prove("ln needs positive numbers", [compared(">", y, 0) for y in (left, right)])
        claim = equal(ln(as_term(left) * as_term(right)), ln(left) + ln(right))
        self._take("law", "ln turns a product into a sum", [claim])
        return claim

    def exp_tangent(self, at: Term, x: Term) -> Claim:
        """The exponential lies above its tangent."""
        claim = exp(x) >= exp(at) * (1 + x - at)
        return self._take("law", "exp lies above its tangent", [claim])[0]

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
        self._take("assumed", f"{name}: {words}", claims)
        self.cited.append(name)

    def argue(self, words: str, *claims: Claim) -> None:
        """A step in words, which no machine checks. `claims` are what is taken from it."""
        self._take("not machine-checked", words, claims)


def _smooth(term: Term, x: Term) -> Iterator[Claim]:
    """The conditions under which a term that has a value has derivatives in x."""
    if x not in unknowns(term) or term == x:
        return
    for part in term.args:
        yield from _smooth(part, x)
    if isinstance(term, Root | Log):
        yield compared(">", term.args[0], 0)
    elif not (term.is_Add or term.is_Mul or term.is_Pow or isinstance(term, Exp)):
        raise Unproved(f"{text(term)} may have no derivative")


class Induction:
    def __init__(self, state: list[Any]) -> None:
        self.state = state
        self.after: Sequence[Term] = ()
        self.using: Sequence[Claim] = ()

    def to(self, *after: Term, using: Sequence[Claim] = ()) -> None:
        """The quantities after one more step, in the order of `start`."""
        self.after, self.using = [sympy.sympify(value) for value in after], using
