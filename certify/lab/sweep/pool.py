"""Where a sweep's points are computed: on this machine's cores, or on a Dask cluster."""

import os
import signal
import time
import warnings
from collections.abc import Generator, Mapping
from concurrent.futures import CancelledError
from contextlib import nullcontext
from threading import Thread
from typing import Any

from joblib import Parallel, delayed

from certify.formats.csv_rows import Cell
from certify.lab.sweep.axes import Point
from certify.lab.sweep.point import Job, measure
from certify.model.errors import InputError
from certify.model.progress import Progress

Finished = Generator[tuple[str, tuple[Cell, ...]], None, None]
_CONNECT_SECONDS = 10
_POLL_SECONDS = 0.2


def _keyed(key: str, point: Point, job: Job) -> tuple[str, tuple[Cell, ...]]:
    return key, measure(point, job)


def _follow_parent(parent: int) -> None:
    """Leaves Ctrl-C to the parent, and ends this worker if the parent is killed."""

    def watch() -> None:
        while os.getppid() == parent:
            time.sleep(_POLL_SECONDS)
        os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    Thread(target=watch, daemon=True).start()


def on_cores(points: Mapping[str, Point], job: Job, workers: int) -> Finished:
    """Yields each point's key and cells as soon as it is done."""
    if min(workers, len(points)) <= 1:
        yield from (_keyed(key, point, job) for key, point in points.items())
        return
    pool = Parallel(
        min(workers, len(points)),
        backend="loky",
        return_as="generator_unordered",
        batch_size=1,
        initializer=_follow_parent,
        initargs=(os.getpid(),),
    )
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", ".*adjusting the input task iterator")  # after Ctrl-C
        yield from pool(delayed(_keyed)(key, point, job) for key, point in points.items())


def on_dask(points: Mapping[str, Point], job: Job, scheduler: Any, progress: Progress) -> Finished:
    """`scheduler` is an address, a cluster, or a user's client, which is left open."""
    try:
        from distributed import Client, KilledWorker, as_completed
    except ImportError:
        raise InputError("--scheduler needs Dask: pip install 'dask[distributed]'") from None
    is_lent = isinstance(scheduler, Client)
    try:
        client = (
            scheduler
            if is_lent
            else Client(scheduler, timeout=_CONNECT_SECONDS, set_as_default=False)
        )
    except (OSError, TypeError, ValueError) as error:
        raise InputError(
            f"scheduler: cannot reach {scheduler!r} ({error}); write it as tcp://HOST:8786"
        ) from None
    if client.status != "running":
        raise InputError("scheduler: this client is closed")
    with nullcontext() if is_lent else client:
        # A task, unlike scattered data, is sent once and survives the loss of its worker.
        shared = client.submit(lambda: job, pure=False)
        futures = client.map(_keyed, list(points), list(points.values()), job=shared, pure=False)
        try:
            # A cluster may start its workers only once it has tasks.
            while futures and not client.nthreads():
                progress("waiting for a Dask worker", 0, 1)
                time.sleep(_POLL_SECONDS)
            for future in as_completed(futures, loop=client.loop):
                yield future.result()
        except (CancelledError, ImportError, KilledWorker, OSError) as error:
            raise InputError(
                f"scheduler: the cluster failed ({error!r}); its scheduler and workers must stay "
                "up, and need this version of certify"
            ) from None
