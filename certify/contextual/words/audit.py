"""An audit's claims in words. Every number is rounded to the side on which it stays true."""

from fractions import Fraction

from certify.kernel.markets.values import (
    AuditCertificate,
    Breach,
    FalseRemoval,
    LogSummary,
    PlatformRules,
    Removal,
    Survivor,
)
from certify.model.numbers import decimal_text
from certify.pages.page import Block, Bullets, Paragraph, Section, Table
from certify.pages.text import sections_text
from certify.pages.words import at_least, at_most, printable

MECHANISMS = {"ggtm": "GGTM", "optgtm": "OptGTM"}
EXCESS = {"ggtm": "Σv − Σr", "optgtm": "ΣL − Σr"}

CANNOT_SHOW = (
    "That a removed seller lied, or that a survivor told the truth. The true contexts are not "
    "in a log, and a lie that stays within the allowance, or that balances out, fires nothing.",
    "The regret, or that the sellers play an equilibrium.",
    "That the log is complete and genuine, or that the declared parameters are the platform's. "
    "The digest only ties these claims to this file.",
)


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def chance_text(value: Fraction) -> str:
    return at_most(value, 3)


def log_size(log: LogSummary) -> str:
    rows = f"{counted(log.rows, 'row')} of {counted(log.features, 'feature')}"
    return f"{counted(log.rounds, 'round')} in {rows}"


def theta_text(theta: tuple[Fraction, ...]) -> str:
    return f"({', '.join(decimal_text(entry, 17) for entry in theta)})"


def rules_text(rules: PlatformRules) -> str:
    """All that a removal depends on: with θ of their choice, anyone can have any seller removed."""
    scoring = (
        f"θ = {theta_text(rules.theta)}"
        if rules.theta
        else f"radius {decimal_text(rules.radius or 0, 17)}"
    )
    return f"{MECHANISMS[rules.mechanism]} with horizon {rules.horizon:,} and {scoring}"


def headline(removed: tuple[Removal, ...] | None) -> str:
    if removed is None:
        return "This certificate makes no claim about removals."
    if not removed:
        return "No seller's trigger fires in this log."
    first = f"{removed[0].arm} must be removed in round {removed[0].round:,}"
    if len(removed) == 1:
        return f"Seller {first}."
    return f"{len(removed):,} sellers must be removed. First, seller {first}."


def conduct_text(breach: Breach | None, rules: PlatformRules) -> str:
    tolerance = f"a tolerance of {decimal_text(rules.tolerance)}"
    if breach is None:
        return f"The platform followed its rule in every round, within {tolerance}."
    arm = f"seller {breach.arm}"
    deed = {
        "kept": f"it pulled {arm}, which was removed for good",
        "dropped": f"the reports of {arm} stop, though it had passed its last test. Either it was "
        "removed without cause, or the log is incomplete",
        "idle": f"it pulled nobody, though {arm} was active",
        "passed_over": f"it pulled seller {breach.pulled}, though {arm} was active and scored "
        f"at least {at_least(max(breach.gap.at_least, rules.tolerance)) if breach.gap else 0} more",
    }[breach.kind]
    return (
        f"The platform first broke its rule, beyond {tolerance}, in round {breach.round:,}: {deed}."
    )


def false_removal_text(chance: FalseRemoval, rules: PlatformRules) -> str:
    given = f"the noise is sub-Gaussian with σ = {decimal_text(rules.sigma or 0, 17)}"
    if rules.theta_norm is None:
        given += " and θ is the true one"
    else:
        given += f", ‖θ‖ ≤ {decimal_text(rules.theta_norm, 17)} and true contexts have norms ≤ 1"
    if chance.one_arm == 1:
        return (
            f"If {given}, the bound on the chance of removing a truthful seller is 1: no guarantee."
        )
    return (
        f"If {given}, the chance that the trigger ever fires on a given truthful seller is at most "
        f"{chance_text(chance.one_arm)}, and on any of them at most {chance_text(chance.any_arm)}."
    )


def _removals(removed: tuple[Removal, ...], rules: PlatformRules) -> Table:
    return Table(
        ("seller", "round", "at pull", "margin ≥", "later pulls"),
        [
            (
                r.arm,
                f"{r.round:,}",
                f"{r.pulls:,}",
                at_least(r.margin.at_least),
                f"{r.later_pulls:,}",
            )
            for r in removed
        ],
        f"The margin is how far {EXCESS[rules.mechanism]} exceeded the allowance 2√(n ln T).",
    )


def _survivors(survivors: tuple[Survivor, ...]) -> Table:
    return Table(
        ("seller", "pulls", "slack ≥"),
        [(s.arm, f"{s.pulls:,}", at_least(s.slack.at_least)) for s in survivors],
        "The slack is what is left of the allowance after the seller's last pull.",
    )


def audit_sections(certificate: AuditCertificate) -> list[Section]:
    rules, blocks = certificate.rules, dict[str, Block]()
    if certificate.removed:
        blocks["Removals (proved)"] = _removals(certificate.removed, rules)
    if certificate.survivors:
        blocks["Survivors (proved)"] = _survivors(certificate.survivors)
    if certificate.platform:
        conduct = conduct_text(certificate.platform.first_breach, rules)
        blocks["The platform (proved)"] = Paragraph(conduct)
    if certificate.false_removal:
        chance = false_removal_text(certificate.false_removal, rules)
        blocks["Chance of a false removal"] = Paragraph(chance)
    elif rules.sigma is None:
        blocks["Chance of a false removal"] = Paragraph(
            "Declare the noise with --sigma to bound it."
        )
    blocks["What a log cannot show"] = Bullets(CANNOT_SHOW)
    return [Section(title, [block]) for title, block in blocks.items()]


def audit_text(certificate: AuditCertificate) -> str:
    log, rules = certificate.log, rules_text(certificate.rules)
    about = [Paragraph(f"{rules}. {log_size(log)}, SHA-256 {log.sha256[:16]}…")]
    return sections_text(
        [Section(headline(certificate.removed), about), *audit_sections(certificate)]
    )


def proved_lines(certificate: AuditCertificate) -> list[str]:
    """What `verify` lists once the kernel has accepted the certificate."""
    rules = certificate.rules
    lines = [
        f"The log has the stated digest, and {log_size(certificate.log)}.",
        f"All below is for the declared rule, {rules_text(rules)}. "
        "The log cannot show that this rule is the platform's.",
    ]
    if certificate.removed == ():
        lines.append(headline(()))
    lines += (
        f"The trigger of seller {r.arm} first fires in round {r.round:,}, by at least "
        f"{at_least(r.margin.at_least)}."
        for r in certificate.removed or ()
    )
    lines += (
        f"The trigger of seller {s.arm} never fires, and it ends with a slack of at least "
        f"{at_least(s.slack.at_least)}."
        for s in certificate.survivors or ()
    )
    if certificate.platform:
        lines.append(conduct_text(certificate.platform.first_breach, rules))
    if certificate.false_removal:
        lines.append(false_removal_text(certificate.false_removal, rules))
    if certificate.traces is not None:
        lines.append(f"Each point of the traces encloses {EXCESS[rules.mechanism]}.")
    return [printable(line) for line in lines]
