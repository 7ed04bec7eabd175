"""How much of our code `certify.verify` loads for the toy's JSON certificate."""

import json
import subprocess
import sys
import tempfile
from collections import Counter
from pathlib import Path
from typing import NamedTuple

import certify

_PROBE = """
import json, sys, certify
certify.verify(sys.argv[1])
print(json.dumps({name: getattr(module, "__file__", None) for name, module in sys.modules.items()}))
"""


class Loaded(NamedTuple):
    lines: dict[str, int]  # by each file's path inside certify/
    packages: set[str]


def loaded_by_verify(certificate: Path) -> Loaded:
    probe = [sys.executable, "-c", _PROBE, str(certificate)]
    modules = json.loads(subprocess.run(probe, capture_output=True, check=True).stdout)
    ours = (Path(file) for name, file in modules.items() if name.partition(".")[0] == "certify")
    root = Path(certify.__file__).parent
    lines = {path.relative_to(root).as_posix(): path.read_bytes().count(b"\n") for path in ours}
    return Loaded(lines, {name.partition(".")[0] for name in modules})


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "toy.json")
        certify.check(Path(__file__).parents[1] / "instances" / "toy.yaml").save(path)
        lines = loaded_by_verify(path).lines
    folders: Counter[str] = Counter()
    for name, count in lines.items():
        folders[name.partition("/")[0]] += count
    parts = ", ".join(f"{folder} {count:,}" for folder, count in folders.most_common())
    print(f"verify loads {folders.total():,} lines of certify: {parts}")


if __name__ == "__main__":
    main()
