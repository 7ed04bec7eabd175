"""The advice in the owner's words, as blocks for the terminal, its own page and a report."""

from collections.abc import Iterator
from fractions import Fraction

from certify.followers.certifier import certifier_of
from certify.followers.choice import settled
from certify.formats.certificate import certificate_to_data, json_text
from certify.jobs.defend.options import Advice, Option, Row, Unproved, best_of
from certify.jobs.defend.price import Prices
from certify.jobs.defend.recipe import (
    SHIPPED,
    follower_keys,
    instance_line,
    plain_number,
    python_line,
)
from certify.kernel.gain import gain_range
from certify.kernel.game.bounds import bases
from certify.kernel.require import needed
from certify.lab.results import Mean
from certify.model import limits
from certify.model.numbers import decimal_text, short
from certify.pages.commands import sentence_blocks
from certify.pages.page import Block, Bullets, Command, Page, Paragraph, Section, Table
from certify.pages.words import at_least, at_most, shares_words, span_words
from certify.reports.answers import Answers

_DIGITS = 3
_GATES = {True: "pass", False: "fail", None: "open"}


def _name(row: Row) -> str:
    """A library's learner goes by the library's own parameter, which is what its owner sets."""
    keys = follower_keys(row.instance)
    description = settled(row.instance).learner.description
    if (library := keys.pop("library", None)) is None or len(keys) != 2:
        return description
    parameter, value = keys.popitem()
    return f"{library}'s {description.split()[0]} with {parameter} = {plain_number(value)}"


def _holds(option: Option, bound: str) -> str:
    certificate = option.checked.certificate
    instance = certificate.instance
    basis = getattr(bases(instance, needed(certificate.bounds, "bounds").basis), bound)
    if basis == "probability":
        doubt = certifier_of(instance).risk(instance) + (instance.box.delta if instance.box else 0)
        return f"with chance {short(100 * max(1 - doubt, Fraction(0)))}%"
    return "on average" if basis == "expectation" else "in every run"


def _basis(option: Option) -> str:
    gain, reward = _holds(option, "ceiling"), _holds(option, "follower_at_least")
    return gain if gain == reward else f"{gain} / {reward}"


