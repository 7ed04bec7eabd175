"""A simulation and the table of defences, for people."""

from collections.abc import Iterator, Mapping, Sequence
from decimal import ROUND_CEILING, ROUND_FLOOR
from fractions import Fraction
from typing import Any

from certify.lab.answers import (
    MIDDLE,
    Commands,
    defences_answers,
    players_title,
    simulation_answers,
)
from certify.lab.results import FIGURES, Defences, Outcome, Promise
from certify.model.noise import Noise
from certify.model.numbers import decimal_text
from certify.pages.page import Bullets, Paragraph, Section, Table
from certify.pages.text import sections_text

_LABELS = {
    "total": "leader's total",
    "gain": "gain per round over V",
    "follower_total": "follower's total",
    "loss": "its loss per round",
    "pathwise_bound": "bound T·V + Σλ·R",
    "target_frequency": "target frequency",
    "switch_round": "switch after round",
    "escape_round": "escape in round",
    "index_gap": "index gap at the switch",
    "trip_round": "handed over after round",
}
_OF_TRAPS = ("switch_round", "escape_round", "index_gap")
_MOST_ACTIONS = 10
_NEVER_SURE = (
    "Where there is no switch, the noise never let the leader be sure that the target led."
)
_IGNORES_NOISE = "No gain is certified with this noise, so steer plays its noise-free policy."


def figure_text(value: Fraction | float | None, digits: int = 8) -> str:
    return "none" if value is None else decimal_text(Fraction(value), digits)


def _setting(simulation: Outcome) -> str:
    instance, noise, runs = simulation.instance, simulation.instance.noise, simulation.runs
    parts = [f"the game at {MIDDLE}"] * bool(instance.box) + [f"{instance.rounds:,} rounds"]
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
    runs, rows = len(simulation.runs), []
    absent = [*_OF_TRAPS] * (simulation.plan.style != "trap")
    absent += ["trip_round"] * ("trip_at" not in simulation.parameters)
    absent += ["pathwise_bound"] * (None in simulation.pathwise_bounds)
    for figure in (figure for figure in FIGURES if figure not in absent):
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
        (game.follower_name(k), figure_text(plays[k], 6), "target" * (k == simulation.plan.target))
        for k in shown
    )
    caption = "" if game.n == len(shown) else f"These are the commonest of {game.n:,} actions."
    return Table(("action", "plays", ""), rows, caption, numeric=True)


def _promise_row(promise: Promise, simulation: Outcome) -> tuple[str, ...]:
    rounding, runs = (
        ROUND_CEILING if promise.relation == "at most" else ROUND_FLOOR,
        simulation.runs,
    )
    claim = "none"
    if promise.value is not None:
        claim = f"{promise.relation} {decimal_text(promise.value, 8, rounding)}"
    kept = "held" if promise.kept else "did not hold"
    if len(runs) > 1:
        kept = f"held in {promise.kept:,} of {len(runs):,}"
    if promise.basis == "expectation" and (mean := simulation.mean(promise.figure)):
        return _LABELS[promise.figure], f"{claim} in expectation", f"mean {figure_text(mean.mean)}"
    return _LABELS[promise.figure], claim, kept


def _promises(simulation: Outcome) -> Table:
    instance, bases = simulation.instance, {promise.basis for promise in simulation.promises}
    caption = ""
    if "probability" in bases:
        delta = getattr(instance.follower, "delta", (instance.noise or Noise).delta)
        claim = "Each claim" if len(bases) == 1 else "Any other claim"
        caption = f"{claim} holds with probability at least {figure_text(1 - delta)}."
    if "expectation" in bases:
        caption = f"A single run may cross a bound that holds in expectation. {caption}".strip()
    rows = tuple(_promise_row(promise, simulation) for promise in simulation.promises)
    header = ("", "certified", "in this run" if len(simulation.runs) == 1 else "in these runs")
    return Table(header, rows, caption, numeric=False)


def _parameter_words(parameters: Mapping[str, Any]) -> str:
    def words(key: str, value: Any) -> str:
        if isinstance(value, Mapping):
            inner = _parameter_words({k: v for k, v in value.items() if k != "kind"})
            return f"{key} = {value['kind']}{inner}"
        ends = value if isinstance(value, list) else [value]
        return f"{key} = " + "..".join(f"{end:.7g}" for end in ends)

    return f" ({', '.join(map(words, parameters, parameters.values()))})" * bool(parameters)


def _notes(simulation: Outcome) -> Iterator[str]:
    played = simulation.plan
    if played.caution and any(run.switch_round is None for run in simulation.runs):
        yield _NEVER_SURE
    if played.ignores_noise:
        yield _IGNORES_NOISE
    yield from simulation.notes


def simulation_section(simulation: Outcome, commands: Commands) -> Section:
    title = players_title(simulation.leader, simulation.follower)
    title += _parameter_words(simulation.parameters)
    opening = Paragraph(_setting(simulation)), *simulation_answers(simulation, commands)
    blocks = (*opening, _figures(simulation), _plays(simulation))
    certified = (_promises(simulation),) if simulation.promises else ()
    notes = map(Paragraph, _notes(simulation))
    return Section(_titled(simulation, title), (*blocks, *certified, *notes))


def _per_round(figure: str, simulations: Sequence[Outcome]) -> list[str]:
    game = simulations[0].instance.game
    payoffs = game.follower if figure == "follower_total" else game.leader
    if None in simulations[0].values(figure):
        return ["none"] * len(simulations)
    size = float(max(-payoffs.least(), payoffs.most())) or 1.0
    form = "z.3f" if 0.1 <= size < 100 else "z.4g"
    return [format(float(simulation.per_round(figure)), form) for simulation in simulations]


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


def defences_section(defences: Defences, commands: Commands) -> Section:
    honest, leaders = defences.rows[0].honest, [a.leader for a in defences.rows[-1].attacks]
    header = ("defence", "sse", *leaders, "best", "bound", "F honest", "F attacked")
    rows = tuple(
        (
            row.follower,
            *_per_round("total", [row.honest]),
            *(earned.get(leader, "") for leader in leaders),
            best.leader,
            *_per_round("pathwise_bound", [best]),
            *_per_round("follower_total", [row.honest, best]),
        )
        for row in defences.rows
        for best in [row.best_attack]
        for earned in [{a.leader: _per_round("total", [a])[0] for a in row.attacks}]
    )
    notes = (
        "A leader's column is what it earns, and best names the attack that earns most.",
        "sse plays honestly. It can earn far less than V, by leaving the follower indifferent.",
        *["searched is the best of a brief search against that follower."]
        * ("searched" in leaders),
        "bound is V + Σλ·R/T on the best attack's paths: a proved cap on what it earned there.",
        "F is what the follower earns, under sse and under the best attack.",
        *_widest_interval(defences),
        *(_IGNORES_NOISE for attack in defences.rows[-1].attacks if attack.plan.ignores_noise),
        *defences.notes,
    )
    table = Table(header, rows, f"Commitment is worth V = {figure_text(honest.value, 4)}.")
    answers = defences_answers(defences, commands)
    blocks = (Paragraph(_setting(honest)), *answers, table, Bullets(notes))
    return Section(_titled(honest, "simulated earnings per round"), blocks)


def simulation_text(simulation: Outcome, commands: Commands | None = None) -> str:
    return sections_text([simulation_section(simulation, commands or Commands())])


def defences_text(defences: Defences, commands: Commands | None = None) -> str:
    return sections_text([defences_section(defences, commands or Commands())])
