"""A log's type, by its name."""

from pathlib import Path

PARQUET = (".parquet", ".pq")
JSON_LINES = (".jsonl", ".ndjson", ".json")


def is_packed(path: Path) -> bool:
    return path.name.lower().endswith(".gz")


def type_of(path: Path) -> str:
    """The suffix before any .gz."""
    return Path(path.name.lower().removesuffix(".gz")).suffix


def is_sheet(path: Path) -> bool:
    return type_of(path) not in PARQUET + JSON_LINES
