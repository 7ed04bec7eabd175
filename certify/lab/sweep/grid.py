"""`certify sweep`: certified and simulated figures over a grid, resumable point by point."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from contextlib import ExitStack, closing
from dataclasses import replace
from fractions import Fraction
from hashlib import sha256
from importlib.metadata import version
from itertools import product
from pathlib import Path
from typing import Any

from certify.followers.choice import Choice
from certify.followers.keys import Given, chosen, with_c
from certify.followers.table import certified_kinds
from certify.formats.csv_rows import Cell, write_csv
from certify.formats.files import require_writable
from certify.formats.stored_instance import instance_to_data
from certify.lab.answers import MIDDLE, players_title
from certify.lab.entrants import follower_entrant, leader_entrant, leader_name, named
from certify.lab.leaders import certificate_for, default_leader, sse_of
from certify.lab.match import check_simulable
from certify.lab.results import SweepTable
from certify.lab.seeds import seed_range
from certify.lab.simulate import check_csv_name, check_trapping
from certify.lab.sweep.answers import SUMMARY, place_words, sweep_answers
from certify.lab.sweep.axes import PLAYER_AXES, SETTINGS, Point, cell_of, node_at, read_axes
from certify.lab.sweep.journal import appending, read_journal
from certify.lab.sweep.point import MEASURES, Job
from certify.lab.sweep.pool import on_cores, on_dask
from certify.lab.workers import worker_count
from certify.model.errors import InputError
from certify.model.instance import Instance
from certify.model.progress import Progress, silent

_CERTIFIED = ("verdict", "margin", "lock_in", "floor_gain", "ceiling_gain", "follower_at_least")
_BOUNDS = ("bounds_verdict", "floor_gain", "ceiling_gain", "follower_at_least")
_SIMULATED = ("total", "gain", "follower_total", "target_frequency")
_PLAYED_BY_DEFAULT = ("ucb", "exp3")  # when they are named in place of an instance's UCB


def journal_of(output: Path) -> Path:
    return output.with_name(output.name + ".partial")


def _history_means(instance: Instance, progress: Progress) -> tuple[Fraction, ...]:
    """The instance's own, or else what honest play would have taught the follower."""
    if instance.history:
        return instance.history.means
    sse = sse_of(certificate_for(instance, ["sse"], progress))
    return tuple(instance.game.follower.against(sse.mix))


def _default_measures(
    instance: Instance, kinds: Sequence[str], plays: bool, varies: bool
) -> tuple[str, ...]:
    """`plays` is whether a leader, seeds or a batch were named; `varies`, a follower."""
    if default_leader(instance) == "trap" or instance.follower is None:
        if not plays and not varies:
            return _CERTIFIED
        plays = plays or not set(kinds).isdisjoint(_PLAYED_BY_DEFAULT)
    return _SIMULATED if plays or not set(kinds) <= set(certified_kinds()) else _BOUNDS


def _check_some_point(job: Job, points: Iterable[Point]) -> None:
    """A point that makes no instance gets a note, but a grid of nothing else is a mistake."""
    errors = []
    for point in points:
        try:
            instance, _, follower = job.players_at(point)
            if isinstance(follower, Choice) and follower.lacks_base:
                follower.setup(instance)  # says what is missing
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
    leader = leader_name(job.leader or default_leader(job.instance))
    follower = job.follower.name if isinstance(job.follower, Choice) else "own"
    players = players_title(
        "each leader" if "leader" in axes else leader,
        "each follower" if "follower" in axes else follower,
    )
    players += f", at {MIDDLE}" * bool(job.instance.box)
    subject = players if job.simulates else "each follower" if "follower" in axes else follower
    return ": ".join(filter(None, (job.instance.name, subject)))


def _table(
    job: Job, axes: tuple[str, ...], done: Iterable[tuple[Point, tuple[Cell, ...]]], resumed: int
) -> SweepTable:
    rows, found, width = [], [], len(job.columns)
    for point, cells in done:
        place = tuple(map(cell_of, point, point.values()))
        rows.append((*place, *cells[:width]))
        found.append((place_words(axes, place), dict(zip(SUMMARY, cells[width:], strict=True))))
    columns, answers = (*axes, *job.columns), sweep_answers(job.instance, found)
    averaged = frozenset(m for _, kept in found for m in str(kept["averaged"] or "").split())
    title = _title(job, axes)
    return SweepTable(title, axes, job.measures, columns, tuple(rows), answers, averaged, resumed)


