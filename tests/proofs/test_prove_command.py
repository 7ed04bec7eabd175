"""`certify prove`, as a user meets it."""

import json

import pytest
from broken_formulas import on_symbols
from proved import runs
from support import run

import certify
from certify.formulas.ucb import mean_after
from certify.symbolic import run as prove
from certify.symbolic.words import steps_text, table_text


def test_the_table_has_a_row_for_each_statement_and_lists_what_is_assumed():
    outcomes = [run.outcome for run in runs().values()]
    rows = [" ".join(line.split()) for line in table_text(outcomes).splitlines()]
    for outcome in outcomes:
        assert any(row.startswith(f"{outcome.name} {outcome.status} ") for row in rows)
        assert ("No step is in words." in steps_text(outcome)) == (not outcome.in_words)
        for words in outcome.in_words:
            assert words in " ".join(steps_text(outcome).split())
    assert any(row.startswith("Azuma–Hoeffding inequality (in ") for row in rows)


def test_without_a_name_every_statement_is_run(monkeypatch):
    few = prove.statements()[:1]
    monkeypatch.setattr(prove, "statements", lambda: few)
    result = run("prove", "--json")
    assert result.exit_code == 0
    listed = [
        (s["name"], s["status"], s["in_words"], s["coq"])
        for s in json.loads(result.stdout)["statements"]
    ]
    assert listed == [("lemma-4.1", "proved", [], "lemma_4_1")]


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


OWN = """
from certify.proofs.ucb.lemma_4_1 import target_mean
from certify.symbolic import sqrt, statement

print("Some output of my own")

@statement("roots", "A root is subadditive")
def roots(p):
    x, y = p.numbers("x y")
    p.given("Both are positive", x > 0, y > 0)
    return sqrt(x + y) {} sqrt(x) + sqrt(y)
"""


def own_file(tmp_path, text):
    (path := tmp_path / "mine.py").write_text(text, encoding="utf-8")
    return path


def test_a_file_of_your_own_runs_its_own_statements(tmp_path):
    path = own_file(tmp_path, OWN.format("<="))
    result = run("prove", str(path), "--json")
    (listed,) = json.loads(result.stdout)["statements"]
    assert (result.exit_code, listed["name"], listed["status"]) == (0, "roots", "proved")
    assert "is run as Python code" in result.stderr
    assert "√(x + y) ≤ √x + √y" in str(certify.prove(path))


def test_a_false_statement_of_your_own_gets_numbers(tmp_path):
    path = own_file(tmp_path, OWN.format(">="))
    result = run("prove", str(path))
    assert result.exit_code == 1 and " is false at x = " in result.stderr
    with pytest.raises(certify.FalseClaim, match=" is false at x = "):
        certify.prove(str(path))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (OWN.format("<= ="), "mine.py, line 11: invalid syntax"),
        (OWN.format("<= z +"), "mine.py, line 11: NameError"),
        (OWN.format("<= x <="), "mine.py, line 11: TypeError"),
        ("raise SystemExit(0)", "mine.py, line 1: SystemExit"),
        ("", "defines no statement"),
        (None, "no such file"),
    ],
)
def test_a_faulty_file_is_bad_input_with_its_place(tmp_path, text, message):
    result = run("prove", str(tmp_path / "mine.py" if text is None else own_file(tmp_path, text)))
    assert (result.exit_code, result.stdout) == (2, "")
    assert message in result.stderr


def test_the_help_says_that_a_file_is_run_as_code():
    assert "run as code" in " ".join(run("prove", "--help").stdout.replace("│", "").split())
