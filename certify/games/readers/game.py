"""The keys of an instance that describe the game: two matrices, `game` or `security`."""

from dataclasses import dataclass, replace
from pathlib import Path

from certify.formats.numbers import quoted
from certify.formats.payoffs import Payoffs
from certify.formats.tree import Node
from certify.games.readers.csv_matrix import LabelledMatrix, read_matrix
from certify.games.readers.nfg import StrategicForm, read_nfg
from certify.games.readers.security import read_security
from certify.model import limits
from certify.model.errors import FieldError, InputError
from certify.model.game import Game, Matrix
from certify.model.security import Security

_MATRICES = ("leader_payoffs", "follower_payoffs")
_NAMES = ("leader_actions", "follower_actions")
GAME_KEYS = (*_MATRICES, *_NAMES, "game", "leading_player", "security")
_ROWS = "a list of rows, such as [[0, 0], [1, 0]]"


@dataclass(frozen=True)
class Described:
    game: Game
    security: Security | None = None
    title: str | None = None


def _inline_matrix(node: Node) -> Matrix:
    rows = node.items()
    if not rows or any(row.form != "list" for row in rows):
        node.fail(f"must be {_ROWS}")
    width = rows[0].length()
    for number, row in enumerate(rows, 1):
        if not (length := row.length()):
            row.fail(f"row {number} is empty")
        if length != width:
            row.fail(
                f"row {number} has {length} payoffs, but row 1 has {width}; "
                "write one per follower action, with a point for decimals"
            )
    if len(rows) * width > limits.PAYOFFS:
        node.fail(f"has more than {limits.PAYOFFS:,} payoffs")
    payoffs = Payoffs(node.fail)
    for row in rows:
        for ratio in row.ratios():
            payoffs.add(ratio)
    return payoffs.by_rows(width)


def _path(node: Node, folder: Path | None, wanted: str) -> Path:
    """The one place where an instance names another file."""
    if folder is None:
        node.fail(f"a certificate cannot refer to a file; each matrix must be {_ROWS}")
    if node.form not in ("plain", "text") or not node.text().isprintable():
        node.fail(f"must be {wanted}")
    # A flag's path starts where the command was run.
    path = Path(node.text()) if node.source.name.startswith("--") else folder / node.text()
    try:
        found = path.exists()
    except OSError:
        found = False
    if not found:
        node.fail(f"must be {wanted}, but there is no file {quoted(node.text())} in {path.parent}")
    return path


def _matrix(node: Node, folder: Path | None) -> LabelledMatrix:
    if node.form == "list":
        return LabelledMatrix(_inline_matrix(node))
    path = _path(node, folder, f"{_ROWS}, or the path of a CSV file")
    if path.suffix.lower() in (".xlsx", ".xls", ".ods", ".numbers"):
        node.fail(f"{path.name} is a workbook; save the sheet as CSV")
    return read_matrix(path)


def _agreed(
    first: tuple[str, ...] | None, second: tuple[str, ...] | None
) -> tuple[str, ...] | None:
    for ours, theirs in zip(first or (), second or (), strict=False):
        if ours.casefold() != theirs.casefold():
            raise FieldError(
                "follower_payoffs",
                f"has the label {quoted(theirs)} where leader_payoffs has {quoted(ours)}; "
                "both need the same actions in the same order",
            )
    return first or second


def _from_matrices(root: Node, keys: dict[str, Node], folder: Path | None) -> Game:
    for key in _MATRICES:
        if key not in keys:
            root.fail(f"`{key}` is missing; write {_ROWS}, or the path of a CSV file")
    leader, follower = (_matrix(keys[key], folder) for key in _MATRICES)
    return replace(
        Game(leader.matrix, follower.matrix),
        leader_actions=_agreed(leader.row_names, follower.row_names),
        follower_actions=_agreed(leader.column_names, follower.column_names),
    )


def led_by(form: StrategicForm, player: Node | None) -> Game:
    """`player` is 1, 2 or a player's name."""
    typed = player.text().strip().casefold() if player else "1"
    named = [i for i, name in enumerate(form.players) if name.strip().casefold() == typed]
    found = [int(typed) - 1] if typed in ("1", "2") else named
    if player and len(found) != 1:
        names = ", ".join(map(quoted, form.players))
        player.fail(f"{quoted(player.text())} is no player; write 1, 2, or one of {names}")
    return form.led_by(found[0])


def _named(game: Game, keys: dict[str, Node]) -> Game:
    leader, follower = (
        tuple(name.text() for name in keys[key].items()) if key in keys else labels
        for key, labels in zip(_NAMES, (game.leader_actions, game.follower_actions), strict=True)
    )
    return replace(game, leader_actions=leader, follower_actions=follower)


def _from_security(keys: dict[str, Node], folder: Path | None) -> Described:
    """A certificate spells out the expansion too, and must not get it wrong."""
    security = read_security(keys["security"])
    try:
        game = security.game()
    except InputError as error:
        keys["security"].fail(str(error))
    named = _named(game, keys)
    differs = {
        key: key in keys and _matrix(keys[key], folder).matrix != matrix
        for key, matrix in zip(_MATRICES, (game.leader, game.follower), strict=True)
    } | {key: getattr(named, key) != getattr(game, key) for key in _NAMES}
    for key in filter(differs.get, differs):
        keys[key].fail("differs from what `security` expands to; keep only one of the two")
    return Described(game, security)


def read_game(root: Node, keys: dict[str, Node], folder: Path | None) -> Described:
    """`folder` is where relative paths start. None forbids paths, as in a certificate."""
    if "game" in keys:
        for key in (*_MATRICES, "security"):
            if key in keys:
                keys[key].fail("`game` already gives the payoffs; keep only one of the two")
        form = read_nfg(_path(keys["game"], folder, "the path of a Gambit .nfg file"))
        game = led_by(form, keys.get("leading_player"))
        return Described(_named(game, keys), title=form.title or None)
    if "leading_player" in keys:
        keys["leading_player"].fail("applies only to a Gambit game; here the leader is given")
    if "security" in keys:
        return _from_security(keys, folder)
    return Described(_named(_from_matrices(root, keys, folder), keys))
