"""The audit's time per row and its peak memory, as a log grows to a million rows."""

import json
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks._processes import measured

ARMS = 5
ROWS = {"ggtm": (10**4, 10**5, 10**6), "optgtm": (10**4, 10**5)}
RULES = {"ggtm": "--theta=1,1,0.8,1,1", "optgtm": "--radius=6"}
MARKET = {
    "theta": [1, 1, 0.8, 1, 1],
    "users": "signed",
    "noise": 0.5,
    "radius": 6,
    "sellers": [{"features": [0.1 if j == i else -0.1 for j in range(5)]} for i in range(ARMS)],
}


def _certify(*arguments: object) -> tuple[float, float]:
    return measured(sys.executable, "-m", "certify", *arguments)


def main() -> None:
    with TemporaryDirectory() as folder:
        market, log, saved = (Path(folder) / name for name in ("m.json", "log.csv", "audit.json"))
        start_up = _certify("audit", "--help")[0]
        for mechanism, sizes in ROWS.items():
            for rows in sizes:
                horizon = rows // ARMS
                market.write_text(json.dumps(MARKET | {"learner": mechanism, "horizon": horizon}))
                _certify("simulate", market, "--seeds", 1, "--log", log)
                flags = "--horizon", horizon, RULES[mechanism], "-o", saved
                seconds, memory = _certify("audit", log, *flags)
                # A breach or a removal would spare the audit some of its work.
                certificate = json.loads(saved.read_text())
                assert certificate["platform"]["followed_rule"] and not certificate["removed"]
                print(
                    f"{mechanism}, {rows:>9,} rows of 5 features: {seconds:5.1f} s, "
                    f"{(seconds - start_up) / rows * 1e6:4.0f} µs per row, {memory:.0f} MiB"
                )
