"""What a learner promises about its own regret. Its ceiling, guarantee and floor rest on that.

In each round the learner *intends* an action a, and with the chance `explore` plays a uniformly
drawn one instead. A swap φ maps each action to another. The promise is that for every swap,

    E Σ_t (1 − explore)·(U_F(x_t, φ(a_t)) − U_F(x_t, a_t)) ≤ once + E Σ_t per_round(Ū_F(x_t))

where Ū_F is the mean over all actions. It holds against every leader that chooses x_t without
seeing the draw of round t, as long as every reward lies in the learner's range.
"""

from collections.abc import Callable
from dataclasses import dataclass
from fractions import Fraction

from certify.kernel.regret.settings import Ranged
from certify.model.errors import FieldError
from certify.model.instance import Instance
from certify.model.numbers import decimal_text


@dataclass(frozen=True)
class Phase:
    """One way of playing. Which phase a round is in is settled before its draw."""

    explore: Fraction
    per_round: Callable[[Fraction], Fraction]  # an affine function of the mean reward

    def regret(self, least_average: Fraction, most_average: Fraction) -> Fraction:
        return max(self.per_round(least_average), self.per_round(most_average))


@dataclass(frozen=True)
class RegretPromise:
    once: Fraction
    phases: tuple[Phase, ...]
    covers_swaps: bool  # or only the swaps that map every action to the same one


def require_rewards_in_range(instance: Instance, settings: Ranged) -> None:
    least, most = instance.lower.follower.least(), instance.upper.follower.most()
    if instance.noise and instance.noise.bernoulli:
        least, most = Fraction(0), Fraction(1)
    elif instance.is_noisy:
        raise FieldError(
            "noise",
            f"the proof for {settings.kind} needs rewards in a known range, and noise given by "
            "`sigma` has none; write `noise: bernoulli` for 0/1 rewards, or run `certify simulate`",
        )
    if least < settings.range[0] or most > settings.range[1]:
        raise FieldError(
            "follower.range",
            f"must hold every reward for the proof, but they go from {decimal_text(least)} to "
            f"{decimal_text(most)}; widen it, or scale the rewards",
        )


def require_fresh_start(instance: Instance, settings: Ranged) -> None:
    if instance.history:
        raise FieldError(
            "history",
            f"the proof for {settings.kind} needs a fresh start; remove the history, or certify "
            "the running learner under a `guard`",
        )
