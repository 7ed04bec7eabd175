import csv
import json
import re
import shutil
import subprocess
from base64 import b64decode
from dataclasses import fields, replace
from functools import cache
from html import unescape
from xml.etree import ElementTree

import pytest
from support import INSTANCES, TOY_GAME, instance_of, run, toy

from certify.followers.ucb.words.figures import _simulated_rounds, plots_of
from certify.jobs.check import check_instance
from certify.jobs.instance.reader import read_instance
from certify.kernel import verify
from certify.model.errors import FalseClaim
from certify.model.progress import silent
from certify.pages.html import page_html
from certify.pages.markdown import page_markdown
from certify.pages.page import Paragraph
from certify.pages.plots import drawing, figure_bytes, label
from certify.reports.latex import latex_table
from certify.reports.page import game_page

NAMES = ["<script>", "=1+1", "[bold]", "$x_1$", "*)", "防御", "</script>-->", r"_a\b{&%#~^|`"]
PLOTS = ["bounds", "simulated", "indices", "total", "margin"]


def awkward(names):
    """The toy game, in which further actions are poor for both players."""
    rest = [0] * (len(names) - 2)
    return {
        "name": names[0] + names[-1],
        "leader_actions": names[:2],
        "follower_actions": names,
        "leader_payoffs": [[0, 0, *rest], [1, 0, *rest]],
        "follower_payoffs": [[1, 0, *rest], [0.45, 0.55, *rest]],
        "horizon": 1000,
        "ucb": {"c": 0.2},
    }


@cache
def certificate_of(name):
    return check_instance(read_instance(INSTANCES / f"{name}.yaml")).certificate


def wordy_page(certificate):
    return game_page(certificate, (), None, {})


def text_of(html):
    body = html[html.index("<main>") : html.index("</main>")]
    return " ".join(unescape(re.sub("<[^>]*>", " ", body)).split())


def svg_texts(svg):
    return [node.text for node in ElementTree.fromstring(svg).iter() if node.tag.endswith("text")]


def data_of(path):
    return list(csv.reader(path.read_text("utf-8-sig").splitlines()))[1:]


@pytest.fixture(scope="module")
def table1(tmp_path_factory):
    """A folder with the page and the figures of the paper's Table 1 setting."""
    folder = tmp_path_factory.mktemp("table1")
    outputs = ["-o", folder / "r.html", "--figures", folder]
    result = run("report", INSTANCES / "toy-table1.yaml", *outputs)
    assert result.exit_code == 0, result.stderr
    return folder


def test_a_page_gives_the_answer_first_and_then_the_exact_numbers(table1):
    html = (table1 / "r.html").read_text()
    text, at = text_of(html), 0
    for part in (
        "The other side can exploit your learner",
        "What should I change?",
        "Ties go to the lowest action",
        "Simulated",
        "is rejected",
        "The follower escapes in round 4,528",
        "one honeypot length, 1,000 rounds",
        "does not make the follower safe",
        "10/11",
        "3,286",
        "-6495/11",
        "certify verify r.html",
    ):
        at = text.index(part, at)
    images = re.findall(r'src="data:image/svg\+xml;base64,([^"]*)"', html)
    saved = [svg_texts((table1 / f"{plot}.svg").read_bytes()) for plot in PLOTS]
    assert [svg_texts(b64decode(image)) for image in images] == saved
    assert all((table1 / f"{plot}.pdf").read_bytes().startswith(b"%PDF") for plot in PLOTS)


def test_the_figures_hold_the_known_numbers(table1):
    indices = [(int(t), float(a) > float(b)) for t, a, b in data_of(table1 / "indices.csv")]
    assert [t for t, target_leads in indices if not target_leads] == [4528]
    margins = {(axis, x): float(y) for axis, x, y in data_of(table1 / "margin.csv")}
    assert margins["c", "0.2"] == margins["honeypot_rounds", "1000"] == pytest.approx(-6495 / 11)
    assert margins["c", "0.13"] == pytest.approx(185215 / 11)
    assert margins["honeypot_rounds", "0"] == pytest.approx(288 / 11)
    totals = [row[:2] for row in data_of(table1 / "total.csv")]
    assert totals[1:3] == [["1002", "0"], ["4527", "3525"]]
    ends = {who: float(x) + 2e6 / 11 for who, _, x in data_of(table1 / "simulated.csv")}
    assert ends["revert"] == pytest.approx(148_930.45, abs=0.01)
    assert ends["sse"] == pytest.approx(90_909.09, abs=0.01)


