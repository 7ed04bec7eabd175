"""The searches of floor.py and ceiling.py, for a security game in coverage form."""

import numpy as np
from scipy import sparse

from certify.followers.regret.float_promise import FloatPromise
from certify.games.coverage.floats import safest_coverage
from certify.games.lp.minimax import LARGEST, solved
from certify.games.scaled import Floats
from certify.games.sse import weighted
from certify.kernel.regret.values import Swaps

_MOST_GROUPS = 16  # each lists its own multipliers, so their number must not grow with the targets
_Groups = list[tuple[list[int], Floats]]  # actions, and the multipliers that they share


class CoverageSearch:
    """One phase stands for all: the one in which regret costs most."""

    def __init__(self, promise: FloatPromise) -> None:
        self.box, self.covers_swaps = promise.box, promise.covers_swaps
        self.resources, share = self.box.resources, self.box.resources / self.box.n
        regrets = promise.regret @ [share, 1 - share]
        phase = int(regrets.argmax())
        self.intends = max(1 - float(promise.explore[phase, 0]), 1 / LARGEST)
        self.regret = float(regrets[phase]) / self.intends

    def floor_at(self, target: int, price: float) -> tuple[float, float, Floats]:
        """The floor per round at one price of regret, with that price and its coverage."""
        box, payoffs = self.box, self.box.least_payoffs
        is_rival, explores = np.arange(box.n) != target, 1 - self.intends
        loss, coverage = safest_coverage(
            self.intends * (price * is_rival * box.most_rewards - payoffs),
            self.resources,
            explores * (payoffs[1] - payoffs[0]) / box.n,
            target,
            -self.intends * price * is_rival * box.least_rewards[:, [target]],
        )
        floor = explores * payoffs[1].mean() - loss - self.intends * price * self.regret
        return floor, price, coverage

    def _multipliers(self, of_ceiling: bool) -> Floats:
        """The best that all actions share; or else the follower's safest mixture.

        After the multipliers and each target's net term come their two sums, the price of a
        resource, and the rate. kernel/security/assignments.py explains the price.
        """
        box, n, k = self.box, self.box.n, self.resources
        low, high, each = box.least_rewards, box.most_rewards, sparse.eye(n)
        ones, zeros = np.ones(n), np.zeros(n)
        rows, limits = [], []
        for state in (0, 1):
            taken = (1 - state) * ones
            tail = np.column_stack([zeros, zeros, -taken, zeros])
            rows.append([sparse.diags(-low[state]), -each, sparse.coo_array(tail)])
            limits.append(zeros)
            if of_ceiling:
                tail = np.column_stack([high[state], ones, k - taken, -ones])
                rows.append([sparse.diags(-high[state]), -each, sparse.coo_array(tail)])
                limits.append(-box.most_payoffs[state])
        free = (-LARGEST, None)
        found = solved(
            np.append(np.zeros(2 * n), [self.regret, 0, 0, 1] if of_ceiling else [0, 1, k, 0]),
            A_ub=sparse.bmat(rows),
            b_ub=np.concatenate(limits),
            A_eq=np.hstack([np.kron(np.eye(2), ones), -np.eye(2, 4)]),
            b_eq=[0, 0],
            bounds=[(0, LARGEST)] * n
            + [free] * n
            + [(0, None) if of_ceiling else (1, 1)]
            + [free] * 3,
        )
        return ones / n if found is None else np.maximum(found[:n], 0)

    def safest(self) -> Floats:
        return self._multipliers(of_ceiling=False)

    def _advantages(self, weights: Floats) -> Floats:
        """By state and target, the most by which that target can lead the weighted rivals."""
        terms, k = -weights * self.box.least_rewards, self.resources
        left = np.array([[k - 1], [k]])
        sums = []
        for price in np.sort(terms[0] - terms[1])[[-k, -k - 1]]:
            nets = np.maximum(terms[0] - price, terms[1])
            sums.append(left * price + nets.sum() - nets)
        return np.asarray((weights.sum() - weights) * self.box.most_rewards + np.min(sums, axis=0))

    def _scaled(self, weights: Floats) -> tuple[float, _Groups]:
        """Each action takes its own multiple of these weights. They sum to 1."""
        payoffs, leads = self.box.most_payoffs, self._advantages(weights)
        leads = np.where(abs(leads) < LARGEST**-2, LARGEST**-2, leads)

        def allowed(rate: float) -> tuple[Floats, Floats]:
            roots = (rate - payoffs) / leads
            least = np.where(leads < 0, roots, 0).max(axis=0).clip(0)
            return least, np.where(leads > 0, roots, LARGEST).min(axis=0)

        low, high = 0.0, 1.0
        for _ in range(40):
            rate = (low + high) / 2
            low, high = (low, rate) if np.less_equal(*allowed(rate)).all() else (rate, high)
        rates = high + np.geomspace(1e-9, 1, 120)
        totals = [rate + self.regret * allowed(rate)[0].max() for rate in rates]
        for total, rate in sorted(zip(totals, rates, strict=True)):
            least, most = allowed(rate)
            waiting = np.ones(self.box.n, bool)
            groups: _Groups = []
            while waiting.any() and len(groups) < _MOST_GROUPS:
                scale = least[waiting].max()
                served = waiting & (most >= scale)
                groups.append((np.flatnonzero(served).tolist(), scale * weights))
                waiting &= ~served
            if not waiting.any():
                return total, groups
        return np.inf, []

    def ceiling_witness(self, safest: Floats) -> tuple[Swaps, ...]:
        actions, shared = list(range(self.box.n)), self._multipliers(of_ceiling=True)
        rate = (self.box.most_payoffs + self._advantages(shared)).max()
        found = [(rate + self.regret * shared.sum(), [(actions, shared)])]
        if self.covers_swaps:
            found += [self._scaled(each / each.sum()) for each in (safest, shared) if each.any()]
        _, groups = min(found, key=lambda each: each[0])
        return tuple(Swaps(tuple(js), weighted(actions, self.box.prices(x))) for js, x in groups)
