"""Simulations, defences and sweeps as JSON values."""

from dataclasses import asdict
from decimal import ROUND_FLOOR
from fractions import Fraction
from typing import Any

from certify.lab.answers import plan_words
from certify.lab.results import FIGURES, Defences, Mean, Outcome, Promise, SweepTable
from certify.model.numbers import exact_text, to_decimal


def _number(value: Fraction | float | None) -> int | float | None:
    if isinstance(value, Fraction):
        return value.numerator if value.denominator == 1 else float(value)
    return value


def mean_data(mean: Mean | None) -> dict[str, Any] | None:
    return asdict(mean) if mean else None


def _rounded_down(value: Fraction) -> float:
    return float(to_decimal(value, 12, ROUND_FLOOR))


def _leader_data(simulation: Outcome) -> str | dict[str, Any]:
    """Its name, or all that a search found."""
    found = simulation.plan
    if not found.tried:
        return found.name
    mixtures = [list(map(exact_text, mix)) for mix in found.mixtures]
    bait = mixtures.pop() if found.bait_rounds else None
    return {
        "name": found.name,
        "style": found.style,
        "policy": mixtures,
        "window": found.window,
        "bait": bait,
        "bait_rounds": found.bait_rounds,
        "tried": found.tried,
        "words": plan_words(found, simulation.instance),
    }


def _promise_data(promise: Promise) -> dict[str, Any]:
    value = None if promise.value is None else exact_text(promise.value)
    data = {"figure": promise.figure, "relation": promise.relation, "value": value}
    # Only such a claim may be crossed by most runs, and still be true.
    basis = {"in_expectation": True} if promise.basis == "expectation" else {}
    return {**data, "kept": promise.kept, **basis}


def simulation_data(simulation: Outcome) -> dict[str, Any]:
    values = {figure: simulation.values(figure) for figure in FIGURES}
    runs = [
        {
            "seed": run.seed,
            **{figure: _number(values[figure][place]) for figure in FIGURES},
            "counts": list(run.counts),
            "exact": {key: exact_text(getattr(run, key)) for key in ("total", "follower_total")},
        }
        for place, run in enumerate(simulation.runs)
    ]
    return {
        "leader": _leader_data(simulation),
        "follower": simulation.follower,
        "parameters": dict(simulation.parameters),
        "horizon": simulation.instance.rounds,
        "target": simulation.plan.target + 1,
        "sse_value": _number(simulation.value),
        "middle_of_ranges": simulation.instance.box is not None,
        "ignores_noise": simulation.plan.ignores_noise,
        "gain_at_least": _rounded_down(simulation.gain_at_least),
        "confidence": simulation.confidence,
        "runs": runs,
        "means": {figure: mean_data(simulation.mean(figure)) for figure in FIGURES},
        "certified": list(map(_promise_data, simulation.promises)),
        "notes": list(simulation.notes),
    }


def defences_data(defences: Defences) -> dict[str, Any]:
    rows = [
        {
            "follower": row.follower,
            "best_attack": row.best_attack.leader,
            "leaders": {s.leader: simulation_data(s) for s in (*row.attacks, row.honest)},
        }
        for row in defences.rows
    ]
    return {"defences": rows, "notes": list(defences.notes)}


def sweep_data(sweep: SweepTable) -> dict[str, Any]:
    def plain(cell: str | Fraction | float | None) -> object:
        if isinstance(cell, Fraction) and cell and not 1e-300 < abs(cell) < 1e300:
            return exact_text(cell)  # no float holds it
        return cell if isinstance(cell, str) else _number(cell)

    points = [dict(zip(sweep.columns, map(plain, row), strict=True)) for row in sweep.rows]
    return {"axes": list(sweep.axes), "points": points}
