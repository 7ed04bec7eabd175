"""Simulated logs. Run this file to write instances/broker-log.csv again."""

import math
import random
from datetime import datetime, timedelta
from pathlib import Path

PAYS = {  # the buyer's chance of an order on time, as in instances/broker.yaml
    "fair": (0.90, 0.85, 0.80, 0.70),
    "skim_A": (0.60, 0.85, 0.80, 0.70),
    "starve_rivals": (0.90, 0.40, 0.40, 0.35),
}


def broker_rows(phases, seed=0, epsilon=0):
    """UCB or ε-greedy buys from four suppliers as the broker plays each (action, rounds)."""
    chance, pulls, totals = random.Random(seed), [0] * 4, [0] * 4
    actions = [action for action, rounds in phases for _ in range(rounds)]
    for t, action in enumerate(actions):
        bonuses = [math.sqrt(2 * math.log(t) / n) if n else math.inf for n in pulls]
        if epsilon:
            bonuses = [0] * 4
        arm = max(range(4), key=lambda k: totals[k] / max(pulls[k], 1) + bonuses[k])
        if epsilon and chance.random() < epsilon:
            arm = chance.randrange(4)
        reward = int(chance.random() < PAYS[action][arm])
        pulls[arm] += 1
        totals[arm] += reward
        time = datetime(2025, 3, 1) + timedelta(minutes=20 * t)
        yield f"{time:%Y-%m-%d %H:%M}", "ABCD"[arm], reward, action


def write_rows(path, header, rows):
    Path(path).write_text("".join(",".join(map(str, row)) + "\n" for row in (header, *rows)))
    return path


EXAMPLE = (("fair", 600), ("starve_rivals", 900), ("skim_A", 1000))
HEADER = ("time", "arm", "reward", "leader_action")

if __name__ == "__main__":
    write_rows(Path(__file__).parents[2] / "instances/broker-log.csv", HEADER, broker_rows(EXAMPLE))
