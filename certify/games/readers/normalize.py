"""`--normalize`: the follower's payoffs mapped onto [0, 1], and all that is in their unit."""

from dataclasses import astuple, dataclass, replace
from fractions import Fraction

from certify.model.box import reduced
from certify.model.game import Game, Matrix
from certify.model.instance import AttackKeys, History
from certify.model.noise import Noise
from certify.model.numbers import as_integers
from certify.model.security import Security, Stakes

NORMALIZED = "The follower's payoffs were mapped onto [0, 1], and c is read in that unit."


@dataclass(frozen=True)
class Rescaling:
    """u becomes (u − least) / spread. c is left alone: it is meant for the new unit."""

    least: Fraction
    spread: Fraction

    @staticmethod
    def of(*ends: Matrix) -> "Rescaling":
        least, most = min(end.least() for end in ends), max(end.most() for end in ends)
        return Rescaling(least, most - least or Fraction(1))

    def payoff(self, value: Fraction) -> Fraction:
        return (value - self.least) / self.spread

    def game(self, game: Game) -> Game:
        payoffs = game.follower
        (least, spread), common = as_integers(x * payoffs.denominator for x in astuple(self))
        shifted = [[value * common - least for value in column] for column in payoffs.columns]
        return replace(game, follower=reduced(shifted, spread))

    def security(self, security: Security) -> Security:
        targets = (
            replace(
                t, attacker=Stakes(*map(self.payoff, (t.attacker.covered, t.attacker.uncovered)))
            )
            for t in security.targets
        )
        return replace(security, targets=tuple(targets))

    def history(self, history: History) -> History:
        return replace(history, means=tuple(map(self.payoff, history.means)))

    def noise(self, noise: Noise) -> Noise:
        return noise if noise.bernoulli else replace(noise, sigma=noise.sigma / self.spread)

    def attack(self, attack: AttackKeys) -> AttackKeys:
        return replace(attack, gap=attack.gap and attack.gap / self.spread)
