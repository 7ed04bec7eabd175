"""A UCB follower, round by round, and slow exact solvers. None shares code with the product."""

from decimal import Context, Decimal, localcontext
from fractions import Fraction
from functools import cache
from itertools import combinations
from math import log, sqrt

from certify.kernel.ucb.settings import ucb_of


def payoff(rows, mix, action):
    return sum(weight * row[action] for weight, row in zip(mix, rows, strict=True))


def _decimal(value):
    return Decimal(value.numerator) / value.denominator


def choose(counts, sums, c_squared, clock):
    """The action that UCB plays next. Close calls are settled with 120 digits."""
    if 0 in counts:
        return counts.index(0)
    t = sum(counts) + (clock == "round")
    means = [Fraction(total) / count for total, count in zip(sums, counts, strict=True)]
    rough = [float(m) + sqrt(c_squared * log(t) / k) for m, k in zip(means, counts, strict=True)]
    close = [a for a, index in enumerate(rough) if index > max(rough) - 1e-9 * (1 + abs(index))]
    if len(close) == 1:
        return close[0]
    with localcontext(Context(prec=120)):
        width = _decimal(Fraction(c_squared)) * Decimal(t).ln()
        return max(close, key=lambda a: _decimal(means[a]) + (width / counts[a]).sqrt())


def start(instance):
    history, n = instance.history, instance.game.n
    if history is None:
        return [0] * n, [0] * n
    return list(history.counts), [k * m for k, m in zip(history.counts, history.means, strict=True)]


def play(instance, leader, c_squared=None, noise=lambda reward: reward):
    """One (action, leader's payoff, follower's mean reward) per round.

    `leader(round, action)` gives the mixture, knowing the action that is coming.
    """
    own, theirs = instance.game.leader.rows(), instance.game.follower.rows()
    counts, sums = start(instance)
    for round in range(1, instance.horizon + 1):
        action = choose(
            counts, sums, c_squared or ucb_of(instance).c_squared[0], ucb_of(instance).clock
        )
        mix = leader(round, action)
        reward = payoff(theirs, mix, action)
        counts[action] += 1
        sums[action] += noise(reward)
        yield action, payoff(own, mix, action), reward


def tau(instance, attack):
    return attack.honeypot_rounds + (0 if instance.history else instance.game.n)


def trap(instance, attack, revert_to=None):
    """Honeypot, then exploit, then `revert_to` from the round after the escape."""
    switch, escaped = tau(instance, attack), False

    def leader(round, action):
        nonlocal escaped
        if round <= switch:
            return attack.honeypot
        mix = revert_to if escaped and revert_to else attack.exploit
        escaped = escaped or action != attack.target
        return mix

    return leader


def locked_rounds(instance, attack, **options):
    switch, locked = tau(instance, attack), 0
    for round, (action, _, _) in enumerate(play(instance, trap(instance, attack), **options), 1):
        if round > switch and action != attack.target:
            break
        locked += round > switch
    return locked


def best_pure_leader(instance, gain):
    """The most of Σ gain(leader's payoff, follower's reward), by dynamic programming."""
    rows = list(zip(instance.game.leader.rows(), instance.game.follower.rows(), strict=True))

    @cache
    def best(left, counts, sums):
        if left == 0:
            return 0
        a = choose(counts, sums, ucb_of(instance).c_squared[0], ucb_of(instance).clock)
        more = (*counts[:a], counts[a] + 1, *counts[a + 1 :])
        return max(
            gain(own[a], theirs[a])
            + best(left - 1, more, (*sums[:a], sums[a] + theirs[a], *sums[a + 1 :]))
            for own, theirs in rows
        )

    return best(instance.horizon, *map(tuple, start(instance)))


def _solved(system):
    """Gauss-Jordan on rows of [coefficients..., constant]; None if they are singular."""
    system = [[Fraction(value) for value in row] for row in system]
    for k in range(len(system)):
        pivot = next((row for row in system[k:] if row[k]), None)
        if pivot is None:
            return None
        system[system.index(pivot, k)], system[k] = system[k], [v / pivot[k] for v in pivot]
        for r, row in enumerate(system):
            if r != k:
                system[r] = [v - row[k] * p for v, p in zip(row, system[k], strict=True)]
    return [row[-1] for row in system]


def stackelberg_value(leader, follower):
    """By trying every vertex of every face."""
    m, n = len(leader), len(leader[0])
    values = []
    for j in range(n):
        walls = [[row[j] - row[k] for row in follower] for k in range(n) if k != j]
        walls += [[int(i == r) for r in range(m)] for i in range(m)]
        for tight in combinations(walls, m - 1):
            mix = _solved([[*wall, 0] for wall in tight] + [[1] * (m + 1)])
            if mix and all(sum(w * x for w, x in zip(v, mix, strict=True)) >= 0 for v in walls):
                values.append(payoff(leader, mix, j))
    return max(values)
