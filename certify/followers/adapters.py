"""river's and MABWiser's policies as followers. Neither library is needed until one is used.

Each adapter first plays, in order, every action that its policy has not yet tried, as a
certificate assumes. Left alone, river would open in a random order, and MABWiser would give an
untried action the index 0.
"""

from statistics import mode
from typing import Any

from certify.model.errors import InputError

_DRAWS = 25


class _Adapter:
    def __init__(self, untried: list[int], is_ucb: bool) -> None:
        self._untried = untried
        # UCB draws only among tied actions, so any one answer is a likeliest one.
        self._draws = 1 if is_ucb else _DRAWS

    def _ask(self) -> int:
        raise NotImplementedError

    def _tell(self, action: int, reward: float) -> None:
        raise NotImplementedError

    def choose(self) -> int:
        return self._untried[0] if self._untried else self._ask()

    def likeliest(self) -> int:
        """The commonest of several choices, none of which is the one that will be played."""
        return mode(self.choose() for _ in range(self._draws))

    def learn(self, action: int, reward: float) -> None:
        if action in self._untried:
            self._untried.remove(action)
        self._tell(action, reward)


class RiverFollower(_Adapter):
    """A `river.bandit` policy, whose arms are 0 to `actions` − 1."""

    def __init__(self, policy: Any, actions: int) -> None:
        if not hasattr(policy, "pull"):
            raise InputError("policy: pass a river policy, such as river.bandit.UCB(delta=1)")
        from river.bandit import UCB

        self.policy = policy
        self._arms = list(range(actions))
        tried = set(policy.ranking)
        super().__init__([arm for arm in self._arms if arm not in tried], isinstance(policy, UCB))

    def _ask(self) -> int:
        return int(self.policy.pull(self._arms))

    def _tell(self, action: int, reward: float) -> None:
        self.policy.update(action, reward)


class MabwiserFollower(_Adapter):
    """A context-free `mabwiser.mab.MAB`, whose arms are the game's columns in order."""

    def __init__(self, bandit: Any) -> None:
        if not hasattr(bandit, "partial_fit") or getattr(bandit, "is_contextual", True):
            raise InputError("bandit: pass a MAB without contexts, such as MAB(arms, UCB1(1))")
        from mabwiser.mab import LearningPolicy

        self.bandit = bandit
        untried = [bandit.arms.index(arm) for arm in bandit.cold_arms]
        super().__init__(untried, isinstance(bandit.learning_policy, LearningPolicy.UCB1))

    def _ask(self) -> int:
        return int(self.bandit.arms.index(self.bandit.predict()))

    def _tell(self, action: int, reward: float) -> None:
        self.bandit.partial_fit([self.bandit.arms[action]], [reward])
