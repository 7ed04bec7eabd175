"""A simulation and the table of defences, for people."""

from collections.abc import Iterator, Mapping, Sequence
from decimal import ROUND_CEILING, ROUND_FLOOR
from fractions import Fraction
from typing import Any

from certify.followers.table import certified_kinds
from certify.lab.plan import Plan
from certify.lab.results import FIGURES, Defences, Outcome, Promise
from certify.model.game import Game, Mixture
from certify.model.instance import Noise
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
    "trip_round": "handed over after round",
}
_OF_TRAPS = ("switch_round", "escape_round", "index_gap")
_MOST_ACTIONS, _MOST_ANSWERS = 10, 3
_NEVER_SURE = (
    "Where there is no switch, the noise never let the leader be sure that the target led."
)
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
    runs, rows = len(simulation.runs), []
    absent = [*_OF_TRAPS] * (simulation.plan.style != "trap")
    absent += ["trip_round"] * ("trip_at" not in simulation.parameters)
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


def _mixture_words(mix: Mixture, game: Game) -> str:
    rows = [(game.leader_name(row), weight) for row, weight in enumerate(mix) if weight]
    parts = (f"{figure_text(weight, 4)} {name}" for name, weight in rows)
    return rows[0][0] if len(rows) == 1 else " + ".join(parts)


def plan_words(plan: Plan, game: Game) -> str:
    """How a leader of the searched family plays, in whole sentences."""
    usual = _mixture_words(plan.mixtures[0 if plan.style == "fixed" else plan.target], game)
    words = f"It plays {usual}."
    if plan.bait_rounds:
        bait = _mixture_words(plan.mixtures[-1], game)
        words = f"It plays {bait} for {plan.bait_rounds:,} rounds, and then {usual}."
    if plan.style == "fixed" or game.n == 1:
        return f"{words} It needs to see nothing."
    answers = list(
        dict.fromkeys(_mixture_words(plan.mixtures[k], game) for k in game.rivals(plan.target))
    )
    answer = (
        " or ".join(answers) if len(answers) <= _MOST_ANSWERS else "a row that suits that action"
    )
    target = game.follower_name(plan.target)
    if plan.style == "steer":
        return (
            f"{words} While the follower's likeliest action is not {target}, it plays {answer}. "
            "So it must see the follower's state."
        )
    length = "the next round" if plan.window == 1 else f"the next {plan.window:,} rounds"
    return (
        f"{words} After any action but {target}, it plays {answer} for {length}. "
        "It sees only the follower's past actions."
    )


def evidence(simulation: Outcome) -> str:
    """The statistical floor, which is evidence and never a certificate."""
    gain = decimal_text(simulation.gain_at_least, 4, ROUND_FLOOR)
    sure = "Nothing here is random, so"
    if simulation.confidence < 1:
        seeds = f"{len(simulation.runs):,} fresh seed{'s' * (len(simulation.runs) > 1)}"
        sure = f"With {simulation.confidence:.0%} confidence, from {seeds},"
    found = f"{sure} this leader's expected gain over V is at least {gain} per round."
    if simulation.gain_at_least > 0:
        return f"{found} This is evidence from simulation, not a certificate."
    return (
        f"{found} That shows no gain, but not that the follower is safe: another leader may gain."
    )


def _parameter_words(parameters: Mapping[str, Any]) -> str:
    def words(key: str, value: Any) -> str:
        if isinstance(value, Mapping):
            inner = _parameter_words({k: v for k, v in value.items() if k != "kind"})
            return f"{key} = {value['kind']}{inner}"
        ends = value if isinstance(value, list) else [value]
        return f"{key} = " + "..".join(f"{end:.7g}" for end in ends)

    return f" ({', '.join(map(words, parameters, parameters.values()))})" * bool(parameters)


def players_title(leader: str, follower: str) -> str:
    leader = {"own": "your leader", "fixed": "your mixture"}.get(leader, leader)
    return f"{leader} against {'your follower' if follower == 'own' else follower}"


def _notes(simulation: Outcome) -> Iterator[str]:
    played, game = simulation.plan, simulation.instance.game
    if played.tried:
        yield f"This is the best of {played.tried:,} leaders tried. {plan_words(played, game)}"
        yield evidence(simulation)
    if played.name == "reactive":
        yield plan_words(played, game)
    if played.caution and any(run.switch_round is None for run in simulation.runs):
        yield _NEVER_SURE
    if played.ignores_noise:
        yield _IGNORES_NOISE
    yield from simulation.notes


def simulation_section(simulation: Outcome) -> Section:
    title = players_title(simulation.leader, simulation.follower)
    title += _parameter_words(simulation.parameters)
    blocks = (Paragraph(_setting(simulation)), _figures(simulation), _plays(simulation))
    certified = (_promises(simulation),) if simulation.promises else ()
    notes = map(Paragraph, _notes(simulation))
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
        f"{found if held else 'Some attack earns more against every follower here.'} For a proof, "
        f"run `certify check --follower` with one of: {', '.join(certified_kinds())}."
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
    table = Table(header, rows, "", numeric=True)
    blocks = (Paragraph(_setting(honest)), table, Paragraph(_advice(defences)), Bullets(notes))
    return Section(_titled(honest, "simulated earnings per round"), blocks)


def simulation_text(simulation: Outcome) -> str:
    return sections_text([simulation_section(simulation)])


def defences_text(defences: Defences) -> str:
    return sections_text([defences_section(defences)])
