"""Search a fixed mixture that makes one action the follower's best by a margin."""

from math import ceil, log10, sqrt

import numpy as np

from certify.followers.regret.coverage import CoverageSearch
from certify.followers.regret.float_promise import FloatPromise
from certify.games.lp.minimax import safest_mixture
from certify.games.scaled import Floats
from certify.kernel.regret.values import MixtureWitness
from certify.model.game import Mixture

_MOST_PRICE = 1e5  # a higher one asks for margins below the solver's tolerance
_MOST_TARGETS = 8
_PAYOFFS_SEARCHED = 20_000  # summed over the targets after the first
_REFINEMENTS = 4


def _best_at(promise: FloatPromise, target: int, price: float) -> tuple[float, float, Floats]:
    """The floor per round at one price of regret, with that price and its mixture."""
    if (box := promise.box).resources:
        return CoverageSearch(promise).floor_at(target, price)
    advantages = box.most_rewards - box.least_rewards[:, target, None]
    advantages[:, target] = 0
    losses = promise.explored(price * advantages - box.least_payoffs, -box.least_payoffs)
    loss, mix = safest_mixture(np.hstack(list(losses + price * promise.regret[:, :, None])).T)
    return -loss, price, mix


def _best_for(promise: FloatPromise, target: int) -> tuple[float, float, Floats]:
    """A margin costs about 1/price per round, and the regret costs price·regret."""
    balanced = 1 / sqrt(max(promise.regret.mean(), _MOST_PRICE**-2))
    prices, step = [balanced / 16, balanced / 4, balanced], 4.0
    tried: list[tuple[float, float, Floats]] = []
    for _ in range(_REFINEMENTS + 1):
        tried += [_best_at(promise, target, price) for price in prices]
        best, step = max(tried, key=lambda each: each[0]), sqrt(step)
        prices = [best[1] / step, best[1] * step]
    return best


def margin_policy(
    promise: FloatPromise, response: int
) -> tuple[tuple[Mixture, ...], MixtureWitness]:
    """It tries the commitment's own `response` first, and then the targets that pay most."""
    box = promise.box
    hopes = promise.explored(box.least_payoffs, box.least_payoffs).max(axis=1).min(axis=0)
    others = [int(action) for action in np.argsort(-hopes) if action != response]
    target, best = response, _best_for(promise, response)
    for other in others[: min(_MOST_TARGETS, _PAYOFFS_SEARCHED // (box.m * box.n))]:
        if hopes[other] > best[0] and (found := _best_for(promise, other))[0] > best[0]:
            target, best = other, found
    _, price, mix = best
    parts = 10 ** (5 + max(0, ceil(log10(price))))
    return box.always(mix, parts), MixtureWitness(target, box.prices(np.array([price]))[0])
