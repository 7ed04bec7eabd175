"""A page's sections as plain text, so that a terminal and a page can say the same."""

import textwrap
from collections.abc import Iterable

from rich.cells import cell_len

from certify.pages.page import Block, Bullets, Command, Page, Paragraph, Section, Table
from certify.pages.words import printable

_WIDTH = 96


def _wrapped(text: str, first: str = "  ", rest: str = "  ") -> list[str]:
    return textwrap.wrap(
        printable(text),
        _WIDTH,
        initial_indent=first,
        subsequent_indent=rest,
        break_on_hyphens=False,
    )


def _table(table: Table) -> list[str]:
    rows = [[printable(cell) for cell in row] for row in (table.header, *table.rows)]
    widths = [max(map(cell_len, column)) for column in zip(*rows, strict=True)]

    def padded(cell: str, column: int) -> str:
        padding = " " * (widths[column] - cell_len(cell))
        return padding + cell if table.numeric and column else cell + padding

    lines = ["  " + "  ".join(map(padded, row, range(len(row)))).rstrip() for row in rows]
    return [*lines, *_wrapped(table.caption)]


def _lines(block: Block) -> list[str]:
    if isinstance(block, Paragraph):
        return _wrapped(block.text)
    if isinstance(block, Bullets):
        return [line for item in block.items for line in _wrapped(item, "  - ", "    ")]
    if isinstance(block, Command):
        return ["    " + printable(block.text)]
    return _table(block) if isinstance(block, Table) else []


def sections_text(sections: Iterable[Section]) -> str:
    """Plots are left out."""
    parts = []
    for section in sections:
        blocks = filter(None, ("\n".join(_lines(block)) for block in section.blocks))
        parts.append(printable(section.title) + "\n" + "\n\n".join(blocks))
    return "\n\n".join(parts)


def head_text(page: Page, name: str | None, notes: Iterable[str]) -> str:
    """A page's opening, as Python prints it."""
    first = [f"{name}: " * bool(name) + page.subtitle, page.answer, *page.summary]
    parts = [*(_wrapped(text, "", "") for text in first)]
    for answer in page.answers:
        parts += [[printable(answer.title)], *map(_lines, answer.blocks)]
    parts += (_wrapped(note, "", "") for note in notes)
    return "\n".join(line for lines in parts for line in lines)
