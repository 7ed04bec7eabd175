"""The `attack` key of an instance."""

from fractions import Fraction

from certify.formats.numbers import parse_whole, quoted
from certify.formats.tree import Node
from certify.model.errors import InputError
from certify.model.game import Game, Mixture, pure
from certify.model.instance import AttackKeys


def read_action(node: Node, names: tuple[str, ...] | None, size: int) -> int:
    """A number counted from 1, or a name."""
    text = node.text()
    alike = [i for i, name in enumerate(names or ()) if name.lower() == text.strip().lower()]
    named = [names.index(text)] if names and text in names else alike
    try:
        numbered = [i for i in [parse_whole(text) - 1] if 0 <= i < size]
    except InputError:
        numbered = []
    if node.form == "plain" and named and numbered and named != numbered:
        node.fail(f"{text} is one action's number and another's name; put a name in quotes")
    found = numbered if node.form == "number" else named or numbered
    if len(found) != 1:
        listed = f", or one of the names {', '.join(map(quoted, names[:8]))}" if names else ""
        node.fail(f"{quoted(text)} is no action; write a number from 1 to {size}{listed}")
    return found[0]


def _mixture(node: Node, game: Game) -> Mixture:
    if node.form == "list":
        return tuple(weight.number() for weight in node.items())
    if node.form != "mapping":
        return pure(read_action(node, game.leader_actions, game.m), game.m)
    weights: dict[int, Fraction] = {}
    for key, weight in node.pairs():
        action = read_action(key, game.leader_actions, game.m)
        if action in weights:
            key.fail(f"the action {quoted(key.text())} is repeated; keep one")
        weights[action] = weight.number()
    return tuple(weights.get(action, Fraction(0)) for action in range(game.m))


def read_attack(keys: dict[str, Node], game: Game) -> AttackKeys:
    target, rounds = keys.get("target"), keys.get("honeypot_rounds")
    return AttackKeys(
        target=read_action(target, game.follower_actions, game.n) if target else None,
        honeypot=_mixture(keys["honeypot"], game) if "honeypot" in keys else None,
        exploit=_mixture(keys["exploit"], game) if "exploit" in keys else None,
        honeypot_rounds=rounds.whole() if rounds else None,
        gap=keys["gap"].number() if "gap" in keys else None,
    )
