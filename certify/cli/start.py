"""`certify init` and `certify schema`."""

import shlex
from pathlib import Path
from typing import Annotated

import typer


def init(
    path: Annotated[Path, typer.Argument(help="The file to write.")] = Path("instance.yaml"),
    example: Annotated[
        str | None,
        typer.Option(metavar="NAME", help="Copy a shipped instance: toy, security, broker, ..."),
    ] = None,
) -> None:
    """Write a commented instance to start from."""
    from certify.jobs.init import write_starter

    write_starter(path, example)
    command = "simulate" if (example or "").lower().startswith("market") else "check"
    print(f"Wrote {path}. Edit it, then run: certify {command} {shlex.quote(str(path))}")


def schema(kind: Annotated[str, typer.Argument(help="instance or certificate")]) -> None:
    """Print the JSON Schema of instances or of certificates."""
    from certify.formats.tree import Node, Source
    from certify.jobs.schema import SCHEMAS, schema_text

    print(schema_text(Node(kind, Source("schema")).choice(SCHEMAS)), end="")
