"""Section 6's experiment: its markets, one run of it, and a test of each of its claims."""

import math
from dataclasses import dataclass, replace

import numpy as np

from certify.contextual.compiled import Floats
from certify.contextual.episode import draw_world
from certify.contextual.gradient import epochs
from certify.contextual.market import LearnerName, Market, Platform, Radius, Seller
from certify.contextual.measures import estimate
from certify.contextual.results import Course, Epoch, Finding, Standing

SETTINGS = {
    "paper": "the radius of Lemma E.1 with σ = 1 and S = ‖θ‖, and five sellers",
    "code": "the constant radius of the authors' code, and five sellers",
    "code-four": "the constant radius of the authors' code, and the four sellers that it lists",
}
_THETA = (1.0, 1.0, 0.8, 1.0, 1.0)
_FEATURES = (
    *(tuple(0.1 if j == i else -0.1 for j in range(5)) for i in range(4)),
    (-0.1, -0.2, -0.3, 0.2, -0.2),
)
_CURVE_POINTS = 50
# The paper says "similarly" and "almost". We read both as: within this part.
_NEAR = 0.2


def section6_market(setting: str, learner: LearnerName, horizon: int, epoch_count: int) -> Market:
    features = _FEATURES[:4] if setting == "code-four" else _FEATURES
    sellers = tuple(Seller(str(i), y, "gradient") for i, y in enumerate(features, 1))
    market = Market(horizon, _THETA, sellers, Platform(learner), "signed", 0.5, epochs=epoch_count)
    if learner == "uniform":  # it ignores the reports, so one epoch stands for all
        return replace(market, epochs=0)
    d = len(_THETA)
    constant = Radius(d + math.sqrt(2 * math.log(horizon) + d * math.log(1 + horizon * d)))
    radius = Radius(math.hypot(*_THETA), 1.0) if setting == "paper" else constant
    warm_up = 10 if learner == "linucb" else 0
    return replace(market, platform=Platform(learner, radius, "lowest", warm_up))


def _curve_rounds(horizon: int) -> list[int]:
    return sorted({math.ceil(horizon * k / _CURVE_POINTS) for k in range(1, _CURVE_POINTS + 1)})


@dataclass(frozen=True)
class EpochHistory:
    """One run. The first axis of each array is the epoch."""

    curves: Floats  # the regret up to each of a few rounds, of which the last is T
    manipulation: Floats
    pulls: Floats
    removals: Floats


def run_history(market: Market, seed: int) -> EpochHistory:
    """Markets of one size meet the same users under one seed, so runs compare in pairs."""
    random = np.random.default_rng(seed)
    world, marks = draw_world(market, random), np.array(_curve_rounds(market.horizon)) - 1
    rows = [
        (
            episode.regrets(world).cumsum()[marks],
            episode.manipulation(world).sum(),
            episode.pulls,
            np.count_nonzero(episode.removed),
        )
        for _, _, episode in epochs(market, world, random)
    ]
    return EpochHistory(*(np.array(column, dtype=np.float64) for column in zip(*rows, strict=True)))


def regrets(runs: list[EpochHistory], epoch: int) -> Floats:
    return np.array([run.curves[epoch, -1] for run in runs])


def course(market: Market, runs: list[EpochHistory]) -> Course:
    by_epoch = tuple(
        Epoch(
            estimate(regrets(runs, epoch)),
            estimate([run.manipulation[epoch] for run in runs]),
            tuple(map(estimate, np.transpose([run.pulls[epoch] for run in runs]))),
            int(sum(run.removals[epoch] for run in runs)),
        )
        for epoch in range(market.epochs + 1)
    )
    first, last = (
        tuple(map(estimate, np.transpose([run.curves[epoch] for run in runs]))) for epoch in (0, -1)
    )
    rounds = tuple(_curve_rounds(market.horizon))
    return Course(market.platform.learner, by_epoch, rounds, first, last)


def standing(*differences: Floats) -> Standing:
    """Whether each of these per-run differences is positive, by its 95% interval."""
    intervals = [estimate(difference) for difference in differences]
    if all(i.low is not None and i.low > 0 for i in intervals):
        return "holds"
    return "fails" if any(i.high is not None and i.high < 0 for i in intervals) else "open"


def findings(
    linucb: list[EpochHistory], optgtm: list[EpochHistory], uniform: list[EpochHistory]
) -> tuple[Finding, ...]:
    def manipulation(runs: list[EpochHistory]) -> Floats:
        return np.array([run.manipulation[-1] for run in runs])

    def pulls_moved(runs: list[EpochHistory]) -> Floats:
        return np.array([np.abs(run.pulls[-1] - run.pulls[0]).sum() for run in runs])

    lin_first, lin_last = regrets(linucb, 0), regrets(linucb, -1)
    opt_first, opt_last = regrets(optgtm, 0), regrets(optgtm, -1)
    return (
        Finding(
            "OptGTM's regret stays level",
            f"the last epoch's regret is within {_NEAR:.0%} of the first's",
            standing((1 + _NEAR) * opt_first - opt_last, opt_last - (1 - _NEAR) * opt_first),
        ),
        Finding(
            "LinUCB's regret grows",
            "the last epoch's regret is above the first's",
            standing(lin_last - lin_first),
        ),
        Finding(
            "LinUCB ends almost as bad as uniform",
            f"its last regret is above {1 - _NEAR:.0%} of uniform's",
            standing(lin_last - (1 - _NEAR) * regrets(uniform, -1)),
        ),
        Finding(
            "LinUCB leads while sellers are truthful",
            "its regret in epoch 0 is below OptGTM's",
            standing(opt_first - lin_first),
        ),
        Finding(
            "OptGTM leads in the end",
            "its last regret is below LinUCB's",
            standing(lin_last - opt_last),
        ),
        Finding(
            "Sellers still misreport under OptGTM",
            "the last epoch's manipulation is above 0",
            standing(manipulation(optgtm)),
        ),
        Finding(
            "They misreport less than under LinUCB",
            "the last epoch's manipulation is lower",
            standing(manipulation(linucb) - manipulation(optgtm)),
        ),
        Finding(
            "Their lies move fewer pulls under OptGTM",
            "Σ|last pulls − first pulls| over the sellers is lower",
            standing(pulls_moved(linucb) - pulls_moved(optgtm)),
        ),
    )
