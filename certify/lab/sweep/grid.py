"""`certify sweep`: certified and simulated figures over a grid, resumable point by point."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from contextlib import ExitStack, closing
from fractions import Fraction
from hashlib import sha256
from importlib.metadata import version
from itertools import product
from pathlib import Path

from certify.followers.choice import choices
from certify.followers.table import DEFAULT_KIND, KINDS
from certify.formats.csv_rows import Cell, write_csv
from certify.formats.files import require_writable
from certify.formats.stored_instance import instance_to_data
from certify.lab.leaders import certificate_for, sse_of
from certify.lab.match import check_simulable
from certify.lab.plan import LEADERS
from certify.lab.results import SweepTable
from certify.lab.seeds import seed_range
from certify.lab.simulate import Given, check_csv_name, check_trapping, named
from certify.lab.sweep.axes import PLAYER_AXES, SETTINGS, Point, Value, cell_of, read_axes
from certify.lab.sweep.journal import appending, read_journal
from certify.lab.sweep.point import MEASURES, Job
from certify.lab.sweep.pool import on_cores, on_dask
from certify.lab.workers import worker_count
from certify.model.errors import InputError
from certify.model.instance import Instance
from certify.model.progress import Progress, silent

_CERTIFIED = ("verdict", "margin", "lock_in", "floor_gain", "ceiling_gain", "follower_at_least")
_SIMULATED = ("total", "gain", "follower_total", "target_frequency")


def journal_of(output: Path) -> Path:
    return output.with_name(output.name + ".partial")


def _history_means(instance: Instance, progress: Progress) -> tuple[Fraction, ...]:
    """The instance's own, or else what honest play would have taught the follower."""
    if instance.history:
        return instance.history.means
    sse = sse_of(certificate_for(instance, ["sse"], progress))
    return tuple(instance.game.follower.against(sse.mix))


def _check_players(job: Job, axes: Mapping[str, Sequence[Value]]) -> None:
    check_trapping([str(name) for name in axes.get("leader", [job.leader])], job.until_dominant)
    for key in job.settings:
        if key in axes:
            raise InputError(f"{key}: is both set and varied; keep one")
    varied = {axis: Fraction(values[0]) for axis, values in axes.items() if axis in SETTINGS}
    kinds = [str(kind) for kind in axes.get("follower", [job.follower])]
    choices(kinds, {**job.settings, **varied})


def _check_some_point(job: Job, points: Iterable[Point]) -> None:
    """A point that makes no instance gets a note, but a grid of nothing else is a mistake."""
    errors = []
    for point in points:
        try:
            instance = job.instance_at(point)
            if job.simulates:
                check_simulable(instance, len(job.seeds))
            return
        except InputError as error:
            errors.append(error)
    raise errors[0]


def _check_files(output: Path | None, plot: Path | None, axes: int) -> None:
    """Before the work, and not after it."""
    check_csv_name(output)
    if plot:
        from certify.pages.plots import figure_form

        figure_form(plot)
        if axes > 2:
            raise InputError(f"{plot}: a plot shows one or two axes, and this sweep has {axes}")
        require_writable(plot)  # The command may have named it after the output.


def _title(job: Job, axes: Collection[str]) -> str:
    leader = "each leader" if "leader" in axes else job.leader
    follower = "each follower" if "follower" in axes else job.follower
    players = f"{leader} against {follower}" if job.simulates else None
    return ": ".join(filter(None, (job.instance.name, players)))


def _keyed(job: Job, points: Iterable[Point]) -> dict[str, Point]:
    """A key covers all that decides a point's cells, so a journal can never be misapplied."""
    shared = {**vars(job), "instance": instance_to_data(job.instance), "history_means": None}
    digest = sha256(repr((version("certify"), shared)).encode()).hexdigest()
    return {sha256(repr((digest, sorted(p.items()))).encode()).hexdigest(): p for p in points}


def _finish(
    points: Mapping[str, Point],
    job: Job,
    journal: Path | None,
    workers: int,
    scheduler: str | None,
    progress: Progress,
) -> tuple[dict[str, tuple[Cell, ...]], int]:
    """Every point's cells, and how many of them the journal already had."""
    kept = read_journal(journal) if journal else {}
    done = {key: kept[key] for key in points if len(kept.get(key, ())) == len(job.columns)}
    left = {key: point for key, point in points.items() if key not in done}
    with ExitStack() as stack:
        append = stack.enter_context(appending(journal)) if journal else None
        results = (
            on_dask(left, job, scheduler, progress) if scheduler else on_cores(left, job, workers)
        )
        progress("points", len(done), len(points))
        for key, cells in stack.enter_context(closing(results)):
            done[key] = cells
            if append:
                append(key, cells)
            progress("points", len(done), len(points))
    return done, len(points) - len(left)


def sweep(
    instance: Instance,
    over: Mapping[str, object],
    measures: Sequence[str] = (),
    *,
    leader: str | None = None,
    follower: str | None = None,
    settings: Given | None = None,
    seeds: int = 1,
    seed: int = 0,
    until_dominant: bool = False,
    output: Path | None = None,
    plot: Path | None = None,
    workers: int | None = None,
    scheduler: str | None = None,
    progress: Progress = silent,
) -> SweepTable:
    """`over` gives each axis its values, as text or a sequence. The last axis varies fastest."""
    axes = read_axes(over)
    has_players = any((leader, follower, settings, until_dominant, seeds != 1, seed))
    has_players = has_players or any(axis in PLAYER_AXES for axis in axes)
    chosen = [named(name, "measure", MEASURES) for name in measures]
    job = Job(
        instance,
        tuple(dict.fromkeys(chosen)) or (_SIMULATED if has_players else _CERTIFIED),
        named("trap" if leader is None else leader, "leader", LEADERS),
        named(DEFAULT_KIND if follower is None else follower, "follower", KINDS),
        dict(sorted((settings or {}).items())),
        seed_range(seeds, seed),
        until_dominant,
        _history_means(instance, progress) if "history" in axes else (),
    )
    if has_players and not job.simulates:
        raise InputError(
            "certified figures depend on no leader, follower or seed; measure a simulated one too, "
            "such as `total`"
        )
    if scheduler is not None and not scheduler.strip():
        raise InputError("scheduler: is empty; write it as tcp://HOST:8786")
    if scheduler and workers is not None:
        raise InputError("workers: counts this machine's cores; with a scheduler, leave it out")
    _check_players(job, axes)
    _check_files(output, plot, len(axes))
    points = _keyed(job, (dict(zip(axes, at, strict=True)) for at in product(*axes.values())))
    _check_some_point(job, points.values())
    journal = journal_of(output) if output else None
    done, resumed = _finish(points, job, journal, worker_count(workers), scheduler, progress)
    rows = tuple((*map(cell_of, point, point.values()), *done[k]) for k, point in points.items())
    columns = (*axes, *job.columns)
    result = SweepTable(_title(job, axes), tuple(axes), job.measures, columns, rows, resumed)
    if output:
        write_csv(output, [result.columns, *rows])
    if plot:
        from certify.lab.sweep.plot import save_sweep_plot

        save_sweep_plot(result, plot)
    if journal:
        journal.unlink(missing_ok=True)
    return result
