"""The examples in README.md and docs/ run, and print what the pages say.

Each page runs from top to bottom in a fresh folder that holds a copy of instances/.

- A `console` block holds `$ certify ...` or `$ cat FILE` lines; `> FILE` saves the output. The
  lines below a command must be in its output, in order; `...` matches anything. The exit code
  must be 0, unless the command ends in `# exit N`.
- A `python` block runs, as a doctest if it has `>>>`.
- A block below `<!-- file: NAME -->` is saved as NAME. One below `<!-- not run -->` is skipped.
"""

import doctest
import re
import shlex
import shutil
from pathlib import Path

import pytest
import typer
from support import INSTANCES, ROOT, run

import certify
from certify.cli import app

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
BLOCK = re.compile(r"^(?:<!-- (.*?) -->\n+)?```(\w*)\n((?s:.*?))^```$", re.MULTILINE)


def require_shown(expected, printed):
    text, at = " ".join(printed.split()), 0
    for line in expected.splitlines():
        for piece in " ".join(line.split()).split("..."):
            found = text.find(piece.strip(), at)
            assert found >= 0, f"{line!r} is not in the output, or is out of order:\n{printed}"
            at = found + len(piece.strip())


def run_console(block):
    for example in re.split(r"^\$ ", block.replace("\\\n", " "), flags=re.MULTILINE)[1:]:
        command, _, expected = example.partition("\n")
        words, saved = shlex.split(command, comments=True), None
        if words[-2:-1] == [">"]:
            words, saved = words[:-2], Path(words[-1])
        if words[0] == "cat":
            require_shown(expected, Path(words[1]).read_text(encoding="utf-8-sig"))
            continue
        assert words[0].endswith("certify"), f"put `{command}` in a ```sh block"
        result, stated = run(*words[1:]), re.search(r"# exit (\d+)", command)
        assert result.exit_code == (int(stated[1]) if stated else 0), (command, result.output)
        if saved:
            saved.write_text(result.stdout, encoding="utf-8")
        require_shown(expected, result.stderr if saved else result.output)


def run_python(block, namespace, name):
    if ">>>" not in block:
        exec(compile(block, name, "exec"), namespace)
        return
    test = doctest.DocTestParser().get_doctest(block, namespace, name, name, 0)
    runner = doctest.DocTestRunner(optionflags=doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE)
    failures = []
    assert not runner.run(test, out=failures.append, clear_globs=False).failed, "".join(failures)
    namespace.update(test.globs)


def run_page(text, name):
    namespace = {"__name__": "example"}
    for mark, language, block in BLOCK.findall(text):
        if mark.startswith("file: "):
            Path(mark.removeprefix("file: ")).write_text(block, encoding="utf-8")
        elif language == "console" and mark != "not run":
            run_console(block)
        elif language == "python" and mark != "not run":
            run_python(block, namespace, name)


@pytest.fixture
def folder(tmp_path, monkeypatch):
    shutil.copytree(INSTANCES, tmp_path / "instances")
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_examples(page, folder):
    run_page(page.read_text(encoding="utf-8"), page.name)


@pytest.mark.parametrize(
    "false",
    [
        "```console\n$ certify schema instance\nnever printed\n```",
        "```console\n$ certify verify absent.json\n```",
        "```python\n>>> 1 + 1\n3\n```",
    ],
)
def test_a_false_example_fails(false, folder):
    with pytest.raises(AssertionError):
        run_page(false, "false.md")


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    prose = BLOCK.sub("", page.read_text(encoding="utf-8"))
    for file, anchor in re.findall(r"\]\((?!https?:)([^)#\s]*)(?:#([^)]*))?\)", prose):
        target = page.parent / file if file else page
        assert target.exists(), file
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text(encoding="utf-8"), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", h.lower()).replace(" ", "-") for h in headings]


def test_the_reference_names_every_command_flag_and_public_name():
    commands = (ROOT / "docs" / "commands.md").read_text(encoding="utf-8")
    for name, command in typer.main.get_command(app).commands.items():
        assert f"certify {name}" in commands
        flags = [flag for p in command.params for flag in p.opts if flag.startswith("--")]
        assert [flag for flag in flags if not re.search(rf"{flag}(?![\w-])", commands)] == []
    api = (ROOT / "docs" / "api.md").read_text(encoding="utf-8")
    assert [name for name in certify.__all__ if f"`{name}" not in api] == []
