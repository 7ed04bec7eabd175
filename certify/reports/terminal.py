"""A certificate on the terminal: the answer first, then what it rests on."""

from collections.abc import Iterable, Iterator, Sequence

from rich.console import Console
from rich.padding import Padding
from rich.table import Table
from rich.text import Text

from certify.followers.certifier import certifier_of
from certify.kernel.game.values import Bounds, Sse
from certify.kernel.values import Certificate
from certify.model.instance import Instance
from certify.model.numbers import decimal_text
from certify.pages import words
from certify.pages.words import (
    at_least,
    at_most,
    exact_and_decimal,
    mixture_words,
)
from certify.reports.words import (
    attack_of,
    bounds_verdict_words,
    certainty_words,
    follower_sentence,
    gain_sentence,
)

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


def _commitment(instance: Instance, sse: Sse) -> Iterator[Row]:
    yield "V", f"{exact_and_decimal(sse.value)} per round"
    response = instance.game.follower_name(sse.response)
    yield "Commitment", f"{mixture_words(instance, sse.mix)}; the best response is {response}"


def _bounds(instance: Instance, sse: Sse, bounds: Bounds) -> Iterator[Row]:
    certifier = certifier_of(instance)
    yield "T·V", decimal_text(instance.rounds * sse.value)
    yield "Floor", f"{at_least(bounds.floor)}. {certifier.floor_needs(instance)}"
    yield "Ceiling", f"{at_most(bounds.ceiling)}, for every leader"
    if (limit := certifier.limit(bounds)) is not None:
        yield "Limit W", f"{exact_and_decimal(limit)} per round, at most, as T grows"


def _text(text: str, style: str = "") -> Text:
    return Text(words.printable(text), style)


def _section(console: Console, heading: Text, rows: Iterable[Row]) -> None:
    table = Table.grid(padding=(0, 2))
    table.add_column(width=13, style="dim")
    table.add_column(overflow="fold")
    for label, text in rows:
        table.add_row(label, _text(text))
    console.print()
    console.print(heading)
    console.print(Padding(table, (0, 0, 0, 2), expand=False))


def _heading(title: str, verdict: str, meaning: str) -> Text:
    word = (verdict.replace("_", " ").upper(), _STYLES.get(verdict, "bold yellow"))
    return Text.assemble(
        (f"{title}: ", "bold"), word, ". ", _text(meaning[0].upper() + meaning[1:])
    )


def _draw(console: Console, certificate: Certificate, notes: Sequence[str]) -> None:
    instance, sse, bounds = certificate.instance, certificate.sse, certificate.bounds
    if bounds and (gain := gain_sentence(certificate)):
        console.print(_text(gain, "bold"))
        console.print(_text(follower_sentence(instance, bounds)))
    setting = f"{instance.name}: " * bool(instance.name) + instance.description
    if bounds is None and sse:
        console.print(_text(f"The Stackelberg value is {exact_and_decimal(sse.value)}.", "bold"))
    _section(console, _text(setting, "bold"), _commitment(instance, sse) if sse else ())
    if certificate.verdict and (attack := attack_of(certificate)):
        _section(console, _heading(attack.title, certificate.verdict, attack.meaning), attack.rows)
    if sse and bounds:
        heading = _heading("Any leader", bounds.verdict, bounds_verdict_words(bounds))
        _section(console, heading, _bounds(instance, sse, bounds))
    console.print()
    if sse:
        certainty = "Proved" if certificate.kind == "sse" else certainty_words(instance)
        console.print(_text(f"{certainty}, and checked by the kernel.", "dim"))
    for note in notes:
        console.print(_text(note))


def print_certificate(certificate: Certificate, notes: Sequence[str]) -> None:
    console = plain_console()
    with console.capture() as drawn:
        _draw(console, certificate, notes)
    console.file.writelines(line.rstrip() + "\n" for line in drawn.get().splitlines())
