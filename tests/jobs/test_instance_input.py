import json
from fractions import Fraction
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import INSTANCES, TOY_GAME, instance_of, run

from certify.formats.decoder.instance import instance_from_data
from certify.formats.numbers import parse_number, parse_square
from certify.formats.stored_instance import instance_to_data
from certify.formats.tree import Source, tree_of
from certify.formats.yaml_tree import parse_yaml
from certify.jobs.instance.reader import instance_from_tree, read_instance
from certify.model import job_limits
from certify.model.errors import InputError

GOOD = """\
leader_payoffs:
  - [0, 0]
  - [1, 0]
follower_payoffs: [[1, 0], [0.45, 0.55]]
horizon: 2000
ucb:
  c: 0.13
attack:
  honeypot: [1, 0]
  honeypot_rounds: 1000
"""
BOMB = "name: &a0 [x, x, x, x, x, x, x, x, x, x]\n" + "".join(
    f"k{i}: &a{i} [{', '.join([f'*a{i - 1}'] * 10)}]\n" for i in range(1, 30)
)


@pytest.mark.parametrize(
    ("old", "new", "line", "cause"),
    [
        ("- [1, 0]", "- [1, 0, 0]", 3, "row 2 has 3 payoffs, but row 1 has 2"),
        ("[[1, 0], [0.45, 0.55]]", "[[1, 0]]", 4, "is 1×2, but leader_payoffs is 2×2"),
        ("honeypot: [1, 0]", "honeypot: [0.33, 0.66]", 9, "these sum to 0.99"),
        ("honeypot: [1, 0]", "honeypot: [2, -1]", 9, "must be 0 or more"),
        ("0.45", ".nan", 4, "'.nan' is not a number"),
        ("0.45", "NaN", 4, "'NaN' is not a number"),
        ("0.45", "1/0", 4, "divides by zero"),
        ("0.13", "0", 7, "must be above 0"),
        ("0.13", "-1", 7, "must be above 0"),
        ("0.13", "[0.2, 0.1]", 7, "from low to high"),
        ("2000", "500", 10, "the horizon is shorter than the honeypot"),
        ("2000", "1e19", 5, "to 10^18"),
        ("2000", "2000.5", 5, "not a whole number"),
        ("horizon", "horizn", 5, "did you mean `horizon`?"),
        ("horizon: 2000", "horizon: 2000\nhorizon: 3000", 6, "is repeated"),
        ("horizon: 2000\n", "", 1, "horizon: is missing"),
        ("0.45", "1e-10000000", 4, "exponent beyond"),
        ("0.45", "9" * 1001, 4, "more than 1,000 digits"),
        ("[0, 0]", "[" * 100 + "]" * 100, 2, "nested more than"),
        ("[0, 0]", "[" * 100_000, 2, "nest"),
        ("horizon", "kind: market\nhorizon", 5, "run it with `certify simulate`"),
        ("horizon", "format: 1\nhorizon", 5, "is a certificate"),
        ("horizon: 2000\n", BOMB, 11, "with aliases expanded"),
        ("[[1, 0], [0.45, 0.55]]", "absent.csv", 4, "there is no file 'absent.csv'"),
        ("[[1, 0], [0.45, 0.55]]", '"a\\0b"', 4, "or the path of a CSV file"),
        ("horizon", "game: x.nfg\nhorizon", 2, "`game` already gives the payoffs"),
        ("horizon", "leading_player: 2\nhorizon", 5, "applies only to a Gambit game"),
        ("horizon: ", "horizon:\xa0", 6, "no-break spaces"),
        ("  c:", "\tc:", 7, "indent with spaces"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_bad_input_exits_2_with_file_line_and_cause(tmp_path, old, new, line, cause):
    path = tmp_path / "bad.yaml"
    path.write_text(GOOD.replace(old, new))
    result = run("check", path, "--json")
    assert (result.exit_code, result.stdout) == (2, "")
    assert result.stderr.startswith(f"error: {path}:{line}: ")
    assert cause in result.stderr


@pytest.mark.parametrize("name", ["absent.yaml", "absent.nfg", "absent.csv", "."])
def test_a_file_that_cannot_be_read(tmp_path, name):
    result = run("sse", tmp_path / name)
    assert result.exit_code == 2
    assert "cannot be read" in result.stderr


def test_an_oversized_file_is_refused_unread(tmp_path):
    with (tmp_path / "big.yaml").open("wb") as file:
        file.truncate(job_limits.INSTANCE_BYTES + 1)
    assert "larger than the limit" in run("sse", tmp_path / "big.yaml").stderr


def test_a_bad_flag_is_named():
    result = run("check", INSTANCES / "toy.yaml", "--c", "0")
    assert (result.exit_code, result.stderr[:12]) == (2, "error: --c: ")


def test_numbers_mean_what_was_typed():
    typed = {"0.45": "9/20", "1/3": "1/3", "2e5": "200000", "200_000": "200000", "010": "10"}
    assert {text: str(parse_number(text)) for text in typed} == typed
    assert [parse_square(c) for c in ("sqrt(2)", "0.5*sqrt(2)", "3")] == [2, Fraction(1, 2), 9]


@given(
    st.integers(0, len(GOOD)), st.integers(0, 12), st.text("[]{}:,-&*!?|'\"#1e./x \n", max_size=5)
)
def test_no_typo_is_a_crash(start, length, typed):
    text = GOOD[:start] + typed + GOOD[start + length :]
    try:
        instance = instance_from_tree(parse_yaml(text, Source("typo")), None)
    except InputError as error:
        assert str(error).startswith("typo:")
    else:
        assert instance_from_data(instance_to_data(instance)) == instance


def test_security_expands_to_one_row_per_cover():
    instance = read_instance(INSTANCES / "security.yaml")
    game = instance.game
    assert (game.m, game.n, game.leader_actions[1]) == (15, 6, "T1+T3")
    assert game.leader.rows()[1] == [4, -8, 5, -5, -3, -2]
    assert game.follower.rows()[1] == [-6, 7, -5, 5, 4, 3]
    assert instance_from_data(instance_to_data(instance)) == instance


def test_a_security_game_that_would_explode_is_not_listed():
    stakes = {"covered": 1, "uncovered": 0}
    targets = [{"defender": stakes, "attacker": stakes}] * 200
    game = instance_of(security={"resources": 100, "targets": targets}).game
    assert (game.resources, game.leader.shape) == (100, (2, 200))


@pytest.mark.parametrize("key", ["leader_payoffs", "follower_payoffs", "follower_actions"])
def test_a_certificate_cannot_misstate_the_expansion(key):
    data = instance_to_data(read_instance(INSTANCES / "security.yaml"))
    data[key][0] = "T9" if key == "follower_actions" else ["99", *data[key][0][1:]]
    with pytest.raises(InputError, match="security: does not expand to the matrices"):
        instance_from_data(data)


@pytest.mark.parametrize("keys", [{"game": "g.nfg"}, dict.fromkeys(TOY_GAME, "m.csv")])
def test_a_certificate_never_opens_a_file(keys, monkeypatch):
    with (
        monkeypatch.context() as patched,
        pytest.raises(InputError, match=r"unknown field `game`|Expected `array`"),
    ):
        patched.setattr(Path, "open", None)
        patched.setattr(Path, "stat", None)
        instance_from_data(keys)


def test_normalize_moves_what_is_in_the_followers_unit_but_not_c():
    keys = TOY_GAME | {"horizon": 9, "ucb": {"c": 2}}
    raw = keys | {
        "follower_payoffs": [[15, -5], [4, 6]],
        "noise": {"sigma": 1},
        "history": {"counts": [1, 2], "means": [5, -5]},
        "attack": {"gap": 2},
    }
    assert instance_from_tree(tree_of(raw, Source("x")), None, normalize=True) == instance_of(
        **keys,
        noise={"sigma": 0.05},
        history={"counts": [1, 2], "means": [0.5, 0]},
        attack={"gap": 0.1},
    )


def test_normalize_keeps_v_and_gives_a_certificate_that_verifies(tmp_path):
    saved = tmp_path / "c.json"
    result = run("sse", INSTANCES / "security.yaml", "--normalize", "-o", saved)
    assert "mapped onto [0, 1]" in " ".join(result.stdout.split())
    certificate = json.loads(saved.read_text())
    assert certificate["sse"]["value"] == "-40354/31945"
    assert certificate["instance"]["follower_payoffs"][0][0] == "0"
    assert run("verify", saved).exit_code == 0


def test_init_writes_an_instance_and_overwrites_nothing(tmp_path):
    path = tmp_path / "new.yaml"
    assert run("init", path).exit_code == 0
    assert read_instance(path, needs_learner=True).game.n == 2
    again = run("init", path, "--example", "security")
    assert (again.exit_code, read_instance(path).security) == (2, None)
    assert run("init", tmp_path / "s.yaml", "--example", "security").exit_code == 0
    assert read_instance(tmp_path / "s.yaml").security.resources == 2
    assert "did you mean `toy`" in run("init", tmp_path / "t.yaml", "--example", "tyo").stderr
