"""A log of any file type, or one in memory, as a DuckDB view of text cells.

A file is copied into a private folder as it is digested. So the digest is that of the very bytes
that were read, even of a log that is still growing, and DuckDB may touch that folder alone.
"""

import codecs
import csv
import gzip
import hashlib
import io
import re
import shutil
import zlib
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import IO, Any

import duckdb
import numpy as np

from certify.formats.csv_numbers import decimal_mark
from certify.formats.csv_rows import Sheet
from certify.formats.files import tell
from certify.formats.inputs import register, require_size
from certify.logs.file_types import JSON_LINES, is_packed, is_sheet, type_of
from certify.model import job_limits
from certify.model.errors import InputError

Database = duckdb.DuckDBPyConnection
HeaderFit = Callable[[Sequence[str]], Any]  # the row with the largest is the header

_WABBIT_LABEL = r"^\s*([0-9]+):([^:|\s]+):([^:|\s]+)(?:\s[^:|]*)?\|"
_HEAD_LINES = 200


@dataclass(frozen=True)
class Source:
    """The view `raw` has the column c0 for the first name of the header, c1 for the next, ..."""

    name: str
    header: Sequence[str]
    sha256: str | None = None  # of a file's bytes
    line: Callable[[int], int | None] = lambda row: None  # of a row that counts from 1
    separator: str = ","
    decimal_mark: str | None = "."

    def place(self, row: int) -> str:
        line = self.line(row)
        return f"{self.name}:{line}: row {row}" if line else f"{self.name}: row {row}"


def literal(text: object) -> str:
    return "'" + str(text).replace("'", "''") + "'"


def _identifier(name: str) -> str:
    return '"' + name.replace('"', '""') + '"'


@contextmanager
def database(name: str) -> Iterator[tuple[Database, Path]]:
    """A database in fixed memory, which loads no extension and reaches only its own folder."""
    with TemporaryDirectory(prefix="certify-") as scratch:
        settings: dict[str, Any] = {
            "autoinstall_known_extensions": False,
            "autoload_known_extensions": False,
            "python_enable_replacements": False,
            "memory_limit": "300MB",
            "threads": 2,  # each needs memory of its own
            "temp_directory": scratch,
        }
        with duckdb.connect(config=settings) as db:
            db.execute(f"SET allowed_directories = [{literal(scratch)}]")
            db.execute("SET enable_external_access = false; SET enable_progress_bar = false")
            db.execute("SET TimeZone = 'UTC'; SET lock_configuration = true")
            try:
                yield db, Path(scratch)
            except duckdb.OutOfMemoryException:
                raise MemoryError from None
            except duckdb.InterruptException:
                raise KeyboardInterrupt from None
            except (duckdb.InvalidInputException, duckdb.DataError, duckdb.IOException) as error:
                copy = rf"""( in file)? ?["']?{re.escape(scratch)}[^\s'"]*["']?"""
                lines = re.sub(copy, "", str(error)).splitlines()
                cause = " ".join(line[:200] for line in lines[:3] if not line.startswith("LINE"))
                raise InputError(f"{name}: cannot be read: {cause.partition(': ')[2]}") from None


class _Metered(io.RawIOBase):
    """Digests what passes through it, and holds that to the limit on a log's size."""

    def __init__(self, file: IO[bytes] | gzip.GzipFile, path: Path) -> None:
        self.file, self.path, self.size, self.digest = file, path, 0, hashlib.sha256()

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        block = self.file.read(len(buffer))
        self.size += len(block)
        require_size(self.path, self.size, job_limits.LOG_BYTES)
        self.digest.update(block)
        buffer[: len(block)] = block
        return len(block)


@contextmanager
def _opened(path: Path) -> Iterator[tuple[IO[bytes], Callable[[], str]]]:
    """The unpacked bytes, and a function that gives the file's digest once they are read."""
    register(path)
    try:
        require_size(path, path.stat().st_size, job_limits.LOG_BYTES)
        with path.open("rb") as file:
            stream = stored = _Metered(file, path)
            if is_packed(path):
                stream = _Metered(gzip.GzipFile(fileobj=io.BufferedReader(stored)), path)
            yield io.BufferedReader(stream, 2**20), stored.digest.hexdigest
    except UnicodeDecodeError:
        raise InputError(f'{path}: is not UTF-8 text; save it as "CSV UTF-8"') from None
    except (OSError, EOFError, zlib.error) as error:
        cause = getattr(error, "strerror", None) or error
        raise InputError(f"{path}: cannot be read: {cause}") from None


