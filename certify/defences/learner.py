"""What both defences share: their settings, the order of a round, and river's methods."""

from collections import Counter
from collections.abc import Hashable, Iterable
from contextlib import suppress
from fractions import Fraction
from random import Random, SystemRandom
from typing import Any, ClassVar, SupportsFloat

from certify.followers.choice import Choice
from certify.followers.table import parameters_of
from certify.formats.tree import Source, tree_of
from certify.model import limits
from certify.model.errors import InputError
from certify.model.game import Game, Matrix
from certify.model.instance import Instance
from certify.model.noise import Noise

Number = int | float | str | Fraction
Actions = int | Iterable[Hashable]
_UNPREDICTABLE = SystemRandom()
_ZERO_OR_ONE = Noise(Fraction(1, 2), bernoulli=True)


def _names(actions: Actions) -> tuple[Hashable, ...]:
    most = limits.DRAWN_ACTIONS
    with suppress(TypeError):
        names = actions if isinstance(actions, Iterable) else range(min(actions, most + 1))
        names = tuple(names)
        if not isinstance(actions, str | bool) and 0 < len(set(names)) == len(names) <= most:
            return names
    raise InputError(f"actions: give their number, from 1 to {most:,}, or a list of distinct names")


def _settings(kind: str, actions: int, horizon: int, given: dict[str, Any]) -> dict[str, Any]:
    """Read and filled in as for an instance with 0/1 rewards, so as `check` would certify them."""
    known = parameters_of(kind)
    read = {k: known[k].rule(tree_of(v, Source(k))) for k, v in given.items() if v is not None}
    choice, zeros = Choice(kind, tuple(read.items())), Matrix.from_rows([[Fraction(0)] * actions])
    instance = Instance(Game(zeros, zeros), horizon=horizon, follower=choice, noise=_ZERO_OR_ONE)
    return {name: value for name, value in choice.parameters(instance).items() if name in given}


class Defence:
    """Subclasses count actions from 0, and hear rewards that are scaled to [0, 1]."""

    kind: ClassVar[str]
    reward_obj = None  # river's: it takes plain numbers, and no metric or distribution

    def __init__(self, actions: Actions, horizon: int, seed: int | None, **given: Any) -> None:
        self._name(_names(actions))
        self.horizon = tree_of(horizon, Source("horizon")).whole()
        self.seed = None if seed is None else tree_of(seed, Source("seed")).whole()
        self._settings = _settings(self.kind, len(self.actions), self.horizon, given)
        self._least, self._most = map(float, self._settings["range"])
        if self._least == self._most:
            raise InputError("range: its ends are too close for floats; shift the rewards")
        self._seeded = None if seed is None else Random(self.seed)
        self._drawn: int | None = None  # the action that awaits its reward
        self.rounds = 0
        self._counts: Counter[Hashable] = Counter()  # by name, as in a river policy
        self._totals = [0.0] * len(self.actions)
        # The chance of each action in the latest `choose()`.
        self.probabilities: tuple[float, ...] = ()

    @property
    def follower(self) -> dict[str, Any]:
        """Its settings, for `certify.check(game, follower=...)`."""
        return {"kind": self.kind, **self._settings}

    def __repr__(self) -> str:
        return f"<{type(self).__name__} after {self.rounds:,} of {self.horizon:,} rounds>"

    def _name(self, names: tuple[Hashable, ...]) -> None:
        self.actions = names
        self._places = {name: place for place, name in enumerate(names)}

    def _random(self) -> float:
        return (self._seeded or _UNPREDICTABLE).random()

    def _draw(self) -> int:
        """Also sets `probabilities`."""
        raise NotImplementedError

    def _hear(self, action: int, reward: float) -> None:
        raise NotImplementedError

    def _hear_past(self, action: int, reward: float) -> None:
        raise InputError(
            f"{type(self).__name__} starts fresh, and learns only from its own choices; call "
            "choose() first"
        )

    def _scaled(self, reward: float) -> float:
        return (reward - self._least) / (self._most - self._least)

    def _in_range(self, reward: SupportsFloat) -> float:
        try:
            if self._least <= (value := reward.__float__()) <= self._most:
                return value
        except (AttributeError, OverflowError, TypeError, ValueError):
            pass
        raise InputError(
            f"reward: must be a number in the range {self._least!r} to {self._most!r}, but is "
            f"{reward!r:.80}; nothing was learnt"
        )

    def choose(self) -> Any:
        """Draws an action. A second call forgets the first, which no certificate covers."""
        self._drawn = self._draw()
        return self.actions[self._drawn]

    def learn(self, action: Hashable, reward: SupportsFloat) -> None:
        """Hears the reward of the latest choice. A call that it refuses changes nothing."""
        value = self._in_range(reward)
        place = self._places.get(action) if isinstance(action, Hashable) else None
        if place is None:
            raise InputError(f"action: {action!r:.80} is none of {list(self.actions)!r:.200}")
        if not self.probabilities:
            self._hear_past(place, value)
            return
        if place != self._drawn:
            raise InputError(
                f"action: {action!r:.80} is not the choice that awaits its reward; the proof needs "
                "one learn() after each choose(), for the action that it returned"
            )
        self._hear(place, value)
        self._drawn = None
        self.rounds += 1
        self._counts[self.actions[place]] += 1
        self._totals[place] += value

    def pull(self, arm_ids: Iterable[Hashable]) -> Any:
        """river's name for `choose`. The first call may name actions that were only counted."""
        names, count = tuple(arm_ids), len(self.actions)
        if names != self.actions and (len(names) != count or set(names) != self._places.keys()):
            if self.probabilities or self.actions != tuple(range(count)) or len(names) != count:
                raise InputError(
                    f"arm_ids: must be the same {count} actions in every round, "
                    f"{list(self.actions)!r:.200}"
                )
            self._name(_names(names))
        return self.choose()

    @property
    def _n(self) -> int:
        """river's `evaluate_offline` reads this."""
        return self.rounds

    @property
    def ranking(self) -> list[Hashable]:
        """As in river: the actions that it has played, from the best mean reward down."""
        counts = self._counts
        return sorted(counts, key=lambda name: -self._totals[self._places[name]] / counts[name])

    def update(self, arm_id: Hashable, reward: SupportsFloat) -> None:
        """river's name for `learn`."""
        self.learn(arm_id, reward)
