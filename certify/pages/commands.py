"""Commands that the output suggests. Each must run as printed."""

import re

from certify.pages.page import Block, Command, Paragraph

_SUGGESTION = re.compile(r"(?s)(.*:) (certify \w+) INSTANCE((?: [-\w=./()']+)*)")


def with_source(text: str, source: str) -> str:
    """A sentence may end in `: certify COMMAND INSTANCE FLAGS`. `source` replaces INSTANCE."""
    match = _SUGGESTION.fullmatch(text)
    return f"{match[1]} {match[2]} {source}{match[3]}" if match else text


def sentence_blocks(text: str, source: str, *, aside: bool = False) -> list[Block]:
    """The same, with the command apart so that no line break falls inside it."""
    if match := _SUGGESTION.fullmatch(text):
        return [Paragraph(match[1], aside), Command(f"{match[2]} {source}{match[3]}")]
    return [Paragraph(text, aside)]
