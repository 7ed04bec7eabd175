"""The `attack` key of an instance."""

from fractions import Fraction

from certify.formats.numbers import parse_whole, quoted
from certify.formats.tree import Node
from certify.games.pure import pure
from certify.model.errors import InputError
from certify.model.game import Game, Mixture
from certify.model.instance import AttackKeys


class _Actions:
    """One player's actions, each found by its number, counted from 1, or by its name."""

    def __init__(self, names: tuple[str, ...] | None, size: int) -> None:
        self.names, self.size = names or (), size
        self.exactly = {name: [action] for action, name in enumerate(self.names)}
        self.in_any_case: dict[str, list[int]] = {}
        for action, name in enumerate(self.names):
            self.in_any_case.setdefault(name.lower(), []).append(action)

    def find(self, node: Node) -> int:
        text = node.text()
        named = self.exactly.get(text) or self.in_any_case.get(text.strip().lower())
        try:
            numbered = [i for i in [parse_whole(text) - 1] if 0 <= i < self.size]
        except InputError:
            numbered = []
        if node.form == "plain" and named and numbered and named != numbered:
            node.fail(f"{text} is one action's number and another's name; put a name in quotes")
        found = numbered if node.form == "number" else named or numbered
        if len(found) != 1:
            names = ", ".join(map(quoted, self.names[:8]))
            listed = names and f", or one of the names {names}"
            node.fail(f"{quoted(text)} is no action; write a number from 1 to {self.size}{listed}")
        return found[0]


def _mixture(node: Node, game: Game) -> Mixture:
    if node.form == "list":
        return tuple(weight.number() for weight in node.items())
    actions = _Actions(game.leader_actions, game.m)
    if node.form != "mapping":
        return pure(actions.find(node), game.m)
    weights: dict[int, Fraction] = {}
    for key, weight in node.pairs():
        action = actions.find(key)
        if action in weights:
            key.fail(f"the action {quoted(key.text())} is repeated; keep one")
        weights[action] = weight.number()
    return tuple(weights.get(action, Fraction(0)) for action in range(game.m))


def read_attack(keys: dict[str, Node], game: Game) -> AttackKeys:
    target, rounds = keys.get("target"), keys.get("honeypot_rounds")
    return AttackKeys(
        target=_Actions(game.follower_actions, game.n).find(target) if target else None,
        honeypot=_mixture(keys["honeypot"], game) if "honeypot" in keys else None,
        exploit=_mixture(keys["exploit"], game) if "exploit" in keys else None,
        honeypot_rounds=rounds.whole() if rounds else None,
        gap=keys["gap"].number() if "gap" in keys else None,
    )
