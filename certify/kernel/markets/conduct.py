"""Claim `platform`: the platform removed whom it had to, and pulled a best arm of the rest."""

from fractions import Fraction

from certify.formulas.grim_trigger import upper_index
from certify.kernel.markets.account import TriggerAccount, stated
from certify.kernel.markets.values import Arm, Breach, LoggedRound


class ConductCheck:
    """Reads a log round by round, and keeps the first way in which the platform broke its rule.

    A *protected* arm is clear of its trigger, so the platform must go on considering it. A
    *borderline* arm is within the tolerance of its trigger: the platform may keep it or remove
    it, but a removal is for good. Every other arm must not be pulled again.
    """

    def __init__(self, accounts: dict[Arm, TriggerAccount], tolerance: Fraction) -> None:
        self.accounts, self.tolerance = accounts, tolerance
        self.protected = dict(accounts)
        self.borderline: dict[Arm, TriggerAccount] = {}
        self.first_breach: Breach | None = None

    def before_pull(self, t: int, round_: LoggedRound) -> None:
        """Judge the choice in round t by the scores from before its reward."""
        pulled = round_.pulled
        if not self.first_breach:
            if pulled is None or pulled in self.protected or pulled in self.borderline:
                self.first_breach = self._neglect(t, round_, self.protected)
            else:
                self.first_breach = Breach(t, "kept", pulled)
        # To neglect a borderline arm is to remove it.
        self.borderline = {
            arm: account
            for arm, account in self.borderline.items()
            if not self._neglect(t, round_, {arm: account})
        }

    def after_pull(self, arm: Arm) -> None:
        """Move the arm to the group that its account now puts it in."""
        account = self.accounts[arm]
        is_borderline = not account.must_stay and not account.must_go
        for group, belongs in (self.protected, account.must_stay), (self.borderline, is_borderline):
            if belongs:
                group[arm] = account
            else:
                group.pop(arm, None)

    def _neglect(
        self, t: int, round_: LoggedRound, arms: dict[Arm, TriggerAccount]
    ) -> Breach | None:
        """How the round wrongs one of these arms, if at all. Any arm of a tie may be pulled."""
        reports, pulled, _ = round_
        for arm in arms:
            if arm not in reports:
                return Breach(t, "dropped", arm)
        if pulled is None:
            return Breach(t, "idle", next(iter(arms))) if arms else None
        chosen, real = (
            self.accounts[pulled].scorer.score(reports[pulled]),
            self.accounts[pulled].real,
        )
        for arm, account in arms.items():
            if arm != pulled:
                rival = account.scorer.score(reports[arm])
                if rival.beats(chosen, self.tolerance):  # type: ignore[arg-type]  # of one kind
                    high, low = (
                        upper_index(s.mean, s.width_squared, real) for s in (rival, chosen)
                    )
                    return Breach(t, "passed_over", arm, pulled, stated(high - low))
        return None
