"""Targets from a sheet, the limits of the coverage form, and what its commands write."""

import csv
import json
from fractions import Fraction

import pytest
from security_games import security_of
from support import INSTANCES, run

import certify
from certify.model import limits
from certify.model.errors import InputError

HEADER = "name,defender_covered,defender_uncovered,attacker_covered,attacker_uncovered\n"
BODY = "gate,1,-4,-1,3.5\ndock,0,-2,-1,1\n"
HARBOUR = INSTANCES / "harbour.yaml"


def game_with(folder, sheet, keys=""):
    (folder / "t.csv").write_text(sheet, encoding="utf-8")
    (folder / "g.yaml").write_text(f"security: {{resources: 1, targets: t.csv}}\n{keys}")
    return folder / "g.yaml"


@pytest.mark.parametrize(
    "sheet",
    [
        "\ufeff" + (HEADER + BODY).replace("\n", "\r\n"),
        (HEADER + BODY).replace(",", ";").replace(".", ","),
        "Port survey\n\n" + HEADER.title().replace("_", " ") + BODY,
        "," + HEADER + "0,gate,1,-4,-1,3.5\n1,dock,0,-2,-1,1\n",
        "attackerUncovered,Covered (attacker),site,zone,defender uncovered,defender covered\n"
        "$3.50,(1),gate,4,-4,1\n1,-1,dock,,-2,0\n",
    ],
)
def test_a_sheet_as_people_save_it(tmp_path, sheet):
    clean = certify.sse(game_with(tmp_path, HEADER + BODY)).data
    assert clean["instance"]["security"]["targets"][0]["attacker"]["uncovered"] == "7/2"
    assert certify.sse(game_with(tmp_path, sheet)).data == clean


@pytest.mark.parametrize(
    ("sheet", "cause"),
    [
        ("", "t.csv:1: has no column `defender_covered`"),
        (HEADER, "t.csv:1: holds no targets"),
        (HEADER.replace("attacker_un", "attacker_") + BODY, "has 2 columns `attacker_covered`"),
        (HEADER + BODY + "gate,0,0,0,0\n", "t.csv:4: the label 'gate' is repeated"),
        (HEADER + BODY + "shed,0,x,0,0\n", "t.csv:4: defender_uncovered: 'x' is not a number"),
        (HEADER + BODY + "shed,0,0,2..1,0\n", "t.csv:4: attacker_covered: '2..1' is a reversed"),
        (HEADER + BODY + "shed,0,0,1,5,2\n", "t.csv:4: has more cells than the header"),
        (HEADER + BODY + "as of May\n", "t.csv:4: has fewer cells"),
        (HEADER + BODY + "Total,1,-6,-2,4.5\n", "the target 'Total' sums or averages"),
        (
            HEADER + "gate,0,0,0..1,1\n",
            "g.yaml:1: security.resources: must be 1 or more, and fewer",
        ),
    ],
)
def test_a_bad_sheet_is_refused_with_its_place(tmp_path, sheet, cause):
    result = run("sse", game_with(tmp_path, sheet))
    assert (result.exit_code, cause in result.stderr) == (2, True), result.stderr


def test_too_many_targets_or_digits_are_refused_at_once(tmp_path, monkeypatch):
    rows = [[1, 0, 0, 10**9 + k] for k in range(4_000)]
    with pytest.raises(InputError, match=r"security\.targets: .* more than 10,000 digits; round"):
        certify.sse({"security": security_of(9, rows)})
    monkeypatch.setattr(limits, "TARGETS", 1)
    assert (
        "t.csv:3: has more than 1 targets" in run("sse", game_with(tmp_path, HEADER + BODY)).stderr
    )


def test_the_assignments_are_saved_with_names_as_text(tmp_path):
    game, saved = game_with(tmp_path, HEADER + BODY.replace("dock", "=1+1")), tmp_path / "a.csv"
    assert run("sse", game, "--assignments", saved).exit_code == 0
    header, *rows = csv.reader(saved.read_text().splitlines())
    assert (header, [name for _, name in rows]) == (["chance", "resource 1"], ["gate", "'=1+1"])
    found = certify.sse(game)
    assert [float(chance) for chance, _ in rows] == pytest.approx(found.sse.coverage)
    assert found.assignments[0] == (found.sse.coverage[0], ("gate",))
    for source, path, cause in (
        (INSTANCES / "toy.yaml", saved, "given by the key `security`"),
        (game, tmp_path / "a.txt", "end its name in .csv"),
        (game, tmp_path / "t.csv", "t.csv"),
    ):
        result = run("sse", source, "--assignments", path)
        assert (result.exit_code, cause in result.stderr) == (2, True)


def test_with_ranges_the_assignments_play_the_robust_commitment():
    found = certify.sse(HARBOUR, uncertainty={"follower": "10%"})
    assert found.robust.value > found.robust.plain_value + 1
    chance = sum(x for x, names in found.assignments if "berth 1" in names)
    assert chance == found.robust.mix[0] != found.robust.plain_mix[0]


def test_a_certificate_verifies_reports_and_is_an_instance_again(tmp_path):
    rows = [[1, -k % 7 - 7, -1, 2 + k % 5] for k in range(120)]
    game = {"security": security_of(12, rows), "horizon": 2_000, "follower": "exp3"}
    certify.check(game).save(saved := tmp_path / "c.json")
    assert "12 of 120 targets covered" in run("verify", saved).stdout
    data, again = json.loads(saved.read_text()), json.loads(run("sse", saved, "--json").stdout)
    assert again["sse"] == data["sse"]
    assert sum(map(Fraction, data["sse"]["coverage"])) == 12
    certify.sse(saved).save(only_v := tmp_path / "v.json")
    assert run("report", only_v, "-o", page := tmp_path / "r.md").exit_code == 0
    assert all(f"| T{k} |" in page.read_text() for k in range(1, 121))
    refused = run("export", saved, "--to", "coq", "-o", tmp_path / "c.v")
    assert (refused.exit_code, "leaves out every claim" in refused.stderr) == (2, True)


def test_appendix_d_is_named_as_left_out():
    result = run("check", HARBOUR, "--horizon", 1_000)
    assert (result.exit_code, "Appendix D, is left out" in result.stdout) == (0, True)
    assert "crane 4 (0.2324)" in " ".join(result.stdout.split())
    assert "left out in coverage form" in run("check", HARBOUR, "--honeypot-rounds", 9).stderr
