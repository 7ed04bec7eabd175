"""No output replaces an input or a protected file, or is cut short in silence."""

import os
import pickle
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from support import INSTANCES, run

import certify

TOY = INSTANCES / "toy.yaml"
AUDIT = "audit log.csv --horizon 200 --mechanism optgtm --radius 1"


def contents():
    return {path: path.read_bytes() for path in Path().iterdir()}


@pytest.fixture(autouse=True)
def inputs(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("l.csv").write_text("0,0\n1,0")
    Path("f.csv").write_text("1,0\n0.45,0.55")
    Path("i.yaml").write_text(
        "leader_payoffs: l.csv\nfollower_payoffs: f.csv\nhorizon: 99\nucb: {c: 1}"
    )
    shutil.copy(INSTANCES / "market-log.csv", "log.csv")
    shutil.copy(INSTANCES / "market-switch.yaml", "market.yaml")
    certify.sse(TOY).save("c.json")


@pytest.mark.parametrize("link", [Path.hardlink_to, Path.symlink_to])
@pytest.mark.parametrize(
    ("command", "output", "source"),
    [
        ("check i.yaml -o", "x.json", "i.yaml"),
        ("sse i.yaml -o", "x.json", "f.csv"),
        ("simulate i.yaml --trace", "x.csv", "l.csv"),
        ("simulate market.yaml --horizon 10 --log", "x.csv", "market.yaml"),
        ("sweep i.yaml --over c=1 -o", "x.csv", "f.csv"),
        ("sweep i.yaml --over c=1 --plot", "x.png", "f.csv"),
        ("report c.json -o", "x.html", "c.json"),
        ("export c.json -o", "x.v", "c.json"),
        (AUDIT + " -o", "x.json", "log.csv"),
    ],
)
def test_no_command_replaces_an_input_under_any_name(link, command, output, source):
    link(Path(output), source)
    before = contents()
    result = run(*command.split(), output)
    assert (result.exit_code, contents()) == (2, before)
    assert f"the input {source} would be overwritten" in result.stderr


def test_a_copy_of_an_input_that_is_given_too_is_an_input():
    shutil.copy("l.csv", "f.csv")
    assert "would be overwritten" in run("sse", "i.yaml", "-o", "f.csv").stderr


def test_no_function_or_result_replaces_an_input():
    before = contents()
    for call in (
        lambda: certify.sse("i.yaml").save("i.yaml"),
        lambda: certify.simulate("i.yaml", "sse", trace=Path("l.csv").absolute()),
        lambda: certify.sweep("i.yaml", {"c": [1]}, output="./f.csv"),
    ):
        with pytest.raises(certify.InputError, match="would be overwritten"):
            call()
    assert contents() == before
    certify.verify("c.json")
    certify.sse("i.yaml").save("c.json")  # What an earlier call read is no input of this one.
    assert contents() != before
    assert pickle.loads(pickle.dumps(certify.sse)) is certify.sse


@pytest.mark.parametrize(("mode", "code"), [(0o600, 0), (0o664, 0), (0o444, 2)])
def test_a_mode_is_kept_and_a_read_only_file_refused(mode, code):
    (path := Path("out.json")).touch()
    path.chmod(mode)
    result = run("sse", TOY, "-o", path)
    assert (result.exit_code, path.stat().st_mode & 0o777) == (code, mode)
    assert ("read-only" in result.stderr) == (path.read_text() == "") == bool(code)


def shell(line, unbuffered=""):
    line = line.replace("certify", f"{shlex.quote(sys.executable)} -B -m certify")
    env = os.environ | {"PYTHONUNBUFFERED": unbuffered}
    return subprocess.run(["bash", "-c", line], capture_output=True, text=True, env=env)


@pytest.mark.parametrize("unbuffered", ["", "1"])
def test_a_full_disk_is_an_error(unbuffered):
    result = shell("ulimit -f 1; certify schema instance > out", unbuffered)
    assert result.returncode == 2
    assert result.stderr == "error: standard output: cannot be written: File too large\n"


def test_a_full_disk_leaves_the_old_file():
    before = contents()
    result = shell("ulimit -f 0; certify init new.yaml")
    assert (result.returncode, contents()) == (2, before)
    assert "new.yaml: cannot be written: File too large" in result.stderr


def test_closed_streams():
    result = shell("certify verify c.json 2>&-")
    assert (result.returncode, result.stdout[:11]) == (0, "Every claim")
    assert shell("certify verify absent.json 2>&-").returncode == 2
    assert shell("certify --version >&-").returncode == 2
    result = shell("set -o pipefail; certify --help | true")
    assert (result.returncode in (0, 141), result.stderr) == (True, "")
