"""Regret against T, beside the asymptotic theorems of the second paper.

The sellers follow fixed strategies, which need not be an equilibrium, so this illustrates the
theorems and does not test them.
"""

from dataclasses import replace
from pathlib import Path

import numpy as np

from certify.contextual.episode import draw_luck, draw_world, play
from certify.contextual.market import LearnerName, Market, Platform, Seller, Strategy, safe_radius
from certify.contextual.measures import estimate
from certify.contextual.words.market import LEARNERS
from certify.pages.plots import COLOURS, GREY, drawing, save_figure

HORIZONS = (10**3, 3 * 10**3, 10**4, 3 * 10**4, 10**5, 3 * 10**5, 10**6)
SEEDS = 5
THETA, SIGMA = (0.8, 0.6), 0.5
SELLERS = (Seller("1", (0.8, 0.1)), Seller("2", (0.2, 0.8)), Seller("3", (0.1, 0.1)))
CASES: tuple[tuple[LearnerName, Strategy, str], ...] = (
    ("greedy", "myopic", "Proposition 3.3"),
    ("linucb", "myopic", "Proposition 3.3"),
    ("ggtm", "under-trigger", "Theorem 4.2"),
    ("optgtm", "truthful", "Theorem 5.1"),
    ("optgtm", "under-trigger", "Theorem 5.2"),
)
PLOT = Path("build/contextual-regret.png")


def _regret(learner: LearnerName, strategy: Strategy, horizon: int, seed: int) -> float:
    sellers = tuple(replace(seller, strategy=strategy) for seller in SELLERS)
    platform = Platform(learner, safe_radius(THETA, SIGMA, horizon))
    market = Market(horizon, THETA, sellers, platform, "positive", SIGMA)
    random = np.random.default_rng(seed)
    world = draw_world(market, random)
    return float(play(market, world, draw_luck(market, random)).regrets(world).sum())


def main() -> None:
    with drawing(7.0, 4.4) as figure:
        axes = figure.subplots()
        for (learner, strategy, theorem), colour in zip(CASES, COLOURS, strict=False):
            regrets = [
                estimate([_regret(learner, strategy, horizon, seed) for seed in range(SEEDS)])
                for horizon in HORIZONS
            ]
            means = [regret.mean for regret in regrets]
            slope = np.polyfit(np.log(HORIZONS[2:]), np.log(means[2:]), 1)[0]
            name = f"{LEARNERS[learner]}, {strategy} ({theorem})"
            print(f"{name}: {means[-1]:,.0f} at T = 10^6; grows as T^{slope:.2f} from T = 10^4")
            errors = [(regret.high or 0) - regret.mean for regret in regrets]
            line = ":o" if learner == "linucb" else "-o"
            axes.errorbar(HORIZONS, means, errors, fmt=line, color=colour, markersize=4, label=name)
        axes.plot(HORIZONS, np.sqrt(HORIZONS), "--", color=GREY, label="√T")
        axes.set(xscale="log", yscale="log", xlabel="horizon T", ylabel="regret")
        axes.set_title(f"Simulated: means of {SEEDS} seeds, with 95% intervals")
        axes.legend()
    PLOT.parent.mkdir(exist_ok=True)
    save_figure(figure, PLOT)
    print(f"plot: {PLOT}")
