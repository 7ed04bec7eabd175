"""river's and MABWiser's own policies as followers. Neither library is needed until one is used.

A UCB policy first plays, in order, every action that it has not yet tried, as a certificate
assumes. Left alone, river would open in a random order, and MABWiser would give an untried action
the index 0. Every other policy is left to itself.
"""

from collections.abc import Hashable, Iterator, Sequence
from contextlib import contextmanager
from random import Random
from statistics import mode
from typing import Any, Self

from certify.followers.keys import read_follower
from certify.followers.libraries import (
    arms_in_order,
    library_of,
    policy_history,
    policy_keys,
    river_arms,
)
from certify.formats.tree import Source, tree_of
from certify.model.errors import InputError
from certify.model.game import Game
from certify.model.instance import Instance

_DRAWS = 25
_LARGE_WEIGHT = 1e100
_COIN = "This policy takes only rewards of 0 or 1, so it heard a 1 with the reward as its chance."


@contextmanager
def _library_errors() -> Iterator[None]:
    try:
        yield
    except (ArithmeticError, AttributeError, TypeError, ValueError) as error:
        raise InputError(f"follower: the policy raised {error!r}") from error


class Adapter:
    def __init__(self, policy: Any, arms: list[Hashable], rule: str, is_binary: bool) -> None:
        self._policy, self._arms, self._rule = policy, arms, rule
        self._is_binary, self._coin = is_binary, Random(0)

    def _arms_for(self, game: Game) -> list[Hashable]:
        raise NotImplementedError

    def _untried(self) -> list[Hashable]:
        raise NotImplementedError

    def _mean(self, arm: Hashable) -> Any:
        raise NotImplementedError

    def _ask(self) -> Hashable:
        raise NotImplementedError

    def _tell(self, arm: Hashable, reward: float) -> None:
        raise NotImplementedError

    def _reseed(self, seed: int) -> None:
        raise NotImplementedError

    def use_arms(self, names: Sequence[Hashable]) -> None:
        """Where there is no game: `names` are its arms in order, or 0 to n − 1 for any order."""
        known = self._known_arms()
        if set(known) <= set(names) and len(names) == len(self._arms):
            self._arms = list(names)
        elif set(known) - set(self._arms) or list(names) != list(range(len(self._arms))):
            raise InputError(f"actions: must name the learner's own arms, {known!r:.200}")

    def _known_arms(self) -> list[Hashable]:
        return self._arms

    def reseeded(self, seed: int) -> Self:
        """For a copy, so that it does not repeat the draws of every other copy."""
        self._reseed(seed)
        return self

    def join(self, instance: Instance, seed: int) -> list[str]:
        """Matches its arms to the game's columns, and says what the user should know."""
        self._arms, self._coin = self._arms_for(instance.game), Random(f"coin {seed}")
        tosses = self._is_binary and not (instance.noise and instance.noise.bernoulli)
        return [_COIN] * tosses + self._uncovered(instance)

    def _uncovered(self, instance: Instance) -> list[str]:
        if not library_of(self._policy):
            return []
        try:
            follower = read_follower(tree_of(policy_keys(self._policy), Source("follower")))
            is_trained = policy_history(self._policy, instance.game) is not None
        except InputError as error:
            cause = str(error).removeprefix("follower: ").partition(";")[0]
            return [f"No certificate covers this policy: {cause}."]
        if instance.follower and (is_trained or not follower.is_follower_of(instance)):
            return [
                "The instance's certificate does not cover this policy, whose settings or past "
                "differ; check(game, follower=policy) reads both from it."
            ]
        return []

    def choose(self) -> int:
        if self._rule.startswith("UCB") and (untried := self._untried()):
            return min(map(self._arms.index, untried))
        with _library_errors():
            return self._arms.index(self._ask())

    def likeliest(self) -> int:
        """The greedy action, or the commonest of several choices that will not be played."""
        if self._rule in ("EpsilonGreedy", "Softmax"):
            return self._arms.index(max(self._asked(), key=self._mean))
        # UCB draws only among tied actions, so any one answer is a likeliest one.
        return mode(self.choose() for _ in range(1 if "UCB" in self._rule else _DRAWS))

    def _asked(self) -> list[Hashable]:
        """The arms in the order in which the policy breaks ties."""
        return self._arms

    def learn(self, action: int, reward: float) -> None:
        if self._is_binary:  # river would count any other reward as a 1, and MABWiser refuses it
            if not 0 <= reward <= 1:
                raise InputError(
                    f"follower: this policy takes only rewards of 0 or 1, and got {reward:g}; "
                    "use normalize=True, with no noise or `bernoulli`"
                )
            reward = float(self._coin.random() < reward)
        with _library_errors():
            self._tell(self._arms[action], reward)