class Words:
    """`source` is how a suggested command names the instance."""

    def __init__(self, advice: Advice, prices: Prices, source: str) -> None:
        self.advice, self.prices, self.source = advice, prices, source
        self.instance, self.current = advice.instance, advice.rows[0]
        self.leader = self.instance.leader_name or "the other side"
        self.learner = self.instance.follower_name or "your learner"
        self.unit = f" {self.instance.unit}" if self.instance.unit else ""
        self.best = best_of(advice.options)

    def _restarts(self, row: Option | Unproved) -> bool:
        return bool(self.instance.history and not row.instance.history)

    def _label(self, row: Option | Unproved) -> str:
        name = _name(row)
        if row.role == "guarded":
            return "Yours under a guard"
        start = {"current": "Yours: ", "retuned": "Retuned: "}.get(row.role, "")
        return start + name + ", restarted" * (row.role == "retuned" and self._restarts(row))

    def _promise(self, option: Option) -> str:
        gain = option.gain_at_most
        gains = f"at most {at_most(gain, _DIGITS)} over honest play" if gain > 0 else "nothing"
        earns = f"you earn at least {at_least(option.follower_at_least, _DIGITS)}{self.unit}"
        own, its = _holds(option, "follower_at_least"), _holds(option, "ceiling")
        if own == its:
            return f"{own}, {earns} per round and {self.leader} gains {gains}"
        return f"{earns} per round ({own}), and {self.leader} gains {gains} ({its})"

    def headline(self) -> str:
        advice, rounds = self.advice, f"{self.instance.rounds:,} rounds"
        if (option := advice.recommended) is None:
            too_short = f"horizon of {rounds} is too short for any proof to help."
            if not advice.gates.limits:
                return f"The {too_short}"
            verdict = "Every option is proved to fail your limits."
            if advice.passes is None:
                verdict = "No option is proved to meet your limits."
            return verdict + f" The {too_short}" * advice.is_too_short
        name = _name(option)
        retune = "Restart {} as {}" if self._restarts(option) else "Retune {} to {}"
        action = {
            "current": f"Keep {self.learner}, which is already the best of these options",
            "retuned": retune.format(self.learner, name),
            "replacement": f"Replace {self.learner} with {name}",
            "guarded": f"Put {self.learner} under a guard",
        }[option.role]
        return f"{action}: {self._promise(option)}."

    def _lines(self, option: Option) -> Iterator[Block]:
        history = ", and delete the history, as it starts fresh" * self._restarts(option)
        yield Paragraph(f"In the game's file, put this in place of ucb or follower{history}:")
        yield Command(instance_line(option.instance))
        if not self.instance.is_noisy and _holds(option, "follower_at_least") == "in every run":
            yield Paragraph("That takes rewards to be exact. If yours vary, add their noise first.")
        if option.instance.learner.kind in SHIPPED:
            yield Paragraph("In your program, run this class of certify.defences:")
            yield Command(python_line(option.instance))

    def change(self) -> list[Block]:
        """What follows the headline, in answer to "What should I change?"."""
        option, best = self.advice.recommended, self.best
        if option is None and self.advice.is_too_short:
            longer = min(100 * self.instance.rounds, limits.HORIZON)
            return sentence_blocks(
                f"Nothing, on this evidence. The best guarantee is only "
                f"{at_least(best.follower_at_least, _DIGITS)} per round, and your worst payoff is "
                f"{short(self.instance.lower.follower.least())}. To see what a longer run would "
                f"prove: certify defend INSTANCE --horizon {longer}",
                self.source,
            )
        if option is None:
            gain = at_most(min(each.gain_at_most for each in self.advice.options), _DIGITS)
            loss = at_most(min(each.loss_at_most for each in self.advice.options), _DIGITS)
            return [
                Paragraph(
                    f"Loosen the limits, or lengthen the horizon. The least gain that any option "
                    f"is proved to allow is {gain} per round, and the least loss is {loss}."
                )
            ]
        if option.role == "current":
            within = " that meets your limits" * bool(self.advice.gates.limits)
            text = f"Nothing. No other option{within} has a better guarantee."
            return [Paragraph(text), *self._stricter(option)]
        is_safe = isinstance(self.current, Option) and self.current.gain_at_most <= 0
        optional = Paragraph("Nobody gains as it is, so this only limits your loss.")
        return [*[optional] * is_safe, *self._lines(option), *self._stricter(option)]

    def _stricter(self, option: Option) -> list[Block]:
        """The best guarantee may go with a proved attack, which she may mind all the same."""
        least = needed(gain_range(option.checked.certificate), "bounds")[0]
        others = [each for each in self.advice.options if each.gain_at_most < least]
        if self.advice.gates.limits or least <= 0 or not others:
            return []
        other = min(others, key=lambda each: each.gain_at_most)
        limit = at_most(max(other.gain_at_most, Fraction(0)), _DIGITS).replace(",", "")
        return sentence_blocks(
            f"That is best for you, but still lets {self.leader} gain by an attack. With "
            f"{_name(other)}, {self._promise(other)}. To insist on that, run: certify defend "
            f"INSTANCE --max-gain {limit}",
            self.source,
        )

    def _reward(self, row: Option | Unproved) -> Mean | None:
        reward = self.prices.rewards[self.advice.rows.index(row)]
        return reward if isinstance(reward, Mean) else None

    def _fair_play(self) -> str:
        return f"{self.leader} plays {shares_words(self.instance, self.prices.mix)} in every round"

    def worth(self) -> list[Block]:
        """The recommendation against what she has, under attack and without one."""
        option, current = self.advice.recommended, self.current
        if option is None or option is current:
            return []
        loss = at_most(option.loss_at_most, _DIGITS)
        text = f"An attack can then cost you at most {loss}{self.unit} per round"
        if option.loss_at_most <= 0:
            text = "No attack can then leave you with less than honest play"
        if isinstance(current, Option):
            text += f", where today's proof allows {at_most(current.loss_at_most, _DIGITS)}"
        text += "."
        if (new := self._reward(option)) and (old := self._reward(current)):
            text += (
                f" The price shows when nobody attacks: in simulation, while {self._fair_play()}, "
                f"you earn {new.mean:.4g} per round in place of {old.mean:.4g}."
            )
        return [Paragraph(text)]

    def _today(self) -> list[Section]:
        if isinstance(current := self.current, Option):
            checked = current.checked
            return Answers(checked.certificate, checked.notes, self.source).sections()[:3]
        flags = ""
        if self.instance.learner.ranges:
            flags = certifier_of(self.instance).fixed_flags(self.instance)
        text = (
            f"Undecided, which does not mean safe: {current.reason}. To search for an attack in "
            f"simulation, run: certify simulate INSTANCE --leader searched{flags}"
        )
        return [Section("Can I be exploited?", sentence_blocks(text, self.source))]

    def answers(self) -> list[Section]:
        checked = self.best.checked
        sure = Answers(checked.certificate, checked.notes, self.source).sections()[3]
        sections = [
            *self._today(),
            Section("What should I change?", self.change()),
            Section("What is the change worth?", self.worth()),
            Section(sure.title, sure.blocks if self.advice.recommended else ()),
        ]
        return [section for section in sections if section.blocks]

    def _cells(self, row: Option | Unproved) -> list[str]:
        reward = self._reward(row)
        fair = f"{reward.mean:.4g}" if reward else "not run"
        if isinstance(row, Unproved):
            return [self._label(row), "unproved", "unproved", "", fair, "open"]
        return [
            self._label(row) + " *" * (row is self.advice.recommended),
            at_most(row.gain_at_most, _DIGITS) if row.gain_at_most > 0 else "nothing",
            at_least(row.follower_at_least, _DIGITS + 1),
            _basis(row),
            fair,
            _GATES[row.passes],
        ]

    def _table(self) -> Table:
        rows = [r for r in self.advice.rows if isinstance(r, Option) or r is self.current]
        header = ["Learner", "Its gain ≤", "Your reward ≥", "Holds", "Fair play", "Limits"]
        columns = len(header) - (not self.advice.gates.limits)
        caption = "Per round." + " * is recommended." * bool(self.advice.recommended)
        return Table(header[:columns], [self._cells(row)[:columns] for row in rows], caption)

    def _readings(self) -> Iterator[str]:
        value, honest = self.best.checked.certificate.commitment
        games = " They hold in every game of your ranges." * bool(self.instance.box)
        yield (
            f"Its gain is what {self.leader} can earn above the {span_words(value, _DIGITS)} of "
            f"honest play, which gives you {span_words(honest, _DIGITS)}. That and your reward are "
            f"proved, whatever it does, unless it can predict your learner's random draws.{games} "
            "A weak bound does not prove that a learner is worse."
        )
        if means := [each for each in self.prices.rewards if isinstance(each, Mean)]:
            radius = decimal_text(Fraction(max(each.radius for each in means)), 1)
            error = f", to within {radius} with 95% confidence"
            yield (
                f"Fair play is your reward when {self._fair_play()}. It is only simulated"
                + (error if all(each.runs > 1 for each in means) else ", in places by one run")
                + "."
            )
        for why in dict.fromkeys(each for each in self.prices.rewards if isinstance(each, str)):
            yield f"Fair play was not run where {why}."
        if limits_ := self.advice.gates.limits:
            flags = (f"--{name.replace('_', '-')} {short(x)}" for name, x in limits_.items())
            yield f"Your limits are {' and '.join(flags)}. Open means that no proof settles them."
        if self.instance.history:
            yield "A replacement starts fresh. A guard keeps your learner's history."
        for row in self.advice.rows:
            if isinstance(row, Unproved) and row.role in ("replacement", "guarded"):
                yield f"There is no row for {row.instance.learner.kind}: {row.reason}."

    def comparison(self) -> list[Block]:
        return [self._table(), Bullets(list(self._readings()))]

    def _running(self) -> Iterator[Block]:
        """The recommended rule, and the best one that certify ships if that is another."""
        option = self.advice.recommended
        if option is None or option is self.current:
            return
        certificate = option.checked.certificate
        certifier = certifier_of(certificate.instance)
        yield Paragraph(certifier.rule(certificate.instance))
        yield from (Paragraph(note) for note in option.checked.notes if type(note) is str)
        shipped = [o for o in self.advice.options if o.instance.learner.kind in SHIPPED]
        if option not in shipped and shipped and (other := best_of(shipped)).passes:
            name = _name(other)
            yield Paragraph(
                f"certify does not ship that learner. The best that it does ship is {name}: "
                f"{self._promise(other)}. Run this class of certify.defences:"
            )
            yield Command(python_line(other.instance))

    def page(self, title: str | None = None) -> Page:
        """It holds the certificate of the best row."""
        running = list(self._running())
        sections = [Section("The options", self.comparison()), Section("Running it", running)]
        return Page(
            self.instance.name or title or "Choosing a defence",
            settled(self.instance).description,
            self.headline(),
            "neutral" if self.advice.recommended else "caution",
            [],
            [],
            [section for section in sections if section.blocks],
            json_text(certificate_to_data(self.best.checked.certificate)),
            self.answers(),
        )

    def certificates(self, held: Option | Unproved) -> list[Block]:
        """For a page that holds the certificate of one row."""
        return sentence_blocks(
            f'This file holds the certificate of the row "{self._label(held)}". To save every '
            "row's, run: certify defend INSTANCE --certificates options",
            self.source,
        )
