"""The `security` key of an instance. A small game is listed, unless it has ranges."""

from fractions import Fraction
from math import comb
from typing import NoReturn

from certify.formats.decoder.coverage import PLAYERS
from certify.formats.numbers import parse_ratio
from certify.formats.payoffs import MOST_BITS, TOO_LONG
from certify.formats.tree import Node
from certify.games.readers.table import Described
from certify.games.readers.targets import stakes_of
from certify.model import job_limits, limits
from certify.model.coverage import STATES, CoverageGame
from certify.model.errors import InputError
from certify.model.game import Game
from certify.model.security import Security, Stakes, Target, can_be_listed

SECURITY_KEYS = ("resources", "targets", "form")


def _bits(value: Fraction) -> int:
    return value.numerator.bit_length() + value.denominator.bit_length()


def typed_targets(node: Node) -> Described:
    """As a game of two rows, covered and uncovered."""
    if not (targets := node.items()):
        node.fail("is empty; list each target with its defender's and attacker's stakes")
    if len(targets) > limits.TARGETS:
        node.fail(f"are more than {limits.TARGETS:,}")
    names, cells = [], []
    for number, target in enumerate(targets, 1):
        keys = target.fields(("name", *PLAYERS), required=PLAYERS)
        names.append(keys["name"].text() if "name" in keys else f"T{number}")
        # Each of the defender's actions is named by joining these.
        if len(names[-1]) > job_limits.TARGET_NAME:
            keys["name"].fail(f"is longer than {job_limits.TARGET_NAME} characters")
        stakes = (keys[player].fields(STATES, required=STATES) for player in PLAYERS)
        cells.append([each[state] for each in stakes for state in STATES])
    if len(set(names) - {""}) != len(names):
        node.fail("give each target a name of its own")

    def fail(cause: str, target: int | None = None, column: int = 0) -> NoReturn:
        (node if target is None else cells[target][column]).fail(cause)

    return stakes_of(names, [[cell.text() for cell in row] for row in cells], parse_ratio, fail)


def _listed(node: Node, stakes: Game, resources: int) -> Described:
    targets = (
        Target(
            stakes.follower_name(j),
            *(Stakes(side.at(0, j), side.at(1, j)) for side in (stakes.leader, stakes.follower)),
        )
        for j in range(stakes.n)
    )
    security = Security(resources, tuple(targets))
    for side in zip(*((t.defender, t.attacker) for t in security.targets), strict=True):
        row_bits = sum(max(_bits(each.covered), _bits(each.uncovered)) for each in side)
        if comb(stakes.n, resources) * row_bits > MOST_BITS:
            node.fail(TOO_LONG)
    try:
        return Described(security.game(), security=security)
    except InputError as error:
        node.fail(str(error))


def read_security(node: Node, stakes: Described, has_width: bool) -> Described:
    """`has_width` is whether `uncertainty` will turn the stakes into ranges."""
    keys = node.fields(SECURITY_KEYS)
    resources, form = keys["resources"].whole(), keys.get("form")
    is_asked = form is not None and form.choice(["coverage"])
    if is_asked or has_width or stakes.upper or not can_be_listed(stakes.game.n, resources):
        return stakes.changed(lambda game: CoverageGame.of(game, resources))
    return _listed(node, stakes.game, resources)
