"""A follower with the parameters that a user gave it, and their values in an instance."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from fractions import Fraction

from certify.followers.protocol import Follower, Values
from certify.followers.table import DEFAULT_KIND, follower_named, parameters_of
from certify.model.errors import InputError
from certify.model.instance import Instance


@dataclass(frozen=True)
class Choice:
    kind: str = DEFAULT_KIND
    given: Mapping[str, Fraction] = field(default_factory=dict)

    @property
    def follower(self) -> Follower:
        return follower_named(self.kind)

    def parameters(self, instance: Instance) -> dict[str, float]:
        values: dict[str, float] = {}
        for name, parameter in parameters_of(self.kind).items():
            given = self.given.get(name)
            values[name] = parameter.default(instance, values) if given is None else float(given)
        return values

    def inherited(self, instance: Instance) -> tuple[Values, str]:
        """What it takes from the instance's own follower, for its player and in words."""
        plain = follower_named(self.follower.builds_on or self.kind).plain
        return plain(instance) if plain else ({}, "")


def choices(kinds: Sequence[str], given: Mapping[str, Fraction]) -> list[Choice]:
    """Each follower takes the parameters that it knows. One that none of them knows is an error."""
    known = parameters_of(*kinds)
    for key, value in given.items():
        if key not in known:
            whose = kinds[0] if len(kinds) == 1 else "these followers"
            hint = "; set c in the instance, or with --c" if key == "c" else ""
            listed = f"use one of: {', '.join(known)}" if known else "there is none to set"
            raise InputError(f"{key!r} is no parameter of {whose}; {listed}{hint}")
        if not known[key].rule.holds(value):
            raise InputError(f"{key}: must be {known[key].rule.words}")
    return [Choice(k, {key: given[key] for key in parameters_of(k) if key in given}) for k in kinds]
