"""The audit of a platform's log: whom it had to remove, and whether it kept to its own rule.

In each round every seller (an *arm*) reports a vector, the platform pulls the arm whose report
scores highest, and a reward follows. Its *grim trigger* removes an arm for good once the rewards
fall too far short of what the reports promised. account.py keeps that tally for one arm,
scores.py scores a report, and conduct.py judges the platform's choices.

The audit has no witness. `replay` derives every claim from the log, and `verify_audit` derives
them again and demands the same.
"""

from dataclasses import fields, is_dataclass

from certify.kernel.interval import Reals, reals
from certify.kernel.markets.account import TriggerAccount, stated
from certify.kernel.markets.chance import false_removal
from certify.kernel.markets.conduct import ConductCheck
from certify.kernel.markets.growing import GrowingRidge
from certify.kernel.markets.scores import KnownTheta, Ridge, TooClose
from certify.kernel.markets.values import (
    Arm,
    AuditCertificate,
    Conduct,
    ExcessTrace,
    LogSummary,
    MarketLog,
    PlatformRules,
    Removal,
    Survivor,
)
from certify.kernel.require import require
from certify.model import limits
from certify.model.errors import FalseClaim, FieldError, InputError, Undecided


def replay(log: MarketLog, rules: PlatformRules) -> AuditCertificate:
    """Every claim that the log gives. Raises FieldError if the rules do not fit the log."""
    digits = 40
    while digits <= limits.PRECISION_DIGITS:
        try:
            return _replay(log, rules, reals(digits))
        except TooClose:
            digits *= 2
    raise Undecided(f"a comparison needs more than {limits.PRECISION_DIGITS:,} digits")


def verify_audit(certificate: AuditCertificate, log: MarketLog) -> None:
    """Raises FalseClaim unless each section that is present is what the log gives."""
    same_log = certificate.log.sha256 == log.sha256
    require(same_log, "log.sha256", "is not this log's digest: it is another log, or has changed")
    try:
        true = replay(log, certificate.rules)
    except FieldError as error:
        raise FalseClaim(f"rules.{error}") from None
    for section in fields(certificate):
        if (claim := getattr(certificate, section.name)) is not None:
            _require_same(claim, getattr(true, section.name), section.name)


def _require_same(claim: object, true: object, place: str) -> None:
    """Descend into both values, so that a refusal names the innermost place that differs."""
    if is_dataclass(claim) and is_dataclass(true):
        for field in fields(claim):
            name = field.name
            _require_same(getattr(claim, name), getattr(true, name), f"{place}.{name}")
    elif isinstance(claim, tuple) and isinstance(true, tuple) and len(claim) == len(true):
        for index, item in enumerate(claim):
            _require_same(item, true[index], f"{place}[{index}]")
    require(claim == true, place, "is not what the log gives")


def _replay(log: MarketLog, rules: PlatformRules, real: Reals) -> AuditCertificate:
    """One pass over the log, which raises TooClose if `real` has too few digits."""
    accounts: dict[Arm, TriggerAccount] = {}
    conduct = ConductCheck(accounts, rules.tolerance)
    t = rows = features = 0
    for t, round_ in enumerate(log.rounds(), 1):
        if t == 1:  # which has every arm
            features = len(next(iter(round_.reports.values())).numerators)
            accounts = _open_accounts(list(round_.reports), features, rules, real)
            conduct = ConductCheck(accounts, rules.tolerance)
        if t > rules.horizon:
            raise FieldError("horizon", f"is {rules.horizon:,}, but the log has more rounds")
        rows += len(round_.reports)
        conduct.before_pull(t, round_)
        if (arm := round_.pulled) is not None:
            accounts[arm].pull(t, round_.reports[arm], round_.reward)
            conduct.after_pull(arm)

    removed, survivors = [], []
    for arm, account in accounts.items():
        if trigger := account.trigger:
            removed.append(Removal(arm, *trigger, later_pulls=account.pulls - trigger.pulls))
        else:
            survivors.append(Survivor(arm, account.pulls, slack=stated(-account.margin)))
    return AuditCertificate(
        kind="audit",
        log=LogSummary(log.sha256, t, rows, features),
        rules=rules,
        removed=tuple(sorted(removed, key=lambda removal: removal.round)),
        survivors=tuple(survivors),
        platform=Conduct(conduct.first_breach is None, conduct.first_breach),
        false_removal=false_removal(rules, len(accounts), features),
        traces=tuple(ExcessTrace(arm, account.points()) for arm, account in accounts.items()),
    )


def _open_accounts(
    arms: list[Arm], features: int, rules: PlatformRules, real: Reals
) -> dict[Arm, TriggerAccount]:
    """OptGTM learns an estimate for each arm, and GGTM scores all of them by one known θ."""
    if rules.radius is not None:
        if len(arms) * features**2 > limits.LOG_MATRIX_ENTRIES:
            raise InputError(
                f"OptGTM's audit is limited to arms × features² ≤ {limits.LOG_MATRIX_ENTRIES:,}"
            )
        return {
            arm: TriggerAccount(
                GrowingRidge(features, rules, real)
                if rules.radius_growth
                else Ridge(features, rules.radius, rules.penalty),
                rules,
                real,
            )
            for arm in arms
        }
    if rules.theta is None or len(rules.theta) != features:
        raise FieldError("theta", f"needs one entry for each of the log's {features} features")
    scorer = KnownTheta(rules.theta)
    return {arm: TriggerAccount(scorer, rules, real) for arm in arms}
