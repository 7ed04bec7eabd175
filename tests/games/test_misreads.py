"""A misread table gives a true certificate of the wrong game."""

import csv
import io
import json
from fractions import Fraction
from pathlib import Path

import numpy as np
import pytest
from hypothesis import event, given
from hypothesis import strategies as st
from support import INSTANCES, TOY_GAME, run

import certify
from certify.formats.tree import Source, tree_of
from certify.games.readers.game import GAME_KEYS, read_game

LEADER, FOLLOWER = [[2, 4], [1, 3]], [[1, 0], [0, 1]]
VALUE = Fraction(7, 2)
PAIRS = ',left,right\nup,"(2,1)","(4,0)"\ndown,"(1,0)","(3,1)"'


@pytest.fixture(autouse=True)
def scratch(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def saved(name, text):
    Path(name).write_bytes(text.encode())
    return name


def solved(leader, follower=None, suffix=".csv", **keys):
    keys["follower_payoffs"] = follower and saved("f" + suffix, follower)
    return certify.sse(saved("l" + suffix, leader), **keys)


def described(**keys):
    root = tree_of(keys, Source("test"))
    return read_game(root, root.fields(GAME_KEYS), Path())


def test_accounting_format_and_tab_delimited_text():
    found = solved("$(9.00),$(1.00)\n$1.00,$5.00", "$(9.00),$(1.00)\n$2.00,$1.00")
    assert (found.sse.value, found.data["instance"]["leader_payoffs"][0]) == (
        Fraction(13, 3),
        ["-9", "-1"],
    )
    assert solved("2\t4\r\n1\t3", " $1.00 \t $-   \r\n - € \t$1.00", ".txt").sse.value == VALUE
    assert certify.sse(saved("keys.txt", json.dumps(TOY_GAME))).sse.value == Fraction(10, 11)


@pytest.mark.parametrize(
    ("layout", "cause"),
    [
        ("ours,10,20\nlow,{},{}\nhigh,{},{}", "the first row, 'ours', has the same numbers"),
        ("ours,20,10\nlow,{},{}\nhigh,{},{}", "the first row, 'ours'"),
        ("Sum of x,Column Labels\nRow Labels,5,6\nlow,{},{}\nhigh,{},{}", "row, 'Row Labels'"),
        ("price,a,b\n10,{},{}\n20,{},{}", "the first column, 'price'"),
        ("Unnamed: 0,a,b\n0,{},{}\n1,{},{}", "the first column, 'Unnamed: 0'"),
    ],
)
def test_labels_that_are_numbers_do_not_become_payoffs(layout, cause):
    with pytest.raises(certify.InputError, match=cause):
        solved(layout.format(2, 4, 1, 3), layout.format(1, 0, 0, 1))


@pytest.mark.parametrize("name", ["All", "Grand Total", "Gesamtergebnis", "合計", "Yhteensä"])
@pytest.mark.parametrize("how", ["sum", "mean"])
def test_margins_are_refused_under_any_name(name, how):
    pandas = pytest.importorskip("pandas")
    cells = {"ours": list("uudd"), "theirs": list("abab")}
    frames = [
        pandas.DataFrame(cells | {"x": np.ravel(payoffs)}).pivot_table(
            "x", "ours", "theirs", how, margins=True, margins_name=name
        )
        for payoffs in (LEADER, FOLLOWER)
    ]
    for part in (np.s_[:, :], np.s_[:2, :], np.s_[:, :2]):
        pair = [frame.iloc[part] for frame in frames]
        with pytest.raises(certify.InputError, match=f"'{name}' sums or averages"):
            solved(*(frame.to_csv() for frame in pair))
        with pytest.raises(certify.InputError, match=f"'{name}' sums or averages"):
            certify.sse(pair)


def test_totals_that_are_rounded_come_first_or_are_none():
    with pytest.raises(certify.InputError, match="'Total' sums"):
        solved("Total,3.01,7\nup,2,4\ndown,1,3", "Total,1,1\nup,1,0\ndown,0,1")
    found = solved("none,2,4\nsome,1,3\nall,-9,-9", "none,1,0\nsome,0,1\nall,5,5")
    assert found.sse.value == VALUE
    assert "the row 'all' may be a total" in found.notes[-1]
    assert "the row 3 may be a total" in solved("2,4\n1,3\n3,7", "1,0\n0,1\n1,1").notes[0]


def test_a_bimatrix_gives_the_game_alone_or_for_both_players():
    assert solved(PAIRS).sse.value == solved(PAIRS, PAIRS).sse.value == VALUE
    assert certify.sse({"game": "l.csv"}).sse.value == VALUE
    swapped = solved(PAIRS, leading_player=2).data["instance"]
    assert swapped["follower_payoffs"] == [["2", "1"], ["4", "3"]]
    bare = PAIRS.replace("(", "").replace(")", "")
    for pair, cause in [
        ((PAIRS, "1,0\n0,1"), "holds pairs"),
        (("(2,50);(1,25)",) * 2, "may be one payoff or two"),
        ((bare, bare), "2,1 may be one payoff or two"),
        ((PAIRS.replace('"(4,0)"', "4"),), "needs both payoffs in every cell"),
    ]:
        with pytest.raises(certify.InputError, match=cause):
            solved(*pair)


def test_the_header_of_unnamed_columns_is_read_with_a_warning():
    found = solved("0,1\n2,4\n1,3", "0,1\n1,0\n0,1")
    assert len(found.data["instance"]["leader_payoffs"]) == 3
    assert "the 0, 1 that pandas writes" in found.notes[0]


def test_every_command_tells_what_it_took_as_labels_or_skipped():
    assert solved("2,4\n1,3", "1,0\n0,1").notes == ()
    note = (
        "l.csv: read 2×2 payoffs; took line 3 as labels, took column 2 as labels, "
        "skipped 2 lines without payoffs, skipped 1 empty column."
    )
    assert solved("Ours\n\n,,a,b\n,up,2,4\n,down,1,3", "1,0\n0,1").notes == (note,)
    keys = {"follower_payoffs": "f.csv", "c": 1, "horizon": 50}
    assert certify.sweep("l.csv", {"c": [1]}, ["verdict"], **keys).notes == (note,)
    game = ("l.csv", "--follower-payoffs", "f.csv")
    assert f"note: {note}\n" in run("sse", *game).stdout
    assert note in run("report", *game, "--c", 1, "--horizon", 50, "-o", "t.tex").stdout
    for flags in (["sse", "--json"], ["sweep", "--over", "c=1", "--horizon", 50]):
        result = run(*flags, *game)
        assert note in result.stderr
        assert note not in result.stdout


@pytest.mark.parametrize("log", [INSTANCES / "market-log.csv", "log.parquet", "log.jsonl"])
def test_a_log_is_sent_to_its_command(log):
    result = run("check", saved(log, "{}") if isinstance(log, str) else log)
    assert result.exit_code == 2
    assert all(f"`certify {name}`" in result.stderr for name in ("monitor", "fit", "audit"))


@pytest.mark.parametrize("labels", [(["up", "down"], ["a", "b"]), (None, None)])
def test_data_frames_are_matched_by_label(labels):
    pandas = pytest.importorskip("pandas")
    leader, follower = (pandas.DataFrame(payoffs, *labels) for payoffs in (LEADER, FOLLOWER))
    for moved in (follower.iloc[:, ::-1], follower.iloc[::-1]):
        keys = {"leader_payoffs": leader, "follower_payoffs": moved}
        assert certify.sse(keys).sse.value == certify.sse((leader, moved)).sse.value == VALUE
        assert certify.sse((leader, leader), follower_payoffs=moved).sse.value == VALUE
        assert certify.sse((leader.iloc[::-1, ::-1], moved)).sse.value == VALUE
        assert certify.sse((leader, moved)).data == certify.sse((leader, follower)).data
    mixed = pandas.DataFrame({"a": [2**60 + 1], "b": np.float32([0.45])})
    exact = certify.sse((mixed, mixed)).data["instance"]["leader_payoffs"]
    assert exact == [[str(2**60 + 1), "9/20"]]


def test_an_array_of_pairs_is_read_unless_it_could_be_two_matrices():
    cells = np.stack([[*LEADER, [-9, -9]], [*FOLLOWER, [0, 0]]], axis=-1)
    assert certify.sse(cells).sse.value == VALUE
    assert (
        certify.sse(np.array([[[2, 4, 0], [1, 3, 0]], [[1, 0, 0], [0, 1, 0]]])).sse.value == VALUE
    )
    for doubtful in (cells[:2], cells.swapaxes(0, 1), [[(2, 1), (4, 0)], [(1, 0), (3, 1)]]):
        with pytest.raises(certify.InputError, match="may be two matrices"):
            certify.sse(doubtful)


def test_means_of_zeros_and_ones_lie_between_them():
    keys = TOY_GAME | {"$schema": "s.json", "history": {"counts": [5, 5], "means": [7, -3]}}
    with pytest.raises(certify.InputError, match=r"history.means: 0/1 rewards"):
        certify.sse(keys, noise="bernoulli")
    stored = certify.sse(keys).data
    stored["instance"]["noise"] = "bernoulli"
    assert certify.verify(stored)


def test_a_range_in_a_list_has_its_ends_and_its_place():
    read = described(leader_payoffs=[["-1 .. 1/3", 2]], follower_payoffs=[["0..0", 1]])
    assert read.game.leader.rows() == [[-1, 2]]
    assert read.upper.leader.rows() == [[Fraction(1, 3), 2]]
    assert described(leader_payoffs=[["1..1"]], follower_payoffs=[[1]]).upper is None
    text = "leader_payoffs: [[1, 2]]\nfollower_payoffs:\n- - 1\n  - 0.09..0.07"
    with pytest.raises(certify.InputError, match=r"i.yaml:4: follo.* reversed .*row 1, column 2"):
        certify.sse(saved("i.yaml", text))


# What stands around a positive amount, around a negative one, and for zero.
DRESSES = [
    ("{}", "-{}", None),
    ("+{}", "−{}", None),
    ("{}", "({})", None),
    ("{}", "{}-", None),
    ("${}", "-${}", None),
    ("£{}", "(£{})", None),
    (" $ {} ", " $ ({})", " $ -   "),
    ("{}\xa0€", "-{}\xa0€", "-\xa0€"),
    ("R$ {}", "R$ -{}", "R$ -"),
    ("CHF {}", "CHF –{}", "CHF -"),
    ("{} kr.", "({} kr.)", None),
    ("₹{}", "₹({})", None),
    ("{}%", "-{} %", None),
]
MARKS = [".", ".,", ". ", ".'", ",", ",.", ",\u202f"]
AMOUNTS = st.integers(-3, 3) | st.integers(-(10**7), 10**7)


def spelt(amount, places, marks, dress):
    whole, rest = divmod(abs(amount), 10**places)
    text = f"{whole:,}".replace(",", marks[1:]) + (f"{marks[0]}{rest:0{places}}" if places else "")
    return (amount == 0 and dress[2]) or dress[amount < 0].format(text)


@given(st.data())
def test_any_spelling_and_layout_gives_the_same_game_or_a_refusal(data):
    def one(*choices):
        return data.draw(st.sampled_from(choices))

    m, n, places, marks, dress = one(2, 1, 3), one(2, 3), one(0, 2, 3), one(*MARKS), one(*DRESSES)
    # With no decimals, a bare 1.234 is thousands only between semicolons.
    separator = ";" if marks == ",." and not places else one(*",;\t|")
    cells = st.lists(AMOUNTS, min_size=1, max_size=one(1, 2)).map(sorted)
    rows = st.lists(st.lists(cells, min_size=n, max_size=n), min_size=m, max_size=m)
    games = data.draw(rows), data.draw(rows)
    texts = [
        [["..".join(spelt(x, places, marks, dress) for x in cell) for cell in row] for row in game]
        for game in games
    ]
    if pair := one(None, None, "({}, {})", "({};{})", "{}; {}"):
        texts = [[list(map(pair.format, *both)) for both in zip(*texts, strict=True)]]
    names = one(["up", "R2", "5 days"], ["10", "20", "30"], ["0", "1", "2"])
    corners = (
        ["", "us\\them"] if names[0].isdigit() else ["", "ours", None, "rows", "columns", "no"]
    )
    corner, margin, title = one(*corners), [""] * one(0, 2), one([], [["Our game; 2024"], []])

    def sheet(name, rows):
        if corner not in ("columns", "no"):
            rows = [[label, *row] for label, row in zip(names, rows, strict=False)]
        if corner not in ("rows", "no"):
            rows = [[corner] * (corner not in (None, "columns")) + names[:n], *rows]
        writer = csv.writer(buffer := io.StringIO(), delimiter=separator, quoting=one(0, 1))
        writer.writerows([*title, *(margin + row + margin for row in rows)])
        return saved(name, one("", "\ufeff") + buffer.getvalue())

    keys = ["game"] if pair else TOY_GAME
    try:
        read = described(**{k: sheet(f"{k}.csv", t) for k, t in zip(keys, texts, strict=True)})
    except certify.InputError:
        event("refused")
        return
    unit = 10**places * (100 if "%" in dress[0] else 1)
    for game, end in ((read.game, 0), (read.upper or read.game, -1)):
        meant = [[[Fraction(cell[end], unit) for cell in row] for row in each] for each in games]
        assert [game.leader.rows(), game.follower.rows()] == meant


@pytest.mark.parametrize("dress", DRESSES)
def test_each_spelling_is_accepted(dress):
    unit = 100 * (100 if "%" in dress[0] else 1)
    for marks in MARKS:
        text = "\t".join(spelt(amount, 2, marks, dress) for amount in (123456789, -250, 0))
        read = described(leader_payoffs=saved("l.csv", text), follower_payoffs=[[0, 0, 0]])
        assert read.game.leader.rows() == [[Fraction(123456789, unit), Fraction(-250, unit), 0]]
