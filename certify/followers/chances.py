"""What the followers that play by explicit chances share."""

from math import exp, inf

from certify.followers.compiled import Draws, Floats, step


@step
def exponential_weights(logs: Floats, explore: float, chances: Floats) -> None:
    """Sets chances in proportion to exp(logs), and mixes in a share `explore` of equal ones."""
    n, largest, total = len(chances), -inf, 0.0
    for k in range(n):
        largest = max(largest, logs[k])
    for k in range(n):
        chances[k] = exp(logs[k] - largest)
        total += chances[k]
    for k in range(n):
        chances[k] = (1 - explore) * chances[k] / total + explore / n


@step
def stationary(chain: Floats, chances: Floats) -> None:
    """Solves p = p·Q by removing one state at a time; no step subtracts. Overwrites Q."""
    n = len(chances)
    for last in range(n - 1, 0, -1):
        leaving = 0.0
        for k in range(last):
            leaving += chain[last, k]
        for i in range(last):
            chain[i, last] /= leaving
            through = chain[i, last]
            for k in range(last):
                chain[i, k] += through * chain[last, k]
    chances[0] = total = 1.0
    for k in range(1, n):
        chances[k] = 0.0
        for i in range(k):
            chances[k] += chances[i] * chain[i, k]
        total += chances[k]
    for k in range(n):
        chances[k] /= total


@step
def likeliest_action(chances: Floats) -> int:
    likeliest = 0
    for action in range(len(chances)):
        # Rounding must not break a tie, as between the equal chances of round 1.
        if chances[action] > chances[likeliest] * (1 + 1e-12):
            likeliest = action
    return likeliest


@step
def drawn_action(chances: Floats, draws: Draws) -> int:
    left = draws.random()
    for action in range(len(chances) - 1):
        left -= chances[action]
        if left < 0:
            return action
    return len(chances) - 1
