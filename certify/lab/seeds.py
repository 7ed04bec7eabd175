"""Many runs at once. A run depends on its seed alone, so the number of threads cannot matter."""

from collections.abc import Sequence
from concurrent.futures import CancelledError
from dataclasses import replace
from threading import Event, Lock

from joblib import Parallel, delayed

from certify.lab.pairing import Pairing, Watcher
from certify.lab.results import Run
from certify.model import job_limits
from certify.model.errors import InputError
from certify.model.progress import Progress


def seed_range(seeds: int, first: int) -> range:
    if type(seeds) is not int or not 1 <= seeds <= job_limits.SEEDS:
        raise InputError(f"seeds: is the number of runs, from 1 to {job_limits.SEEDS:,}")
    if type(first) is not int or first < 0:
        raise InputError("seed: must be a whole number, 0 or more")
    return range(first, first + seeds)


class Meter:
    """Adds up the rounds that all threads have played, and stops them when told to."""

    def __init__(self, progress: Progress, rounds: int) -> None:
        self.stop = Event()
        self._progress, self._rounds, self._played, self._lock = progress, rounds, 0, Lock()

    def add(self, played: int) -> None:
        if self.stop.is_set():
            raise CancelledError
        with self._lock:
            self._played += played
            self._progress("rounds", self._played, self._rounds)


def play_each(jobs: Sequence[tuple[Pairing, int]], workers: int, progress: Progress) -> list[Run]:
    """One run for each pairing and seed."""
    meter = Meter(progress, sum(pairing.match.instance.rounds for pairing, _ in jobs))
    # A user's own code need not be safe in threads, and would hold the interpreter's lock anyway.
    is_shared = all(p.is_compiled for p, _ in jobs)
    try:
        tasks = (delayed(pairing.play)(seed, Watcher(meter.add)) for pairing, seed in jobs)
        return list(
            Parallel(min(workers, len(jobs)) if jobs and is_shared else 1, backend="threading")(
                tasks
            )
        )
    finally:
        meter.stop.set()


def play_all(
    pairings: Sequence[Pairing], seeds: range, workers: int, progress: Progress
) -> list[tuple[Run, ...]]:
    """Each pairing's runs. One that draws nothing is played once."""
    jobs = [(p, seed) for p in pairings for seed in (seeds if p.is_random else seeds[:1])]
    runs = dict(zip(jobs, play_each(jobs, workers, progress), strict=True))
    return [
        tuple(runs.get((p, seed)) or replace(runs[p, seeds[0]], seed=seed) for seed in seeds)
        for p in pairings
    ]
