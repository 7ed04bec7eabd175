import hashlib
import tracemalloc
from fractions import Fraction

import duckdb
import pytest
from markets import GGTM_FLAGS, audited, liar_rounds, write_log
from support import run

from certify.contextual.log import open_log
from certify.kernel.markets.audit import replay
from certify.kernel.markets.values import MarketLog, PlatformRules
from certify.model.errors import InputError

HEADER = "round,arm,pulled,reward,x1\n"


@pytest.mark.parametrize(
    ("rows", "line", "cause"),
    [
        ("1,1,1,0,1\n3,1,1,0,1", 3, "round 2 is missing"),
        ("2,1,1,0,1", 2, "round 1 is missing"),
        ("0,1,1,0,1", 2, "count the rounds from 1"),
        ("1,1,1,0,1\n2,1,1,0,1\n1,1,1,0,1", 4, "round 1 is repeated"),
        ("1,1,1,0,1\n1,1,1,0,1", 3, "repeats arm '1' of line 2"),
        ("1,1,1,0,1\n1,2,1,0,1", 3, "second pull; the first is on line 2"),
        ("1,1,0,,1\n1,2,1,,1", 3, "reward of round 1 is missing"),
        ("1,1,1,NaN,1", 2, "reward of round 1 is missing"),
        ("1,1,1,0,1\n1,2,0,0.5,1", 3, "has a reward, but was not pulled"),
        ("1,1,1,0,1\n1,2,0,,1\n2,1,1,0,1\n3,2,1,0,1", 5, "row in round 2 is missing"),
        ("1,1,1,0,1\n2,2,1,0,1", 3, "row in round 1 is missing"),
        ("1,1,1,0,", 2, "has no features"),
        ("1,1,2,0,1", 2, "neither 1 nor 0"),
        ("1,,1,0,1", 2, "arm: write a number"),
        ("1,1,1,0,inf", 2, "x1: 'inf' is not a number"),
        ("1,1,1,0,1e9999", 2, "exponent"),
        ("1,1,1,0,5,1", 2, "more cells"),
        ("1.5,1,1,0,1", 2, "not a whole number"),
    ],
)
def test_a_broken_log_names_its_row(tmp_path, rows, line, cause):
    path = tmp_path / "log.csv"
    path.write_text(HEADER + rows + "\n")
    result = run("audit", path, *GGTM_FLAGS)
    assert result.exit_code == 2
    assert f"log.csv:{line}: " in result.stderr
    assert cause in result.stderr


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "has no header"),
        ("1,1,1,0,1\n", "has no header"),
        ("time,item_id,click\n1,A,0\n", "goes to `certify monitor`"),
        (HEADER, "no rounds"),
        ("round,arm,reward,x1\n", "`pulled` is missing"),
        ("round,arm,pulled,reward\n", "`x1` is missing"),
        ("round,arm,pulled,reward,x1,x3\n", "`x2` is missing"),
        ("round,arm,pulled,reward,x1,X1\n", "`x1` is repeated"),
        ("round,arm,pulled,reward,x0,x1\n", "from x1"),
    ],
)
def test_a_bad_header(tmp_path, text, cause):
    (tmp_path / "log.csv").write_text(text)
    result = run("audit", tmp_path / "log.csv", *GGTM_FLAGS)
    assert (result.exit_code, cause in result.stderr) == (2, True), result.stderr


def each_row(change):
    return lambda text: "\n".join(",".join(change(row.split(","))) for row in text.splitlines())


SAVED = {
    "european": lambda text: text.replace(",", ";").replace(".", ","),
    "windows": lambda text: "\ufeff" + text.replace("\n", "\r\n"),
    "title": lambda text: "Pull log, March\n\n" + text + ",,,,\n",
    "capitals": str.upper,
    "percent": lambda text: text.replace("0.75", "75%").replace("0.25", "2.5E-01"),
    "flags": each_row(lambda c: [*c[:2], {"1": "TRUE", "0": "FALSE"}.get(c[2], c[2]), *c[3:]]),
    "floats": each_row(lambda c: [cell + ".0" * cell.isdigit() for cell in c]),
    "not available": lambda text: text.replace(",,", ",NA,"),
    "reward repeated": lambda text: text.replace("0,,", "0,0.25,"),
    "reordered, with a note": each_row(lambda c: ["note", *c[::-1]]),
    "joined": lambda text: text.replace("\n50,", "\n" + HEADER + "50,"),
    "empty rows of a removed arm": lambda text: text + "100,2,0\n",
}


