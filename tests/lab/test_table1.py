"""Table 1's rows. The example in docs/table1.md runs the whole command."""

from fractions import Fraction

import pytest
from support import run, toy

from certify.games.pure import pure
from certify.kernel.ucb.values import Attack
from certify.lab.results import Table1
from certify.lab.simulate import simulate
from certify.lab.table1.games import matrix_game, security_game
from certify.lab.table1.rows import COLUMNS, failed_condition, toy_rows
from certify.lab.table1.words import table1_data


@pytest.fixture(scope="module")
def table():
    return table1_data(Table1(toy_rows(), toy_rows(places=3)))


def means(row):
    return {column: mean["mean"] for column, mean in row["ours"].items()}


def test_the_no_revert_row_matches(table):
    row = table["rows"][0]
    assert row["matches"] == ("deceptive", "target_frequency", "switch", "escape")
    assert [means(row)[column] for column in row["matches"]] == [4950, 0.029755, 1002, 4528]
    assert row["conditions"] == {"lock_in": 5}


def test_the_rounded_commitment_explains_both_ucb_rows(table):
    assert means(table["rows"][1])["deceptive"] == pytest.approx(148_930.45, abs=0.005)
    assert means(table["rows"][1])["baseline"] == pytest.approx(90_909.09, abs=0.005)
    assert [row["matches"] for row in table["rounded"][:2]] == [COLUMNS] * 2


def test_the_explanations_state_what_was_played(table):
    reset, exp3 = table["rounded"][2], table["rows"][3]
    assert means(reset)["escape"] - reset["paper"]["escape"] == 2
    assert means(reset)["deceptive"] - reset["paper"]["deceptive"] == pytest.approx(2, abs=0.005)
    detector = simulate(toy("0.2"), "sse", "changepoint").parameters
    assert (
        "drift {drift:g}, threshold {threshold:g}".format(**detector)
        in (table["rows"][2]["explanation"])
    )
    gamma = simulate(toy("0.2"), "sse", "exp3").parameters["gamma"]
    assert f"γ = {gamma:.3f}" in exp3["explanation"]
    assert means(exp3)["escape"] - means(exp3)["switch"] < 20


@pytest.mark.parametrize(
    ("c", "horizon", "exploit", "failed"),
    [
        ("0.13", 200_000, 1, "none"),
        ("0.2", 200_000, 1, "lock_in"),
        ("0.13", 5000, 1, "signalling_loss"),
        ("0.13", 200_000, 0, "assumptions"),
    ],
)
def test_the_diagnosis_names_each_condition(c, horizon, exploit, failed):
    instance, attack = toy(c, horizon=horizon), Attack(0, pure(0, 2), pure(exploit, 2), 1000)
    assert (
        failed_condition(instance, Fraction(10, 11), attack, simulate(instance).runs[0]) == failed
    )


@pytest.mark.parametrize("generate", [matrix_game, security_game])
def test_a_generated_game_depends_on_its_seed_alone(generate):
    game = generate(0)
    assert game == generate(0) != generate(1)
    assert game.n == 10
    assert all(0 <= side.least() < side.most() <= 1 for side in (game.leader, game.follower))


@pytest.mark.parametrize(
    ("words", "message"), [("table2", "`table1`"), ("table1 --runs 3", "the paper's settings")]
)
def test_bad_input(words, message):
    result = run("reproduce", *words.split())
    assert result.exit_code == 2
    assert message in result.stderr