def _typed_view(db: Database, table: str) -> list[str]:
    """Floats become the shortest decimals that stand for them, as Python prints them."""
    header = [column[0] for column in db.execute(f"DESCRIBE FROM {table}").fetchall()]
    cells = (f"{_identifier(name)}::VARCHAR AS c{index}" for index, name in enumerate(header))
    db.execute(f"CREATE TEMP VIEW raw AS SELECT {', '.join(cells)} FROM {table}")
    return header


def _csv_table(copy: Path, width: int, separator: str, quote: str) -> str:
    columns = ", ".join(f"c{index}: 'VARCHAR'" for index in range(width))
    return (
        f"read_csv({literal(copy)}, columns={{{columns}}}, delim={literal(separator)}, "
        f"quote='{quote}', escape='{quote}', header=false, auto_detect=false, null_padding=true, "
        "parallel=false, buffer_size=4000000)"
    )


def _line_in_sheet(copy: Path, separator: str, header: list[str], row: int) -> int | None:
    with copy.open(encoding="utf-8", newline="") as file:
        rows = csv.reader(file, delimiter=separator, skipinitialspace=True)
        stripped = ([cell.strip() for cell in cells] for cells in rows)
        lines = (rows.line_num for cells in stripped if any(cells) and cells != header)
        try:
            return next(islice(lines, row - 1, None), None)
        except csv.Error:
            return None


def _wabbit_view(db: Database, copy: Path, name: str, sha256: str) -> Source:
    """A line without a label has no action, which the reader refuses with its place."""
    action, cost, chance = (f"regexp_extract(c0, '{_WABBIT_LABEL}', {n})" for n in (1, 2, 3))
    reward = f"if({cost} LIKE '-%', {cost}[2:], '-' || ltrim({cost}, '+'))"
    db.execute(
        f"CREATE TEMP VIEW raw AS SELECT {action} AS c0, {reward} AS c1, {chance} AS c2 "
        f"FROM (FROM {_csv_table(copy, 1, chr(1), '')} WHERE trim(c0) <> '')"
    )
    tell(f"{name}: read as Vowpal Wabbit's action:cost:probability. A reward is minus the cost.")
    header = ["action", "reward", "probability"]
    return Source(name, header, sha256, lambda row: _line_in_sheet(copy, "\1", [], row))


def _text_source(db: Database, copy: Path, path: Path, fit: HeaderFit) -> Source:
    with _opened(path) as (stream, digest), copy.open("w", encoding="utf-8", newline="") as file:
        text = io.TextIOWrapper(stream, encoding="utf-8-sig")
        head = list(islice(iter(lambda: text.readline(2**20), ""), _HEAD_LINES))
        is_wabbit = any(re.match(_WABBIT_LABEL, line) for line in head)
        sheet = Sheet(io.StringIO("".join(head)), str(path), job_limits.LOG_BYTES)
        rows = [(0, [""])] if is_wabbit else list(sheet)
        if not rows:
            raise InputError(f"{path}: is empty")
        first = max(range(len(rows)), key=lambda index: fit(rows[index][1]))
        line, header = rows[first]
        last = line + sum(cell.count("\n") for cell in header)
        file.writelines(["\n" * last, *head[last:]])  # blank lines keep the others' numbers
        shutil.copyfileobj(text, file, 2**20)
        # DuckDB drops the rest of a file after an open quotation mark, unless another follows.
        file.write("\n")
        quoting = csv.writer(
            file, delimiter=sheet.separator, quoting=csv.QUOTE_ALL, lineterminator="\n"
        )
        quoting.writerows([] if is_wabbit else [header])
    if is_wabbit:
        return _wabbit_view(db, copy, str(path), digest())
    if first:
        tell(f"{path}: the header is on line {line}; the lines above it were skipped.")
    filled = " OR ".join(f"trim(c{index}) <> ''" for index in reversed(range(len(header))))
    # Logs that were joined end to end repeat their header.
    no_header = " OR ".join(
        f"coalesce(trim(c{index}, ' \ufeff'), '') <> {literal(cell)}"
        for index, cell in reversed(list(enumerate(header)))
    )
    db.execute(
        f"CREATE TEMP VIEW raw AS FROM {_csv_table(copy, len(header), sheet.separator, chr(34))} "
        f"WHERE CASE WHEN try_cast(c{len(header) - 1} AS DOUBLE) IS NOT NULL THEN true "
        f"ELSE ({filled}) AND ({no_header}) END"
    )
    return Source(
        str(path),
        header,
        digest(),
        lambda row: _line_in_sheet(copy, sheet.separator, header, row),
        sheet.separator,
        decimal_mark(cell for _, cells in rows[first + 1 :] for cell in cells),
    )


