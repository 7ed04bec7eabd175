"""Hostile and extreme inputs, each in a process with capped memory and time."""

import json
import resource
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory
from time import perf_counter

MEMORY, SECONDS = 2 * 2**30, 120
TOY = (Path(__file__).parent.parent / "instances" / "toy.yaml").read_text(encoding="utf-8")
LEARNER = "horizon: 1e6\nucb: {c: 1}\n"


def _cap_memory() -> None:
    resource.setrlimit(resource.RLIMIT_AS, (MEMORY, MEMORY))


def certify(*arguments: object) -> subprocess.CompletedProcess[str]:
    command = [sys.executable, "-m", "certify", *map(str, arguments)]
    return subprocess.run(
        command, capture_output=True, text=True, timeout=SECONDS, preexec_fn=_cap_memory
    )


def instances() -> Iterator[tuple[str, str, str]]:
    yield "a huge exponent", "a.yaml", TOY.replace("0.45", "1e-10000000")
    yield "ten million digits", "a.yaml", TOY.replace("0.45", "7" * 10**7)
    bomb = "".join(f"- &a{k + 1} [{', '.join([f'*a{k}'] * 9)}]\n" for k in range(12))
    yield "an alias bomb", "a.yaml", "leader_payoffs:\n- &a0 [1]\n" + bomb
    yield "deep nesting", "a.yaml", "leader_payoffs: " + "[" * 10**6
    yield "10^9 strategies", "a.nfg", 'NFG 1 R "" { "a" "b" } { 1000000000 2 } 1 2'
    sides = "defender: {covered: 1, uncovered: 0}, attacker: {covered: 0, uncovered: 1}"
    targets = "".join(f"  - {{name: t{k}, {sides}}}\n" for k in range(50_001))
    yield (
        "50,001 targets",
        "a.yaml",
        f"{LEARNER}security:\n  resources: 50\n  targets:\n{targets}",
    )
    long = TOY.replace("c: 0.13", "c: 1000").replace("200000", "1e18")
    yield "too many rival plays", "a.yaml", long.replace("rounds: 1000", "rounds: 1e15")


def certificates(folder: Path) -> Iterator[tuple[str, str, str]]:
    (folder / "toy.yaml").write_text(TOY, encoding="utf-8")
    honest = certify("check", folder / "toy.yaml", "--json").stdout
    for name, digits, count in (("one", 10**7, 1), ("a thousand", 99_000, 1000)):
        data = json.loads(honest)
        data["sse"]["mix"] = ["7" * digits] * count
        yield f"{name} enormous witness{'es' * (count > 1)}", "a.json", json.dumps(data)
    data = json.loads(honest)
    for cell in data["bounds"]["ceiling_witness"]["cells"]:
        cell["rate"] = "1/" + "7" * 99_000
    yield "long witnesses in many steps", "a.json", json.dumps(data)


def main() -> None:
    print(f"each under {MEMORY >> 30} GiB and {SECONDS} s")
    with TemporaryDirectory() as name:
        folder = Path(name)
        for command, cases in (("check", instances()), ("verify", certificates(folder))):
            for case, file, text in cases:
                (folder / file).write_text(text, encoding="utf-8")
                start = perf_counter()
                result = certify(command, folder / file)
                cause = " ".join((result.stderr or result.stdout).split())[-150:]
                print(
                    f"{case}: exit {result.returncode} in {perf_counter() - start:.1f} s\n"
                    f"    {cause.replace(f'{folder}/', '')}",
                    flush=True,
                )
