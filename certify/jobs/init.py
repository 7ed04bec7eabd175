"""An instance to start from."""

import re
from importlib.resources import files
from pathlib import Path

from certify.formats.files import write_text
from certify.formats.tree import Node, Source
from certify.model.errors import InputError


def starter_text(example: str | None) -> str:
    """The commented template, or one of the shipped instances."""
    if example is None:
        return (files("certify.jobs") / "templates" / "starter.yaml").read_text("utf-8")
    shipped = {
        file.name.removesuffix(".yaml"): file
        for file in files("certify.instances").iterdir()
        if file.name.endswith(".yaml")
    }
    name = Node(example.removesuffix(".yaml"), Source("--example")).choice(sorted(shipped))
    return shipped[name].read_text("utf-8")


def write_starter(path: Path, example: str | None = None) -> None:
    text = starter_text(example)
    if path.suffix.lower() not in (".yaml", ".yml"):
        raise InputError(f"{path}: the file is YAML, so end its name in .yaml")
    if path.exists():
        raise InputError(f"{path}: exists already; choose another name")
    # An example's targets may be in a sheet, which goes beside it.
    for name in re.findall(r"(?m)^ +targets: (\S+\.csv)", text):
        if (sheet := path.with_name(name)).exists():
            raise InputError(f"{sheet}: exists already; choose another folder")
        write_text(sheet, (files("certify.instances") / name).read_text("utf-8"))
    write_text(path, text)