def file_source(db: Database, folder: Path, path: Path, fit: HeaderFit) -> Source:
    copy, is_json = folder / "log", type_of(path) in JSON_LINES
    if is_sheet(path):
        return _text_source(db, copy, path, fit)
    with _opened(path) as (stream, digest), copy.open("wb") as file:
        if not (start := stream.read(3)):
            raise InputError(f"{path}: is empty")
        file.write(start.removeprefix(codecs.BOM_UTF8))
        shutil.copyfileobj(stream, file, 2**20)
    table = f"read_parquet({literal(copy)})"
    if is_json:  # as text, or the first rows would decide that all rewards are whole
        found = db.execute(f"DESCRIBE FROM read_json({literal(copy)}, map_inference_threshold=-1)")
        columns = ", ".join(f"{literal(column[0])}: 'VARCHAR'" for column in found.fetchall())
        table = f"read_json({literal(copy)}, columns={{{columns}}})"
    return Source(str(path), _typed_view(db, table), digest())


def _array(name: object, values: Any) -> Any:
    if np.ma.is_masked(values):
        values = values.tolist()  # a masked entry becomes None
    array = np.asarray(values, object) if isinstance(values, list | tuple) else np.asarray(values)
    if array.ndim != 1:
        raise InputError(f"log: {name} must be a flat sequence, with one entry for each row")
    if array.dtype.kind in "OS" or array.dtype == np.float16:
        return np.array(["" if value is None else str(value) for value in array.tolist()], object)
    return np.ascontiguousarray(array, "datetime64[us]" if array.dtype.kind == "M" else None)


def _with_index(frame: Any) -> Any:
    """The time is often the index, or one of its levels."""
    if frame.index.names == [None] and frame.index.dtype.kind == "M":
        frame = frame.rename_axis("index")  # `times.py` asks about it, should it run backwards
    levels = [name for name in frame.index.names if name not in (None, *frame.columns)]
    return frame.reset_index(levels) if levels else frame


def memory_source(db: Database, log: Any) -> Source:
    """A DataFrame, a mapping from names to columns, or the pair (arms, rewards)."""
    is_frame = False
    if isinstance(log, list | tuple) and len(log) == 2:
        log = dict(zip(("arm", "reward"), log, strict=True))
    if isinstance(log, Mapping):
        log = {str(name): _array(name, values) for name, values in log.items()}
        if len(set(map(len, log.values()))) != 1:
            raise InputError("log: needs columns that all have the same length")
    elif is_frame := hasattr(log, "iloc") and hasattr(log, "columns"):
        log = _with_index(log).copy()  # older DuckDB cannot read a reversed view
    try:
        db.register("given", log)
        header = _typed_view(db, "given")  # DuckDB renames a repeated column
        return Source("log", list(map(str, log.columns)) if is_frame else header)
    except (duckdb.InvalidInputException, duckdb.NotImplementedException, TypeError):
        raise InputError(
            "log: must be the path of a file, a DataFrame, a mapping from names to columns, or "
            "the pair (arms, rewards), and hold only numbers, text and times"
        ) from None


@contextmanager
def as_sheet(path: Path) -> Iterator[Path]:
    """A CSV copy of a packed, Parquet or JSON Lines file."""
    with database(str(path)) as (db, folder):
        copy = folder / "log.csv"
        if is_sheet(path):
            with _opened(path) as (stream, _), copy.open("wb") as file:
                shutil.copyfileobj(stream, file)
        else:
            header = file_source(db, folder, path, len).header
            names = (f"c{index} AS {_identifier(name)}" for index, name in enumerate(header))
            db.execute(f"COPY (SELECT {', '.join(names)} FROM raw) TO {literal(copy)}")
        db.close()  # frees its memory while the copy is read
        yield copy
