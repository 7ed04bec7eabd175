"""A certificate on the terminal: the answer first, then what it rests on."""

from collections.abc import Iterator, Sequence

from rich.console import Console
from rich.padding import Padding
from rich.table import Table
from rich.text import Text

from certify.kernel.game.values import Sse
from certify.kernel.ucb.values import UcbBounds
from certify.kernel.values import Certificate
from certify.model.instance import Instance
from certify.model.numbers import decimal_text
from certify.pages import words
from certify.pages.words import (
    at_least,
    at_most,
    exact_and_decimal,
    mixture_words,
    rounds_words,
    short,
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


def _bounds(instance: Instance, sse: Sse, bounds: UcbBounds) -> Iterator[Row]:
    yield "T·V", decimal_text(instance.rounds * sse.value)
    yield "Floor", f"{at_least(bounds.floor)}. {words.STEERING_ASSUMES}"
    yield "Ceiling", f"{at_most(bounds.ceiling)}, for every leader"
    yield "Limit W", f"{exact_and_decimal(bounds.limit)} per round, at most, as T grows"


def _attack(certificate: Certificate) -> Iterator[Row]:
    instance, attack, found = certificate.instance, certificate.attack, certificate.quantities
    obstacles = words.obstacle_sentences(certificate)
    yield from (("Why", sentence) for sentence in obstacles[-6:])
    if len(obstacles) > 6:
        yield "Why", f"{len(obstacles) - 6:,} more targets fail Assumption 3.1; see --json."
    if attack is None or found is None:
        return
    target = instance.game.follower_name(attack.target)
    honeypot, exploit = (mixture_words(instance, mix) for mix in (attack.honeypot, attack.exploit))
    alpha, rho, l_star = map(short, (found.alpha, found.rho, found.l_star))
    if found.tau:
        yield "Honeypot", f"{honeypot} in rounds 1 to {found.tau:,}; {target} pays {alpha}"
    yield "Trap", f"then {exploit}; {target} pays {rho}, and the leader earns {l_star}"
    if lock_in := certificate.lock_in:
        end = found.tau + lock_in.rounds
        amount = "at least " * (not instance.is_exact) + rounds_words(lock_in.rounds)
        escape = f"escape in round {end + 1:,}" + " or later" * (not instance.is_exact)
        escape = escape if end < instance.rounds else "no escape"
        yield "Lock-in", f"{amount}: switch after round {found.tau:,}, {escape}"
    if certificate.dominance and (shortest := certificate.dominance.shortest_honeypot):
        yield "Dominance", f"{target} first leads after {rounds_words(shortest, 'honeypot')}"
    if certificate.margin is not None:
        yield "Margin", exact_and_decimal(certificate.margin)
    if sentence := words.horizon_sentence(certificate):
        yield "Whole horizon", sentence
    if survives := certificate.survives:
        locked = rounds_words(survives.lock_in.rounds, "locked")
        yield "Less noise", f"accepted at σ = {short(survives.sigma)}, with at least {locked}"


def _text(text: str, style: str = "") -> Text:
    return Text(words.printable(text), style)


def _section(console: Console, heading: Text, rows: Iterator[Row]) -> None:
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
    if bounds and (gain := words.gain_sentence(certificate)):
        console.print(_text(gain, "bold"))
        console.print(_text(words.follower_sentence(instance, bounds)))
    setting = f"{instance.name}: " * bool(instance.name) + instance.description
    if bounds is None and sse:
        console.print(_text(f"The Stackelberg value is {exact_and_decimal(sse.value)}.", "bold"))
    _section(console, _text(setting, "bold"), _commitment(instance, sse) if sse else iter(()))
    if certificate.verdict:
        heading = _heading(
            "Honeypot attack", certificate.verdict, words.verdict_sentence(certificate)
        )
        _section(console, heading, _attack(certificate))
    if sse and bounds:
        heading = _heading("Any leader", bounds.verdict, words.bounds_verdict_words(bounds))
        _section(console, heading, _bounds(instance, sse, bounds))
    console.print()
    if sse:
        certainty = "Proved" if certificate.kind == "sse" else words.certainty_words(instance)
        console.print(_text(f"{certainty}, and checked by the kernel.", "dim"))
    for note in notes:
        console.print(_text(note))


def print_certificate(certificate: Certificate, notes: Sequence[str]) -> None:
    console = plain_console()
    with console.capture() as drawn:
        _draw(console, certificate, notes)
    console.file.writelines(line.rstrip() + "\n" for line in drawn.get().splitlines())
