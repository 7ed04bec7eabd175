"""The owner's questions, answered over the points of a sweep."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from fractions import Fraction
from typing import Any

from certify.lab.answers import MIDDLE, names_of, rough
from certify.model.instance import Instance
from certify.pages.words import at_least, at_most, short

# What every point keeps if it has it, whatever was asked for.
SUMMARY = (
    "bases",
    "averaged",
    "bounds_verdict",
    "floor_gain",
    "ceiling_gain",
    "loss_at_most",
    "verdict",
    "gain",
    "loss",
)
_BASES = {
    "probability": ", but for the chance of failure that `certify check` states",
    "expectation": "; some limits hold on average over runs, not in each run",
}
Found = Sequence[tuple[str, Mapping[str, Any]]]  # each point in words, with its SUMMARY


def place_words(axes: Sequence[str], cells: Sequence[Any]) -> str:
    values = (cell if isinstance(cell, str) else short(Fraction(cell)) for cell in cells)
    return ", ".join(f"{axis} = {value}" for axis, value in zip(axes, values, strict=True))


def _ordered(found: Found, figure: str) -> list[tuple[Fraction, str]]:
    known = ((Fraction(cells[figure]), at) for at, cells in found if cells[figure] is not None)
    return sorted(known, key=lambda pair: pair[0])


def _share(count: int, found: Found) -> str:
    return f"{count:,} of {len(found):,} point{'s' * (len(found) > 1)}"


def _proved(found: Found, leader: str, unit: str) -> Iterator[str]:
    verdicts = Counter(cells["bounds_verdict"] for _, cells in found)
    exploited, safe, parts = verdicts["exploitable"], verdicts["no_gain"], []
    if exploited:
        gain, at = _ordered(found, "floor_gain")[-1]
        parts.append(
            f"Yes, at {_share(exploited, found)}: at {at}, {leader} can earn at least "
            f"{at_least(gain, 3)} more per round than by honest play."
        )
    if safe:
        parts.append(f"Nobody gains at {_share(safe, found)}.")
    if rest := len(found) - exploited - safe:
        parts.append(f"It is undecided at {_share(rest, found)}, which does not mean safe.")
    yield f"Can I be exploited? {' '.join(parts)}"
    losses, gains = _ordered(found, "loss_at_most"), _ordered(found, "ceiling_gain")
    (least, best), (most, worst), (gain, firmest) = losses[0], losses[-1], gains[0]
    cost = f"Up to {at_most(most, 3)}{unit} per round, at {worst}." if most > 0 else "Nothing."
    yield f"What can it cost me? {cost}"
    bases = {basis for _, cells in found for basis in (cells["bases"] or "").split()}
    clauses = [clause for basis, clause in _BASES.items() if basis in bases]
    yield f"How sure is this? Proved at each point{''.join(clauses)}."
    yield (
        f"What should I change? The limit on your loss is least, {at_most(least, 3)}, at {best}. "
        f"The limit on the gain is least, {at_most(gain, 3)}, at {firmest}. Nothing is proved "
        "between two points."
    )


def _simulated(found: Found, leader: str, unit: str) -> str:
    gains, (loss, worst) = _ordered(found, "gain"), _ordered(found, "loss")[-1]
    wins, (gain, at) = sum(gain > 0 for gain, _ in gains), gains[-1]
    text = f"{leader} earned more than by honest play at {_share(wins, found)}"
    text += f", most at {at}: {rough(gain)} more per round" * bool(wins)
    rest = " A point without a gain is not thereby safe." * (wins < len(found))
    cost = f" It cost you most, {rough(loss)}{unit} per round, at {worst}." * (loss > 0)
    return f"In simulation, {text}.{cost}{rest}"


def sweep_answers(instance: Instance, found: Found) -> tuple[str, ...]:
    leader, unit = names_of(instance)[0], f" {instance.unit}" if instance.unit else ""
    has = {figure for _, cells in found for figure in SUMMARY if cells[figure] is not None}
    answers = list(_proved(found, leader, unit)) if "bounds_verdict" in has else []
    if "gain" in has:
        middle = f" The game played is {MIDDLE}." * bool(instance.box)
        answers.append(_simulated(found, leader, unit) + middle)
    if "verdict" in has and not answers:
        accepted = sum(cells["verdict"] == "accepted" for _, cells in found)
        answers.append(
            f"The paper's honeypot attack passes its test at {_share(accepted, found)}. It is one "
            "attack among many: for all of them, measure bounds_verdict."
        )
    if answers and "bounds_verdict" not in has:
        answers[0] = f"Can I be exploited? {answers[0]}"
    return tuple(answers)
