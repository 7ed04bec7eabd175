"""Write files whole or not at all, and never over an input of the same run."""

import os
import secrets
import stat
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from contextvars import ContextVar
from dataclasses import dataclass, field
from pathlib import Path

from certify.formats.inputs import ON_INPUT
from certify.model.errors import InputError

# Every command and function gives these names to the files that it is asked to write.
_OUTPUT_ARGUMENTS = ("output", "trace", "plot")


@dataclass
class Record:
    """The files that one run has read and means to write, and its notes on how it read them."""

    inputs: list[Path] = field(default_factory=list)
    outputs: list[Path] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)

    def add_input(self, path: Path) -> None:
        self.inputs.append(path.absolute())
        for output in self.outputs:
            self.refuse_input(output)

    def add_note(self, note: str) -> None:
        if note not in self.notes:
            self.notes.append(note)

    def refuse_input(self, output: Path) -> None:
        for path in self.inputs:
            with suppress(OSError):  # A file that does not exist is not the other one.
                if output.samefile(path):
                    cause = f"the input {path.name} would be overwritten; choose another name"
                    raise InputError(f"{output}: {cause}")


_RECORD: ContextVar[Record] = ContextVar("record")


def current_record() -> Record:
    return _RECORD.get(Record())


def tell(note: str) -> None:
    """Says how a file was read."""
    current_record().add_note(note)


@contextmanager
def one_run(arguments: Mapping[str, object], record: Record) -> Iterator[None]:
    """Surrounds each command and public function, so that a bad output stops it before its work."""
    with ExitStack() as restore:
        restore.callback(_RECORD.reset, _RECORD.set(record))
        restore.callback(ON_INPUT.reset, ON_INPUT.set(record.add_input))
        for value in map(arguments.get, _OUTPUT_ARGUMENTS):
            if isinstance(value, str | os.PathLike) and "\0" not in str(value):
                require_writable(Path(value))
                record.outputs.append(Path(value))
        yield


@contextmanager
def writing(path: Path) -> Iterator[None]:
    """Turns the system's refusal, such as a full disk, into an error that names the file."""
    try:
        yield
    except OSError as error:
        raise InputError(f"{path}: cannot be written: {error.strerror}") from None


def require_writable(path: Path) -> int | None:
    """Returns the mode of the file that would be replaced, if there is one."""
    current_record().refuse_input(path)
    with writing(path):
        try:
            mode = path.stat().st_mode
        except FileNotFoundError:
            if path.parent.is_dir():
                return None
            cause = f"there is no folder {path.parent}"
        else:
            # Renaming needs no right to the file itself, and root has every right.
            if stat.S_ISREG(mode) and mode & 0o222 and os.access(path, os.W_OK):
                return stat.S_IMODE(mode)
            cause = "it is read-only" if stat.S_ISREG(mode) else "it is not a regular file"
    raise InputError(f"{path}: cannot be written: {cause}")


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Yields a scratch file, which takes the place of `path` only if the block finishes."""
    mode = require_writable(path)
    target = path.resolve()
    scratch = target.with_name(f".{secrets.token_hex(8)}{target.suffix}")
    with writing(path):
        scratch.touch(0o666 if mode is None else 0o600, exist_ok=False)
        try:
            yield scratch
            with scratch.open("ab") as file:
                os.fsync(file.fileno())
            if mode is not None:
                scratch.chmod(mode)
            scratch.replace(target)
        finally:
            scratch.unlink(missing_ok=True)


def write_text(path: Path, text: str) -> None:
    with replacing(path) as scratch:
        scratch.write_text(text, encoding="utf-8", newline="")
