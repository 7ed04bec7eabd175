"""A certificate as one Coq file: a fixed theory, then the certificate's numbers and theorems."""

from collections.abc import Iterable
from fractions import Fraction
from importlib.resources import files
from textwrap import fill
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined

from certify.followers.ucb.coq import header as coq_header
from certify.followers.ucb.coq import witnesses as coq_witnesses
from certify.followers.ucb.coq.witnesses import Account
from certify.kernel.game.values import Sse
from certify.kernel.require import needed
from certify.kernel.ucb.admissible import is_exploit, switch_after
from certify.kernel.ucb.programs import lead, least_gap
from certify.kernel.ucb.values import Attack, LockIn, Streak, UcbBounds
from certify.kernel.values import Certificate
from certify.model.instance import Instance, Noise
from certify.model.numbers import exact_text
from certify.pages.words import printable

_GAME_THEORY = ("Model", "Arithmetic", "Duality")
_FOLLOWER_THEORY = ("Play", "Attack", "Outlook", "Ceiling")


def _listed(items: Iterable[str]) -> str:
    text = "[" + "; ".join(items) + "]"
    return fill(text, 80, subsequent_indent="    ", break_long_words=False, break_on_hyphens=False)


def _lines(items: Iterable[str]) -> str:
    return "[" + ";".join(f"\n    {item}" for item in items) + "]"


def _number(value: Fraction | int) -> str:
    return exact_text(value).replace("/", "#")


def _row(values: Iterable[Fraction | int]) -> str:
    return _listed(map(_number, values))


def _account(account: Account) -> str:
    arguments = "".join(f" ({_number(argument)})" for argument in account.arguments)
    return f"(({_number(account.surplus)})%Q, {account.reason}{arguments})"


def _runs(path: Iterable[Streak]) -> str:
    return _listed(f"({run.action}%nat,{run.rounds}%Z)" for run in path)


def _string(text: str) -> str:
    """Only a quote can end a Coq string. A line break in one could pass for a line of Coq."""
    return '"' + printable(text).replace('"', '""') + '"'


_TEMPLATES = Environment(
    loader=PackageLoader("certify.followers.ucb.coq"),
    undefined=StrictUndefined,
    trim_blocks=True,
    keep_trailing_newline=True,
)
_TEMPLATES.filters |= {
    "q": lambda value: f"({_number(value)})",
    "qs": lambda values: _row(values) + "%Q",
    "zs": lambda values: _row(values) + "%Z",
    "rows": lambda rows: _lines(map(_row, rows)) + "%Q",
    "strings": lambda texts: _lines(map(_string, texts)) + "%string",
    "account": _account,
    "runs": _runs,
    "listed": _listed,
    "lines": _lines,
}


def _names(instance: Instance) -> dict[str, Iterable[str]]:
    names = {
        "name": instance.name and [instance.name],
        "leader_actions": instance.game.leader_actions,
        "follower_actions": instance.game.follower_actions,
    }
    return {key: texts for key, texts in names.items() if texts}


def _lock_in(instance: Instance, sse: Sse, attack: Attack, lock_in: LockIn) -> dict[str, Any]:
    leader, tau = instance.game.leader, switch_after(instance, attack)
    l_star, committed = leader.expected(attack.exploit, attack.target), min(leader.against(sse.mix))
    return {
        "tau": tau,
        "box": coq_witnesses.switch_box(instance, attack.target, tau, lock_in),
        "escapes": instance.is_exact and tau + lock_in.rounds < instance.rounds,
        "h_min": min(leader.against(attack.honeypot)),
        "l_star": l_star,
        "at_escape": min(leader.against(attack.exploit)),
        "after_escape": committed if instance.is_exact else min(committed, l_star),
    }


def _bounds(instance: Instance, bounds: UcbBounds) -> dict[str, Any]:
    game, cells = instance.game, len(bounds.ceiling_witness.cells)
    return {
        "worst": [game.follower.least(action) for action in range(game.n)],
        "best": [game.leader.most(action) for action in range(game.n)],
        "floor_outlook": coq_witnesses.outlook_numbers(instance, bounds.floor_witness.warm_up),
        "ceiling": coq_witnesses.ceiling_accounts(instance, bounds),
        "later_cells": [f"cell_{number}" for number in range(2, cells + 1)],
    }


def certificate_module(certificate: Certificate) -> str:
    """Part 3. It states what the certificate claims, true or not."""
    instance, sse, attack = certificate.instance, needed(certificate.sse, "sse"), certificate.attack
    game = instance.game
    values = vars(certificate) | {
        "game": game,
        "names": _names(instance),
        "multipliers": coq_witnesses.face_multipliers(sse, game.n),
        "gap": least_gap(instance),
        "noise": instance.noise or Noise(Fraction(0)),
        "obstacles": [
            (obstacle, coq_witnesses.dense(obstacle.rivals, game.n))
            for obstacle in certificate.obstacles or ()
        ],
    }
    if attack:
        values["baits"] = lead(game, attack.target, attack.honeypot) > 0
        values["exploits"] = is_exploit(instance, sse.value, attack.target, attack.exploit)
    if attack and certificate.lock_in:
        values |= _lock_in(instance, sse, attack, certificate.lock_in)
    if isinstance(certificate.bounds, UcbBounds):
        values |= _bounds(instance, certificate.bounds)
    return _TEMPLATES.get_template("coq_certificate.v.j2").render(values)


def coq_file(certificate: Certificate) -> str:
    header = _TEMPLATES.get_template("coq_header.v.j2").render(
        proved=coq_header.proved(certificate),
        given=coq_header.given(certificate),
        left_out=coq_header.left_out(certificate),
    )
    parts = _GAME_THEORY + (_FOLLOWER_THEORY if certificate.lock_in or certificate.bounds else ())
    folder = files("certify.proofs") / "coq"
    theory = "".join((folder / f"{part}.v").read_text(encoding="utf-8") for part in parts)
    return header + theory + certificate_module(certificate)
