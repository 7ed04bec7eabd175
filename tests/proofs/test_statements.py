"""Every proof in proofs/ goes through, with the status that the manual gives it."""

import re
from pathlib import Path

import pytest
from proved import STATEMENTS, runs

from certify.symbolic.proof import NO_INSTANCE

COQ = Path(__file__).parents[2] / "proofs" / "coq"


def outcomes():
    return {statement.name: run.outcome for statement, run in runs().items()}


@pytest.mark.parametrize("name", [statement.name for statement in STATEMENTS])
def test_each_proof_goes_through_from_hypotheses_that_can_hold(name):
    outcome = outcomes()[name]
    assert outcome.failure is None
    assert NO_INSTANCE not in outcome.in_words


@pytest.mark.parametrize(
    "name", ["lemma-4.1", "theorem-4.3", "theorem-5.1", "theorem-6.1", "lemma-c.3"]
)
def test_the_main_results_are_about_the_followers_rounds_and_have_no_step_in_words(name):
    outcome = outcomes()[name]
    assert outcome.in_words == () and outcome.coq == re.sub("[-.]", "_", name)
    assert "N(t, k) = N(t − 1, k) + (1 if y(t) = k, else 0)" in outcome.hypotheses


def test_each_coq_name_is_a_theorem_of_the_library():
    library = "\n".join(path.read_text(encoding="utf-8") for path in COQ.rglob("*.v"))
    theorems = set(re.findall(r"^\s*(?:Theorem|Lemma|Corollary) (\w+)", library, re.MULTILINE))
    named = {statement.coq for statement in STATEMENTS} - {None}
    assert named and named <= theorems


def test_names_are_distinct_and_those_that_a_statement_cites_exist():
    assert len(outcomes()) == len(STATEMENTS)
    for outcome in outcomes().values():
        words = [outcome.summary, outcome.hypotheses, *(step.text for step in outcome.steps)]
        assert set(re.findall(r"`([a-z]+(?:-[a-z\d.]+)+)`", " ".join(words))) <= set(outcomes())
