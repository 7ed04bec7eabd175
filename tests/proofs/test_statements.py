"""Every proof in proofs/ goes through, and z3 agrees with each of its steps."""

import re
from functools import cache

import pytest
import sympy
from proved import STATEMENTS, runs
from second_opinion import can_all_hold, follows

from certify.symbolic import equal, ln, sqrt
from certify.symbolic.terms import text

confirmed = cache(follows)  # statements share lemmas
x, y = sympy.symbols("x y")


@pytest.mark.parametrize("statement", STATEMENTS, ids=lambda statement: statement.name)
def test_z3_confirms_each_step_from_hypotheses_that_can_hold(statement):
    proof, outcome, _ = runs()[statement]
    assert outcome.failure is None
    assert [text(o.claim) for o in proof.obligations if not confirmed(o.claim, o.used)] == []
    sets = {frozenset(claims): claims for claims in proof.hypotheses}
    for key, claims in sets.items():
        if not any(key < other for other in sets):
            assert can_all_hold(claims), list(map(text, claims))


@pytest.mark.parametrize(
    ("claim", "premises"),
    [
        (x * x > 0, []),
        (sqrt(x) <= x, [x >= 0]),
        (sqrt(x) >= 0, []),
        (equal(x * (1 / y) * (y + 1), x + x / y), []),
        (ln(x) <= ln(y), [x > 0, y > 0]),
    ],
)
def test_z3_confirms_no_false_or_undefined_step(claim, premises):
    assert not follows(claim, premises)


def test_z3_sees_hypotheses_that_cannot_hold():
    assert not can_all_hold([x > 1, sqrt(x) < 1])


def test_the_papers_statements_have_the_status_that_the_errata_give():
    outcomes = [run.outcome for run in runs().values()]
    statuses = {o.name: o.status for o in outcomes if o.source.startswith("Optimism")}
    assert statuses == {
        **dict.fromkeys(["lemma-4.1", "bound-b.5", "proposition-c.7"], "proved"),
        **dict.fromkeys(["theorem-5.1", "theorem-b.1", "theorem-b.2"], "extended"),
        **dict.fromkeys(["theorem-4.3", "theorem-6.1", "lemma-c.1", "lemma-c.3"], "corrected"),
        **dict.fromkeys(["proposition-c.5", "certified-toy", "linear-lock-in"], "corrected"),
    }


def test_names_are_distinct_and_those_that_a_statement_cites_exist():
    names = [statement.name for statement in STATEMENTS]
    assert len(set(names)) == len(names)
    for statement in STATEMENTS:
        outcome = runs()[statement].outcome
        words = [outcome.hypotheses, outcome.conclusion, *(step.text for step in outcome.steps)]
        assert set(re.findall(r"`([a-z]+(?:-[a-z\d.]+)+)`", " ".join(words))) <= set(names)
