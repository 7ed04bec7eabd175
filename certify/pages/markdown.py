"""A page as Markdown, with its plots in a folder beside it."""

import re
from collections.abc import Sequence
from urllib.parse import quote

from certify.formats.embedded import MARKDOWN_MARKS, embedded
from certify.pages.page import (
    CERTIFICATE_FILE,
    Block,
    Bullets,
    Claim,
    Command,
    Download,
    Page,
    Paragraph,
    Table,
)
from certify.pages.words import printable

# Markup, GitHub's mathematics, links and emoji, and what would open a list.
_SPECIAL = re.compile(r"[\\`*_\[\]<>|$&~#@]|:(?=\S)|(?<=www)\.|^[-+=]|(?<=[0-9])[.)](?= )")


def _text(text: str) -> str:
    return _SPECIAL.sub(r"\\\g<0>", printable(text).strip())


def _table(header: Sequence[str], rows: Sequence[Sequence[str]], numeric: bool) -> str:
    rule = [":--", *["--:" if numeric else ":--"] * (len(header) - 1)]
    lines = [list(map(_text, header)), rule, *(list(map(_text, row)) for row in rows)]
    return "\n".join(f"| {' | '.join(cells)} |" for cells in lines)


def _paragraphs(block: Block, images: str) -> list[str]:
    if isinstance(block, Paragraph):
        return [_text(block.text)]
    if isinstance(block, Bullets):
        return ["\n".join(f"- {_text(item)}" for item in block.items)]
    if isinstance(block, Command):
        return ["<!-- -->", f"    {printable(block.text)}"]
    if isinstance(block, Download):
        return [f"[{_text(block.text)}]({quote(images)}/{CERTIFICATE_FILE})"]
    if isinstance(block, Table):
        return [_text(block.caption), _table(block.header, block.rows, block.numeric)]
    if isinstance(block, Claim):
        return [
            f"### {_text(block.title)}",
            f"**{_text(block.standing)}.** {_text(block.text)}",
            (block.numbers and _table(("Quantity", "Value"), block.numbers, False)) or "",
            block.basis and f"Rests on: {_text(block.basis)}",
        ]
    return [
        f"![{_text(block.title)}]({quote(images)}/{block.name}.png)",
        f"**{_text(block.title)} ({_text(block.standing)}).** {_text(block.caption)}",
    ]


def page_markdown(page: Page, images: str) -> str:
    """`images` is the folder in which each plot lies as NAME.png."""
    parts = [f"# {_text(page.title)}", _text(page.subtitle), f"**{_text(page.answer)}**"]
    parts += map(_text, page.summary)
    for answer in page.answers:
        parts.append(f"### {_text(answer.title)}")
        parts += (text for block in answer.blocks for text in _paragraphs(block, images))
    if page.tiles:
        rows = [(tile.label, tile.value, tile.detail) for tile in page.tiles]
        parts.append(_table(("Figure", "Value", ""), rows, False))
    for section in page.sections:
        parts.append(f"## {_text(section.title)}")
        parts += (text for block in section.blocks for text in _paragraphs(block, images))
    parts.append(embedded(page.certificate_json, MARKDOWN_MARKS))
    return "\n\n".join(filter(None, parts)) + "\n"
