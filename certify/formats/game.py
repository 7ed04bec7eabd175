"""The keys of an instance that describe the game."""

from pathlib import Path

from certify.formats.tree import Node
from certify.model import limits
from certify.model.errors import InputError
from certify.model.game import Game, Matrix
from certify.model.security import Security

GAME_KEYS = ("leader_payoffs", "follower_payoffs", "leader_actions", "follower_actions")


def _inline_matrix(node: Node) -> Matrix:
    rows = node.items()
    if not rows or any(row.form != "list" for row in rows):
        node.fail("must be a list of rows, such as [[0, 0], [1, 0]]")
    cells = [row.items() for row in rows]
    width = len(cells[0])
    for number, (row, entries) in enumerate(zip(rows, cells, strict=True), 1):
        if not entries:
            row.fail(f"row {number} is empty")
        if len(entries) != width:
            row.fail(
                f"row {number} has {len(entries)} payoffs, but row 1 has {width}; "
                "write one per follower action, with a point for decimals"
            )
    if len(rows) * width > limits.PAYOFFS:
        node.fail(f"has more than {limits.PAYOFFS:,} payoffs")
    numbers = [[cell.number() for cell in row] for row in cells]
    try:
        return Matrix.from_rows(numbers)
    except InputError as error:
        node.fail(str(error))


def _names(node: Node | None) -> tuple[str, ...] | None:
    return tuple(name.text() for name in node.items()) if node else None


def read_game(
    root: Node, keys: dict[str, Node], folder: Path | None
) -> tuple[Game, Security | None]:
    """`folder` is where relative paths start. None forbids paths, as in a certificate."""
    for key in ("leader_payoffs", "follower_payoffs"):
        if key not in keys:
            root.fail(f"`{key}` is missing; write its rows, such as [[0, 0], [1, 0]]")
    game = Game(
        _inline_matrix(keys["leader_payoffs"]),
        _inline_matrix(keys["follower_payoffs"]),
        _names(keys.get("leader_actions")),
        _names(keys.get("follower_actions")),
    )
    return game, None
