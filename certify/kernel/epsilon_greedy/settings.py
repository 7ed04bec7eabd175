"""The settings of ε-greedy."""

from dataclasses import dataclass
from fractions import Fraction

from certify.model.errors import FieldError
from certify.model.instance import Settings
from certify.model.numbers import decimal_text


@dataclass(frozen=True)
class EpsilonGreedy(Settings):
    """With the chance ε it draws among all actions, and otherwise it plays the greedy one.

    The greedy action has the largest mean reward so far; an action never played has the mean 0.
    No proof depends on how ties are broken. `delta` is the chance that the floor may fail.
    """

    epsilon: Fraction
    delta: Fraction

    kind = "epsilon-greedy"

    def __post_init__(self) -> None:
        if not 0 <= self.epsilon <= 1:
            raise FieldError("follower.epsilon", "must be from 0 to 1")
        if not 0 < self.delta < 1:
            raise FieldError("follower.delta", "is a chance of failure: write one between 0 and 1")

    @property
    def description(self) -> str:
        return f"ε-greedy with ε = {decimal_text(self.epsilon)}"
