"""Section 6's sellers, who climb their pull counts by finite differences between episodes."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from certify.contextual.episode import Episode, Luck, World, draw_luck, planned_reports, play
from certify.contextual.market import Market

# The constants of the authors' code.
PROBE = 0.2
LEARNING_RATE = 1e-4
LONGEST_STEP = 0.1


def _climb(
    market: Market, world: World, episode: Episode, epoch: int, random: np.random.Generator
) -> Market:
    """Every gradient seller probes each of its features; then all move at once."""
    sellers = list(market.sellers)
    planned, pulls = planned_reports(market, world), episode.pulls
    watched = any(seller.strategy in ("myopic", "under-trigger") for seller in sellers)
    for arm, seller in enumerate(market.sellers):
        if seller.strategy != "gradient":
            continue
        listed = np.array(seller.reports or seller.features)
        signs = np.where(listed > 0.99, -1, 1)
        gained = np.zeros(len(listed))
        for j, probe in enumerate(np.clip(listed + PROBE * signs, -1, 1)):
            planned[:, arm, j] = world.users[:, j] * probe
            reports = planned.copy() if watched else planned
            probed = play(market, world, draw_luck(market, random), reports)
            gained[j] = probed.pulls[arm] - pulls[arm]
            planned[:, arm, j] = world.users[:, j] * listed[j]
        step = np.clip(LEARNING_RATE * signs * gained / (epoch + 1), -LONGEST_STEP, LONGEST_STEP)
        sellers[arm] = replace(seller, reports=tuple(np.clip(listed + step, -1, 1).tolist()))
    return replace(market, sellers=tuple(sellers))


def last_epoch(market: Market) -> int:
    return market.epochs if any(s.strategy == "gradient" for s in market.sellers) else 0


def epochs(
    market: Market, world: World, random: np.random.Generator
) -> Iterator[tuple[Market, Luck, Episode]]:
    """Each epoch's market and its play by a fresh learner. One epoch, if nobody climbs."""
    last = last_epoch(market)
    for epoch in range(last + 1):
        luck = draw_luck(market, random)
        episode = play(market, world, luck)
        yield market, luck, episode
        if epoch < last:
            market = _climb(market, world, episode, epoch, random)
