"""A status says no more than was shown, and a false statement gets true numbers."""

import math
import re

import pytest
import sympy

from certify.symbolic import Erratum, equal, every, exp, implies, lemma, ln, solver, sqrt, statement
from certify.symbolic.printing import text
from certify.symbolic.proof import NO_INSTANCE
from certify.symbolic.statement import IN_PROSE
from certify.symbolic.terms import as_term


def outcome_of(prove, **options):
    return statement("s", "A title", **options)(prove).check()


def grows(p):
    (x,) = p.numbers("x")
    p.given("It is large", x > 1)
    return x * x > x


def test_the_printed_statement_comes_from_the_terms():
    outcome = outcome_of(grows)
    assert (outcome.status, outcome.in_words, outcome.coq) == ("proved", (), None)
    assert (outcome.hypotheses, outcome.conclusion) == ("It is large: x > 1", "x² > x")


def test_a_false_conclusion_with_true_steps_fails():
    def prove(p):
        (x,) = p.numbers("x")
        p.given("It is positive", x > 0)
        p.show("True", x + 1 > x)
        return x * x >= x

    outcome = outcome_of(prove)
    assert (outcome.status, outcome.conclusion) == ("failed", "x² ≥ x")
    assert outcome.counterexample.refutes == "conclusion"
    assert 0 < sympy.Rational(outcome.counterexample.values["x"]) < 1


def in_words(p):
    conclusion = grows(p)
    p.argue("Clearly", conclusion)
    return conclusion


def cites(p):
    conclusion = grows(p)
    p.assume("Folklore", "squares grow", conclusion)
    return conclusion


@pytest.mark.parametrize(
    ("prove", "gap", "cited"),
    [(in_words, "Clearly", ()), (cites, "Folklore: squares grow", ("Folklore",))],
)
def test_a_step_in_words_is_argued_and_so_is_all_that_uses_it(prove, gap, cited):
    inner = statement("inner", "Inner")(prove)

    def uses(used):
        def prove(p):
            p.given("It is larger", p.numbers("x")[0] > 2)
            return p.use(used)

        return statement("outer", "Outer")(prove)

    for outcome in (inner.check(), uses(inner).check(), uses(uses(inner)).check()):
        assert (outcome.status, outcome.in_words, outcome.assumed) == ("argued", (gap,), cited)


@pytest.mark.parametrize(
    "hypotheses",
    [
        lambda x, n, f: [x > 1, x < 0],
        lambda x, n, f: [x * x < 0],
        lambda x, n, f: [x > 1, sqrt(x) < 1],
        lambda x, n, f: [n > 0, n < 1],
        lambda x, n, f: [x > 0, x < 7, ln(x) > 2],  # z3 alone takes this to be possible
        lambda x, n, f: [equal(x, 0), 1 / x > 5],
        lambda x, n, f: [equal(x, 0), n >= 1, x**n > 5],
        lambda x, n, f: [n >= 1, every(1, n, lambda t: f(t) > f(t - 1)), f(n) < f(0)],
        lambda x, n, f: [every(1, n, lambda t: [f(t) > 0, f(t) < 0])],  # it holds only of no round
    ],
)
def test_contradictory_hypotheses_prove_nothing(hypotheses):
    def prove(p):
        (x,), (n,), (f,) = p.numbers("x"), p.integers("n"), p.sequences("f")
        p.given("Suppose", *hypotheses(x, n, f))
        return x + 1 > x

    outcome = outcome_of(prove)
    assert "contradict" in outcome.failure if outcome.failure else NO_INSTANCE in outcome.in_words
    assert outcome.status in ("failed", "argued")


def test_z3_is_limited_by_its_steps_and_never_by_a_clock(monkeypatch):
    asked, answer = {}, solver._answer

    def recorded(context, script):
        asked.setdefault(context, []).append(script)
        return answer(context, script)

    monkeypatch.setattr(solver, "_answer", recorded)
    solver._decided.cache_clear()
    assert outcome_of(grows).status == "proved" and len(asked) > 1
    for scripts in asked.values():
        assert scripts[0].startswith("(set-option :rlimit ")
        assert not re.search("timeout|try-for", " ".join(scripts))


def test_two_lemmas_that_cite_each_other_fail():
    first = lemma("First", "x")(lambda p, x: p.use(second, x))
    second = lemma("Second", "x")(lambda p, x: p.use(first, x))
    one = statement("one", "One")(lambda p: p.use(two))
    two = statement("two", "Two")(lambda p: p.use(one))
    library = {}
    for circular in (statement("s", "")(lambda p: p.use(first, 1)), one, two):
        outcome = circular.check(library=library)
        assert outcome.status == "failed" and "circular" in outcome.failure


