"""A simulation and the table of defences, for people."""

from collections.abc import Sequence
from decimal import ROUND_CEILING, ROUND_FLOOR
from fractions import Fraction

from certify.lab.results import FIGURES, Defences, Outcome, Promise
from certify.model.numbers import decimal_text
from certify.pages.page import Bullets, Paragraph, Section, Table
from certify.pages.text import sections_text

_LABELS = {
    "total": "leader's total",
    "gain": "gain per round over V",
    "follower_total": "follower's total",
    "pathwise_bound": "bound T·V + Σλ·R",
    "target_frequency": "target frequency",
    "switch_round": "switch after round",
    "escape_round": "escape in round",
    "index_gap": "index gap at the switch",
}
_OF_TRAPS = ("switch_round", "escape_round", "index_gap")
_MOST_ACTIONS = 10
_IGNORES_NOISE = "No gain is certified with this noise, so steer plays its noise-free policy."


def figure_text(value: Fraction | float | None, digits: int = 8) -> str:
    return "none" if value is None else decimal_text(Fraction(value), digits)


def _setting(simulation: Outcome) -> str:
    instance, noise, runs = simulation.instance, simulation.instance.noise, simulation.runs
    parts = [f"{instance.rounds:,} rounds"]
    if simulation.inherited:
        parts.append(simulation.inherited)
    if noise and noise.sigma:
        parts.append(
            "0/1 rewards" if noise.bernoulli else f"Gaussian noise σ = {figure_text(noise.sigma)}"
        )
    else:
        parts.append("exact rewards")
    if instance.history:
        parts.append(f"after {sum(instance.history.counts):,} earlier plays")
    if len(runs) > 1:
        parts.append(f"seeds {runs[0].seed} to {runs[-1].seed}")
    return ", ".join(parts)


def _titled(simulation: Outcome, title: str) -> str:
    return f"{simulation.instance.name}: {title}" if simulation.instance.name else title


def _figures(simulation: Outcome) -> Table:
    runs, traps, rows = len(simulation.runs), simulation.leader in ("trap", "revert"), []
    for figure in (figure for figure in FIGURES if traps or figure not in _OF_TRAPS):
        mean = simulation.mean(figure)
        digits = 8 if figure.endswith(("total", "bound", "round")) else 5
        spread = f"± {figure_text(mean.radius, 3)}" if mean and mean.radius else ""
        some = f"in {mean.runs:,} of {runs:,} runs" if mean and mean.runs < runs else ""
        rows.append(
            (_LABELS[figure], figure_text(mean.mean if mean else None, digits), spread, some)
        )
    header = ("", "simulated", "", "") if runs == 1 else ("", "simulated mean", "95% interval", "")
    honest = figure_text(simulation.value * simulation.instance.rounds)
    return Table(header, tuple(rows), f"Commitment is worth T·V = {honest}.", numeric=True)


def _plays(simulation: Outcome) -> Table:
    game, runs = simulation.instance.game, simulation.runs
    plays = [Fraction(sum(run.counts[k] for run in runs), len(runs)) for k in range(game.n)]
    shown = sorted(sorted(range(game.n), key=lambda k: -plays[k])[:_MOST_ACTIONS])
    rows = tuple(
        (game.follower_name(k), figure_text(plays[k], 6), "target" * (k == simulation.target))
        for k in shown
    )
    caption = "" if game.n == len(shown) else f"These are the commonest of {game.n:,} actions."
    return Table(("action", "plays", ""), rows, caption, numeric=True)


def _promise_row(promise: Promise, runs: int) -> tuple[str, ...]:
    rounding = ROUND_CEILING if promise.relation == "at most" else ROUND_FLOOR
    claim = "none"
    if promise.value is not None:
        claim = f"{promise.relation} {decimal_text(promise.value, 8, rounding)}"
    kept = "held" if promise.kept else "did not hold"
    return (
        _LABELS[promise.figure],
        claim,
        kept if runs == 1 else f"held in {promise.kept:,} of {runs:,}",
    )


