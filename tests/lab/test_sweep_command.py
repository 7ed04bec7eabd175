"""`certify sweep`: its axes, its figures, its table and its plot."""

import csv
import io
import json
from fractions import Fraction
from xml.etree import ElementTree

import numpy as np
import pytest
from support import INSTANCES, run

import certify
from certify.lab.sweep.axes import read_axes
from certify.lab.sweep.plot import _colours
from certify.lab.sweep.point import CERTIFIED

TOY = INSTANCES / "toy.yaml"


def swept(game, flags):
    result = run("sweep", game, *flags.split(), "--workers", 1)
    assert result.exit_code == 0, result.output
    return list(csv.DictReader(io.StringIO(result.stdout)))


def column(rows, name):
    return [row[name] for row in rows]


@pytest.mark.parametrize(
    ("axis", "given", "values"),
    [
        ("noise", "0..0.3:4", [0, Fraction(1, 10), Fraction(1, 5), Fraction(3, 10)]),
        ("noise", "[0.5, Bernoulli,]", [Fraction(1, 2), "bernoulli"]),
        ("horizon", "1e3..1e6:4:log", [10**3, 10**4, 10**5, 10**6]),
        ("horizon", "10..11:5; 200_000", [10, 11, 200_000]),
        ("history", range(3), [0, 1, 2]),
        ("c", "sqrt(2), 0.1", [2, Fraction(1, 100)]),
        ("c", np.array([0.1, 0.5]), [Fraction(1, 100), Fraction(1, 4)]),
    ],
)
def test_an_axis_is_read_exactly(axis, given, values):
    assert read_axes({axis: given}) == {axis: values}


def test_two_axes_give_a_row_for_each_pair():
    rows = swept(TOY, "--over c=0.13,0.2 --over honeypot-rounds=0,1000 --measure lock_in,verdict")
    assert [list(row.values()) for row in rows[1:]] == [
        ["0.13", "1000", "195235", "accepted", ""],
        ["0.2", "0", "308", "accepted", ""],
        ["0.2", "1000", "3525", "rejected", ""],
    ]


@pytest.mark.parametrize(
    ("axis", "value", "keys"),
    [
        ("horizon", 5000, {"horizon": 5000}),
        ("noise", "0.0001", {"noise": {"sigma": "0.0001"}}),
        ("history", 10, {"history": {"counts": [10, 10], "means": ["0.5", "0.5"]}}),
    ],
)
def test_a_point_is_what_check_and_simulate_say(axis, value, keys):
    swept = certify.sweep(TOY, {axis: [value]}, [*CERTIFIED, "total"], workers=1)
    point = dict(zip(swept.columns, swept.rows[0], strict=True))
    certificate = certify.check(TOY, **keys)
    assert (point["verdict"], point["lock_in"]) == (certificate.verdict, certificate.lock_in.rounds)
    assert point["total"] == certify.simulate(TOY, **keys).runs[0].total
    # Rounding keeps each a true bound.
    bounds, (least, most) = certificate.bounds, certificate.gain
    for low, high in (
        (point["margin"], certificate.margin),
        (point["floor"], bounds.floor),
        (bounds.ceiling, point["ceiling"]),
        (point["floor_gain"], least),
        (most, point["ceiling_gain"]),
        (point["follower_at_least"], bounds.follower_at_least),
    ):
        assert 0 <= high - low < 1e-8


def test_followers_and_their_settings_are_axes():
    rows = swept(TOY, "--over follower=ucb,window --over window=100,2e5 --measure escape_round")
    assert column(rows, "escape_round")[:2] == ["196238.0"] * 2
    assert float(rows[2]["escape_round"]) < 1102
    assert rows[3]["escape_round"] == "196238.0"


