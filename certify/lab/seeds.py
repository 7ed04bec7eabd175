"""Many runs at once. A run depends on its seed alone, so the number of threads cannot matter."""

from collections.abc import Sequence
from concurrent.futures import CancelledError, ThreadPoolExecutor, wait
from dataclasses import replace
from threading import Event, Lock

from joblib import cpu_count

from certify.lab.built_in import BuiltIn
from certify.lab.match import Watcher
from certify.lab.own import Own
from certify.lab.results import Run
from certify.model import limits
from certify.model.errors import InputError
from certify.model.progress import Progress

Player = BuiltIn | Own
_WAKE_SECONDS = 0.1


def seed_range(seeds: int, first: int) -> range:
    if type(seeds) is not int or not 1 <= seeds <= limits.SEEDS:
        raise InputError(f"seeds: is the number of runs, from 1 to {limits.SEEDS:,}")
    if type(first) is not int or first < 0:
        raise InputError("seed: must be a whole number, 0 or more")
    return range(first, first + seeds)


def worker_count(workers: int | None) -> int:
    """By default one for each core that this process may use."""
    if workers is not None and (type(workers) is not int or not 1 <= workers <= limits.WORKERS):
        raise InputError(f"workers: must be a whole number from 1 to {limits.WORKERS:,}")
    return workers or int(cpu_count())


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


def play_all(
    players: Sequence[Player], seeds: range, workers: int, progress: Progress
) -> list[tuple[Run, ...]]:
    """Each player's runs. One that draws nothing is played once."""
    jobs = [(p, seed) for p in players for seed in (seeds if p.is_random else seeds[:1])]
    meter = Meter(progress, sum(player.match.instance.rounds for player, _ in jobs))
    queue, runs = iter(jobs), {}

    def work() -> None:
        for player, seed in queue:
            runs[player, seed] = player.play(seed, Watcher(meter.add))

    threads = min(workers, len(jobs))
    # A user's follower need not be safe in threads, and would hold the interpreter's lock anyway.
    if threads == 1 or any(isinstance(player, Own) for player in players):
        work()
    else:
        with ThreadPoolExecutor(threads) as pool:
            try:
                running = {pool.submit(work) for _ in range(threads)}
                while running:
                    # An endless wait would miss a Ctrl-C that reaches another thread.
                    finished, running = wait(running, _WAKE_SECONDS)
                    for thread in finished:
                        thread.result()
            finally:
                meter.stop.set()
    return [
        tuple(runs.get((p, seed)) or replace(runs[p, seeds[0]], seed=seed) for seed in seeds)
        for p in players
    ]
