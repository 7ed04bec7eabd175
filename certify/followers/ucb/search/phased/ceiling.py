"""Search the cells of the phased ceiling: split the worst ones until that stops paying."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from fractions import Fraction

import numpy as np

from certify.followers.ucb.search.level import Hulls
from certify.followers.ucb.search.phased.float_luck import FloatLuck
from certify.games.rounding import decimal_of
from certify.games.scaled import Floats
from certify.kernel.ucb.phased.luck import ABOVE, BELOW
from certify.kernel.ucb.phased.values import ActionWitness, PhasedCell, Price, Starving
from certify.model import limits

_CELLS = 32
_GOLDEN = (5**0.5 - 1) / 2
_FAR = 1e9  # the end of the last cell
_SPREAD = np.unique(np.append(np.linspace(0, 1, 9), 0.3 ** np.arange(2, 12)))


def _least(cost: Callable[[Floats], Floats], low: Floats, high: Floats, steps: int) -> Floats:
    """Golden-section search for each entry."""
    inner = high - _GOLDEN * (high - low)
    at_inner = cost(inner)
    for _ in range(steps):  # `low` is the end nearer to `inner`, which may be the upper one
        outer = inner + (1 - _GOLDEN) * (high - inner)
        at_outer = cost(outer)
        goes_on = (at_outer < at_inner) | ((at_outer == at_inner) & (outer > inner))
        low, high = np.where(goes_on, inner, outer), np.where(goes_on, high, low)
        inner, at_inner = np.where(goes_on, outer, inner), np.minimum(at_outer, at_inner)
    return np.asarray(inner)


def _short(value: float) -> Fraction:
    return Fraction(f"{value:.4g}")


@dataclass(frozen=True)
class _Cells:
    """A batch of cells, on the first axis. Then come a phase, if there is one, and an action."""

    starts: Floats
    ends: Floats
    levels: Floats  # by phase
    fewest: Floats
    widths: Floats  # the least in the round in which the least index is played
    idle: Floats
    least: Floats  # of the plays before the last, by phase
    most: Floats
    is_empty: Floats


class PhasedCeilingSearch:
    """`rich` has the highest rewards of the rows, and `cheap` the lowest."""

    def __init__(
        self, luck: FloatLuck, rich: Hulls, cheap: Hulls, untils: Floats, levels: Floats
    ) -> None:
        """`untils` and `levels` have an entry for each phase, the last one included."""
        self.luck, self.rich, self.cheap, self.untils, self.levels = (
            luck,
            rich,
            cheap,
            untils,
            levels,
        )
        self.first_round = 1.0 + (untils[-2] if len(untils) > 1 else luck.floats.instance.opening)
        self.widths = luck.floats.most_c * luck.root_log(untils)[:, None]
        self.starts, self.rates, self.totals = levels[-1:], np.zeros(1), np.zeros(1)
        self.peaks = np.zeros((1, len(untils), len(luck.past)))

    def _idle(self, levels: Floats) -> Floats:
        """The rounds before each action's untouched index can pass the least of the levels."""
        luck, floats = self.luck, self.luck.floats
        room = np.maximum(levels.min(axis=1, keepdims=True) - floats.past_means - 1e-12, 0)
        clock = np.exp(np.minimum(luck.past * np.square(room / (floats.most_c + 1e-100)), 60))
        return np.asarray(
            np.clip(np.floor(clock * (1 - 1e-10) - floats.offset), 0, luck.rounds)
            * (1 - luck.first)
        )

    def _cells(self, starts: Floats, ends: Floats) -> _Cells:
        luck = self.luck
        fewest, rounds = luck.forced_by(self.cheap.rewards[:, 0], 2)(ends, self.first_round, 4)
        levels = np.column_stack([np.tile(self.levels[:-1], (len(starts), 1)), starts])
        idle, spare = self._idle(levels), np.maximum(luck.rounds - fewest.sum(1, keepdims=True), 1)
        most = np.minimum((fewest + spare)[:, None], self.untils[:, None] - idle[:, None]) - 1
        least = np.maximum(fewest - 1, luck.first)[:, None] + 0 * most
        widths = luck.floats.least_c * luck.root_log(np.minimum(rounds, luck.rounds))
        return _Cells(starts, ends, levels, fewest, widths, idle, least, most, rounds > luck.rounds)

    def _means_needed(self, cells: _Cells, plays: Floats) -> Floats:
        counts = self.luck.past + plays
        totals = cells.levels[..., None] * counts - self.widths * np.sqrt(counts)
        return self.luck.mean_needed(totals - self.luck.past_totals, plays)

    def _earnings(self, cells: _Cells, plays: Floats) -> Floats:
        """The most that so many plays before an action's last one can earn."""
        rich, needed = self.rich, self._means_needed(cells, plays)
        short = np.clip(needed - rich.rewards[:, -1], 0, 1)
        earned = plays * (rich.payoff_at(np.maximum(needed, rich.peak_rewards)) - 1e4 * short)
        return np.where(cells.least <= cells.most, earned, -np.inf)

    def _starving_plays(self, cells: _Cells) -> Floats:
        """The plays of each corner alone that bring an index down to the cell's end."""
        fewest = self.luck.plays_to_fall(self.cheap.rewards.T[:, None], 3)
        return fewest(cells.ends[:, None], cells.widths[:, None]) - 1

    def _solve(self, cells: _Cells) -> tuple[Floats, Floats, Floats]:
        """Each cell's rate and total, and the best count of plays before each last one."""
        luck, best, starving = self.luck, self.rich.best, self._starving_plays(cells)
        room = np.maximum(cells.most - cells.least, 0)
        plays = cells.least + room * _SPREAD[:, None, None, None]
        earned, unplayed = self._earnings(cells, plays), cells.fewest == luck.first

        def total(rates: Floats) -> Floats:
            rate = rates[:, None]
            gain = best - rate
            played = gain + (earned - rate[:, None] * plays).max(axis=(0, 2))
            played = np.maximum(played, np.where(unplayed, gain * luck.first, -1e6 * luck.rounds))
            starved = (starving * (self.cheap.payoffs.T[:, None] - rate)).max(axis=0)
            surplus = np.where(gain > 0, played, np.minimum(starved, gain * cells.fewest))
            return np.asarray(luck.rounds * rates + surplus.sum(axis=1))

        for zoom in range(4):
            rates = _least(total, cells.starts * 0 - 2, cells.starts * 0 + 3, 14 + 8 * zoom)
            top = (earned - rates[:, None, None] * plays).argmax(axis=0)[None]
            peaks = np.take_along_axis(plays, top, 0)
            if zoom < 3:  # the earnings are concave, so the best count is between its neighbours
                low = np.where(plays < peaks, plays, cells.least).max(axis=0)
                high = np.where(plays > peaks, plays, cells.least + room).min(axis=0)
                finer = low + (high - low) * np.linspace(0, 1, 10)[1:-1, None, None, None]
                plays = np.concatenate([plays, finer])
                earned = np.concatenate([earned, self._earnings(cells, finer)])
        corners = best[np.abs(best - rates[:, None]).argmin(axis=1)]
        rates = np.where(total(corners) <= total(rates), corners, rates)
        return rates, np.where(cells.is_empty, -np.inf, total(rates)), peaks[0]

    @property
    def worst_level(self) -> float:
        return float(self.starts[self.totals.argmax()])

    def in_one_cell(self) -> None:
        self.rates, self.totals, self.peaks = self._solve(
            self._cells(self.starts, np.full(1, _FAR))
        )

    def refine(self, floor: float, to_beat: float) -> float:
        """The ceiling that the cells give. Stops early if it cannot get below `to_beat`."""
        luck, lowest = self.luck, self.levels[-1]
        most_cells = min(_CELLS, limits.CELL_ACTIONS // len(luck.past))
        reach = np.ptp(self.rich.rewards) + luck.last_width / luck.rounds**0.5 + 1e-9
        cuts = lowest + reach * np.array([0.01, 0.1, 0.3, 1])[: most_cells - 1]
        known: dict[tuple[float, float], tuple[float, float, Floats]] = {}
        reached = floor
        for _ in range(10):
            self.starts = np.unique(np.append(self.starts, cuts))
            ends = np.append(self.starts[1:], _FAR)
            spans = list(zip(self.starts, ends, strict=True))
            # A cell of no width shows how low the ceiling could go with many more cells.
            new = [span for span in spans if span not in known] + [(at, at) for at in cuts]
            solved = self._solve(self._cells(*np.array(new).T))
            known |= dict(zip(new, zip(*solved, strict=True), strict=True))
            self.rates, self.totals, self.peaks = map(
                np.array, zip(*map(known.get, spans), strict=True)
            )
            reached, ceiling = max([reached, *(known[at, at][1] for at in cuts)]), self.totals.max()
            enough = reached + 0.03 * (ceiling - floor) + 0.01 + 1e-10 * luck.rounds
            worst = np.argsort(-self.totals)[: min(3, (most_cells - len(spans)) // 2)]
            worst = worst[self.totals[worst] > enough]
            if reached >= to_beat or not len(worst):
                break
            low = self.starts[worst]
            high = np.where(ends[worst] == _FAR, 4 * low - 3 * lowest + reach, ends[worst])
            cuts = np.append(low + (high - low) / 3, high - (high - low) / 3)
        return float(self.totals.max())

    def _prices(self, cells: _Cells) -> tuple[Floats, Floats, Floats]:
        """The multiplier, the bet and the mean of its line, by cell, phase and action."""
        luck, rich, level = self.luck, self.rich, cells.levels[..., None]
        means = np.clip(
            self._means_needed(cells, self.peaks), rich.peak_rewards, rich.rewards[:, -1]
        )
        near = luck.near_bet(means, np.maximum(self.peaks, 1))
        bets = np.clip(near + np.arange(-1, 2)[:, None, None, None], 0, len(luck.stakes) - 1)
        per_mean, slope, constant = luck.line(ABOVE * luck.stakes[bets], means)
        lifts = slope + per_mean * (rich.rewards.T[:, None, None, None] - means) - level
        gains = rich.payoffs.T[:, None, None, None] - self.rates[:, None, None]
        given = luck.past_totals + constant - level * luck.past
        most = np.maximum(cells.most, cells.least)

        def surplus(log_weight: Floats) -> Floats:
            weight = np.exp(log_weight)
            per_play, width = (gains + weight * lifts).max(axis=0), weight * self.widths
            peak = np.square(np.minimum(width / np.maximum(-2 * per_play, 1e-100), 1e100))
            plays = np.clip(peak - luck.past, cells.least, most)
            return np.asarray(
                plays * per_play + width * np.sqrt(luck.past + plays) + weight * given
            )

        found = _least(surplus, np.full(bets.shape, -22.0), np.full(bets.shape, 14.0), 56)
        top = surplus(found).argmin(axis=0)[None]
        weights, bets = (np.take_along_axis(each, top, 0)[0] for each in (np.exp(found), bets))
        return weights, bets, means

    def _starvings(self, cells: _Cells) -> tuple[Floats, Floats, Floats]:
        """The plays from which a line keeps the index up, its bet and its mean, by cell and action.

        The plays are negative where no line shows more than the forced plays do."""
        luck, rewards = self.luck, self.cheap.rewards.T[:, None]
        costs = self.rates[:, None] - self.cheap.payoffs.T[:, None]
        cheapest = (self._starving_plays(cells) * costs).argmin(axis=0)
        means = self.cheap.rewards[np.arange(len(luck.past)), cheapest]
        per_mean, slope, constant = luck.line(BELOW * luck.stakes[:, None, None, None], means)
        slopes = slope + per_mean * (rewards - means)
        lows, highs = luck.above_between(
            slopes, constant, cells.ends[:, None], cells.widths[:, None]
        )
        low, high = np.maximum(lows.max(axis=1), 0), np.minimum(highs.min(axis=1), cells.fewest) - 1
        plays = np.floor((low + high) / 2)
        cost = ((np.minimum(highs, luck.rounds) - 1) * costs).min(axis=1)
        cost = np.where((plays > lows.max(axis=1)) & (plays <= high), cost, 0)
        bets, plain = cost.argmax(axis=0), (self.rates[:, None] - self.rich.best) * cells.fewest
        plays = np.take_along_axis(plays, bets[None], 0)[0]
        return np.where(cost.max(axis=0) > np.maximum(plain, 0), plays, -1), bets, means

    def witness(self, level: Fraction) -> Iterator[PhasedCell]:
        """The cells, of which the first starts at a level that the kernel has accepted."""
        rich, follower = self.rich, self.luck.floats.follower
        cells = self._cells(self.starts, np.append(self.starts[1:], _FAR))
        (weights, price_bets, price_means), starvings = self._prices(cells), self._starvings(cells)

        def price(at: tuple[int, int, int]) -> Price:
            weight = decimal_of(weights[at]) * rich.unit.size / follower.size
            mean = _short(price_means[at]) * self.luck.is_coin
            return Price(weight * (weights[at] > 1e-9), int(price_bets[at]), mean)

        def actions(cell: int) -> Iterator[ActionWitness]:
            for action, best in enumerate(rich.best):
                plays, bet, mean = (each[cell, action] for each in starvings)
                if best > self.rates[cell]:
                    prices = tuple(price((cell, at, action)) for at in range(len(self.untils)))
                    yield ActionWitness(action, prices, idle=int(cells.idle[cell, action]) or None)
                elif plays >= 0:
                    starving = Starving(int(plays), int(bet), _short(mean) * self.luck.is_coin)
                    yield ActionWitness(action, (), starving)

        for cell, (start, rate) in enumerate(zip(self.starts, self.rates, strict=True)):
            exact_start = max(level, follower.exact(decimal_of(start))) if cell else level
            yield PhasedCell(exact_start, rich.exact_rate(rate), tuple(actions(cell)))
