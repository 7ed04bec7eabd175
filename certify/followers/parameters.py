"""Rules and defaults that the parameters of several followers share."""

from collections.abc import Callable
from fractions import Fraction

from certify.followers.protocol import Parameter, Values
from certify.formats.tree import Node
from certify.model import job_limits
from certify.model.instance import Instance

_POWER = job_limits.SIMULATED_EXPONENT
_LARGEST = 10**_POWER
Rule = Callable[[Node], Fraction]


def number(words: str, holds: Callable[[Fraction], bool]) -> Rule:
    return lambda node: node.number() if holds(node.number()) else node.fail(f"must be {words}")


def positive(most: Fraction | int = _LARGEST) -> Rule:
    words = f"above 0 (at least 1e-{_POWER}), and at most {float(most):g}"
    return number(words, lambda value: Fraction(1, _LARGEST) <= value <= most)


NOT_NEGATIVE = number(f"from 0 to 1e{_POWER}", lambda value: 0 <= value <= _LARGEST)
ROUNDS = number(
    f"a whole number of rounds from 1 to {job_limits.WINDOW:,}",
    lambda value: value.denominator == 1 and 1 <= value <= job_limits.WINDOW,
)


def sigma_of(instance: Instance) -> float:
    return float(instance.noise.sigma) if instance.noise else 0.0


def spread_of(instance: Instance) -> float:
    """The follower's greatest payoff less its least, or 1 if floats see no difference."""
    spread = instance.game.follower.most() - instance.game.follower.least()
    return float(spread) if spread * _LARGEST >= 1 else 1.0


def _read_range(node: Node) -> tuple[Fraction, Fraction]:
    if node.form == "list":
        ends = node.items()
    else:
        texts = node.text().strip().strip("[]()").replace("..", ",").split(",")
        ends = [Node(text, node.source, node.line, key=node.key) for text in texts]
    if len(ends) != 2 or not -_LARGEST <= ends[0].number() < ends[1].number() <= _LARGEST:
        node.fail(f"must be the least reward and a greater one, within ±1e{_POWER}, as in 0..1")
    return ends[0].number(), ends[1].number()


def _reward_range(instance: Instance, values: Values) -> tuple[Fraction, Fraction]:
    if instance.noise and instance.noise.bernoulli:
        return Fraction(0), Fraction(1)
    least, most = instance.lower.follower.least(), instance.upper.follower.most()
    return least, most if (most - least) * _LARGEST >= 1 else least + 1


def scaling(values: Values) -> tuple[float, float]:
    """A reward r counts as (r − the first) / the second, which lies in [0, 1]."""
    least, most = values["range"]
    return float(least), max(float(most - least), 1 / _LARGEST)


RANGE = Parameter("range", "the least and greatest reward", _read_range, _reward_range, quiet=True)
BATCH = Parameter("batch", "the rounds between two updates", ROUNDS, lambda *_: 1, quiet=True)