def test_a_statement_in_strings_is_at_best_argued():
    words = {"source": "", "hypotheses": "None.", "conclusion": "1 = 2."}
    outcome = outcome_of(lambda p: p.show("True", p.numbers("x")[0] ** 2 >= 0), **words)
    assert (outcome.status, outcome.in_words) == ("argued", (IN_PROSE,))
    assert outcome.conclusion == "1 = 2."
    assert outcome_of(lambda p: p.example("A case", True), **words).status == "checked on cases"
    assert outcome_of(lambda p: p.argue("In words"), **words).status == "assumed"


def test_a_correction_keeps_its_status_and_shows_its_words():
    def with_example(prove):
        return lambda p: p.example("A case", True) or prove(p)

    false, narrow = (Erratum("false", ""),), (Erratum("narrow", ""),)
    assert outcome_of(grows, errata=false).failure == "an erratum needs its example"
    for errata, status in ((false, "corrected"), (narrow, "extended")):
        for prove, gaps in ((grows, ()), (in_words, ("Clearly",))):
            outcome = outcome_of(with_example(prove), errata=errata)
            assert (outcome.status, outcome.in_words) == (status, gaps)


def test_a_conclusion_is_needed_and_speaks_of_the_statements_symbols():
    def about_a_process_in_words(p):
        with p.induction("Any", {"S": 0}, lambda s: [s >= 0]) as sums:
            sums.to(sums.state[0] + 1)
        return sums.state[0] >= 0

    assert "must return" in outcome_of(lambda p: None).failure
    assert "own symbols" in outcome_of(about_a_process_in_words).failure


def test_a_counterexample_holds_for_the_true_logarithm():
    def bounded_by(bound):
        def prove(p):
            (x,) = p.numbers("x")
            p.given("It is large", x >= 1)
            return ln(x) <= bound(x)

        return outcome_of(prove)

    x = sympy.Rational(bounded_by(lambda x: x / 3).counterexample.values["x"])
    assert x >= 1 and math.log(x) > x / 3
    true_but_unproved = bounded_by(lambda x: 2 * x / 5)
    assert (true_but_unproved.status, true_but_unproved.counterexample) == ("failed", None)


def test_a_counterexample_is_found_where_roots_of_logarithms_mislead_z3():
    def prove(p):
        t, n = p.numbers("t N")
        p.given("A played action", t >= 2, n >= 1)
        return sqrt(ln(t + 1) / (n + 1)) <= sqrt(ln(t) / n)

    n, t = map(sympy.Rational, outcome_of(prove).counterexample.values.values())
    assert t >= 2 and n >= 1 and math.log(t + 1) / (n + 1) > math.log(t) / n


def test_a_false_step_of_a_true_statement_is_named_as_such():
    def prove(p):
        conclusion = grows(p)
        p.show("Too much", conclusion.lhs > 2 * conclusion.rhs)
        return conclusion

    counterexample = outcome_of(prove).counterexample
    assert counterexample.refutes == "step" and 1 < sympy.Rational(counterexample.values["x"]) <= 2


def test_a_false_claim_about_a_process_gets_a_run():
    def prove(p):
        (n,), (s,) = p.integers("n"), p.sequences("S")
        p.given("Doubling", equal(s(0), 1), every(1, n, lambda t: equal(s(t), 2 * s(t - 1))))
        with p.induct("It is linear", goal := every(0, n, lambda t: s(t) <= t + 1)):
            pass
        return goal

    assert outcome_of(prove).counterexample.values["S(2)"] == "4"


@lemma("A quotient of 0", "x y")
def quotient_of_zero(p, x, y):
    return implies(equal(x, 0), equal(abs(x / y), 0))


def cancels_inside_abs(p):
    a, b = p.numbers("a b")
    p.use(quotient_of_zero, a - b, b - a)
    return (a < b) | (a > b)


def cancels_in_a_chord(p):
    (a,) = p.numbers("a")
    p.concave("A line", lambda x: a**2 + x, 0, 1 / a**2, 2 / a**2)
    return a * a > 0


def cancels_in_a_derivative(p):
    (a,) = p.numbers("a")
    p.falls("Its slope", lambda x: -exp(a * x) / a, 0, 1, strictly=True)
    return (a < 0) | (a > 0)


def drops_half_by_pythons_and(p):
    (x,) = p.numbers("x")
    return implies(x > 0, x > 1) and implies(x > 1, x > 0)


@pytest.mark.parametrize(
    "prove",
    [cancels_inside_abs, cancels_in_a_chord, cancels_in_a_derivative, drops_half_by_pythons_and],
)
def test_nothing_is_proved_by_what_sympy_or_python_drops(prove):
    assert outcome_of(prove).status == "failed"


def test_a_power_of_a_power_is_bracketed():
    x, y, z = sympy.symbols("x y z")
    towers = (x**y) ** z, x ** (y**z), as_term(2**y) ** 2
    assert [text(as_term(tower)) for tower in towers] == ["(x^y)^z", "x^(y^z)", "(2^y)²"]
