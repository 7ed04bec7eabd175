"""A report as plain blocks. Every string is text: the writers escape it, and read no markup."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Literal

from certify.formats.csv_rows import Cell

if TYPE_CHECKING:
    from matplotlib.figure import Figure

CERTIFICATE_FILE = "certificate.json"
# How alarming an answer is. None of them says "safe".
Tone = Literal["alarm", "caution", "neutral"]


@dataclass(frozen=True)
class Paragraph:
    text: str
    aside: bool = False  # smaller print


@dataclass(frozen=True)
class Bullets:
    items: Sequence[str]


@dataclass(frozen=True)
class Command:
    text: str


@dataclass(frozen=True)
class Download:
    """A link to the page's own certificate."""

    text: str


@dataclass(frozen=True)
class Table:
    """The first cell of a row is its heading. `numeric` aligns the others to the right."""

    header: Sequence[str]
    rows: Sequence[Sequence[str]]
    caption: str = ""
    numeric: bool = True


@dataclass(frozen=True)
class Claim:
    """`standing` is short: "Proved", or "Holds with probability 0.95"."""

    title: str
    standing: str
    text: str
    numbers: Sequence[tuple[str, str]] = ()
    basis: str = ""  # the theorem behind it


@dataclass(frozen=True)
class Plot:
    """`name` is a file's stem, and `data` its CSV rows. `standing` says what is simulated."""

    name: str
    title: str
    standing: str
    caption: str
    figure: "Figure"
    data: Sequence[Sequence[Cell]]


Block = Paragraph | Bullets | Command | Download | Table | Claim | Plot


@dataclass(frozen=True)
class Section:
    title: str
    blocks: Sequence[Block]


@dataclass(frozen=True)
class Tile:
    """A headline figure."""

    label: str
    value: str
    detail: str = ""


@dataclass(frozen=True)
class Page:
    title: str
    subtitle: str
    answer: str  # one sentence
    tone: Tone
    summary: Sequence[str]
    tiles: Sequence[Tile]
    sections: Sequence[Section]
    certificate_json: str  # empty for a page that certifies nothing
    answers: Sequence[Section] = ()  # the reader's questions, which come before all else

    @property
    def plots(self) -> list[Plot]:
        return [b for section in self.sections for b in section.blocks if isinstance(b, Plot)]
