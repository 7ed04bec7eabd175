"""Simulate a market over several seeds, and write a log that `audit` reads."""

from collections.abc import Callable, Iterator, Sequence
from itertools import islice
from pathlib import Path
from typing import TypeVar

from joblib import Parallel, delayed

from certify.contextual.episode import Episode
from certify.contextual.log_columns import NAMED
from certify.contextual.market import Market
from certify.contextual.measures import last_episode, measure, summarise
from certify.contextual.results import MarketSimulation
from certify.formats.csv_rows import Cell, csv_text
from certify.formats.files import replacing
from certify.lab.workers import worker_count
from certify.model import job_limits
from certify.model.errors import InputError
from certify.model.progress import Progress, silent

Result = TypeVar("Result")
DEFAULT_SEEDS = 10


def run_all(
    job: Callable[[Market, int], Result],
    tasks: Sequence[tuple[Market, int]],
    stage: str,
    progress: Progress,
    workers: int | None = None,
) -> list[Result]:
    """On threads, since the compiled loop releases the interpreter; fewer if markets are large."""
    values = max(m.horizon * len(m.sellers) * len(m.theta) for m, _ in tasks)
    threads = min(worker_count(workers), 2 * job_limits.MARKET_VALUES // values)
    parallel = Parallel(threads, prefer="threads", return_as="generator")
    results: list[Result] = []
    progress(stage, 0, len(tasks))
    for result in parallel(delayed(job)(*task) for task in tasks):
        results.append(result)
        progress(stage, len(results), len(tasks))
    return results


def _log_rows(market: Market, episode: Episode) -> Iterator[list[Cell]]:
    yield [*NAMED, *(f"x{j + 1}" for j in range(len(market.theta)))]
    last_rounds = [end or market.horizon for end in episode.removed.tolist()]
    for t in range(max(last_rounds)):
        pulled, reward = int(episode.pulled[t]), float(episode.rewards[t])
        for arm, report in enumerate(episode.reports[t].tolist()):
            if t < last_rounds[arm]:
                outcome: list[Cell] = [1, reward] if arm == pulled else [0, None]
                yield [t + 1, market.sellers[arm].name, *outcome, *report]


def write_log(path: Path, market: Market, seed: int) -> None:
    with replacing(path) as scratch, scratch.open("w", encoding="utf-8", newline="") as file:
        rows = _log_rows(market, last_episode(market, seed))
        while chunk := list(islice(rows, 10_000)):
            file.write(csv_text(chunk))


def simulate_market(
    market: Market,
    *,
    seeds: int = DEFAULT_SEEDS,
    seed: int = 0,
    log: Path | None = None,
    workers: int | None = None,
    progress: Progress = silent,
) -> MarketSimulation:
    """Runs the seeds from `seed` on. `log` gets the first one's last epoch."""
    if not 1 <= seeds <= job_limits.MARKET_RUNS:
        raise InputError(f"seeds: must be from 1 to {job_limits.MARKET_RUNS:,}")
    if seed < 0:
        raise InputError("seed: must be 0 or more")
    if log:
        progress("writing the log", 0, 1)
        write_log(log, market, seed)
    tasks = [(market, s) for s in range(seed, seed + seeds)]
    return summarise(market, run_all(measure, tasks, "seeds", progress, workers))
