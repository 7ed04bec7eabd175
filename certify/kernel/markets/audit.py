"""The audit. It has no witness: `replay` derives every claim from the log, and `verify_audit`
derives them again and demands the same.
"""

from dataclasses import fields, is_dataclass

from certify.formulas.grim_trigger import upper_index
from certify.kernel.interval import Reals, reals
from certify.kernel.markets.account import TooClose, TriggerAccount, stated
from certify.kernel.markets.chance import false_removal
from certify.kernel.markets.scores import KnownTheta, Ridge
from certify.kernel.markets.values import (
    Arm,
    AuditCertificate,
    Breach,
    Conduct,
    ExcessTrace,
    LoggedRound,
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
    """Raises FieldError if the rules do not fit the log."""
    digits = 40
    while digits <= limits.PRECISION_DIGITS:
        try:
            return _replay(log, rules, reals(digits))
        except TooClose:
            digits *= 2
    raise Undecided(f"a trigger needs more than {limits.PRECISION_DIGITS:,} digits")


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
    if is_dataclass(claim) and is_dataclass(true):
        for field in fields(claim):
            name = field.name
            _require_same(getattr(claim, name), getattr(true, name), f"{place}.{name}")
    elif isinstance(claim, tuple) and isinstance(true, tuple) and len(claim) == len(true):
        for index, item in enumerate(claim):
            _require_same(item, true[index], f"{place}[{index}]")
    require(claim == true, place, "is not what the log gives")


def _replay(log: MarketLog, rules: PlatformRules, real: Reals) -> AuditCertificate:
    accounts: dict[Arm, TriggerAccount] = {}
    staying: dict[Arm, TriggerAccount] = {}  # those that the platform has no right to remove
    optional: dict[
        Arm, TriggerAccount
    ] = {}  # within the tolerance of the trigger, and not yet removed
    breach = None
    t = rows = features = 0
    for t, round_ in enumerate(log.rounds(), 1):
        if t == 1:
            features = len(next(iter(round_.reports.values())).numerators)
            accounts = _open_accounts(list(round_.reports), features, rules, real)
            staying = dict(accounts)
        if t > rules.horizon:
            raise FieldError("horizon", f"is {rules.horizon:,}, but the log has more rounds")
        rows += len(round_.reports)
        arm = round_.pulled
        if not breach and arm is not None and arm not in staying and arm not in optional:
            breach = Breach(t, "kept", arm)
        breach = breach or _neglect(t, round_, accounts, staying, rules)
        # To neglect an optional arm is to remove it, and a removal is for good.
        optional = {
            k: a for k, a in optional.items() if not _neglect(t, round_, accounts, {k: a}, rules)
        }
        if arm is not None:
            account = accounts[arm]
            account.pull(t, round_.reports[arm], round_.reward)
            is_optional = not account.must_stay and not account.must_go
            for group, belongs in ((staying, account.must_stay), (optional, is_optional)):
                if belongs:
                    group[arm] = account
                else:
                    group.pop(arm, None)
    removed = [
        Removal(arm, *a.trigger, a.pulls - a.trigger[1]) for arm, a in accounts.items() if a.trigger
    ]
    return AuditCertificate(
        "audit",
        LogSummary(log.sha256, t, rows, features),
        rules,
        tuple(sorted(removed, key=lambda removal: removal.round)),
        tuple(
            Survivor(arm, a.pulls, stated(-a.margin))
            for arm, a in accounts.items()
            if not a.trigger
        ),
        Conduct(breach is None, breach),
        false_removal(rules, len(accounts), features),
        tuple(ExcessTrace(arm, account.points()) for arm, account in accounts.items()),
    )


def _open_accounts(
    arms: list[Arm], features: int, rules: PlatformRules, real: Reals
) -> dict[Arm, TriggerAccount]:
    if rules.radius is not None:
        if len(arms) * features**2 > limits.LOG_MATRIX_ENTRIES:
            raise InputError(
                f"OptGTM's audit is limited to arms × features² ≤ {limits.LOG_MATRIX_ENTRIES:,}"
            )
        return {arm: TriggerAccount(Ridge(features, rules.radius), rules, real) for arm in arms}
    if rules.theta is None or len(rules.theta) != features:
        raise FieldError("theta", f"needs one entry for each of the log's {features} features")
    scorer = KnownTheta(rules.theta)
    return {arm: TriggerAccount(scorer, rules, real) for arm in arms}


def _neglect(
    t: int,
    round_: LoggedRound,
    accounts: dict[Arm, TriggerAccount],
    staying: dict[Arm, TriggerAccount],
    rules: PlatformRules,
) -> Breach | None:
    """How the round wrongs an arm that is staying. Any of the arms that tie may be pulled."""
    reports, pulled, _ = round_
    for arm in staying:
        if arm not in reports:
            return Breach(t, "dropped", arm)
    if pulled is None:
        return Breach(t, "idle", next(iter(staying))) if staying else None
    chosen, real = accounts[pulled].scorer.score(reports[pulled]), accounts[pulled].real
    for arm, account in staying.items():
        if arm != pulled:
            rival = account.scorer.score(reports[arm])
            if rival.beats(chosen, rules.tolerance):
                gap = upper_index(*rival, real) - upper_index(*chosen, real)
                return Breach(t, "passed_over", arm, pulled, stated(gap))
    return None
