"""Which payoff ranges keep a verdict open. This guides measurement, and is not certified."""

from dataclasses import replace
from fractions import Fraction
from heapq import nlargest
from typing import Literal

from certify.followers.certifier import WhyOpen
from certify.jobs.check import Checked, check_instance
from certify.kernel.box.values import BoxCertificate
from certify.kernel.gain import gain_range
from certify.kernel.game.bounds import verdict_of
from certify.kernel.security.policy import by_target
from certify.model.box import Box
from certify.model.coverage import CoverageGame
from certify.model.game import Matrix
from certify.model.instance import Instance
from certify.model.numbers import decimal_text
from certify.model.progress import Progress

Cell = tuple[Literal["leader", "follower"], int, int]  # whose payoff, its row and its column
_TRIED, _NAMED = 6, 3
_MOST_RECHECKED = 400  # payoffs; a larger game's cells are only ranked by a first estimate


def _first_estimates(certificate: BoxCertificate, box: Box) -> dict[Cell, Fraction]:
    """A cell's width, as a share of its side's spread, times how much the witnesses use it."""
    game, value, bounds = certificate.instance.game, certificate.sse_range, certificate.bounds
    assert value and bounds
    # An action counts if it can pay the leader well, or if a multiplier leans on it.
    if isinstance(game, CoverageGame):  # the rows are a target's two states
        leaned_on = {j for j, chance in enumerate(value.mix) if 0 < chance < 1}
        mixes = list(by_target(value.mix))
        policy = bounds.policy if len(bounds.policy) > 1 else by_target(bounds.policy[0])
    else:
        leaned_on = {rival.action for face in value.at_most_witness for rival in face.rivals}
        mixes, policy = [value.mix] * game.n, bounds.policy
    estimates: dict[Cell, Fraction] = {}
    for side in ("leader", "follower"):
        low, high = getattr(box.lower, side), getattr(box.upper, side)
        spread = high.most() - low.least() or 1
        for j in range(game.n):
            is_rich = box.upper.leader.most(j) >= value.at_least
            counts = 1 if is_rich or (side == "follower" and j in leaned_on) else Fraction(1, 100)
            for i in range(game.m):
                if width := high.at(i, j) - low.at(i, j):
                    use = mixes[j][i] + policy[j][i] + Fraction(1, 2 * game.m)
                    estimates[side, i, j] = width / spread * counts * use
    return estimates


def _pinned(instance: Instance, box: Box, cell: Cell) -> Instance:
    """With that one range shrunk to its middle."""
    side, row, column = cell
    ends = []
    for game in (box.lower, box.upper):
        rows = getattr(game, side).rows()
        rows[row][column] = getattr(instance.game, side).at(row, column)
        pinned = Matrix.from_rows(rows)
        ends.append(
            replace(game, leader=pinned) if side == "leader" else replace(game, follower=pinned)
        )
    return replace(instance, box=Box(ends[0], ends[1], box.delta))


def _gap(checked: Checked) -> Fraction | None:
    gains = gain_range(checked.certificate)
    return gains[1] - gains[0] if gains else None


def with_widest_cells(checked: Checked, progress: Progress) -> Checked:
    certificate, instance, gap = checked.certificate, checked.certificate.instance, _gap(checked)
    if not isinstance(certificate, BoxCertificate) or gap is None or instance.box is None:
        return checked
    if verdict_of(certificate) != "open":
        return checked
    game, estimates = instance.game, _first_estimates(certificate, instance.box)
    cells, savings = nlargest(_TRIED, estimates, key=estimates.__getitem__), {}
    for done, cell in enumerate(cells if game.m * game.n <= _MOST_RECHECKED else ()):
        progress("the ranges that matter", done, len(cells))
        narrower = _gap(check_instance(_pinned(instance, instance.box, cell)))
        if narrower is not None and narrower < gap * Fraction(99, 100):
            savings[cell] = gap - narrower

    def words(cell: Cell) -> str:
        whose = "its" if cell[0] == "leader" else "your"
        saving = f" (by {decimal_text(savings[cell], 2)})" if savings else ""
        place = f"{game.leader_name(cell[1])} and {game.follower_name(cell[2])}"
        if isinstance(game, CoverageGame):
            place = f"{game.follower_name(cell[2])} when {game.leader_name(cell[1])}"
        return f"{whose} payoff for {place}{saving}"

    if not cells:
        return checked
    named = nlargest(_NAMED, savings, key=savings.__getitem__) or cells[:_NAMED]
    start = "Knowing these would narrow the answer most" if savings else "These ranges weigh most"
    return checked.noting(WhyOpen(f"{start}: {'; '.join(map(words, named))}."))
