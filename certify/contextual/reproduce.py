"""Section 6 of the second paper, and a market in which its trigger does fire."""

from dataclasses import replace
from importlib.resources import as_file, files
from itertools import islice
from pathlib import Path

from certify.contextual import section6
from certify.contextual.market import LearnerName
from certify.contextual.market_file import read_market
from certify.contextual.measures import estimate
from certify.contextual.results import Experiment, MarketSimulation, Setting
from certify.contextual.simulate import run_all, simulate_market
from certify.model import job_limits
from certify.model.errors import InputError
from certify.model.progress import Progress, silent
from certify.pages.files import require_output, write_page

RUNS, EPOCHS, HORIZON = 10, 20, 10_000
TRIGGER_MARKET = "market-switch.yaml"
_COMPARED: tuple[LearnerName, ...] = ("linucb", "optgtm", "uniform")
_IN_TRIGGER_MARKET: tuple[LearnerName, ...] = ("linucb", "optgtm", "greedy", "ggtm")


def _trigger_market(runs: int, workers: int | None) -> tuple[MarketSimulation, ...]:
    with as_file(files("certify.instances") / TRIGGER_MARKET) as path:
        market = read_market(path)
    platforms = (replace(market.platform, learner=learner) for learner in _IN_TRIGGER_MARKET)
    return tuple(
        simulate_market(replace(market, platform=platform), seeds=runs, workers=workers)
        for platform in platforms
    )


def reproduce_contextual(
    *,
    runs: int = RUNS,
    epochs: int = EPOCHS,
    horizon: int = HORIZON,
    output: Path | None = None,
    workers: int | None = None,
    progress: Progress = silent,
) -> Experiment:
    """`output` gets a page with the plots."""
    if output:
        require_output(output)
    if not 1 <= runs <= job_limits.MARKET_RUNS:
        raise InputError(f"runs: must be from 1 to {job_limits.MARKET_RUNS:,}")
    markets = {
        (name, learner): section6.section6_market(name, learner, horizon, epochs)
        for name in section6.SETTINGS
        for learner in _COMPARED
    }
    tasks = [(market, seed) for market in markets.values() for seed in range(runs)]
    done = iter(run_all(section6.run_history, tasks, "Section 6, runs", progress, workers))
    histories = {key: list(islice(done, runs)) for key in markets}
    settings = []
    for name, description in section6.SETTINGS.items():
        linucb, optgtm, uniform = (histories[name, learner] for learner in _COMPARED)
        settings.append(
            Setting(
                name,
                description,
                section6.course(markets[name, "linucb"], linucb),
                section6.course(markets[name, "optgtm"], optgtm),
                estimate(section6.regrets(uniform, -1)),
                section6.findings(linucb, optgtm, uniform),
            )
        )
    progress("a market in which the trigger fires", 0, 1)
    experiment = Experiment(horizon, runs, tuple(settings), _trigger_market(runs, workers))
    if output:
        from certify.contextual.words.experiment_page import experiment_page

        progress("drawing", 0, 1)
        write_page(experiment_page(experiment), output)
    return experiment
