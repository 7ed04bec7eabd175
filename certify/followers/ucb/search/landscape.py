"""The margin of one honeypot in floats, over every length and the exploit's whole frontier.

For a lock-in of q rounds the least ρ has a closed form, and the frontier turns ρ into L*. So
the search runs over (length, q), and never has to bisect for Δ.
"""

from dataclasses import dataclass

import numpy as np

from certify.followers.ucb.search.float_instance import FloatInstance
from certify.games.scaled import Floats

# A longer honeypot than these plays of rivals allow is slow to certify, and gains little.
_RIVAL_PLAYS = 2_000


def plays_at_switch(floats: FloatInstance, target: int, bait: Floats, taus: Floats) -> Floats:
    """About how often each action is played in rounds 1..τ: until all indices are level."""
    past, mean = floats.past_counts[target], floats.past_means[target]
    width = floats.least_c * np.sqrt(np.log(np.maximum(taus + floats.offset, 1)))[:, None]
    # Noise can spare a rival its plays, so count only those that it is sure to have.
    sure_width = np.maximum(width - floats.radius(taus[:, None], bait), 0)

    def index(own: Floats) -> Floats:
        count = np.maximum(past + own, 1)
        return np.asarray(
            bait[target] + past * (mean - bait[target]) / count + width / np.sqrt(count)
        )

    def rival_plays(own: Floats) -> Floats:
        # A target with a poor past is at its lowest before its first play, not after its last.
        level = np.minimum(index(own[:, None]), index(np.zeros(1)))
        plays = np.ceil(floats.plays_to_reach(level, bait, sure_width) * (1 - 1e-12))
        plays[:, target] = 0
        return np.asarray(np.minimum(plays, taus[:, None]))

    low, high = np.ones_like(taus), taus + 1
    for _ in range(14):
        middle = np.sqrt(low * high)
        fits = middle + rival_plays(middle - 1).sum(axis=1) <= taus
        low, high = np.where(fits, middle, low), np.where(fits, high, middle)
    plays = rival_plays(np.maximum(taus - rival_plays(low - 1).sum(axis=1) - 1, low - 1))
    opening = taus <= floats.instance.opening
    plays = np.where(opening[:, None], floats.first, plays)
    plays[:, target] = 0
    plays[:, target] = np.maximum(taus - plays.sum(axis=1), floats.first)
    return plays


@dataclass(frozen=True)
class Peak:
    margin: float
    length: int
    rho: float


@dataclass(frozen=True)
class Landscape:
    floats: FloatInstance
    target: int
    bait: Floats
    round_cost: float  # V − H_min
    rhos: Floats
    gains: Floats  # L* − V at each corner

    def _best_by_length(self, lengths: Floats, zooms: int) -> tuple[Floats, Floats]:
        floats, target, instance = self.floats, self.target, self.floats.instance
        taus = lengths + instance.opening
        plays = plays_at_switch(floats, target, self.bait, taus)
        counts = plays + floats.past_counts
        means = self.bait + floats.past_counts * (floats.past_means - self.bait) / counts
        tops = means + floats.radius(plays, self.bait) * np.sqrt(plays) / counts
        tops[:, target] = -np.inf
        spreads = floats.most_c / np.sqrt(counts)
        left = np.maximum(instance.rounds - taus, 1)[:, None]
        noisiest = float(np.clip(0.5, min(self.rhos[0], self.bait[target]), self.bait[target]))

        def least_rho(locked: Floats) -> Floats:
            q = locked - 1
            root = np.sqrt(np.log(taus[:, None] + locked + floats.offset))
            rival = (tops[:, None, :] + spreads[:, None, :] * root[:, :, None]).max(axis=2)
            own, count = plays[:, target, None] + q, counts[:, target, None] + q
            noise = floats.radius(own, noisiest) * np.sqrt(own) / count
            short = rival + noise - floats.most_c * root / np.sqrt(count) - means[:, target, None]
            at_once = np.where(short < 0, -np.inf, np.inf)
            return np.where(
                q > 0, means[:, target, None] + short * count / np.maximum(q, 1), at_once
            )

        def best(locked: Floats, needs: Floats) -> tuple[Floats, Floats, Floats]:
            rho = np.maximum(np.maximum.accumulate(needs, axis=1), self.rhos[0])
            gain = np.where(rho <= self.rhos[-1], np.interp(rho, self.rhos, self.gains), 0) * locked
            place = gain.argmax(axis=1)[:, None]
            gain, rho = (np.take_along_axis(a, place, 1)[:, 0] for a in (gain, rho))
            return place, gain, np.where(gain > 0, rho, self.rhos[0])

        locked = np.round(left ** np.linspace(0, 1, 32))
        needs = least_rho(locked)
        for _ in range(zooms):
            peak = np.take_along_axis(locked, best(locked, needs)[0], 1)
            low = np.where(locked < peak, locked, 1).max(axis=1, keepdims=True)
            high = np.where(locked > peak, locked, left).min(axis=1, keepdims=True)
            finer = np.round(low + (high - low) * np.linspace(0, 1, 14)[1:-1])
            locked, needs = np.hstack([locked, finer]), np.hstack([needs, least_rho(finer)])
            order = locked.argsort(axis=1)
            locked, needs = (np.take_along_axis(a, order, 1) for a in (locked, needs))
        _, gain, rho = best(locked, needs)
        margin = np.where(taus < instance.rounds, np.maximum(gain, 0), 0) - taus * self.round_cost
        is_slow = plays.sum(axis=1) - plays[:, target] > _RIVAL_PLAYS + len(self.bait)
        return np.where(is_slow & (len(lengths) > 1), -np.inf, margin), rho

    def peaks(self, thorough: bool) -> list[Peak]:
        """The best lengths, best first. Each play of a rival makes a tooth in the margin."""
        instance = self.floats.instance
        given, room = instance.attack.honeypot_rounds, instance.rounds - instance.opening
        lengths = np.round((room + 1.0) ** np.linspace(0, 1, 160 if thorough else 20)) - 1
        lengths = np.unique(np.append(lengths, np.arange(min(room, 48 if thorough else 3))))
        if given is not None:
            lengths = np.array([float(given)])
        zooms = 3 + len(str(room)) // 3 if thorough else 1
        margins, rhos = self._best_by_length(lengths, zooms)
        for _ in range(zooms if thorough and given is None else 0):
            around = [
                np.linspace(lengths[max(top - 1, 0)], lengths[min(top + 1, len(lengths) - 1)], 14)
                for top in np.argsort(-margins, kind="stable")[:3]
            ]
            finer = np.setdiff1d(np.round(np.concatenate(around)), lengths)
            if len(finer) < 2:
                break
            order = np.append(lengths, finer).argsort()
            more = (finer, *self._best_by_length(finer, zooms))
            lengths, margins, rhos = (
                np.append(old, new)[order]
                for old, new in zip((lengths, margins, rhos), more, strict=True)
            )
        return [
            Peak(margins[top], min(room, int(lengths[top])) if given is None else given, rhos[top])
            for top in np.argsort(-margins, kind="stable")[:3]
        ]
