"""Check the monitor's claims, by counting again in the log."""

from decimal import Context, Decimal
from fractions import Fraction

from certify.formulas.betting import chance_for_rank, regret_at_least, regret_growth, scaled_total
from certify.kernel.interval import reals
from certify.kernel.logs.means import proves_fall, tally
from certify.kernel.logs.shares import STAKES
from certify.kernel.logs.values import Alarm, LearnerLog, MonitorCertificate, Window
from certify.kernel.markets.values import Arm
from certify.kernel.require import needed, require


def require_digest(certificate: MonitorCertificate, sha256: str) -> None:
    same_log = certificate.log.sha256 == sha256
    require(same_log, "log.sha256", "is not this log's digest: it is another log, or has changed")


def verify_monitor(certificate: MonitorCertificate, log: LearnerLog) -> None:
    """Raises FalseClaim unless each claim holds. That an arm has no alarm is not a claim."""
    require_digest(certificate, log.sha256)
    require(certificate.log.columns == log.columns, "log.columns", "are not those that were read")
    require(certificate.range == log.range, "range", "is not the one that the log was held to")
    require(certificate.rows == log.rows, "rows", "is not the number of the log's rows")
    arms = [alarm.arm for alarm in certificate.alarms]
    require(len(set(arms)) == len(arms), "alarms", "name an arm twice")
    for index, alarm in enumerate(certificate.alarms):
        check_alarm(alarm, log, certificate.delta, f"alarms[{index}]")
    if regret := certificate.regret:
        require(log.columns.propensity is not None, "regret", "needs a column of propensities")
        require(regret.stake in STAKES, "regret.stake", "is not one of 1/2, 1/4, ..., 1/65536")
        proved = regret_bound(log, regret.arm, regret.stake, certificate.delta)
        require(regret.at_least <= proved, "regret.at_least", "is more than the log proves")


def arm_chance(log: LearnerLog, arm: Arm, delta: Fraction) -> Fraction:
    """The chance that the claims of one kind about one arm may spend.

    Arms that first appear at one time all take the last of their ranks, whatever their true order.
    """
    rank = needed(log.arrival(arm), f"the arm {arm!r}")[1]
    kinds = 1 if log.columns.propensity is None else 2  # alarms, and the regret
    chance: Fraction = chance_for_rank(delta / kinds, rank)
    return chance


def _recount(window: Window, arm: Arm, log: LearnerLog, place: str) -> None:
    first, last = window.first_row, window.last_row
    require(1 <= first <= last <= log.rows, place, "is not a stretch of the log's rows")
    require(log.is_break(first - 1) and log.is_break(last), place, "splits rows of equal time")
    counted = tally(log.rewards(arm, first, last))
    require((window.pulls, window.total) == counted, place, "is not what the log's rows add up to")


def check_alarm(alarm: Alarm, log: LearnerLog, delta: Fraction, place: str) -> None:
    arm, earlier, later, since = alarm.arm, alarm.earlier, alarm.later, alarm.since
    chance = arm_chance(log, arm, delta)
    for name, window in (("earlier", earlier), ("later", later), ("since", since)):
        _recount(window, arm, log, f"{place}.{name}")
    require(alarm.row == later.last_row, f"{place}.row", "is not where the later window ends")
    require(alarm.time == log.time(alarm.row), f"{place}.time", "is not the time of that row")
    require(
        (since.first_row, since.last_row, since.bet) == (later.first_row, log.rows, None),
        f"{place}.since",
        "does not run from the start of the later window to the end of the log",
    )
    before_earlier, before_later = (
        tally(log.rewards(arm, 1, window.first_row - 1))[0] for window in (earlier, later)
    )
    fell = proves_fall(alarm, (before_earlier, before_later), log.range, chance)
    require(fell, place, "its windows do not prove that the mean fell")


def _power(base: Decimal, exponent: int, context: Context) -> Decimal:
    """`Context.power` does not promise to round in the direction that is asked for."""
    result = base
    for digit in f"{exponent:b}"[1:]:
        result = context.multiply(result, result)
        if digit == "1":
            result = context.multiply(result, base)
    return result


def regret_bound(log: LearnerLog, arm: Arm, stake: Fraction, delta: Fraction) -> Fraction:
    """How much more, at least, always playing the arm would have paid, in the rewards' units.

    The arm earns no credit at the time at which it first appears, when it was not yet known.
    """
    chance = arm_chance(log, arm, delta) * STAKES[stake]
    low, high, real = log.range.low, log.range.high, reals(40)
    growth = Decimal(1)  # a product of positive factors, rounded down at each step
    for reward, propensity, count in log.draws(arm, needed(log.arrival(arm), "regret.arm")[0]):
        boost = 0 if propensity is None else 1 / Fraction(propensity)
        factor = regret_growth(scaled_total(Fraction(reward), 1, low, high), boost, stake)
        rounded = real.down.divide(factor.numerator, factor.denominator)
        growth = real.down.multiply(growth, _power(rounded, count, real.down))
    ln_growth = real.ln(Fraction(growth.scaleb(-growth.adjusted(), real.down)))
    ln_growth += growth.adjusted() * real.ln(10)  # the power of ten may have millions of digits
    bound: Fraction = regret_at_least(ln_growth, stake, chance, real).lower
    return bound * (high - low)
