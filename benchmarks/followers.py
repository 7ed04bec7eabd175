"""Every other certified follower's `check`, against UCB's on the same games."""

from dataclasses import replace
from fractions import Fraction
from time import process_time

from benchmarks._games import against_ucb, degenerate, uniform, zero_sum
from certify.followers.choice import Choice
from certify.jobs.check import check_instance
from certify.model.instance import Instance
from certify.model.noise import Noise

KINDS = ("epsilon-greedy", "exp3", "swap-hedge", "guard")


def with_kind(instance: Instance, kind: str) -> Instance:
    learner = Choice.of(instance.learner) if kind == "guard" else None
    return replace(instance, follower=Choice(kind, (), learner))


def cpu_seconds(instance: Instance) -> float:
    start = process_time()
    if check_instance(instance).certificate.bounds is None:
        raise RuntimeError("the bounds were undecided")
    return process_time() - start


def main() -> None:
    small = against_ucb(uniform(30, 0))
    for instance in (small, *(with_kind(small, kind) for kind in KINDS)):
        cpu_seconds(instance)  # imports are not timed
    long = against_ucb(uniform(100, 0), horizon=10**9)
    games = {
        "uniform, T = 20,000": against_ucb(uniform(100, 0)),
        "uniform, T = 10^9": long,
        "uniform, T = 10^9, 0/1 rewards": replace(
            long, noise=Noise(Fraction(1, 2), bernoulli=True)
        ),
        "zero-sum, T = 10^9": against_ucb(zero_sum(100, 0), horizon=10**9),
        "payoffs 0, 1 or 2, T = 10^9": against_ucb(degenerate(100, 0), horizon=10**9),
    }
    for name, instance in games.items():
        base = cpu_seconds(instance)
        ratios = (f"{kind} {cpu_seconds(with_kind(instance, kind)) / base:.2f}×" for kind in KINDS)
        print(f"100×100 {name}: UCB {base:.1f} s; {', '.join(ratios)}", flush=True)
