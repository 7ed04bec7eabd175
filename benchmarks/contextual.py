"""Section 6's experiment: its speed against a plain NumPy loop, its full time, and its regrets."""

import math
import time

import numpy as np

from certify.contextual import section6
from certify.contextual.episode import Luck, World, draw_luck, draw_world, play
from certify.contextual.market import LearnerName, Market
from certify.contextual.reproduce import EPOCHS, HORIZON, reproduce_contextual

REPEATS = 3
# From an independent implementation, as (mean, standard error) over 10 runs: LinUCB's first and
# last epoch, OptGTM's first and last, and uniform.
REFERENCE = {
    "paper": [(304, 5), (484, 13), (226, 6), (229, 8), (1548, 2)],
    "code": [(431, 6), (529, 19), (263, 3), (267, 5), (1548, 2)],
    "code-four": [(35, 4), (721, 38), (151, 8), (150, 5), (1147, 1)],
}
COLUMNS = ("LinUCB first", "LinUCB last", "OptGTM first", "OptGTM last", "uniform")


def plain_loop(market: Market, world: World, luck: Luck) -> list[int]:
    """The learner as its definition reads: invert V for each arm's index."""
    horizon, arms, d = world.contexts.shape
    platform, own = market.platform, market.platform.learner == "optgtm"
    grams, moments = [np.eye(d) for _ in range(arms)], [np.zeros(d) for _ in range(arms)]
    seen, excess, active, pulled = [0] * arms, [0.0] * arms, list(range(arms)), []
    for t in range(horizon):
        bounds = {}
        for arm in active:
            e, x = arm if own else 0, world.contexts[t, arm]
            inverse = np.linalg.inv(grams[e])
            mean = inverse @ moments[e] @ x
            width = platform.radius.after(seen[e], d, horizon) * np.sqrt(x @ inverse @ x)
            bounds[arm] = mean - width, mean + width
        arm = max(active, key=lambda i: bounds[i][1])
        arm = int(luck.draws[t] * arms) if t < platform.warm_up else arm
        e, x, reward = (
            arm if own else 0,
            world.contexts[t, arm],
            world.means[t, arm] + luck.noise[t],
        )
        grams[e] += np.outer(x, x)
        moments[e] += x * reward
        seen[e] += 1
        excess[arm] += bounds[arm][0] - reward
        if own and excess[arm] > 2 * math.sqrt(seen[e] * math.log(horizon)):
            active.remove(arm)
        pulled.append(arm)
    return pulled


def _speed(learner: LearnerName) -> None:
    market = section6.section6_market("paper", learner, HORIZON, EPOCHS)
    random = np.random.default_rng(0)
    world, luck = draw_world(market, random), draw_luck(market, random)
    ours = play(market, world, luck).pulled
    episodes = EPOCHS * (1 + len(market.sellers) * len(market.theta)) + 1
    plain_rate = our_rate = 0.0
    for _ in range(REPEATS):
        start = time.process_time()
        plain = plain_loop(market, world, luck)
        middle = time.process_time()
        section6.run_history(market, 0)
        plain_rate = max(plain_rate, HORIZON / (middle - start))
        our_rate = max(our_rate, episodes * HORIZON / (time.process_time() - middle))
    print(
        f"{learner}: {our_rate:,.0f} rounds/s over a whole run, {plain_rate:,.0f} in NumPy: "
        f"{our_rate / plain_rate:,.0f} times; {np.mean(ours == plain):.2%} of their pulls agree"
    )


def main() -> None:
    _speed("optgtm")
    _speed("linucb")
    start = time.perf_counter()
    experiment = reproduce_contextual(workers=2)
    print(f"the full experiment, on two threads: {time.perf_counter() - start:.0f} s")
    print("regret ± standard error, ours against the reference, and their gap in standard errors")
    for setting in experiment.settings:
        ends = [c.epochs[e].regret for c in (setting.linucb, setting.optgtm) for e in (0, -1)]
        rows = zip(COLUMNS, [*ends, setting.uniform], REFERENCE[setting.name], strict=True)
        for name, ours, (mean, error) in rows:
            gap = (ours.mean - mean) / math.hypot(ours.error or 0, error)
            print(
                f"  {setting.name:10} {name:13} {ours.mean:5.0f} ± {ours.error:2.0f}"
                f"  {mean:5} ± {error:2}  {gap:+.1f}"
            )
