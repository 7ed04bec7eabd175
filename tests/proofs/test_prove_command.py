"""`certify prove`, as a user meets it."""

import json

import pytest
from broken_formulas import on_symbols
from proved import runs
from support import run

from certify.formulas.ucb import mean_after
from certify.symbolic import run as prove
from certify.symbolic.words import steps_text, table_text


def test_the_table_has_a_row_for_each_statement_and_lists_what_is_assumed():
    outcomes = [run.outcome for run in runs().values()]
    rows = [" ".join(line.split()) for line in table_text(outcomes).splitlines()]
    for outcome in outcomes:
        assert any(row.startswith(f"{outcome.name} {outcome.status} ") for row in rows)
        assert steps_text(outcome).count("[not machine-checked]") == sum(
            step.kind == "not machine-checked" for step in outcome.steps
        )
    assert any(row.startswith("Azuma–Hoeffding inequality (in ") for row in rows)


def test_without_a_name_every_statement_is_run(monkeypatch):
    few = prove.statements()[:2]
    monkeypatch.setattr(prove, "statements", lambda: few)
    result = run("prove", "--json")
    assert result.exit_code == 0
    listed = [(s["name"], s["status"]) for s in json.loads(result.stdout)["statements"]]
    assert listed == [("lemma-4.1", "proved"), ("theorem-4.3", "corrected")]


@pytest.mark.parametrize("name", ["theorem-6.1", "Theorem 6.1", "theorem_6_1", "6.1"])
def test_one_statement_shows_its_steps(name):
    result = run("prove", name)
    assert result.exit_code == 0
    for words in ("False as printed", "Hypotheses:", "Conclusion:", "[induction]", "[example]"):
        assert words in result.stdout


@pytest.mark.parametrize(
    ("name", "hint"),
    [("theorem-6.2", "theorem-6.1"), ("5.1", "theorem-5.1 or"), ("", "lists them")],
)
def test_an_unknown_name_is_bad_input(name, hint):
    result = run("prove", name)
    assert (result.exit_code, result.stdout) == (2, "")
    assert hint in result.stderr


def test_a_failed_proof_exits_1_and_is_named():
    off_by_one = "def mean_after(n, mean, q, r): return (n * mean + q * r) / (n + q + 1)"
    with on_symbols(mean_after, off_by_one):
        result = run("prove", "lemma-4.1")
    assert result.exit_code == 1
    assert "Status: failed" in result.stdout and "refused: lemma-4.1" in result.stderr
