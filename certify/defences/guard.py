"""A guard around the learner that the owner already has."""

from collections.abc import Callable, Hashable, Sequence
from copy import deepcopy
from typing import Any

from certify.defences.learner import Actions, Defence, Number
from certify.defences.swap_hedge import SwapHedge
from certify.followers.adapters import Adapter, MabwiserFollower, RiverFollower
from certify.model.errors import InputError


class _Overruled:
    """A SwapHedge that hears the guard's explorations too, though it did not draw them."""

    def __init__(self, hedge: SwapHedge) -> None:
        self.choose, self.learn, self._hedge = hedge._draw, hedge._hear, hedge

    def likeliest(self) -> int:
        return self._hedge.actions.index(self._hedge.likeliest())


def _counting_from_zero(learner: Any, actions: int) -> Any:
    if isinstance(learner, Guard):
        raise InputError("learner: a guard cannot wrap another")
    if isinstance(learner, SwapHedge):
        if len(learner.actions) != actions:
            raise InputError(f"learner: has {len(learner.actions)} actions, not {actions}")
        return _Overruled(learner)
    if not isinstance(learner, type):
        if hasattr(learner, "choose") and hasattr(learner, "learn"):
            return learner
        if hasattr(learner, "pull"):
            return RiverFollower(learner, actions)
        if hasattr(learner, "partial_fit"):
            return MabwiserFollower(learner)
    raise InputError(
        "learner: pass a river policy, a MABWiser MAB, or an object with choose() and "
        "learn(action, reward)"
    )


class Guard(Defence):
    """Plays what `learner` proposes until it is being misled, and then a fresh SwapHedge for good.

    `learner` is a river policy, a MABWiser MAB, or has `choose()` and `learn(action, reward)` for
    actions counted from 0. It keeps its past, and hears every reward until the guard trips. With
    the chance `explore` the guard plays any action, and from that estimates the learner's
    `regret`. It trips once that is above `trip_at`. The other arguments are SwapHedge's.
    """

    kind = "guard"

    def __init__(
        self,
        learner: Any,
        actions: Actions,
        horizon: int,
        seed: int | None = None,
        *,
        explore: Number | None = None,
        trip_at: Number | None = None,
        eta: Number | None = None,
        range: Sequence[Number] | str | None = None,
    ) -> None:
        settings = {"explore": explore, "trip_at": trip_at, "eta": eta, "range": range}
        super().__init__(actions, horizon, seed, **settings)
        n = len(self.actions)
        self.learner, self._proposer = learner, _counting_from_zero(learner, n)
        self.explore, self.trip_at = (float(self._settings[key]) for key in ("explore", "trip_at"))
        self.regret = 0.0  # in rewards that are scaled to [0, 1]
        self.trip_round: int | None = None  # the learner's last round
        self._regrets, self._largest = [[0.0] * n for _ in self.actions], [0.0] * n
        self._proposal, self._has_arms = 0, False
        self._successor: SwapHedge | None = None

    @property
    def tripped(self) -> bool:
        return self._successor is not None

    def clone(self) -> "Guard":
        """A new one with the same settings, around a river policy's clone or another's copy."""
        learner = getattr(self.learner, "clone", lambda: deepcopy(self.learner))()
        return Guard(learner, self.actions, self.horizon, self.seed, **self._settings)

    @property
    def likeliest(self) -> Callable[[], Hashable]:
        """A method that it has only if its learner has."""
        if not hasattr(self._proposer, "likeliest"):
            raise AttributeError("the learner has no likeliest()")
        return lambda: self.actions[(self._successor or self._ready()).likeliest()]

    def _ready(self) -> Any:
        """The learner. Its arms are matched late, since `pull` may yet name the actions."""
        if not self._has_arms and isinstance(self._proposer, Adapter):
            self._proposer.use_arms(self.actions)
        self._has_arms = True
        return self._proposer

    def _draw(self) -> int:
        if self._successor:
            action = self._successor._draw()
            self.probabilities = self._successor.probabilities
            return action
        n, proposal = len(self.actions), self._ready().choose()
        if proposal not in range(n):
            raise InputError(
                f"learner: choose() returned {proposal!r:.80}; return an integer from 0 to {n - 1}"
            )
        self._proposal = int(proposal)
        chances = [self.explore / n] * n
        chances[self._proposal] += 1 - self.explore
        self.probabilities = tuple(chances)
        return int(self._random() * n) if self._random() < self.explore else self._proposal

    def _hear_past(self, action: int, reward: float) -> None:
        """Before the first choice, rewards are the learner's history, and no part of the proof."""
        self._ready().learn(action, reward)

    def _hear(self, action: int, reward: float) -> None:
        if self._successor:
            self._successor._hear(action, reward)
            return
        self._proposer.learn(action, reward)
        estimate = (self._scaled(reward) - 0.5) / self.probabilities[action]
        row = self._regrets[self._proposal]
        if action == self._proposal:
            row[:] = [regret - estimate for regret in row]
            row[action] = 0.0
        else:
            row[action] += estimate
        self._largest[self._proposal] = max(row)
        self.regret = sum(self._largest)
        if self.regret > self.trip_at:
            self.trip_round = self.rounds + 1
            seed = self._seeded.getrandbits(53) if self._seeded else None
            kept = {key: self._settings[key] for key in ("eta", "range")}
            self._successor = SwapHedge(len(row), self.horizon, seed, **kept)
