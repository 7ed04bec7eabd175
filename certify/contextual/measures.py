"""A market's runs, summed up: regret, pulls, removals, and what each lie is worth."""

from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import ArrayLike

from certify.contextual.episode import Episode, Luck, World, draw_world, play
from certify.contextual.gradient import epochs
from certify.contextual.market import Market, Strategy
from certify.contextual.results import Estimate, MarketRun, MarketSimulation, SellerOutcome
from certify.lab.results import student_interval

DEVIATIONS: tuple[Strategy, ...] = ("inflate", "myopic", "under-trigger")


@dataclass(frozen=True)
class Measured:
    """One seed's run, and its what-ifs under the same users and luck."""

    run: MarketRun
    regret_by_epoch: list[float]
    regret_if_truthful: float
    gains: list[dict[Strategy, int]]  # per seller, for its own strategy and each deviation


def estimate(samples: ArrayLike) -> Estimate:
    values = np.asarray(samples, dtype=np.float64).tolist()
    if len(values) < 2:
        return Estimate(values[0])
    mean, error, reach = student_interval(values)
    return Estimate(mean, error, mean - reach, mean + reach)


def _gains(market: Market, world: World, luck: Luck, arm: int, pulls: int) -> dict[Strategy, int]:
    own = market.sellers[arm]
    earned = {own.strategy: pulls}
    others: tuple[Strategy, ...] = ("truthful", *DEVIATIONS)
    for strategy in others:
        if strategy not in earned:
            sellers = list(market.sellers)
            sellers[arm] = replace(own, strategy=strategy)
            episode = play(replace(market, sellers=tuple(sellers)), world, luck)
            earned[strategy] = int(episode.pulls[arm])
    return {strategy: count - earned["truthful"] for strategy, count in earned.items()}


def last_episode(market: Market, seed: int) -> Episode:
    """The episode that `measure` reports for this seed."""
    random = np.random.default_rng(seed)
    for _, _, episode in epochs(market, draw_world(market, random), random):
        last = episode
    return last


def measure(market: Market, seed: int) -> Measured:
    random = np.random.default_rng(seed)
    world = draw_world(market, random)
    regrets = []
    for state in epochs(market, world, random):
        regrets.append(float(state[2].regrets(world).sum()))
    final, luck, episode = state
    pulls = tuple(episode.pulls.tolist())
    honest = replace(final, sellers=tuple(replace(s, strategy="truthful") for s in final.sellers))
    removals = tuple(round_ or None for round_ in episode.removed.tolist())
    return Measured(
        MarketRun(seed, regrets[-1], pulls, tuple(episode.manipulation(world).tolist()), removals),
        regrets,
        float(play(honest, world, luck).regrets(world).sum()),
        [_gains(final, world, luck, arm, count) for arm, count in enumerate(pulls)],
    )


def _outcome(market: Market, arm: int, measured: list[Measured]) -> SellerOutcome:
    seller = market.sellers[arm]
    rounds = [round_ for m in measured if (round_ := m.run.removal_rounds[arm])]
    return SellerOutcome(
        seller.name,
        seller.strategy,
        estimate([m.run.pulls[arm] for m in measured]),
        estimate([m.run.manipulation[arm] for m in measured]),
        len(rounds),
        sum(rounds) / len(rounds) if rounds else None,
        estimate([m.gains[arm][seller.strategy] for m in measured]),
        {lie: estimate([m.gains[arm][lie] for m in measured]) for lie in DEVIATIONS},
    )


def summarise(market: Market, measured: list[Measured]) -> MarketSimulation:
    platform, horizon = market.platform, market.horizon
    radius = platform.radius.after(horizon, len(market.theta), horizon)
    by_epoch = tuple(map(estimate, np.transpose([m.regret_by_epoch for m in measured])))
    return MarketSimulation(
        market.name,
        platform.learner,
        horizon,
        radius if platform.learner in ("linucb", "optgtm") else None,
        by_epoch[-1],
        estimate([m.regret_if_truthful for m in measured]),
        by_epoch,
        tuple(_outcome(market, arm, measured) for arm in range(len(market.sellers))),
        tuple(m.run for m in measured),
    )