def test_a_note_says_why_a_figure_is_missing_or_partial():
    short, fine, long = swept(TOY, "--over horizon=500,2e5,1e18 --measure lock_in,escape_round")
    assert "shorter than the honeypot" in short["note"]
    assert fine["note"] == ""
    assert (long["lock_in"], long["escape_round"]) == ("195235", "")
    assert "limit" in long["note"]
    (noisy,) = swept(TOY, "--over noise=0.01 --seeds 3 --measure total,escape_round")
    assert float(noisy["total_low"]) < float(noisy["total"]) < float(noisy["total_high"])
    assert noisy["note"] == "escape_round is the mean of the 1 in 3 runs that have one"
    exp3, softmax = swept(TOY, "--over follower=exp3,softmax --measure margin,total")
    assert (exp3["margin"], exp3["note"]) == ("", "the honeypot-and-trap test is not about exp3")
    assert softmax["note"].startswith("certified figures are about ucb, exp3")


def test_json_holds_the_same_points():
    result = run("sweep", TOY, "--over", "c=0.2", "--measure", "lock_in", "--json")
    expected = {"axes": ["c"], "points": [{"c": 0.2, "lock_in": 3525, "note": None}]}
    assert json.loads(result.stdout) == expected


@pytest.mark.parametrize("more", [[], ["--over", "horizon=100,1000"]], ids=["curve", "phases"])
def test_a_plot_keeps_a_name_as_text(more, saved, tmp_path):
    name, plot = "=1+1 [bold] $x_1$ 防御 <b>", tmp_path / "plot.svg"
    flags = "--over", "c=0.1,0.5", "--measure", "verdict,gain", "--workers", 1, "--plot", plot
    assert run("sweep", saved(name=name), *flags, *more).exit_code == 0
    texts = {text.text for text in ElementTree.parse(plot).iterfind(".//{*}text")}
    assert {f"{name}: trap against ucb", "Appendix D's verdict (certified)", "c"} <= texts
    assert ("horizon" in texts) == bool(more)


@pytest.mark.parametrize("gains", [[0.09, 0.091], [-0.5, -0.4], [-0.1, 0.5]])
def test_white_means_no_gain(gains):
    shades, norm = _colours("gain", np.array(gains))
    assert norm(0) == {"Reds": 0, "RdBu_r": 0.5, "Blues_r": 1}[shades]


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        ("", "name what to vary"),
        ("other.yaml --over c=1", "run `certify report"),
        ("--over c", "has no `=`"),
        ("--over c=", "has no values"),
        ("--over T=100", "use one of: c, horizon"),
        ("--over c=0,1", "above 0"),
        ("--over c=0.1..0.5", "FROM..TO:POINTS"),
        ("--over noise=0..1:3:log", "log range"),
        ("--over horizon=200,000", "a comma separates two values"),
        ("--over horizon=1,2", "must be from 3"),
        ("--over c=0.1..1:1e9", "from 2 to 100,000"),
        ("--over c=0.1..1:400 --over horizon=1e4..1e6:400", "at most 100,000 points"),
        ("--over c=1 --over c=2", "repeated"),
        ("--over c=1 --c 2", "keep one"),
        ("--over window=9 --follower window --set window=5", "keep one"),
        ("--over window=9", "no parameter of ucb"),
        ("--over c=1 --measure flor", "did you mean `floor`"),
        ("--over c=1 --seeds 3 --measure margin", "depend on no leader"),
        ("--over c=1 -o out.xlsx", "end its name in .csv"),
        ("--over c=1 -o absent/out.csv", "there is no folder"),
        ("--over c=1 --plot out.jpg", ".png, .svg or .pdf"),
        ("--over c=1 --over noise=0 --over history=0 --plot out.png", "one or two axes"),
        ("--over c=1 --scheduler=", "is empty"),
    ],
)
def test_bad_input_is_refused_before_any_work(flags, message, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    result = run("sweep", TOY, *flags.split())
    assert (result.exit_code, result.stdout) == (2, "")
    assert message in result.stderr
    assert list(tmp_path.iterdir()) == []
