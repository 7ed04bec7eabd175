"""Files that are small, but would take hours or gigabytes to read naively. No test is timed:
each of these, unguarded, runs for minutes or exhausts the memory."""

from fractions import Fraction

import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import instance_of, run

from certify.formats import payoffs
from certify.formats.decoder.instance import instance_from_data
from certify.formats.stored_instance import instance_to_data
from certify.model.game import Matrix

HEAD = 'NFG 1 R "" { "a" "b" } '
STAKES = "{defender: &s {covered: 1, uncovered: %s}, attacker: *s}"
BOMB = "a0: &a0 [x, x]\n" + "".join(f"a{i + 1}: &a{i + 1} [*a{i}, *a{i}]\n" for i in range(60))
ONE_ROW = "follower_payoffs: [[1]]\nleader_payoffs: "
STORED = '{"format": 1, "kind": "sse", "instance": %s}'


def security(resources, targets, payoff):
    listed = f"&t {STAKES % payoff}" + ", *t" * (targets - 1)
    return f"security: {{resources: {resources}, targets: [{listed}]}}"


FILES = {
    "bomb.yaml": (BOMB, "with aliases expanded"),
    "loop.yaml": ("name: &a [*a]", "refers to no earlier"),
    "deep.yaml": ("- " * 100_000, "nested more than"),
    "deep.json": ('{"a": ' * 100_000, "nested more than"),
    "exponent.yaml": (ONE_ROW + "[[1e999999999]]", "exponent beyond"),
    "coprime.yaml": (ONE_ROW + str([[f"1/{10**9 + k}" for k in range(5000)]]), "denominator"),
    "covers.yaml": (security(50, 50_001, 0), "security.targets: are more than 50,000"),
    "stakes.yaml": (security(1, 1000, "1e1000"), "more than 200,000,000 digits"),
    "promise.nfg": (HEAD + "{ 1000000000 1000000000 } 1 2", "a count of strategies"),
    "exponent.nfg": (HEAD + "{ 1 1 } 1 1e999999999", "exponent beyond"),
    "quotes.nfg": (HEAD + "{ 1 1 } 1 2 " + '\\"' * 200_000, "never closed"),
    "spaces.csv": ("1,2\n1,1" + " " * 130_000 + "x", "is not a number"),
    "commas.csv": ("," * 5_000_000, "a row of more than"),
    "exponent.csv": ("1,2\n1,1e-999999999", "exponent beyond"),
    "deep.cert": ("[" * 100_000, "nested too deeply"),
    "nested.cert": (STORED % ("[" * 500 + "]" * 500), "Expected `object`"),
    "integer.cert": (STORED % ("9" * 100_000), "enormous JSON integer"),
    "exponent.cert": (
        STORED % '{"leader_payoffs": [["1e999999999"]], "follower_payoffs": [["1"]]}',
        "must be an exact number",
    ),
}


@pytest.mark.parametrize("name", FILES)
def test_refused_with_its_name_and_cause(tmp_path, name):
    text, cause = FILES[name]
    (path := tmp_path / name).write_text(text)
    flags = ["--follower-payoffs", path] if path.suffix == ".csv" else []
    result = run("verify" if path.suffix == ".cert" else "sse", path, *flags)
    assert (result.exit_code, result.stdout) == (2, "")
    assert result.stderr.startswith(f"error: {path}")
    assert cause in result.stderr
    assert len(result.stderr) < 400


def test_long_payoffs_are_refused_as_they_add_up(tmp_path, monkeypatch):
    monkeypatch.setattr(payoffs, "MOST_BITS", 10_000)
    (path := tmp_path / "long.yaml").write_text(ONE_ROW + "[[1e1000, 1e1000, 1e1000, 1e1000, x]]")
    assert "long.yaml:2: leader_payoffs: written out" in run("sse", path).stderr


def test_a_mixture_by_name_does_not_search_the_names_for_each_weight():
    names, column = [f"a{k}" for k in range(20_000)], [["0"]] * 20_000
    instance = instance_of(
        leader_payoffs=column,
        follower_payoffs=column,
        leader_actions=names,
        attack={"honeypot": dict.fromkeys(names, "1/20000")},
    )
    assert set(instance.attack.honeypot) == {Fraction(1, 20_000)}


FORMS = st.sampled_from(["{}", "{}.0{}0", "{}/{}", "{}/0{}", "{}e-120"])
SPELLINGS = st.builds(str.format, FORMS, st.integers(-(10**45), 10**45), st.integers(1, 10**45))


@given(st.lists(st.lists(SPELLINGS, min_size=2, max_size=2), min_size=1, max_size=3))
def test_the_quick_way_reads_and_writes_what_fractions_do(rows):
    instance = instance_of(leader_payoffs=rows, follower_payoffs=rows)
    exact = [list(map(Fraction, row)) for row in rows]
    assert instance.game.leader == Matrix.from_rows(exact)
    data = instance_to_data(instance)
    assert data["leader_payoffs"] == [list(map(str, row)) for row in exact]
    assert instance_from_data(data) == instance
