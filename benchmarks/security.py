"""Security games in coverage form, against one float LP per target in SciPy."""

import resource
import subprocess
import sys
import tempfile
from functools import partial
from pathlib import Path

import numpy as np
from scipy import sparse
from scipy.optimize import linprog

import certify
from benchmarks._games import seconds

TARGETS = 1_000
HEADER = "defender_covered,defender_uncovered,attacker_covered,attacker_uncovered"


def stakes(targets: int) -> np.ndarray:
    """Whole numbers up to 100 in size. Cover helps the defender and harms the attacker."""
    return np.random.default_rng(0).integers(1, 101, (targets, 4)) * [1, -1, -1, 1]


def saved(folder: str, targets: int) -> Path:
    np.savetxt(f"{folder}/{targets}.csv", stakes(targets), "%d", ",", header=HEADER, comments="")
    path = Path(folder, f"{targets}.yaml")
    security = f"{{resources: {targets // 10}, targets: {targets}.csv}}"
    path.write_text(f"security: {security}\nhorizon: 10000000\nucb: {{c: 20}}\n")
    return path


def peer_value(targets: int) -> float:
    """With sparse constraints, and HiGHS."""
    ours, ours_open, theirs, theirs_open = stakes(targets).T.astype(float)
    slopes, each, best = theirs - theirs_open, np.arange(targets), -np.inf
    for j in each:
        own = sparse.coo_array((np.full(targets, slopes[j]), (each, each * 0 + j)), (targets,) * 2)
        found = linprog(
            (ours_open[j] - ours[j]) * (each == j),
            A_ub=sparse.diags(slopes) - own,
            b_ub=theirs_open[j] - theirs_open,
            A_eq=np.ones((1, targets)),
            b_eq=[targets // 10],
            bounds=(0, 1),
        )
        best = max(best, ours_open[j] - found.fun) if found.status == 0 else best
    return best


def whole_check(path: Path, *flags: str) -> str:
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    command = [sys.executable, "-m", "certify", "check", str(path), *flags]
    subprocess.run(command, capture_output=True, check=True)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    spent = after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime
    return f"{spent:.1f} s of CPU; no check so far took over {after.ru_maxrss / 1024:.0f} MB"


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        small, large = (saved(folder, targets) for targets in (TARGETS, 10 * TARGETS))
        value, values = certify.sse(small).sse.value, []  # imports are not timed
        ours, tenfold = (seconds(partial(certify.sse, path), 3) for path in (small, large))
        peer = seconds(lambda: values.append(peer_value(TARGETS)))
        assert abs(values[0] - value) < 1e-6
        print(f"V, read and checked: {ours:.2f} s; SciPy {peer:.1f} s; {peer / ours:.0f}× faster")
        print(f"ten times the targets: {tenfold:.2f} s, {tenfold / ours:.1f}× the time", flush=True)
        print(f"check, ucb: {whole_check(small)}", flush=True)
        for kind in ("epsilon-greedy", "exp3", "swap-hedge", "guard"):
            print(f"check, {kind}: {whole_check(small, '--follower', kind)}", flush=True)
        with small.open("a") as file:
            file.write("uncertainty: {follower: 10%}\n")
        print(f"check, ucb with ranges: {whole_check(small)}")
