"""Search the multipliers of a ceiling. Each is a linear program; only its binding part is built."""

from collections import defaultdict

import numpy as np
from scipy import sparse

from certify.followers.regret.coverage import CoverageSearch
from certify.followers.regret.float_promise import FloatPromise
from certify.games.lp.minimax import LARGEST, TOLERANCE, lowest, solved
from certify.games.scaled import Floats
from certify.games.sse import weighted
from certify.kernel.regret.values import Swaps

_MOST_ENTRIES = 150_000
_RIVALS_TRIED = 8
_SHARES = np.array([1, 1 / 2, 1 / 4, 1 / 16])


def _shared_multipliers(promise: FloatPromise) -> Floats:
    """The best multipliers that are the same for every action."""
    box = promise.box
    low, high, payoffs = box.least_rewards, box.most_rewards, box.most_payoffs

    def values(weights: Floats) -> Floats:
        advantages = weights.sum() * high - weights * (high - low) - (low @ weights)[:, None]
        rates = promise.explored(payoffs + advantages, payoffs)
        return np.ravel(rates + weights.sum() * promise.regret[:, :, None])

    def slopes(pieces: Floats) -> Floats:
        phases, rows, actions = np.unravel_index(pieces, (*promise.regret.shape, box.n))
        advantages = high[rows, actions, None] - low[rows]
        advantages[np.arange(len(pieces)), actions] = 0
        regrets = promise.regret[phases, rows][:, None]
        return np.asarray((1 - promise.explore[phases]) * advantages + regrets)

    return lowest(values, slopes, np.zeros(box.n))[1]


class _SwapSearch:
    """Solves the program for the actions that bind, and covers the others with cheap guesses."""

    def __init__(self, promise: FloatPromise, hint: Floats) -> None:
        self.promise, self.box, self.hint = promise, promise.box, hint
        self.rates = promise.explored(self.box.most_payoffs, self.box.most_payoffs)

    def _slopes(self, action: int) -> Floats:
        """By phase and row, what each of the action's multipliers adds to the rate."""
        advantages = self.box.most_rewards[:, action, None] - self.box.least_rewards
        advantages[:, action] = 0
        return np.vstack([(1 - explore) * advantages for explore in self.promise.explore[:, 0]])

    def _solve(self, actions: list[int]) -> tuple[float, float, Floats] | None:
        """The least rate that these actions allow, with the price and their multipliers."""
        count, regret = len(actions), self.promise.regret.ravel()
        charged = np.tile(np.column_stack([-np.ones(len(regret)), regret]), (count, 1))
        blocks = [
            [charged, sparse.block_diag([sparse.coo_array(self._slopes(a)) for a in actions])],
            [
                np.tile([0, -1], (count, 1)),
                sparse.kron(sparse.eye(count), np.ones((1, self.box.n))),
            ],
        ]
        limits = np.append(-self.rates[:, :, actions].reshape(-1, count).T, np.zeros(count))
        size = count * self.box.n
        found = solved(
            np.append(1, np.zeros(1 + size)),
            A_ub=sparse.bmat(blocks),
            b_ub=limits,
            bounds=[(-LARGEST, None)] + [(0, LARGEST)] * (1 + size),
        )
        return None if found is None else (found[0], found[1], found[2:].reshape(count, -1))

    def _guess(self, action: int, price: float, aim: float) -> tuple[float, Floats]:
        """Multipliers for one action: none, or a share of the price on the hint or on one rival."""
        bare = (self.rates[:, :, action] + price * self.promise.regret).ravel()
        best = np.zeros(self.box.n)
        if bare.max() <= aim:
            return bare.max(), best
        slopes = self._slopes(action)
        rivals = np.argsort(slopes[bare > aim].max(axis=0))[:_RIVALS_TRIED]
        directions = np.column_stack([slopes[:, rivals], slopes @ self.hint])
        weights = np.append(_SHARES * price, 0)
        rates = (bare[:, None, None] + directions[:, :, None] * weights).max(axis=0)
        direction, share = np.unravel_index(rates.argmin(), rates.shape)
        if direction == len(rivals):
            return rates.min(), self.hint * weights[share]
        best[rivals[direction]] = weights[share]
        return rates.min(), best

    def multipliers(self) -> Floats:
        """One row of multipliers for each action."""
        n, binding = self.box.n, [int(self.rates.max(axis=(0, 1)).argmax())]
        least, best = self.rates.max(), np.zeros((n, n))
        room = _MOST_ENTRIES // self.rates.size
        while found := self._solve(binding):
            aim, price, rows = found
            guesses = [self._guess(action, price, aim) for action in range(n)]
            rates, weights = (np.array(part) for part in zip(*guesses, strict=True))
            rates[binding], weights[binding] = aim, rows
            if rates.max() < least:
                least, best = rates.max(), weights
            worst = np.argsort(-rates)[: max(0, min(len(binding), room - len(binding)))]
            more = worst[rates[worst] > aim + TOLERANCE]
            if not len(more):
                break
            binding += more.tolist()
        return best


def ceiling_witness(promise: FloatPromise, hint: Floats) -> tuple[Swaps, ...]:
    """`hint` is the follower's safest mixture, which serves every action of a zero-sum game."""
    box, actions = promise.box, range(promise.box.n)
    if box.resources:
        return CoverageSearch(promise).ceiling_witness(hint)
    if not promise.covers_swaps:
        return (Swaps(tuple(actions), weighted(actions, box.prices(_shared_multipliers(promise)))),)
    rows, sharing = _SwapSearch(promise, hint).multipliers(), defaultdict(list)
    for action, row in enumerate(rows):
        sharing[row.tobytes()].append(action)
    return tuple(
        Swaps(tuple(group), weighted(actions, box.prices(rows[group[0]])))
        for group in sharing.values()
    )
