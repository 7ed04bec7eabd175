"""Read text within a limit, and tell the current run (see files.py) what was read."""

from collections.abc import Callable
from contextvars import ContextVar
from os import PathLike
from pathlib import Path

from certify.model.errors import InputError

FilePath = str | PathLike[str]
ON_INPUT: ContextVar[Callable[[Path], None]] = ContextVar("on_input", default=lambda path: None)


def path_of(name: str, value: object) -> Path:
    if not isinstance(value, str | PathLike) or "\0" in str(value):
        raise InputError(f"{name}: must be the path of a file")
    return Path(value)


def register(path: Path) -> None:
    """Marks a file as an input, which no output of this run may replace."""
    ON_INPUT.get()(path)


def require_size(path: Path | str, size: int, most_bytes: int) -> None:
    if size > most_bytes:
        raise InputError(f"{path}: is larger than the limit of {most_bytes >> 20} MiB")


def read_text(path: Path, most_bytes: int) -> str:
    register(path)
    try:
        require_size(path, path.stat().st_size, most_bytes)
        with path.open("rb") as file:  # A pipe has no size, so the read is bounded too.
            require_size(path, len(data := file.read(most_bytes + 1)), most_bytes)
        return data.decode("utf-8-sig")
    except OSError as error:
        raise InputError(f"{path}: cannot be read: {error.strerror}") from None
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise InputError(f"{path}:{line}: is not UTF-8 text; save it as UTF-8") from None
