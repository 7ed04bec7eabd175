"""A certificate's claims about UCB, as Coq theorems that follow those about V."""

from collections.abc import Iterable
from fractions import Fraction
from typing import Any

from certify.followers.ucb.coq import witnesses
from certify.followers.ucb.coq.coverage import SECTIONS, covered_sections
from certify.games.coq import dense
from certify.kernel.game.values import Sse
from certify.kernel.require import needed
from certify.kernel.ucb.admissible import is_exploit, switch_after
from certify.kernel.ucb.programs import lead, least_gap
from certify.kernel.ucb.values import Attack, LockIn, Streak, UcbBounds
from certify.kernel.values import Certificate
from certify.model.instance import Instance
from certify.model.noise import Noise
from certify.pages.coq import CoqPart, coq_templates, listed, number

# The sections that speak of the follower's play, each with a template of its name.
_OF_PLAY = ("quantities", "dominance", "lock_in", "bounds")
_FOLLOWER = "The follower is the one that part 1 defines. Totals are of mean payoffs."
_NOISE = (
    "The noise stays within the radius of part 1. That this has a probability of at least "
    "1 - delta is Azuma's inequality with a union bound, and is NOT proved here."
)


def _account(account: witnesses.Account) -> str:
    arguments = "".join(f" ({number(argument)})" for argument in account.arguments)
    return f"(({number(account.surplus)})%Q, {account.reason}{arguments})"


def _runs(path: Iterable[Streak]) -> str:
    return listed(f"({run.action}%nat,{run.rounds}%Z)" for run in path)


def _lock_in(instance: Instance, sse: Sse, attack: Attack, lock_in: LockIn) -> dict[str, Any]:
    leader, tau = instance.game.leader, switch_after(instance, attack)
    l_star, committed = leader.expected(attack.exploit, attack.target), min(leader.against(sse.mix))
    return {
        "tau": tau,
        "box": witnesses.switch_box(instance, attack.target, tau, lock_in),
        "escapes": instance.is_exact and tau + lock_in.rounds < instance.rounds,
        "h_min": min(leader.against(attack.honeypot)),
        "l_star": l_star,
        "at_escape": min(leader.against(attack.exploit)),
        "after_escape": committed if instance.is_exact else min(committed, l_star),
    }


def _bounds(instance: Instance, bounds: UcbBounds) -> dict[str, Any]:
    game = instance.game
    cells = len(needed(bounds.ceiling_witness, "bounds.ceiling_witness").cells)
    return {
        "worst": [game.follower.least(action) for action in range(game.n)],
        "best": [game.leader.most(action) for action in range(game.n)],
        "floor_outlook": witnesses.outlook_numbers(instance, bounds.floor_witness.warm_up),
        "ceiling": witnesses.ceiling_accounts(instance, bounds),
        "later_cells": [f"cell_{place}" for place in range(2, cells + 1)],
    }


def coq_part(certificate: Certificate) -> CoqPart:
    """States what the certificate claims, true or not."""
    instance, sse = certificate.instance, needed(certificate.sse, "sse")
    covered, left_out = covered_sections(certificate)
    values = {name: getattr(certificate, name) if name in covered else None for name in SECTIONS}
    values |= {
        "instance": instance,
        "game": instance.game,
        "sse": sse,
        "gap": least_gap(instance),
        "noise": instance.noise or Noise(Fraction(0)),
    }
    if attack := values["attack"]:
        values["baits"] = lead(instance.game, attack.target, attack.honeypot) > 0
        values["exploits"] = is_exploit(instance, sse.value, attack.target, attack.exploit)
        if lock_in := values["lock_in"]:
            values |= _lock_in(instance, sse, attack, lock_in)
    if dominance := values["dominance"]:
        plays = None if dominance.path is None else witnesses.plays_along(instance, dominance.path)
        if plays and sum(plays) > instance.rounds:
            plays, left_out["dominance.shortest_honeypot"] = None, "it ends past the horizon."
        values["plays_until_it_leads"] = plays
    if bounds := values["bounds"]:
        values |= _bounds(instance, bounds)

    of_play = [name for name in _OF_PLAY if name in covered]
    names = ["attack", "follower", *of_play] if of_play else ["attack"]
    templates = coq_templates(
        "certify.followers.ucb.coq", account=_account, runs=_runs, dense=dense
    )
    sections = [section for name, section in SECTIONS.items() if name in covered]
    return CoqPart(
        sections=covered,
        theorems="".join(templates.get_template(f"{name}.v.j2").render(values) for name in names),
        definitions={"Ucb"} if sections else (),
        theory={name for section in sections for name in section.theory},
        proved=[section.proved for section in sections],
        given=[_FOLLOWER, *[_NOISE] * instance.is_noisy] if of_play else (),
        left_out=left_out,
    )
