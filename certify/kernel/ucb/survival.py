"""Claim `survives`: with less noise, the same attack is accepted."""

from dataclasses import replace

from certify.kernel.require import conditions, needed, require, require_equal, shown
from certify.kernel.ucb.admissible import is_admissible
from certify.kernel.ucb.lock_in import check_locked_rounds
from certify.kernel.ucb.verdict import margin_of
from certify.kernel.values import Certificate
from certify.model.noise import Noise


def check_survival(certificate: Certificate) -> str:
    survives = needed(certificate.survives, "survives")
    attack = needed(certificate.attack, "attack")
    noise, value = needed(certificate.instance.noise, "noise"), needed(certificate.sse, "sse").value
    require(0 < survives.sigma < noise.sigma, "survives.sigma", "is not a smaller σ")
    quieter = replace(certificate.instance, noise=Noise(survives.sigma, noise.delta))
    check_locked_rounds(quieter, attack, survives.lock_in)
    true = margin_of(quieter, value, attack, survives.lock_in.rounds)
    require_equal(survives.margin, true, "survives.margin")
    require(true > 0 and is_admissible(quieter, value, attack), "survives", "is not accepted")
    return f"at σ = {shown(survives.sigma)} the attack is accepted{conditions(quieter)}"
