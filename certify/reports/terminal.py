"""A certificate on the terminal: the owner's answers first, then what they rest on."""

from collections.abc import Iterable, Sequence

from rich.console import Console
from rich.padding import Padding
from rich.table import Table
from rich.text import Text

from certify.followers.certifier import (
    AboutAttack,
    AboutBounds,
    AboutCommitment,
    attack_of,
)
from certify.kernel.values import Certificate
from certify.pages.commands import sentence_blocks
from certify.pages.page import Block, Command, Paragraph, Section
from certify.pages.words import between, printable
from certify.reports.answers import Answers
from certify.reports.claims import bounds_rows
from certify.reports.commitment import commitment_rows, value_sentences

Row = tuple[str, str]
# Red is bad news for the follower. Nothing is green, because no verdict means "harmless".
_STYLES = {
    "accepted": "bold red",
    "exploitable": "bold red",
    "rejected": "bold cyan",
    "no_gain": "bold cyan",
}


class _Console(Console):
    def on_broken_pipe(self) -> None:
        raise BrokenPipeError  # rich would exit with 1, which means "rejected"


def plain_console() -> Console:
    """A console that takes no text for markup."""
    return _Console(markup=False, emoji=False, highlight=False)


class _Screen:
    def __init__(self, console: Console, notes: Sequence[str], source: str) -> None:
        self.console, self.notes, self.source = console, notes, source

    def line(self, text: str, style: str = "") -> None:
        self.console.print(Text(printable(text), style))

    def blocks(self, blocks: Iterable[Block]) -> None:
        for block in blocks:
            if isinstance(block, Command):  # a break inside it would keep it from running
                self.console.print(Text("    " + printable(block.text)), soft_wrap=True)
            elif isinstance(block, Paragraph):
                self.console.print(Padding(Text(printable(block.text)), (0, 0, 0, 2), expand=False))

    def answer(self, section: Section, style: str = "") -> None:
        first, *rest = section.blocks
        text = Text(printable(first.text) if isinstance(first, Paragraph) else "")
        text.highlight_regex(r"^\w+", style)
        self.console.print(Text.assemble((printable(section.title), "bold"), " ", text))
        self.blocks(rest)

    def panel(
        self, title: str, verdict: str, meaning: str, rows: Iterable[Row], about: type
    ) -> None:
        """Its caveats stand under it."""
        word = (verdict.replace("_", " ").upper(), _STYLES.get(verdict, "bold yellow"))
        said = (": ", word, ". ", printable(meaning)) if verdict else ()
        self.console.print()
        self.console.print(Text.assemble((printable(title), "bold"), *said))
        table = Table.grid(padding=(0, 2))
        table.add_column(width=14, style="dim")
        table.add_column(overflow="fold")
        for label, text in rows:
            table.add_row(label, Text(printable(text)))
        if table.row_count:
            self.console.print(Padding(table, (0, 0, 0, 2), expand=False))
        self.caveats(about)

    def caveats(self, about: type) -> None:
        for note in dict.fromkeys(note for note in self.notes if type(note) is about):
            self.blocks(sentence_blocks(note, self.source))


def _draw(screen: _Screen, certificate: Certificate) -> None:
    instance, bounds = certificate.instance, certificate.bounds
    screen.line(f"{instance.name}: " * bool(instance.name) + instance.description, "dim")
    if certificate.kind == "sse":
        screen.line(value_sentences(certificate)[0], "bold")
    else:
        answers = Answers(certificate, screen.notes, screen.source)
        for place, section in enumerate(answers.sections()):
            screen.answer(section, "" if place else _STYLES.get(answers.verdict, "bold yellow"))
        if certificate.verdict and (attack := attack_of(certificate)):
            screen.panel(
                attack.title, certificate.verdict, attack.meaning, attack.rows, AboutAttack
            )
    if rows := list(commitment_rows(certificate)):
        screen.panel("Honest commitment", "", "", rows, AboutCommitment)
    if bounds:
        value = certificate.commitment[0]
        honest = between(instance.rounds * value.at_least, instance.rounds * value.at_most)
        meaning = f"Over T = {instance.rounds:,} rounds, honest play earns T·V = {honest}."
        rows = list(bounds_rows(instance, bounds))
        screen.panel("Any leader", answers.verdict, meaning, rows, AboutBounds)
    if any(type(note) is str for note in screen.notes):
        screen.panel("The model", "", "", (), str)
    screen.console.print()
    screen.line("Each claim above was checked by the kernel.", "dim")


def print_certificate(
    certificate: Certificate, notes: Sequence[str], source: str, closing: Iterable[str] = ()
) -> None:
    """`source` is how a suggested command names the instance. `closing` ends the output."""
    console = plain_console()
    with console.capture() as drawn:
        _draw(screen := _Screen(console, notes, source), certificate)
        for text in closing:
            screen.line(text, "bold")
    console.file.writelines(line.rstrip() + "\n" for line in drawn.get().splitlines())