def _keyed(job: Job, points: Iterable[Point]) -> dict[str, Point]:
    """A key covers all that decides a point's cells, so a journal can never be misapplied."""
    # The game's own repr leaves out its payoffs, and a follower with defaults has no stored form.
    stored = instance_to_data(replace(job.instance, follower=None, horizon=None))
    shared = {**vars(job), "instance": (stored, job.instance.follower, job.instance.horizon)}
    digest = sha256(repr((version("certify"), shared)).encode()).hexdigest()
    return {sha256(repr((digest, sorted(p.items()))).encode()).hexdigest(): p for p in points}


def _finish(
    points: Mapping[str, Point],
    job: Job,
    journal: Path | None,
    workers: int,
    scheduler: Any,
    progress: Progress,
) -> tuple[dict[str, tuple[Cell, ...]], int]:
    """Every point's cells, and how many of them the journal already had."""
    kept = read_journal(journal) if journal else {}
    size = len(job.columns) + len(SUMMARY)
    done = {key: kept[key] for key in points if len(kept.get(key, ())) == size}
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
    leader: Any = None,
    follower: Any = None,
    settings: Given | None = None,
    seeds: int = 1,
    seed: int = 0,
    until_dominant: bool = False,
    output: Path | None = None,
    plot: Path | None = None,
    workers: int | None = None,
    scheduler: Any = None,
    progress: Progress = silent,
) -> SweepTable:
    """`over` gives each axis its values, as text or a sequence. The last axis varies fastest."""
    axes = read_axes(over)
    plays = leader is not None or "leader" in axes or any((until_dominant, seeds != 1, seed))
    varies = follower is not None or bool(settings) or any(axis in PLAYER_AXES for axis in axes)
    if "c" in axes and instance.follower and follower is None and "follower" not in axes:
        chosen(instance.follower, None, {"c": node_at("c", axes["c"][0])})  # it must have a c
    for key in (settings or {}).keys() & axes.keys():
        raise InputError(f"{key}: is both set and varied; keep one")
    playing = follower_entrant(follower, instance, {} if "follower" in axes else settings or {})
    own = playing.name if isinstance(playing, Choice) else "own"
    if own == "own" and any(axis in ("follower", *SETTINGS) for axis in axes):
        raise InputError("follower: is your own, so no follower or parameter can be varied")
    kinds = tuple(map(str, axes.get("follower", [own])))
    is_batched = "batch" in axes or (isinstance(playing, Choice) and playing.batch > 1)
    asked = dict.fromkeys(named(name, "measure", MEASURES) for name in measures)
    job = Job(
        replace(instance, follower=with_c(None, node_at("c", axes["c"][0])))
        if "c" in axes and instance.follower is None
        else instance,
        tuple(asked) or _default_measures(instance, kinds, plays or is_batched, varies),
        None if leader is None else leader_entrant(leader, instance.game),
        playing,
        dict(sorted((settings or {}).items())),
        kinds,
        seed_range(seeds, seed),
        until_dominant,
        _history_means(instance, progress) if "history" in axes else (),
    )
    if plays and not job.simulates:
        raise InputError(
            "certified figures depend on no leader or seed; measure a simulated one too, "
            "such as `total`"
        )
    if isinstance(scheduler, str) and not scheduler.strip():
        raise InputError("scheduler: is empty; write it as tcp://HOST:8786")
    if scheduler and workers is not None:
        raise InputError("workers: counts this machine's cores; with a scheduler, leave it out")
    leaders = axes.get("leader") or [leader_name(job.leader or "trap")]
    check_trapping([str(name) for name in leaders], until_dominant)
    _check_files(output, plot, len(axes))
    points = _keyed(job, (dict(zip(axes, at, strict=True)) for at in product(*axes.values())))
    _check_some_point(job, points.values())
    # Nothing tells whether a user's own code has changed, so its points are never kept.
    journal = journal_of(output) if output and not job.runs_own_code else None
    cores = worker_count(1 if workers is None and job.runs_own_code else workers)
    done, resumed = _finish(points, job, journal, cores, scheduler, progress)
    result = _table(job, tuple(axes), [(p, done[key]) for key, p in points.items()], resumed)
    if output:
        write_csv(output, [result.columns, *result.rows])
    if plot:
        from certify.lab.sweep.plot import save_sweep_plot

        save_sweep_plot(result, instance, plot)
    if journal:
        journal.unlink(missing_ok=True)
    return result