@pytest.mark.parametrize("form", SAVED)
def test_a_log_as_people_save_it(tmp_path, form):
    clean, saved = write_log(tmp_path / "clean.csv", liar_rounds()), tmp_path / "saved.csv"
    saved.write_text(SAVED[form](clean.read_text()), encoding="utf-8", newline="")
    expected, found = audited(clean), audited(saved)
    assert expected["log"].pop("sha256") != found["log"].pop("sha256")
    assert found == expected


def test_arms_keep_the_logs_own_labels_and_stay_text(tmp_path):
    path = tmp_path / "log.csv"
    path.write_text(HEADER + "1,0,0,,0\n1,\x1b[2Jshop,1,-9,1\n")
    certificate = audited(path)
    assert (certificate["survivors"][0]["arm"], certificate["removed"][0]["arm"]) == (
        0,
        "\x1b[2Jshop",
    )
    assert "\x1b" not in run("audit", path, *GGTM_FLAGS).stdout


def test_spacing_and_accents_do_not_split_a_name(tmp_path):
    path = tmp_path / "log.csv"
    path.write_text(HEADER + "1,Café Uno,1,0,0\n2,Cafe\u0301\u00a0Uno,1,0,0\n", encoding="utf-8")
    assert [(s["arm"], s["pulls"]) for s in audited(path)["survivors"]] == [("Café Uno", "2")]


def test_a_log_that_changes_while_it_is_read_is_refused(tmp_path):
    path = write_log(tmp_path / "log.csv", liar_rounds())
    log = open_log(path)
    write_log(path, liar_rounds(34))
    with pytest.raises(InputError, match="changed while it was read"):
        list(log.rounds())


def test_an_audit_holds_one_round_at_a_time(tmp_path):
    log, held = open_log(write_log(tmp_path / "log.csv", [((0.75, 0.25), 1, 0.75)] * 900)), []

    def watched():
        for t, round_ in enumerate(log.rounds()):
            if t % 299 == 0:
                held.append(tracemalloc.get_traced_memory()[0])
            yield round_

    tracemalloc.start()
    try:
        replay(
            MarketLog(log.sha256, watched), PlatformRules("ggtm", 900, Fraction(0), (Fraction(1),))
        )
    finally:
        tracemalloc.stop()
    assert held[-1] < held[1] + 30_000  # keeping the rounds would take ten times that


@pytest.mark.parametrize("name", ["log.csv.gz", "log.parquet", "log.jsonl", "log.jsonl.gz"])
def test_each_file_type_gives_the_same_audit(tmp_path, name):
    def saved(rounds):
        plain = write_log(tmp_path / "plain.csv", rounds)
        kind = "parquet" if "parquet" in name else "json" if "json" in name else "csv"
        duckdb.execute(f"COPY (FROM '{plain}') TO '{tmp_path / name}' (FORMAT {kind})")
        return plain, tmp_path / name

    plain, path = saved([((0.75, 1.125), 2, 0.1 + 0.2)] * 40)
    expected, found = audited(plain), audited(path)
    assert found["log"].pop("sha256") == hashlib.sha256(path.read_bytes()).hexdigest()
    del expected["log"]["sha256"]
    assert found == expected and found["removed"]
    _, path = saved([((1, 1), 1, 0), ((1, 1), 1, "")])
    place = 4 if "csv" in name else 3
    assert f"{name}:{place}: the reward of round 2" in run("audit", path, *GGTM_FLAGS).stderr


def test_skipped_rows_are_noted_in_one_line(tmp_path):
    (path := tmp_path / "log.csv").write_text(f"Export\nMay\n{HEADER}1,1,1,0,1\n{HEADER}2,1,1,0,1")
    (note,) = run("audit", path, *GGTM_FLAGS, "--json").stderr.splitlines()[3:]
    assert note.endswith("skipped 2 rows above the header and 1 repeat of the header.")
    assert "skipped" not in run("audit", write_log(path, liar_rounds()), *GGTM_FLAGS).stdout
