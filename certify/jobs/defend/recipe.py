"""A row's follower as an instance writes it, and as Python builds it."""

import re
from fractions import Fraction
from typing import Any

from certify.followers.choice import Choice, settled
from certify.formats.stored_instance import follower_to_data
from certify.model.instance import Instance
from certify.model.numbers import to_decimal

SHIPPED = {"swap-hedge": "SwapHedge", "guard": "Guard"}  # by certify.defences


def follower_keys(instance: Instance) -> dict[str, Any]:
    """With the c of a simulated variant of UCB, which a certificate does not record."""
    keys = innermost = follower_to_data(settled(instance).learner)
    choice = Choice.of(instance.learner)
    if isinstance(choice.base, Choice):
        innermost, choice = keys["learner"], choice.base
    if choice.base:
        innermost |= follower_to_data(choice.base) | innermost
    return dict(sorted(keys.items(), key=lambda pair: pair[0] == "range"))


def plain_number(text: str) -> str:
    """A fraction as a decimal, where a float would hold every digit of that."""
    if not re.fullmatch(r"-?\d+/\d+", text):
        return text
    rounded = to_decimal(Fraction(text), 15)
    return f"{rounded:f}" if rounded == Fraction(text) else text


def _yaml(value: Any) -> str:
    if isinstance(value, dict):
        return "{" + ", ".join(f"{key}: {_yaml(each)}" for key, each in value.items()) + "}"
    return f"[{', '.join(map(_yaml, value))}]" if isinstance(value, list) else plain_number(value)


def _python(value: Any) -> str:
    if isinstance(value, list):
        return f"({', '.join(map(_python, value))})"
    return f'"{text}"' if "/" in (text := plain_number(value)) else text


def instance_line(instance: Instance) -> str:
    return f"follower: {_yaml(follower_keys(instance))}"


def python_line(instance: Instance) -> str:
    """For a kind that is SHIPPED."""
    keys = follower_keys(instance)
    arguments = ["learner"] if keys.pop("learner", None) else []
    name = SHIPPED[keys.pop("kind")]
    arguments += [f"actions={instance.game.n}", f"horizon={instance.rounds}"]
    arguments += [f"{key}={_python(value)}" for key, value in keys.items()]
    return f"{name}({', '.join(arguments)})"