def test_verify_checks_a_page_and_says_what_it_left_out(table1):
    result = run("verify", table1 / "r.html")
    assert result.exit_code == 0
    assert "not the report's words or plots" in result.stdout


@pytest.mark.parametrize(
    ("old", "new", "code", "message"),
    [
        ('"margin": "-6495/11"', '"margin": "6495/11"', 1, "margin"),
        ('"verdict": "rejected"', '"verdict": "accepted"', 1, "verdict"),
        ('id="certificate"', 'id="other"', 2, "holds no certificate"),
        ("</body>", '<script type="application/json" id="certificate">', 2, "more than one"),
        ("</script>", "", 2, "cut short"),
    ],
)
def test_a_tampered_page_is_neither_verified_nor_drawn(table1, tmp_path, old, new, code, message):
    (page := tmp_path / "t.html").write_text((table1 / "r.html").read_text().replace(old, new))
    for result in (run("verify", page), run("report", page, "-o", tmp_path / "new.html")):
        assert (result.exit_code, message in result.stderr) == (code, True), result.stderr
    assert not (tmp_path / "new.html").exists()


def test_a_stored_certificate_is_drawn_only_if_it_is_true(tmp_path):
    stored, page = tmp_path / "c.json", tmp_path / "c.html"
    run("sse", INSTANCES / "security.yaml", "-o", stored)
    assert run("report", stored, "-o", page).exit_code == 0
    assert re.search("earns -40354/31945.*chance of cover.*T1 ≈0.4749", text_of(page.read_text()))
    first = page.read_bytes()
    (again := tmp_path / "again").mkdir()
    assert run("report", page, "-o", again / "c.html").exit_code == 0
    assert (again / "c.html").read_bytes() == first
    assert "flags cannot change" in run("report", stored, "--c", "1", "-o", page).stderr
    stored.write_text(stored.read_text().replace("-40354/31945", "-40353/31945"))
    assert (run("report", stored, "-o", page).exit_code, page.read_bytes()) == (1, first)


def test_markdown_has_its_images_beside_it_and_verifies(tmp_path):
    page = tmp_path / "my report.md"
    assert run("report", INSTANCES / "no-gain.yaml", "-o", page).exit_code == 0
    text = page.read_text()
    assert "**Nobody gains" in text
    assert r"- Assumption 3.1 fails for buy: whatever the leader plays, walk\_away" in text
    assert re.findall(r"\]\(my%20report_files/(\w+)\.png\)", text) == ["bounds", "simulated"]
    assert (tmp_path / "my report_files" / "bounds.png").read_bytes().startswith(b"\x89PNG")
    for certificate in (page, tmp_path / "my report_files" / "certificate.json"):
        assert run("verify", certificate).exit_code == 0


@pytest.mark.parametrize(
    ("name", "phrases"),
    [
        ("toy", ["over the first 196,237 rounds", "Beats T·V = 181,818"]),
        ("toy-short-lived", ["is accepted", "Not shown to beat T·V"]),
        ("toy-noisy", ["in at least 95% of runs", "lock-in Holds with probability ≥ 0.95"]),
        ("toy-open", ["It is undecided", "Judged on a lower bound", "No lock-in is proved"]),
        ("toy-range", ["The lock-in Proved for every c in the range"]),
        ("toy-history", ["The follower's past", "starts from its past"]),
        ("security", ["covers 2 of 6 targets", "c is in their unit", "--normalize"]),
    ],
)
def test_each_kind_of_answer_is_worded_for_what_was_proved(name, phrases):
    text = text_of(page_html(wordy_page(certificate_of(name))))
    assert [phrase for phrase in phrases if phrase not in text] == []


@pytest.mark.parametrize("name", ["toy", "toy-noisy", "no-gain"])
def test_any_true_part_of_a_certificate_can_be_drawn(name):
    whole, drawn = certificate_of(name), 0
    sections = [field.name for field in fields(whole)][2:]
    parts = [[section] for section in sections] + [sections[k:] for k in range(len(sections))]
    for left_out in parts:
        part = replace(whole, **dict.fromkeys(left_out))
        try:
            verify(part)
        except FalseClaim:
            continue
        drawn += 1
        assert "None" not in text_of(page_html(wordy_page(part))) + latex_table([("", part)])
    assert drawn >= 5


def test_numbers_beyond_floats_get_words_in_place_of_plots():
    game = TOY_GAME | {"leader_payoffs": [[0, 0], ["1e400", 0]]}
    certificate = check_instance(instance_of(**game, horizon=100, ucb={"c": 1})).certificate
    assert list(map(type, plots_of(certificate, silent).values())) == [Paragraph]


