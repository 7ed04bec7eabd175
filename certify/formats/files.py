"""Read text within a limit, and write files whole or not at all."""

import os
import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from certify.model.errors import InputError


def read_text(path: Path, most_bytes: int) -> str:
    try:
        with path.open("rb") as file:
            # A pipe has no size, so the read is bounded too.
            data = b"" if path.stat().st_size > most_bytes else file.read(most_bytes + 1)
            if max(len(data), path.stat().st_size) > most_bytes:
                raise InputError(f"{path}: is larger than the limit of {most_bytes >> 20} MiB")
        return data.decode("utf-8-sig")
    except OSError as error:
        raise InputError(f"{path}: cannot be read: {error.strerror}") from None
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise InputError(f"{path}:{line}: is not UTF-8 text; save it as UTF-8") from None


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Yields a scratch file, which takes the place of `path` only if the block finishes."""
    target = path.resolve()
    if target.exists() and not target.is_file():
        raise InputError(f"{path}: cannot be written: it is not a regular file")
    scratch = target.with_name(f".{secrets.token_hex(8)}{target.suffix}")
    try:
        scratch.touch(exist_ok=False)
        try:
            yield scratch
            with scratch.open("ab") as file:
                os.fsync(file.fileno())
            scratch.replace(target)
        finally:
            scratch.unlink(missing_ok=True)
    except BrokenPipeError:
        raise
    except OSError as error:
        raise InputError(f"{path}: cannot be written: {error.strerror}") from None


def write_text(path: Path, text: str) -> None:
    with replacing(path) as scratch:
        scratch.write_text(text, encoding="utf-8", newline="")
