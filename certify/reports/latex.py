"""Certificates as a booktabs table, one row each."""

import re
from collections.abc import Sequence
from dataclasses import astuple
from fractions import Fraction

from certify.followers.certifier import certifier_of
from certify.kernel.game.bounds import bases, best_floor, verdict_of
from certify.kernel.values import Certificate
from certify.model.instance import Instance
from certify.model.numbers import decimal_text, exact_text
from certify.pages.latex import CHARACTER_MACRO, latex_number, latex_text
from certify.pages.words import at_least, at_most, span_words

_NONE = "--"
_ATTACK = ("Instance", "Target", r"$\tau$", r"$\Delta$", "Margin", "Appendix D", "Beats $TV$")
_BOUNDS = ("$T$", "$V$", "Floor$/T$", "Ceiling$/T$", "$W$", "Any leader")


def _count(count: int) -> str:
    text = f"{count:,}"
    if count >= 10**7 and (round_ := re.fullmatch(r"([1-9])(0+)", exact_text(count))):
        text = f"{round_[1]}e{len(round_[2])}"
    return latex_number(text).replace(r"$1\cdot", "$")


def _setting(instance: Instance) -> tuple[str, str]:
    """The heading and the cell of the follower's column."""
    if instance.follower is None:
        return "", _NONE
    own = certifier_of(instance).latex_setting(instance)
    return own or ("Follower", latex_text(instance.follower.description))


def _doubts(certificate: Certificate) -> tuple[Fraction, bool]:
    """The chance that some figure of a row fails, and whether some are only means."""
    instance, bounds = certificate.instance, certificate.bounds
    basis = astuple(bases(instance, bounds.basis if bounds else None))[:2]
    risk = certifier_of(instance).risk(instance) if instance.follower else Fraction(0)
    risk += instance.box.delta if instance.box else 0
    return risk * ("probability" in basis), "expectation" in basis


def _name(name: str, certificate: Certificate) -> str:
    risk, is_mean = _doubts(certificate)
    return latex_text(name) + r"$^\dagger$" * bool(risk) + r"$^\ast$" * is_mean


def _bounds_row(certificate: Certificate, heading: str) -> list[str]:
    instance, bounds, value = certificate.instance, certificate.bounds, ""
    if certificate.sse or getattr(certificate, "sse_range", None):
        value = span_words(certificate.commitment[0])
    follower = instance.follower
    setting = [
        latex_text(follower.description)
        if follower and heading == "Follower"
        else _setting(instance)[1],
        _count(instance.horizon) if instance.horizon else _NONE,
        "--".join(map(latex_number, value.split(" to "))) if value else _NONE,
    ]
    if bounds is None:
        return [*setting, *[_NONE] * 4]
    floor, ceiling = best_floor(certificate) / instance.rounds, bounds.ceiling / instance.rounds
    limit = certifier_of(instance).limit(bounds)
    numbers = [latex_number(at_least(floor)), latex_number(at_most(ceiling))]
    numbers.append(_NONE if limit is None else latex_number(decimal_text(limit)))
    return [*setting, *numbers, verdict_of(certificate).replace("_", " ")]


def _attack_row(certificate: Certificate) -> list[str]:
    instance, attack, lock_in = certificate.instance, certificate.attack, certificate.lock_in
    margin, whole = certificate.margin, certificate.whole_horizon
    return [
        latex_text(instance.game.follower_name(attack.target)) if attack else _NONE,
        _count(instance.opening + attack.honeypot_rounds) if attack else _NONE,
        r"${\ge}$" * (not instance.is_exact) + _count(lock_in.rounds) if lock_in else _NONE,
        _NONE if margin is None else latex_number(decimal_text(margin)),
        certificate.verdict or _NONE,
        ("yes" if whole.beats_sse else "not shown") if whole else _NONE,
    ]


def _tabular(columns: str, header: Sequence[str], rows: Sequence[Sequence[str]]) -> list[str]:
    lines = [" & ".join(cells) + r" \\" for cells in (header, *rows)]
    body = [r"\toprule", lines[0], r"\midrule", *lines[1:], r"\bottomrule"]
    return [rf"\begin{{tabular}}{{@{{}}{columns}@{{}}}}", *body, r"\end{tabular}"]


def latex_table(named: Sequence[tuple[str, Certificate]]) -> str:
    names = [_name(name, certificate) for name, certificate in named]
    rows = list(zip(names, (certificate for _, certificate in named), strict=True))
    headings = {_setting(certificate.instance)[0] for _, certificate in named} - {""}
    heading = headings.pop() if len(headings) == 1 else "Follower"
    risks = [risk for _, certificate in named if (risk := _doubts(certificate)[0])]
    caption = (
        "Certified results. Top: the Stackelberg value $V$, what some leader is sure to earn "
        "per round, what no leader exceeds, and the limit $W$. Bottom: the honeypot attack. "
        r"Passing Appendix~D means beating $V$ over the first $\tau+\Delta$ rounds, not $TV$ over "
        "the horizon. Neither ``rejected'' nor ``no gain'' means that the follower is unharmed."
    )
    if risks:
        caption += (
            rf" $^\dagger$With probability at least {latex_number(at_least(1 - max(risks), 20))}."
        )
    if any(_doubts(certificate)[1] for _, certificate in named):
        caption += r" $^\ast$Some bounds are on the expected total, and not on every run."
    lines = [
        r"% Written by certify. Needs \usepackage{booktabs}.",
        r"\begin{table*}",
        r"\centering\footnotesize\setlength{\tabcolsep}{4pt}",
        rf"\caption{{{caption}}}",
        r"\medskip",
        *_tabular(
            "lrrrrrrl",
            ("Instance", heading, *_BOUNDS),
            [[name, *_bounds_row(c, heading)] for name, c in rows],
        ),
        r"\par\medskip",
        *_tabular("llrrrll", _ATTACK, [[name, *_attack_row(c)] for name, c in rows]),
        r"\end{table*}",
    ]
    if any(r"\certifychar" in line for line in lines):
        lines.insert(1, CHARACTER_MACRO)
    return "\n".join(lines) + "\n"
