"""An audit's claims in words. Every number is rounded to the side on which it stays true."""

from fractions import Fraction

from certify.kernel.markets.values import (
    AuditCertificate,
    Breach,
    FalseRemoval,
    LogSummary,
    PlatformRules,
    Removal,
)
from certify.model.numbers import decimal_text
from certify.pages.page import Block, Bullets, Paragraph, Section, Table
from certify.pages.text import sections_text
from certify.pages.words import at_least, at_most, counted, printable

MECHANISMS = {"ggtm": "GGTM", "optgtm": "OptGTM"}
_PROMISES = {
    "ggtm": "what its reports promised",
    "optgtm": "the least that the platform's estimate expected from its reports",
}

CANNOT_SHOW = (
    "That a seller who must go lied, or that the others told the truth. The true features are not "
    "in a log, and a lie that stays within the allowance, or that balances out, goes unseen.",
    "The regret, or that the sellers play an equilibrium.",
    "That the log is complete and genuine, or that the declared parameters are the platform's. "
    "The digest only ties these claims to this file.",
)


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
    if rules.radius_growth:
        scoring += f" + {decimal_text(rules.radius_growth, 17)}·√(4 ln T + d·ln(1 + n/λd))"
    if rules.radius_growth or rules.ridge:
        scoring += f", for λ = {decimal_text(rules.penalty, 17)}"
    return f"{MECHANISMS[rules.mechanism]} with horizon {rules.horizon:,} and {scoring}"


def removals_text(removed: tuple[Removal, ...] | None) -> str:
    if removed is None:
        return "This certificate makes no claim about removals."
    if not removed:
        return "No seller must be removed in this log."
    first = f"{removed[0].arm} must be removed in round {removed[0].round:,}"
    if len(removed) == 1:
        return f"Seller {first}."
    return f"{len(removed):,} sellers must be removed. First, seller {first}."


def headline(certificate: AuditCertificate) -> str:
    text, conduct = removals_text(certificate.removed), certificate.platform
    if conduct is None:
        return text
    if (breach := conduct.first_breach) is None:
        return f"{text} The platform followed its rule."
    deed = {
        "kept": "it kept pulling seller {}",
        "dropped": "it dropped seller {}",
        "idle": "it pulled nobody",
        "passed_over": "it passed over seller {}",
    }[breach.kind].format(breach.arm)
    return f"The platform broke its rule in round {breach.round:,}: {deed}. {text}"


def shortfall_text(rules: PlatformRules) -> str:
    return (
        f"A seller's shortfall is {_PROMISES[rules.mechanism]}, less the rewards that came, summed "
        "over its pulls. It must be removed once that is above the allowance for bad luck, which "
        "is 2√(n ln T) after n pulls, for the horizon T."
    )


def conduct_text(breach: Breach | None, rules: PlatformRules) -> str:
    tolerance = f"a tolerance of {decimal_text(rules.tolerance)}"
    if breach is None:
        return f"The platform followed its rule in every round, within {tolerance}."
    arm = f"seller {breach.arm}"
    deed = {
        "kept": f"it pulled {arm}, whom it had to leave out for good by then",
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
        given += f", ‖θ‖ ≤ {decimal_text(rules.theta_norm, 17)} and true features have norms ≤ 1"
    if chance.one_arm == 1:
        return (
            f"If {given}, the bound on the chance of removing a truthful seller is 1: no guarantee."
        )
    return (
        f"If {given}, the chance that the trigger ever fires on a given truthful seller is at most "
        f"{chance_text(chance.one_arm)}, and on any of them at most {chance_text(chance.any_arm)}."
    )


def _who_must_go(certificate: AuditCertificate) -> list[Block]:
    blocks: list[Block] = [Paragraph(shortfall_text(certificate.rules))]
    if removed := certificate.removed:
        rows = [
            (
                r.arm,
                f"{r.round:,}",
                f"{r.pulls:,}",
                at_least(r.margin.at_least),
                f"{r.later_pulls:,}",
            )
            for r in removed
        ]
        header = "must go", "in round", "at pull", "over by at least", "pulls it still got"
        blocks.append(Table(header, rows))
    if survivors := certificate.survivors:
        left = [(s.arm, f"{s.pulls:,}", at_least(s.slack.at_least)) for s in survivors]
        blocks.append(Table(("may stay", "pulls", "allowance left, at least"), left))
    return blocks


def _certainty(certificate: AuditCertificate) -> list[Block]:
    chance = "To bound the chance of removing a truthful seller, declare the noise with --sigma."
    if certificate.false_removal:
        chance = false_removal_text(certificate.false_removal, certificate.rules)
    return [
        Paragraph(f"All of the above is proved, for this log and the rule that you gave. {chance}")
    ]


def _remedy(certificate: AuditCertificate) -> str:
    steps = []
    if certificate.platform and (breach := certificate.platform.first_breach):
        steps.append(
            f"Compare the rule below with the platform's code. If they agree, ask what it did in "
            f"round {breach.round:,}."
        )
    if kept := [removal.arm for removal in certificate.removed or () if removal.later_pulls]:
        more = f", and {len(kept) - 1:,} more" * (len(kept) > 1)
        steps.append(f"Stop pulling seller {kept[0]}{more}.")
    return " ".join(steps)


def answers(certificate: AuditCertificate) -> list[Section]:
    sections = [Section("Who must be removed, and why?", _who_must_go(certificate))]
    if certificate.platform:
        conduct = conduct_text(certificate.platform.first_breach, certificate.rules)
        sections.append(Section("Did the platform keep to its rule?", [Paragraph(conduct)]))
    sections.append(Section("How sure is this?", _certainty(certificate)))
    if remedy := _remedy(certificate):
        sections.append(Section("What should I change?", [Paragraph(remedy)]))
    return sections


LIMITS = Section("What a log cannot show", [Bullets(CANNOT_SHOW)])


def audit_text(certificate: AuditCertificate) -> str:
    log, rules = certificate.log, rules_text(certificate.rules)
    about = Paragraph(f"{rules}. {log_size(log)}, SHA-256 {log.sha256[:16]}…")
    sections = [*answers(certificate), LIMITS, Section("What was audited", [about])]
    return f"{printable(headline(certificate))}\n\n{sections_text(sections)}"


def proved_lines(certificate: AuditCertificate) -> list[str]:
    """What `verify` lists once the kernel has accepted the certificate."""
    rules = certificate.rules
    lines = [
        f"The log has the stated digest, and {log_size(certificate.log)}.",
        f"All below is for the declared rule, {rules_text(rules)}. "
        "The log cannot show that this rule is the platform's.",
    ]
    if certificate.removed == ():
        lines.append(removals_text(()))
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
        lines.append("Each point of the traces encloses its seller's shortfall.")
    return [printable(line) for line in lines]
