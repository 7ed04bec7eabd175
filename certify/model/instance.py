"""A game, the learner that plays it, and what the user fixed of the attack."""

from dataclasses import dataclass, field
from fractions import Fraction
from typing import TYPE_CHECKING

from certify.model import limits
from certify.model.errors import FieldError
from certify.model.game import Action, Game, Mixture, is_mixture
from certify.model.numbers import decimal_text, short

if TYPE_CHECKING:
    from certify.model.box import Box
    from certify.model.noise import Noise
    from certify.model.security import Security


@dataclass(frozen=True)
class Settings:
    """A follower's settings. Each kind of follower has a subclass, and the model knows none."""

    @property
    def kind(self) -> str:
        """The follower's name in an instance file."""
        raise NotImplementedError

    @property
    def description(self) -> str:
        """The follower and its settings, in a few words."""
        return self.kind

    @property
    def opens_in_order(self) -> bool:
        """Whether a follower without a history first plays each action once."""
        return False

    @property
    def ranges(self) -> str:
        """`for every c in the range`, if a setting is only known to lie in a range."""
        return ""

    @property
    def conditions(self) -> str:
        """What a claim about this follower must add, as clauses that each begin with a comma."""
        return ""


@dataclass(frozen=True)
class History:
    """The paper's N₀ and μ̂₀, for every action."""

    counts: tuple[int, ...]
    means: tuple[Fraction, ...]


@dataclass(frozen=True)
class AttackKeys:
    """The parts of the attack that are given; the rest is searched."""

    target: Action | None = None
    honeypot: Mixture | None = None
    exploit: Mixture | None = None
    honeypot_rounds: int | None = None
    gap: Fraction | None = None

    @property
    def is_complete(self) -> bool:
        return None not in (self.target, self.honeypot, self.exploit, self.honeypot_rounds)


@dataclass(frozen=True)
class Instance:
    game: Game
    name: str | None = None
    horizon: int | None = None
    follower: Settings | None = None
    noise: "Noise | None" = None
    history: History | None = None
    attack: AttackKeys = field(default_factory=AttackKeys)
    security: "Security | None" = None
    box: "Box | None" = None  # with payoff ranges, `game` is the middle of this box
    # The owner's words for the two sides and for her rewards. No claim depends on them.
    leader_name: str | None = None
    follower_name: str | None = None
    unit: str | None = None

    def __post_init__(self) -> None:
        if self.horizon is not None and not self.opening < self.horizon <= limits.HORIZON:
            raise FieldError(
                "horizon",
                f"must be from {self.opening + 1} to 10^18"
                + (", as the follower first plays each action once" if self.opening else ""),
            )
        if self.noise and self.noise.bernoulli and not self.has_unit_rewards:
            raise FieldError(
                "noise", "0/1 rewards need follower payoffs in [0, 1]; --normalize maps them there"
            )
        if self.history:
            self._check_history(self.history)
        self._check_attack(self.attack)

    def _check_history(self, history: History) -> None:
        for key, values in (("counts", history.counts), ("means", history.means)):
            if len(values) != self.game.n:
                cause = f"has {len(values)} entries; write one per follower action, {self.game.n}"
                raise FieldError(f"history.{key}", cause)
        if not all(1 <= count <= limits.HORIZON for count in history.counts):
            raise FieldError("history.counts", "each must be from 1 to 10^18")

    def _check_attack(self, attack: AttackKeys) -> None:
        game = self.game
        if attack.target is not None and not 0 <= attack.target < game.n:
            raise FieldError("attack.target", f"must be from 1 to {game.n}, or an action's name")
        for key, mix in (("attack.honeypot", attack.honeypot), ("attack.exploit", attack.exploit)):
            if mix is not None and len(mix) != game.m:
                cause = f"has {len(mix)} weights; write one per leader action, {game.m}"
                raise FieldError(key, cause)
            if mix is not None and not is_mixture(mix, game.m):
                raise FieldError(
                    key,
                    "weights must be 0 or more and sum to exactly 1 (1/3 is a third); "
                    f"these sum to {decimal_text(sum(mix), 30)}",
                )
        if attack.gap is not None and attack.gap < 0:
            raise FieldError("attack.gap", "must be 0 or more")
        room = (self.horizon or limits.HORIZON) - self.opening
        if attack.honeypot_rounds is not None and not 0 <= attack.honeypot_rounds <= room:
            raise FieldError(
                "attack.honeypot_rounds",
                f"must be from 0 to {room:,}, or the horizon is shorter than the honeypot; "
                "shorten it, or raise the horizon",
            )

    @property
    def description(self) -> str:
        """`2×2 game, 200,000 rounds, UCB with c = 0.13`. `verify` says this of what it checked."""
        parts, noise = [f"{self.game.m}×{self.game.n} game"], self.noise
        if self.box:
            parts[0] += " with payoff ranges" + self.box.doubt
        if self.horizon:
            parts.append(f"{self.horizon:,} rounds")
        if self.follower:
            parts.append(self.follower.description)
        if noise and self.is_noisy:
            parts.append("0/1 rewards" if noise.bernoulli else f"noise σ = {short(noise.sigma)}")
        if self.history:
            parts.append(f"after {sum(self.history.counts):,} earlier plays")
        return ", ".join(parts)

    @property
    def lower(self) -> Game:
        """The least that each payoff can be."""
        return self.box.lower if self.box else self.game

    @property
    def upper(self) -> Game:
        return self.box.upper if self.box else self.game

    @property
    def rounds(self) -> int:
        """T, for the jobs that cannot do without it."""
        if self.horizon is None:
            raise FieldError("horizon", "is missing; add `horizon: 10000`, or pass --horizon")
        return self.horizon

    @property
    def learner(self) -> Settings:
        """The follower, for the jobs that cannot do without it."""
        if self.follower is None:
            raise FieldError("ucb", "is missing; add `ucb: {c: sqrt(2)}`, or pass --c")
        return self.follower

    @property
    def opening(self) -> int:
        """The first rounds, if any, in which the follower plays each action once."""
        opens = self.follower is None or self.follower.opens_in_order
        return self.game.n if opens and not self.history else 0

    @property
    def past(self) -> History:
        """The follower's state before round 1."""
        return self.history or History((0,) * self.game.n, (Fraction(0),) * self.game.n)

    @property
    def is_noisy(self) -> bool:
        return self.noise is not None and self.noise.sigma > 0

    @property
    def is_exact(self) -> bool:
        """Whether a leader's plan fixes the follower's whole path."""
        return not self.is_noisy and not self.learner.ranges and self.box is None

    @property
    def has_unit_rewards(self) -> bool:
        return self.lower.follower.least() >= 0 and self.upper.follower.most() <= 1
