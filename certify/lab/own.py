"""A user's own follower, as a player that Python runs against the same leaders and noise."""

from collections.abc import Callable
from numbers import Integral
from typing import Any, Protocol, runtime_checkable

from certify.followers.compiled import Draws
from certify.followers.protocol import Follower, Setup
from certify.model import limits
from certify.model.errors import InputError


@runtime_checkable
class Learner(Protocol):
    """A follower of your own. Its actions are the columns' Python indices, 0 to n − 1.

    A leader that watches the follower also calls `likeliest()`: the action that `choose()` is
    likeliest to return next, without a look at the random draw that will decide it.
    """

    def choose(self) -> int: ...

    def learn(self, action: int, reward: float) -> None: ...


LearnerFactory = Callable[[int], Learner]  # from a seed, a learner that has not played yet


class _OwnPlayer:
    def __init__(self, learner: Any, actions: int) -> None:
        self._learner, self._actions, self._round = learner, actions, 1

    def _ask(self, method: str) -> int:
        action = getattr(self._learner, method)()
        if not isinstance(action, Integral) or not 0 <= int(action) < self._actions:
            raise InputError(
                f"follower: in round {self._round:,}, {method}() returned {action!r}; "
                f"return an integer from 0 to {self._actions - 1}"
            )
        return int(action)

    def foresee(self, watched: bool) -> int:
        return self._ask("likeliest") if watched else 0

    def draw(self, likeliest: int, draws: Draws) -> int:
        return self._ask("choose")

    def learn(self, move: int, action: int, reward: float) -> None:
        self._learner.learn(action, float(reward))
        self._round += 1


def own_follower(factory: LearnerFactory, watched: bool) -> Follower:
    def start(setup: Setup) -> _OwnPlayer:
        learner, past = factory(setup.seed), setup.instance.past
        if sum(past.counts) > limits.REPLAYED_HISTORY:
            raise InputError(
                f"history: at most {limits.REPLAYED_HISTORY:,} plays can be taught to your follower"
            )
        if not isinstance(learner, Learner):
            raise InputError(
                f"follower: a {type(learner).__name__} needs the methods choose() and "
                "learn(action, reward); RiverFollower and MabwiserFollower add them to a policy"
            )
        if watched and not hasattr(learner, "likeliest"):
            raise InputError(
                "follower: this leader answers the follower's likeliest action, so add a method "
                "likeliest(). If choose() draws nothing and changes nothing: `likeliest = choose`"
            )
        for action, (count, mean) in enumerate(zip(past.counts, past.means, strict=True)):
            for _ in range(count):
                learner.learn(action, float(mean))
        return _OwnPlayer(learner, len(past.counts))

    return Follower("own", start)
