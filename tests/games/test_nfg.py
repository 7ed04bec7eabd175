import csv
from fractions import Fraction

import pytest
from support import SHARED, run

from certify.games.readers.nfg import parse_nfg
from certify.jobs.instance.reader import read_instance
from certify.model.errors import InputError

GAMBIT = SHARED / "games" / "gambit"
COUNTS = '{ 2 3 } "a comment"'
LABELS = '{ { "up" "say \\"hi\\"" } { "l" "m" "r" } }'
FLAT = "1 -1  2 -2  3 -3  4 -4  1/2 0.5  0 0"
OUTCOMES = '{ { "" 1, -1 } { "b" 2 -2 } { "" 3, -3, } { "}" 4,-4 } { "" 1/2 .5 } } 1 2 3 4 5 0'


def nfg(strategies=LABELS, body=FLAT):
    return f'NFG 1 R "Duel" {{ "Ann" "Bob" }}\n{strategies}\n{body}\n'


@pytest.mark.parametrize("strategies", [COUNTS, LABELS])
@pytest.mark.parametrize("body", [FLAT, OUTCOMES])
def test_either_header_goes_with_either_body(strategies, body):
    game = parse_nfg(nfg(strategies, body), "x").game
    assert game.leader.rows() == [[1, 3, Fraction(1, 2)], [2, 4, 0]]
    assert game.follower.rows() == [[-1, -3, Fraction(1, 2)], [-2, -4, 0]]
    assert game.leader_actions == (("up", 'say "hi"') if strategies == LABELS else None)


@pytest.mark.parametrize("player", ["2", "bob"])
def test_player_two_may_lead(tmp_path, player):
    (tmp_path / "duel.nfg").write_text(nfg())
    (tmp_path / "i.yaml").write_text(f"game: duel.nfg\nleading_player: {player}\n")
    instance = read_instance(tmp_path / "i.yaml")
    assert instance.name == "Duel"
    assert instance.game.leader.rows() == [[-1, -2], [-3, -4], [Fraction(1, 2), 0]]
    assert instance.game.follower.rows() == [[1, 2], [3, 4], [Fraction(1, 2), 0]]
    assert instance.game.leader_actions == ("l", "m", "r")


def test_empty_and_repeated_labels_become_distinct():
    game = parse_nfg(nfg('{ { "a" "a" } { "" "x" "(1)" } }'), "x").game
    assert game.leader_actions == ("a (1)", "a (2)")
    assert game.follower_actions == ("(1)", "x (2)", "(1) (3)")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('NFG 1 R "" { "a" "b" } { 2 1 } 1 2 3 4 5', "x:1: 4 payoffs expected, 5 found"),
        ('NFG 1 R "" { "a" "b" } { 2 1 } 1 2 3', "4 payoffs expected, 3 found"),
        ('NFG 1 R "" { "a" "b" "c" } { 1 1 1 } 1 2 3', "has 3 players"),
        (nfg("{ 1000000000 1000000000 }"), "x:2: expected a count of strategies from 1 to"),
        (nfg("{ 1001 1000 }"), "at most 1,000,000 payoffs"),
        (nfg('{ { } { "a" } }'), "at least one strategy"),
        (nfg(body=OUTCOMES + " 1"), "6 outcome numbers expected, 7 found"),
        (nfg(body=OUTCOMES[:-1] + "6"), "x:3: expected an outcome's number from 0 to 5"),
        (nfg(body='{ { "" 1 2 3 } } 1 1 1 1 1 1'), "after an outcome's two payoffs"),
        (nfg(body="1 2\nNaN"), "x:4: 'NaN' is not a number"),
        (nfg(body="1..2"), "'1..2' is not a number"),
        ('NFG 1 R "open { ', "never closed"),
        ('EFG 2 R "tree"', "is a game tree"),
        ("", "expected `NFG 1 R`"),
    ],
)
def test_refusals(text, message):
    with pytest.raises(InputError) as refusal:
        parse_nfg(text, "x")
    assert message in str(refusal.value)


@pytest.mark.parametrize("name", ["duel.game", "duel.txt", "duel"])
def test_a_gambit_file_is_known_by_its_start(tmp_path, name):
    (tmp_path / name).write_text("\ufeff\n" + nfg())
    assert read_instance(tmp_path / name).game == parse_nfg(nfg(), "x").game


def test_a_long_title_and_backslashes():
    text = nfg(r'{ { "a\\b" "c\\" } { "\alpha" "\\\"" "r" } }')
    read = parse_nfg(text.replace("Duel", "\nBy GAMUT\r\nSeed: 7\n"), "x")
    assert (read.title, read.game.leader_actions) == ("By GAMUT", ("a\\b", "c\\"))
    assert read.game.follower_actions == ("\\alpha", '\\"', "r")


def test_outcome_zero_pays_nothing(tmp_path):
    path = tmp_path / "zero.nfg"
    path.write_text('NFG 1 R "" { "a" "b" } { 2 1 } { { "" 1, 2, } } 0 1')
    assert '"value": "1"' in run("sse", path, "--json").stdout


@pytest.mark.skipif(not GAMBIT.exists(), reason="Gambit's files are not shipped")
def test_gambit_collection_gives_the_known_values_and_verifies(tmp_path):
    rows = list(csv.reader((GAMBIT / "sse.tsv").read_text().splitlines(), delimiter="\t"))[1:]
    assert len(rows) == 44
    saved = tmp_path / "certificate.json"
    for name, value in rows:
        checked = run("check", GAMBIT / name, "--c", "1", "--horizon", "1000", "-o", saved)
        assert checked.exit_code in (0, 1), (name, checked.stderr)
        assert f'"value": "{value}"' in saved.read_text().split('"sse"')[1][:200], name
        assert run("verify", saved).exit_code == 0, name
        saved.unlink()