class RiverFollower(Adapter):
    """A context-free `river.bandit` policy. Its arms are 0 to `actions` − 1, or their names."""

    def __init__(self, policy: Any, actions: int) -> None:
        if not hasattr(policy, "pull"):
            raise InputError("policy: pass a river policy, such as river.bandit.UCB(delta=1)")
        from river import bandit, proba

        if isinstance(policy, bandit.base.ContextualPolicy):
            raise InputError("policy: needs contexts, which a game does not have")
        if type(actions) is not int or actions < 1:
            raise InputError("actions: must be the number of the game's columns")
        rules = (bandit.UCB, bandit.BayesUCB, bandit.EpsilonGreedy, bandit.Exp3)
        rule = next((rule.__name__ for rule in rules if isinstance(policy, rule)), "")
        is_binary = rule == "BayesUCB" or isinstance(policy.reward_obj, proba.Beta)
        super().__init__(policy, list(range(actions)), rule, is_binary)
        self.policy, self._has_drawn = policy, False

    def _arms_for(self, game: Game) -> list[Hashable]:
        arms_in_order(self._arms, game)  # refuses another number of arms
        return river_arms(self.policy, game)

    def _known_arms(self) -> list[Hashable]:
        return [arm for arm, count in self.policy._counts.items() if count]

    def _untried(self) -> list[Hashable]:
        return [arm for arm in self._arms if not self.policy._counts[arm]]

    def _mean(self, arm: Hashable) -> Any:
        return self.policy._rewards[arm].get()

    def _ask(self) -> Hashable:
        arm: Hashable = self.policy.pull(self._arms)
        return arm

    def _tell(self, arm: Hashable, reward: float) -> None:
        if self._rule == "Exp3":
            # It learns from the chances of its last draw, and a history or a burn-in makes none.
            if not self._has_drawn or self.policy.burn_in:
                self.policy._pull(self._arms)
            # river lets its weights overflow. A common factor changes no chance.
            if (weight := self.policy._weights[arm]) > _LARGE_WEIGHT:
                for other in self._arms:
                    self.policy._weights[other] /= weight
        self.policy.update(arm, reward)
        self._has_drawn = False

    def choose(self) -> int:
        self._has_drawn = True
        return super().choose()

    def _reseed(self, seed: int) -> None:
        if hasattr(self.policy, "_rng"):
            self.policy._rng.seed(seed)
            for seen in self.policy._rewards.values():
                if hasattr(seen, "_rng"):
                    seen._rng.seed(self.policy._rng.random())


class MabwiserFollower(Adapter):
    """A context-free `mabwiser.mab.MAB`. Its arms meet the columns by name, or else in order."""

    def __init__(self, bandit: Any) -> None:
        if not hasattr(bandit, "partial_fit") or getattr(bandit, "is_contextual", True):
            raise InputError("bandit: pass a MAB without contexts, such as MAB(arms, UCB1(1))")
        rule = type(policy := bandit.learning_policy).__name__
        is_binary = rule == "ThompsonSampling" and not policy.binarizer
        super().__init__(bandit, list(bandit.arms), rule, is_binary)
        self.bandit = bandit

    def _arms_for(self, game: Game) -> list[Hashable]:
        return arms_in_order(self.bandit.arms, game)

    def _untried(self) -> list[Hashable]:
        return list(self.bandit.cold_arms)

    def _asked(self) -> list[Hashable]:
        return list(self.bandit.arms)

    def _mean(self, arm: Hashable) -> Any:
        return self.bandit._imp.arm_to_expectation[arm]

    def _ask(self) -> Hashable:
        if not self.bandit._is_initial_fit:
            self.bandit.fit([], [])  # it answers only once it has been fitted
        arm: Hashable = self.bandit.predict()
        return arm

    def _tell(self, arm: Hashable, reward: float) -> None:
        self.bandit.partial_fit([arm], [reward])

    def _reseed(self, seed: int) -> None:
        from mabwiser.utils import create_rng

        self.bandit._imp.rng = create_rng(seed)
