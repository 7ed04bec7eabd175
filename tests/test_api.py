import json
from decimal import Decimal
from fractions import Fraction

import numpy as np
import pytest
from support import INSTANCES, TOY_GAME, run

import certify

LEADER, FOLLOWER = [[0, 0], [1, 0]], [[1, 0], [0.45, 0.55]]
EXACT = [["1", "0"], ["9/20", "11/20"]]


class GambitLike:
    """What pygambit 17's to_nfg prints for the toy game."""

    def to_nfg(self):
        return (
            'NFG 1 R "toy" { "1" "2" }\n\n{ { "1" "2" }\n{ "1" "2" }\n}\n""\n\n{\n{ "1" 0, 1 }\n'
            '{ "2" 1, 9/20 }\n{ "3" 0, 0 }\n{ "4" 0, 0.55 }\n}\n1 2 3 4 \n'
        )


@pytest.fixture(scope="module")
def toy():
    return certify.check(INSTANCES / "toy.yaml")


def follower_payoffs(game, **keys):
    return certify.sse(game, **keys).data["instance"]["follower_payoffs"]


@pytest.mark.parametrize(
    "game",
    [
        (LEADER, FOLLOWER),
        [LEADER, [(1, 0), (Fraction(9, 20), Decimal("0.55"))]],
        (LEADER, EXACT),
        (np.array(LEADER), np.array(FOLLOWER)),
        (np.array(LEADER, np.uint8), np.array(FOLLOWER, np.float32)),
        (LEADER, [[np.int64(1), 0], [np.float64(0.45), np.float32(0.55)]]),
        TOY_GAME,
        GambitLike(),
        INSTANCES / "toy.yaml",
        str(INSTANCES / "toy.yaml"),
    ],
    ids=range(10),
)
def test_each_form_of_a_game_means_the_same_exact_numbers(game):
    assert follower_payoffs(game) == EXACT


def test_a_nashpy_game():
    nashpy = pytest.importorskip("nashpy")
    game = nashpy.Game(LEADER, FOLLOWER)
    assert follower_payoffs(game) == EXACT
    assert follower_payoffs(game, leading_player=2) == [["0", "1"], ["0", "0"]]
    assert follower_payoffs(nashpy.Game(LEADER)) == [["0", "0"], ["-1", "0"]]


def test_a_real_pygambit_game(tmp_path):
    pygambit = pytest.importorskip("pygambit")
    (tmp_path / "toy.nfg").write_text(GambitLike().to_nfg())
    assert follower_payoffs(pygambit.read_nfg(str(tmp_path / "toy.nfg"))) == EXACT


def test_data_frames_bring_their_labels():
    pandas = pytest.importorskip("pandas")
    named = pandas.DataFrame(FOLLOWER, ["bait", "squeeze"], ["trust", "leave"])
    instance = certify.sse((pandas.DataFrame(LEADER), named)).data["instance"]
    assert (instance["follower_actions"], instance["follower_payoffs"]) == (list(named), EXACT)


def test_a_result_is_the_commands_certificate_with_exact_values(toy, tmp_path):
    toy.save(tmp_path / "toy.json")
    printed = run("check", INSTANCES / "toy.yaml", "--json").stdout
    assert ((tmp_path / "toy.json").read_text(), toy.data) == (printed, json.loads(printed))
    assert (toy.verdict, toy.margin) == ("accepted", Fraction(185215, 11))
    assert (toy.sse.response, toy.attack.target, toy.lock_in.switch.path[0].action) == (1, 1, 1)
    assert (toy.gain_within(0.1), toy.gain_within("1/20")) == (True, False)


def test_keywords_override_the_file():
    found = certify.check(INSTANCES / "toy.yaml", c=0.2, honeypot_rounds=0, horizon=2e5)
    assert (found.lock_in.rounds, found.margin) == (308, Fraction(288, 11))


