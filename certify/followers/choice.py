"""A follower as a user chose it. Its defaults are filled in late, as they depend on the game."""

from dataclasses import dataclass, replace
from fractions import Fraction
from functools import partial
from pkgutil import resolve_name
from typing import Any

from certify.followers.batch import batched
from certify.followers.protocol import Follower, OwnKeys, Player, Setup
from certify.followers.table import DEFAULT_KIND, follower_named, parameters_of
from certify.model.errors import FieldError
from certify.model.instance import Instance, Settings
from certify.model.named_settings import NamedSettings


def own_keys_of(follower: Follower) -> OwnKeys | None:
    return follower_named(follower.builds_on or follower.name).own_keys


@dataclass(frozen=True)
class Choice(Settings):
    name: str = DEFAULT_KIND
    given: tuple[tuple[str, Any], ...] = ()  # parameters and their exact values
    base: Settings | None = None  # what it builds on, or the Choice that it wraps

    @staticmethod
    def of(settings: Settings) -> "Choice":
        if isinstance(settings, Choice):
            return settings
        if follower_named(settings.kind).own_keys:
            return Choice(settings.kind, (), settings)
        if isinstance(settings, NamedSettings):
            return Choice(settings.name, tuple(sorted(settings.values)))
        given = dict(vars(settings))
        learner = given.pop("learner", None)
        return Choice(settings.kind, tuple(sorted(given.items())), learner and Choice.of(learner))

    @property
    def kind(self) -> str:
        return self.name

    @property
    def opens_in_order(self) -> bool:
        return not self.follower.wraps and self.base is not None and self.base.opens_in_order

    @property
    def follower(self) -> Follower:
        return follower_named(self.name)

    @property
    def batch(self) -> int:
        return int(dict(self.given).get("batch", 1))

    @property
    def lacks_base(self) -> bool:
        if isinstance(self.base, Choice):
            return self.base.lacks_base
        return self.base is None and own_keys_of(self.follower) is not None

    @property
    def simplest(self) -> Settings:
        """As an instance holds it: the base alone, where that says everything."""
        return self.base if self.base and self.follower.own_keys and not self.given else self

    def parameters(self, instance: Instance) -> dict[str, Any]:
        """Every parameter's exact value. A default that is a float means its shortest decimal."""
        given = dict(self.given)
        exact: dict[str, Any] = {}
        for name, parameter in parameters_of(self.name).items():
            value = given[name] if name in given else parameter.default(instance, _floats(exact))
            exact[name] = value if isinstance(value, Fraction | tuple) else Fraction(repr(value))
        return exact

    def shown(self, instance: Instance) -> dict[str, Any]:
        """The parameters that output names, as JSON values."""
        known, given = parameters_of(self.name), dict(self.given)
        shown = {
            name: [*map(float, value)] if isinstance(value, tuple) else float(value)
            for name, value in self.parameters(instance).items()
            if name in given or not known[name].quiet
        }
        if self.follower.wraps and isinstance(self.base, Choice):
            return {"learner": {"kind": self.base.name, **self.base.shown(instance)}, **shown}
        return shown

    def inherited(self) -> str:
        """What it takes from its base, in words."""
        if isinstance(self.base, Choice):
            return self.base.inherited()
        return keys.plain(self.base)[1] if (keys := own_keys_of(self.follower)) else ""

    def setup(self, instance: Instance) -> Setup:
        values = _floats(self.parameters(instance))
        if isinstance(learner := self.base, Choice):
            values["learner"] = partial(new_player, learner.follower, learner.setup(instance))
        elif keys := own_keys_of(self.follower):
            values |= keys.plain(self.base)[0]
        return Setup(instance, values)

    def certified(self, instance: Instance) -> Settings:
        """As a certificate states it."""
        if self.batch > 1:
            raise FieldError("follower.batch", "no proof covers it; `certify simulate` plays it")
        if self.follower.own_keys:
            return replace(instance, follower=self.base).learner
        values = self.parameters(instance)
        del values["batch"]
        if not self.follower.certified_as:
            return NamedSettings(self.name, tuple(values.items()))
        if isinstance(self.base, Choice):
            values["learner"] = self.base.certified(instance)
        settings: Settings = resolve_name(self.follower.certified_as)(**values)
        return settings

    def is_follower_of(self, instance: Instance) -> bool:
        """Whether what is certified of this instance is about this very follower."""
        own = Choice.of(instance.follower) if instance.follower else None
        if (
            not own
            or own.name != self.name
            or own.parameters(instance) != self.parameters(instance)
        ):
            return False
        if isinstance(self.base, Choice):
            return self.base.is_follower_of(replace(instance, follower=own.base))
        return self.base == own.base


def new_player(follower: Follower, setup: Setup) -> Player:
    """A wrapper batches its own parts, since it must remember each round's proposal."""
    player = follower.start(setup)
    return player if follower.wraps else batched(player, setup)


def _floats(exact: dict[str, Any]) -> dict[str, Any]:
    return {
        key: value if isinstance(value, tuple) else float(value) for key, value in exact.items()
    }


def settled(instance: Instance) -> Instance:
    """With the follower as a certificate states it: every default filled in."""
    if not isinstance(instance.follower, Choice):
        return instance
    return replace(instance, follower=instance.follower.certified(instance))
