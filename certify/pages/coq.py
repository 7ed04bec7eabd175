"""Claims as one Coq file: a header, the files of proofs/coq that they need, and their theorems."""

import re
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, fields, is_dataclass
from fractions import Fraction
from importlib.resources import files
from textwrap import fill
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined

from certify.model.numbers import exact_text
from certify.pages.words import printable

# For each class that an export understands, the names of the fields that it understands.
KnownFields = Mapping[type, str]

_LIBRARY_IMPORT = re.compile(r"From Certify Require \w+ (.*)\.\n\n")


@dataclass(frozen=True)
class CoqPart:
    """The theorems for some `sections` of a certificate, and what the header says of them.

    `definitions` and `theory` name files of proofs/coq; a reader must read only the former.
    `left_out` gives a key of the certificate with the reason why it has no theorem.
    """

    sections: Collection[str]
    theorems: str
    definitions: Collection[str]
    theory: Collection[str]
    proved: Sequence[str]
    given: Sequence[str] = ()
    left_out: Mapping[str, str] = field(default_factory=dict)


def set_fields(value: Any) -> dict[str, Any]:
    """The fields of a dataclass that hold neither None nor their default."""
    return {
        each.name: held
        for each in fields(value)
        if (held := getattr(value, each.name)) is not None and held != each.default
    }


def unknown_keys(value: object, key: str, known: KnownFields) -> Iterator[str]:
    """The keys, at or below `key`, that are set although the export does not understand them.

    Such a key may change what the others mean, or how they are proved.
    """
    if isinstance(value, tuple):
        records = filter(is_dataclass, value)
        yield from dict.fromkeys(k for record in records for k in unknown_keys(record, key, known))
    elif type(value) in known:
        for name, held in set_fields(value).items():
            if name in known[type(value)].split():
                yield from unknown_keys(held, f"{key}.{name}", known)
            else:
                yield f"{key}.{name}"
    elif is_dataclass(value):
        yield key


def listed(items: Iterable[str]) -> str:
    text = "[" + "; ".join(items) + "]"
    return fill(text, 80, subsequent_indent="    ", break_long_words=False, break_on_hyphens=False)


def number(value: Fraction | int) -> str:
    return exact_text(value).replace("/", "#")


def _lines(items: Iterable[str]) -> str:
    return "[" + ";".join(f"\n    {item}" for item in items) + "]"


def _row(values: Iterable[Fraction | int]) -> str:
    return listed(map(number, values))


def _string(text: str) -> str:
    """Only a quote can end a Coq string. A line break in one could pass for a line of Coq."""
    return '"' + printable(text).replace('"', '""') + '"'


def coq_templates(package: str, **filters: Callable[..., object]) -> Environment:
    """A package's templates, with filters that write numbers, lists and strings as Coq does."""
    environment = Environment(
        loader=PackageLoader(package),
        undefined=StrictUndefined,
        trim_blocks=True,
        keep_trailing_newline=True,
    )
    environment.filters |= {
        "q": lambda value: f"({number(value)})",
        "qs": lambda values: _row(values) + "%Q",
        "zs": lambda values: _row(values) + "%Z",
        "rows": lambda rows: _lines(map(_row, rows)) + "%Q",
        "strings": lambda texts: _lines(map(_string, texts)) + "%string",
        "listed": listed,
        "lines": _lines,
        **filters,
    }
    return environment


def _library(names: Collection[str]) -> dict[str, str]:
    """These files and all that they require, in the library's order and without those imports."""
    folder = files("certify.proofs") / "coq"
    order = re.findall(r"(\w+)\.v\b", (folder / "_CoqProject").read_text(encoding="utf-8"))
    wanted, texts = set(names), {}
    for name in reversed(order):
        if name in wanted:
            text = (folder / f"{name}.v").read_text(encoding="utf-8")
            wanted.update(" ".join(_LIBRARY_IMPORT.findall(text)).split())
            texts[name] = _LIBRARY_IMPORT.sub("\n", text).replace("\n\n\n", "\n\n").strip()
    return dict(reversed(texts.items()))


def coq_text(parts: Sequence[CoqPart], left_out: Mapping[str, str]) -> str:
    definitions = {name for part in parts for name in part.definitions}
    library = _library(definitions.union(*(part.theory for part in parts)))
    template = coq_templates("certify.pages").get_template("export.v.j2")
    return template.render(
        proved=[line for part in parts for line in part.proved],
        given=[line for part in parts for line in part.given],
        left_out=[f"{key}: {reason}" for key, reason in left_out.items()],
        definitions=[text for name, text in library.items() if name in definitions],
        theory=[text for name, text in library.items() if name not in definitions],
        theorems="".join(part.theorems for part in parts),
    )
