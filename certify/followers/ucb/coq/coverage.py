"""Which of a certificate's claims about UCB the Coq theory covers.

Only what is listed here is exported. A field that is added to one of these classes makes the
export leave out any section in which it is set, until the theory covers it and it is listed.
"""

from collections.abc import Collection
from dataclasses import dataclass

from certify.kernel.game.values import Span, Weighted
from certify.kernel.ucb import values
from certify.kernel.ucb.settings import Ucb
from certify.kernel.values import Certificate
from certify.model.instance import AttackKeys, History
from certify.model.noise import Noise
from certify.pages.coq import KnownFields, set_fields, unknown_keys

_KNOWN: KnownFields = {
    Ucb: "c_squared clock library",
    Noise: "sigma delta bernoulli",
    History: "counts means",
    AttackKeys: "target honeypot exploit honeypot_rounds gap",
    Weighted: "action weight",
    Span: "at_least at_most",
    values.Attack: "target honeypot exploit honeypot_rounds",
    values.Obstacle: "target assumption rivals",
    values.Quantities: "alpha beta rho gamma l_star h_min tau z",
    values.Optimum: "value mix rivals",
    values.Streak: "action rounds",
    values.Switch: "counts means path",
    values.Exploration: "fewest most stretches",
    values.LockIn: "rounds stretches closed_form switch exploration",
    values.Dominance: "frozen shortest_honeypot path",
    values.WholeHorizon: "total_at_least beats_sse",
    values.UcbBounds: "floor ceiling verdict follower_at_least follower_under_commitment "
    "follower_under_policy policy limit floor_witness ceiling_witness limit_witness",
    values.FloorWitness: "warm_up level caps",
    values.CeilingWitness: "warm_up scaled cells",
    values.LevelCell: "start rate multipliers",
    values.LastPlay: "action weight plays",
    values.LimitWitness: "mix action multipliers",
}
# No other claim of their section rests on these, so it is exported without them.
_FURTHER_CLAIMS = {
    "bounds.blind": "it has no Coq theorem.",
    "bounds.blind_witness": "it serves only bounds.blind.",
    "bounds.basis": "each theorem states its own hypotheses instead.",
}


@dataclass(frozen=True)
class Section:
    """What a section's theorems say, their file in proofs/coq, and the sections they rest on."""

    proved: str
    theory: Collection[str]
    rests_on: Collection[str] = ()


SECTIONS = {
    "obstacles": Section(
        "No attack with the instance's keys meets Assumptions 3.1 and 3.2.", ["Programs"]
    ),
    "attack": Section("Whether the attack meets Assumptions 3.1 and 3.2.", ["Programs"]),
    "honeypot_lp": Section("The largest alpha - beta of any honeypot.", [], ["attack"]),
    "exploit_lp": Section("The largest L_star - V of any exploit.", [], ["attack"]),
    "quantities": Section(
        "The values of alpha, beta, rho, gamma, L_star, H_min, tau and z.",
        ["Play"],
        ["honeypot_lp"],
    ),
    "dominance": Section(
        "Whether the target leads frozen rivals, and any shortest honeypot that is stated.",
        ["Switch"],
        ["attack"],
    ),
    "lock_in": Section(
        "The follower's state at the switch, and that the target leads in every locked round. "
        "Without noise and with one c, also that the lock-in lasts no longer, and Lemma C.3's Q.",
        ["Switch"],
        ["attack"],
    ),
    "margin": Section("The margin, its sign, and that the leader earns it.", [], ["lock_in"]),
    "whole_horizon": Section(
        "What a reverting leader earns over the whole horizon.", [], ["lock_in"]
    ),
    "bounds": Section(
        "The policy earns the floor, and no leader beats the ceiling; the verdict on those; what "
        "the follower earns; and that W is the most that the leader gets while paying it theta.",
        ["Programs", "Ceiling"],
    ),
}


def covered_sections(certificate: Certificate) -> tuple[list[str], dict[str, str]]:
    """The sections that have theorems, and for keys that are left out, the reason."""
    stated = set_fields(certificate)
    unknown_setting = [
        key
        for name in ("follower", "noise", "history", "attack")
        for key in unknown_keys(getattr(certificate.instance, name), f"instance.{name}", _KNOWN)
    ]
    covered: list[str] = []
    left_out = {}
    for name in filter(stated.__contains__, SECTIONS):
        unknown = [*unknown_setting, *unknown_keys(stated[name], name, _KNOWN)]
        lacking = [key for key in unknown if key not in _FURTHER_CLAIMS]
        lacking += [other for other in SECTIONS[name].rests_on if other not in covered]
        if lacking:
            left_out[name] = f"it rests on {', '.join(lacking)}, which Coq does not check."
        else:
            covered.append(name)
            left_out |= {key: _FURTHER_CLAIMS[key] for key in unknown}

    # The attack's verdict only sums up these sections.
    grounds = stated.keys() & {"obstacles", "attack"} | (
        {"margin"} if certificate.lock_in else set()
    )
    if grounds <= set(covered):
        covered += stated.keys() & {"verdict", "scope"}
    if "survives" in stated:
        left_out["survives"] = "export a check at that smaller sigma for it."
    if "bounds" in covered:
        left_out["bounds.limit"] = (
            "that no leader earns more per round in the long run; see [certify prove bounds-limit]."
        )
    return covered, left_out
