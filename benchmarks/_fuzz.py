"""Fuzz one reader: `python -m benchmarks._fuzz READER [libFuzzer's flags]`, with atheris installed.

READER is yaml, csv, nfg, certificate or log. A run takes two minutes, unless it meets an error
other than a refusal, or an input that takes 10 s or 2 GiB; it then saves that input here.
"""

import json
import random
import subprocess
import sys
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory

import atheris

with atheris.instrument_imports(include=["certify"], enable_loader_override=False):
    from certify import verify as verify_file
    from certify.contextual.log import open_log
    from certify.formats.decoder.instance import instance_from_data
    from certify.formats.stored_instance import instance_to_data
    from certify.games.readers.csv_matrix import read_sheet
    from certify.games.readers.nfg import parse_nfg
    from certify.jobs.instance.reader import read_instance
    from certify.model.errors import FalseClaim, InputError, Undecided

INSTANCES = Path(__file__).parent.parent / "instances"
ODD_VALUES = [None, [], {}, "", "0", "-1", "1/3", "9" * 18, "1/" + "9" * 40, 0, 3, 1.5, True]


def read_and_store(path):
    instance = read_instance(path)
    try:
        assert instance_from_data(instance_to_data(instance)) == instance
    except InputError as error:
        raise AssertionError("a certificate could not hold this instance") from error


def certificates():
    for name in ("toy", "toy-noisy", "toy-range", "toy-history", "no-gain", "security"):
        command = [sys.executable, "-m", "certify", "check", INSTANCES / f"{name}.yaml", "--json"]
        yield subprocess.run(command, capture_output=True, text=True).stdout


def changed_json(data, max_size, seed):
    """Changing bytes mostly breaks the syntax, so three times in four this changes a value."""
    chance = random.Random(seed)
    with suppress(ValueError, RecursionError):
        root = holder = [json.loads(data)]
        key = 0
        while isinstance(inner := holder[key], dict | list) and inner and chance.random() < 0.9:
            keys = list(inner) if isinstance(inner, dict) else range(len(inner))
            holder, key = inner, chance.choice(keys)
        holder[key] = chance.choice(ODD_VALUES)
        if seed % 4:
            return json.dumps(root[0]).encode()[:max_size]
    return atheris.Mutate(data, max_size)


READERS = {
    "yaml": (read_and_store, (path.read_text("utf-8") for path in INSTANCES.glob("*.yaml"))),
    "csv": (
        read_sheet,
        [
            '"(1,2)","(3..4, 5)"',
            ',a,b\nx,1,"1,200.5"\ny,45%,($3)\n',
            "sep=;\nT\nu\\v;1;Sum\n2;0,5;1/3",
        ],
    ),
    "nfg": (
        lambda path: parse_nfg(path.read_text("utf-8", "replace"), path.name),
        [
            'NFG 1 R "t" { "a" "b" } { 2 1 } "" 1 1/2 -3.5 4e1',
            'NFG 1 D "\\"" { "a" "b" } { { "u" "d" } { "l" } } { { "" 1, 2 } } 0 1',
        ],
    ),
    "certificate": (verify_file, certificates()),
    "log": (
        lambda path: list(open_log(path).rounds()),
        ["round,arm,pulled,reward,x1,x2\n1,a,1,0.5,1,0\n1,b,0,,0,1\n2,a,0,,1,0\n2,b,1,1,0,1\n"],
    ),
}


def fuzz(name, flags, folder):
    read, samples = READERS[name]
    (corpus := folder / "corpus").mkdir()
    for number, sample in enumerate(samples):
        (corpus / str(number)).write_text(sample, encoding="utf-8")

    def attempt(data):
        (path := folder / f"input.{name}").write_bytes(data)
        with suppress(InputError, FalseClaim, Undecided):
            read(path)

    arguments = [sys.argv[0], str(corpus), "-max_total_time=120", "-timeout=10", *flags]
    mutator = {"custom_mutator": changed_json} if name == "certificate" else {}
    atheris.Setup(arguments, attempt, **mutator)
    atheris.Fuzz()


if __name__ == "__main__":
    if len(sys.argv) < 2 or sys.argv[1] not in READERS:
        sys.exit(__doc__)
    with TemporaryDirectory() as scratch:
        fuzz(sys.argv[1], sys.argv[2:], Path(scratch))