def test_verify_and_report_refuse_a_false_claim(toy, tmp_path):
    assert certify.verify(toy) == certify.verify(toy.data) != []
    false = toy.data | {"margin": "185216/11"}
    with pytest.raises(certify.FalseClaim, match="margin"):
        certify.verify(false)
    with pytest.raises(certify.FalseClaim, match="margin"):
        certify.report(false, output=tmp_path / "false.tex")
    certify.report(toy, toy.data, output=tmp_path / "true.tex")
    assert (tmp_path / "true.tex").read_text().count("& accepted &") == 2


def test_a_notebook_shows_the_answer_with_names_as_text():
    found = certify.check(TOY_GAME, c=0.13, horizon=1000, name="<b>$x$</b>")
    for shown in (repr(found), found._repr_html_()):
        assert "The other side can exploit your learner" in shown
    assert "&lt;b&gt;$x$&lt;/b&gt;" in found._repr_html_()
    assert "<b>" not in certify.Result("<b>", dict, str)._repr_html_()


def endless():
    rows = []
    rows.append(rows)
    return rows


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: certify.sse(None), "must be the path of an instance"),
        (lambda: certify.sse({1, 2}), "must be the path of an instance"),
        (lambda: certify.sse(np.array(3)), "must be the path of an instance"),
        (lambda: certify.sse(LEADER), "must be a list of rows"),
        (lambda: certify.sse((LEADER, [[1, 0], [1]])), "row 2 has 1 payoffs"),
        (lambda: certify.sse((LEADER, np.full((2, 2), np.nan))), "'nan' is not a number"),
        (lambda: certify.sse((LEADER, [[1j, 0], [0, 0]])), "a complex is not a number"),
        (lambda: certify.sse((LEADER, [[None, 0], [0, 0]])), "has no value"),
        (lambda: certify.sse((LEADER, [[10**5000, 0], [0, 0]])), "more than 1,000 digits"),
        (lambda: certify.sse((LEADER, endless())), "nested more than"),
        (lambda: certify.sse((LEADER, np.zeros((1001, 1000)))), "more than 1,000,000"),
        (lambda: certify.sse("absent.yaml"), "cannot be read"),
        (lambda: certify.sse("a\0b"), "must be the path of a file"),
        (lambda: certify.check(TOY_GAME, c=1), "horizon: is missing"),
        (lambda: certify.check(TOY_GAME, c=-1, horizon=9), "c: must be above 0"),
        (lambda: certify.check(TOY_GAME, c=1, Horizon=9), "Horizon: is not an argument"),
        (lambda: certify.verify(3), "certificate: must be the path"),
        (lambda: certify.verify({}), "is not a certificate"),
        (lambda: certify.report(TOY_GAME), "say where the report goes"),
        (lambda: certify.report(certify.sse(TOY_GAME), output="r.md", c=1), "cannot change"),
        (lambda: certify.audit(INSTANCES / "market-log.csv", horizon=200), "mechanism"),
        (lambda: certify.simulate(INSTANCES / "toy.yaml", leader=3), "leader"),
        (lambda: certify.simulate(INSTANCES / "toy.yaml", follower=3), "follower"),
        (lambda: certify.simulate(INSTANCES / "toy.yaml", seeds="many"), "seeds"),
        (lambda: certify.sweep(INSTANCES / "toy.yaml", ["c"]), "over"),
        (lambda: certify.sweep(INSTANCES / "toy.yaml", {"c": None}), "c"),
        (lambda: certify.simulate_market(TOY_GAME), "market"),
        (lambda: certify.reproduce("table2"), "did you mean `table1`"),
    ],
)
def test_bad_input_raises_one_error_type(call, message):
    with pytest.raises(certify.InputError, match=message):
        call()


def test_every_public_name_exists_and_no_other():
    assert all(getattr(certify, name).__doc__ for name in certify.__all__)
    assert not hasattr(certify, "instance_of")
