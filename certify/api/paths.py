"""Python values as paths."""

from os import PathLike
from pathlib import Path

from certify.model.errors import InputError

FilePath = str | PathLike[str]


def path_of(name: str, value: object) -> Path:
    if not isinstance(value, str | PathLike) or "\0" in str(value):
        raise InputError(f"{name}: must be the path of a file")
    return Path(value)


def optional_path(name: str, value: object) -> Path | None:
    return None if value is None else path_of(name, value)
