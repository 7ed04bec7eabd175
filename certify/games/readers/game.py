"""The keys of an instance that describe the game: two matrices, `game` or `security`."""

import re
from contextlib import suppress
from pathlib import Path
from typing import NoReturn

from certify.formats.inputs import read_text
from certify.formats.numbers import parse_ratio, quoted
from certify.formats.tree import Node
from certify.games.readers.csv_matrix import read_sheet
from certify.games.readers.nfg import parse_nfg
from certify.games.readers.security import SECURITY_KEYS, read_security, typed_targets
from certify.games.readers.table import Described, Table, joined, read_cells, swapped
from certify.games.readers.targets import read_targets
from certify.games.readers.uncertainty import read_box
from certify.model import job_limits
from certify.model.errors import InputError
from certify.model.game import Game

_MATRICES = ("leader_payoffs", "follower_payoffs")
_NAMES = ("leader_actions", "follower_actions")
GAME_KEYS = (*_MATRICES, *_NAMES, "game", "leading_player", "security")
_ROWS = "a list of rows, such as [[0, 0], [1, 0]]"
_WANTED = f"{_ROWS}, or the path of a CSV file"


def file_kind(path: Path) -> str:
    """`gambit`, `sheet` or `keys`. A name such as .txt does not tell, so its start must."""
    head, suffix = b"", path.suffix.lower()
    if suffix in (".xlsx", ".xls", ".ods", ".numbers"):
        raise InputError(f"{path}: is a workbook; save the sheet as CSV")
    with suppress(OSError):
        if path.is_file():  # A pipe can be read only once.
            with path.open("rb") as file:
                head = file.read(2**16)
    if suffix in (".nfg", ".efg") or re.match(rb"(?i)\W*[NE]FG\s+\d", head):
        return "gambit"
    has_keys = re.search(rb"(?i)(payoffs|game|security|kind|format)\W?\s?:", head)
    plain = suffix in (".txt", ".tab", ".dat", ".prn") and not has_keys
    return "sheet" if plain or suffix in (".csv", ".tsv") else "keys"


def _path(node: Node, folder: Path, wanted: str) -> Path:
    """The one place where an instance names another file."""
    if node.form not in ("plain", "text") or not node.text().isprintable():
        node.fail(f"must be {wanted}")
    # A flag's path starts where the command was run.
    path = Path(node.text()) if node.source.name.startswith("--") else folder / node.text()
    with suppress(OSError):
        if path.exists():
            return path
    node.fail(f"must be {wanted}, but there is no file {quoted(node.text())} in {path.parent}")


def _tables(node: Node, folder: Path) -> list[Table]:
    if node.form != "list":
        if file_kind(path := _path(node, folder, _WANTED)) == "gambit":
            node.fail("names a Gambit game; write `game:` in place of both matrices")
        return read_sheet(path)
    if not (rows := node.items()) or any(row.form != "list" for row in rows):
        node.fail(f"must be {_ROWS}")

    def fail(cause: str, i: int | None = None, j: int | None = None) -> NoReturn:
        if i is not None and j is not None:
            rows[i].items()[j].fail(f"{cause} (row {i + 1}, column {j + 1})")
        (node if i is None else rows[i]).fail(cause)

    ends = read_cells([row.texts() for row in rows], parse_ratio, fail)
    return [Table(node.key or node.source.name, ends, node.labels)]


def _from_matrices(root: Node, keys: dict[str, Node], folder: Path) -> Described:
    if missing := [key for key in _MATRICES if key not in keys]:
        root.fail(f"`{missing[0]}` is missing; write {_WANTED}")
    first, second = (_tables(keys[key], folder) for key in _MATRICES)
    # Accounting writes -2.1 as (2,1), so pairs count only if both players are given the same.
    if [table.ends for table in first] != [table.ends for table in second]:
        for table in (*first[1:], *second[1:]):
            raise InputError(f"{table.name}: holds pairs; give it alone, or write (2,1) as -2.1")
    elif first[0].ambiguous:
        raise InputError(f"{first[0].name}: 2,1 may be one payoff or two; write 2.1, or (2, 1)")
    return joined(first[0], second[-1])


def led_by(read: Described, player: Node) -> Described:
    """`player` is 1, 2 or a player's name."""
    typed = player.text().strip().casefold()
    named = [i for i, name in enumerate(read.players) if name.strip().casefold() == typed]
    if len(found := [int(typed) - 1] if typed in ("1", "2") else named) != 1:
        names = "".join(f", or {quoted(name)}" for name in read.players)
        player.fail(f"{quoted(player.text())} is no player; write 1 or 2{names}")
    return read.changed(swapped) if found[0] else read


def _from_file(keys: dict[str, Node], folder: Path) -> Described:
    for key in (*_MATRICES, "security"):
        if key in keys:
            keys[key].fail("`game` already gives the payoffs; keep only one of the two")
    path = _path(keys["game"], folder, "the path of a Gambit file, or of a sheet of pairs")
    if file_kind(path) != "sheet":
        return parse_nfg(read_text(path, job_limits.INSTANCE_BYTES), str(path))
    if len(tables := read_sheet(path)) != 2:
        keys["game"].fail('needs both payoffs in every cell, as in "(2, 1)"')
    return joined(*tables)


def _from_security(keys: dict[str, Node], folder: Path) -> Described:
    """An instance that was copied from a certificate spells out the expansion too."""
    targets = keys["security"].fields(SECURITY_KEYS, required=SECURITY_KEYS[:2])["targets"]
    if targets.form == "list":
        stakes = typed_targets(targets)
    else:
        path = _path(targets, folder, "a list of targets, or the path of a CSV file")
        file_kind(path)  # refuses a workbook
        stakes = read_targets(path)
    has_width = read_box(stakes, keys.get("uncertainty"), False) is not None
    game = (read := read_security(keys["security"], stakes, has_width)).game
    expanded = (game.leader,) * 2, (game.follower,) * 2, game.leader_actions, game.follower_actions
    for key, part in zip((*_MATRICES, *_NAMES), expanded, strict=True):
        if (node := keys.get(key)) and part != (
            tuple(node.texts()) if key in _NAMES else _tables(node, folder)[0].ends
        ):
            node.fail("differs from what `security` expands to; keep only one of the two")
    return read


def read_game(root: Node, keys: dict[str, Node], folder: Path) -> Described:
    """`folder` is where relative paths start."""
    if "game" in keys:
        read = _from_file(keys, folder)
        read = led_by(read, keys["leading_player"]) if "leading_player" in keys else read
    elif "leading_player" in keys:
        keys["leading_player"].fail("applies only to a Gambit game or a sheet of pairs")
    elif "security" in keys:
        return _from_security(keys, folder)
    else:
        read = _from_matrices(root, keys, folder)
    rows, columns = (
        tuple(keys[key].texts()) if key in keys else getattr(read.game, key) for key in _NAMES
    )
    return read.changed(lambda game: Game(game.leader, game.follower, rows, columns))