def _promises(simulation: Outcome) -> Table:
    noise, runs = simulation.instance.noise, len(simulation.runs)
    caption = ""
    if noise and noise.sigma:
        caption = f"Each claim holds with probability at least {figure_text(1 - noise.delta)}."
    rows = tuple(_promise_row(promise, runs) for promise in simulation.promises)
    header = ("", "certified", "in this run" if runs == 1 else "in these runs")
    return Table(header, rows, caption, numeric=False)


def simulation_section(simulation: Outcome) -> Section:
    settings = ", ".join(f"{key} = {value:.7g}" for key, value in simulation.parameters.items())
    follower = "your follower" if simulation.follower == "own" else simulation.follower
    title = f"{simulation.leader} against {follower}" + (f" ({settings})" if settings else "")
    blocks = (Paragraph(_setting(simulation)), _figures(simulation), _plays(simulation))
    certified = (_promises(simulation),) if simulation.promises else ()
    notes = (Paragraph(_IGNORES_NOISE),) if simulation.ignores_noise else ()
    return Section(_titled(simulation, title), (*blocks, *certified, *notes))


def _per_round(figure: str, simulations: Sequence[Outcome]) -> list[str]:
    game = simulations[0].instance.game
    payoffs = game.follower if figure == "follower_total" else game.leader
    size = float(max(-payoffs.least(), payoffs.most())) or 1.0
    form = "z.3f" if 0.1 <= size < 100 else "z.4g"
    return [format(simulation.per_round(figure), form) for simulation in simulations]


def _advice(defences: Defences) -> str:
    """Which defences held, among the leaders and seeds that were tried."""
    value = defences.rows[0].honest.value
    held = [
        row.follower
        for row in defences.rows
        if not any(attack.beats_commitment for attack in row.attacks)
    ]
    names = "any follower here" if len(held) == len(defences.rows) else ", ".join(held)
    found = f"No attack tried earns more against {names}; an untried one may."
    return (
        f"Commitment is worth V = {figure_text(value, 4)}. "
        f"{found if held else 'Some attack earns more against every follower here.'} Against swap "
        "there is a proof: as T grows, no leader that is blind to its draw beats V on average."
    )


def _widest_interval(defences: Defences) -> list[str]:
    radius, follower, leader = max(
        (mean.radius, played.follower, played.leader)
        for row in defences.rows
        for played in (row.honest, *row.attacks)
        for mean in (played.mean("total"), played.mean("follower_total"))
        if mean
    )
    width = figure_text(radius / defences.rows[0].honest.instance.rounds, 2)
    note = f"The widest 95% interval, ± {width}, is for {leader} against {follower}."
    return [note] if radius else []


def defences_section(defences: Defences) -> Section:
    honest, leaders = defences.rows[0].honest, [a.leader for a in defences.rows[0].attacks]
    header = ("defence", "sse", *leaders, "best", "bound", "F honest", "F attacked")
    rows = tuple(
        (
            row.follower,
            *_per_round("total", [row.honest, *row.attacks]),
            best.leader,
            *_per_round("pathwise_bound", [best]),
            *_per_round("follower_total", [row.honest, best]),
        )
        for row in defences.rows
        for best in [row.best_attack]
    )
    notes = (
        "A leader's column is what it earns, and best names the attack that earns most.",
        "sse plays honestly. It can earn far less than V, by leaving the follower indifferent.",
        "bound is V + Σλ·R/T on the best attack's paths: a proved cap on what it earned there.",
        "F is what the follower earns, under sse and under the best attack.",
        *_widest_interval(defences),
        *(_IGNORES_NOISE for attack in defences.rows[0].attacks if attack.ignores_noise),
        *defences.notes,
    )
    table = Table(header, rows, "", numeric=True)
    blocks = (Paragraph(_setting(honest)), table, Paragraph(_advice(defences)), Bullets(notes))
    return Section(_titled(honest, "simulated earnings per round"), blocks)


def simulation_text(simulation: Outcome) -> str:
    return sections_text([simulation_section(simulation)])


def defences_text(defences: Defences) -> str:
    return sections_text([defences_section(defences)])
