"""Simulations, defences and sweeps as JSON values."""

from dataclasses import asdict
from fractions import Fraction
from typing import Any

from certify.lab.results import FIGURES, Defences, Mean, Outcome, SweepTable
from certify.model.numbers import exact_text


def _number(value: Fraction | float | None) -> int | float | None:
    if isinstance(value, Fraction):
        return value.numerator if value.denominator == 1 else float(value)
    return value


def mean_data(mean: Mean | None) -> dict[str, Any] | None:
    return asdict(mean) if mean else None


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
        "leader": simulation.leader,
        "follower": simulation.follower,
        "parameters": dict(simulation.parameters),
        "horizon": simulation.instance.rounds,
        "target": simulation.target + 1,
        "sse_value": _number(simulation.value),
        "ignores_noise": simulation.ignores_noise,
        "runs": runs,
        "means": {figure: mean_data(simulation.mean(figure)) for figure in FIGURES},
        "certified": [
            asdict(promise)
            | {"value": None if promise.value is None else exact_text(promise.value)}
            for promise in simulation.promises
        ],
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