def test_a_bonus_too_small_for_floats_shortens_the_simulation():
    assert _simulated_rounds(toy(horizon=10**18)) == 100 * _simulated_rounds(toy(c="1e-40"))


def test_names_stay_text_in_the_terminal_the_page_and_markdown(tmp_path):
    for names in (NAMES[:4], NAMES[4:]):
        (path := tmp_path / "i.json").write_text(json.dumps(awkward(names)))
        printed = run("check", path).stdout
        assert all(name in printed for name in (*names[:2], names[-1]))
        page = wordy_page(check_instance(read_instance(path)).certificate)
        html, markdown = page_html(page), page_markdown(page, "images")
        assert (html.count("<script"), html.count("</script")) == (1, 1)
        assert all(name in text_of(html) for name in names)
        header = next(line for line in markdown.splitlines() if line.startswith("|  |"))
        cells = header[5:-2].split(" | ")
        assert [re.sub(r"\\(.)", r"\1", cell) for cell in cells] == names
        assert not re.search(r"[<>$*\[_`|]", re.sub(r"\\.", "", "".join(cells)))
        for suffix, text in ((".html", html), (".md", markdown)):
            path.with_suffix(suffix).write_text(text)
            assert run("verify", path.with_suffix(suffix)).exit_code == 0


def test_names_stay_text_in_plots():
    with drawing() as figure:
        axes = figure.subplots()
        for name in [*NAMES, "a\x1b\u202e"]:
            axes.plot([], [], label=label(name))
        axes.legend()
    texts = [text.lstrip("\u200b") for text in svg_texts(figure_bytes(figure, "svg"))]
    assert texts[-len(NAMES) - 1 :] == [*NAMES, r"a\x1b\u202e"]


def test_a_table_of_several_instances(tmp_path):
    sources = [INSTANCES / f"{name}.yaml" for name in ("toy", "toy-table1", "no-gain")]
    assert run("report", *sources, "-o", tmp_path / "t.tex").exit_code == 0
    table = (tmp_path / "t.tex").read_text()
    assert r"{toy} & {trust} & $1{,}002$ & $195{,}235$ & $16{,}837.7$ & accepted & yes \\" in table
    assert r"$3{,}525$ & $-590.455$ & rejected & not shown \\" in table
    assert r"{no-{}gain} & -- & -- & -- & -- & rejected & -- \\" in table


@pytest.mark.skipif(
    not (shutil.which("pdflatex") and shutil.which("pdftotext")), reason="needs LaTeX and poppler"
)
def test_names_stay_text_in_latex(tmp_path):
    latin = [name for name in NAMES if name.isascii() and "_" not in name] + ["$x1$ &%#{} a--b"]
    far = check_instance(toy(c="sqrt(2)", horizon=10**18)).certificate
    rows = [(name, certificate_of("toy-noisy")) for name in latin] + [(NAMES[-1], far)]
    preamble = r"\documentclass{article}\usepackage{booktabs}\begin{document}"
    (tmp_path / "t.tex").write_text(preamble + latex_table(rows) + r"\end{document}")
    for command in ("pdflatex -halt-on-error t.tex", "pdftotext -layout t.pdf"):
        subprocess.run(command.split(), cwd=tmp_path, check=True, capture_output=True)
    text = "".join((tmp_path / "t.txt").read_text().split())
    assert [name for name in latin if name.replace(" ", "") not in text] == []
    assert "XeLaTeX" in latex_table([("防御", far)])
    signs = "".join(map(chr, [*range(0xA0, 0x530), *range(0x1E00, 0x2200), 0x9632, 0x1F600]))
    table = latex_table([(signs[at : at + 100], far) for at in range(0, len(signs), 100)])
    (tmp_path / "t.tex").write_text(preamble + table + r"\end{document}")
    subprocess.run(["pdflatex", "-halt-on-error", "t.tex"], cwd=tmp_path, check=True)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ([], "say where the report goes"),
        (["-o", "r.pdf"], "end the name in one of .html"),
        (["-o", "absent/r.html"], "there is no folder absent"),
        (["other.yaml", "-o", "r.html"], "a .tex table takes several"),
    ],
)
def test_a_bad_output_is_refused_before_the_input_is_read(arguments, message):
    result = run("report", "absent.yaml", *arguments)
    assert (result.exit_code, message in result.stderr) == (2, True)
