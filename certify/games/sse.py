"""The exact Stackelberg value. Most faces are ruled out by one multiplier, without an LP."""

from collections import defaultdict
from collections.abc import Sequence
from fractions import Fraction

import numpy as np

from certify.games.lp.solver import Solver
from certify.games.pure import pure
from certify.games.rounding import power_below, rounded_up
from certify.games.scaled import integers, unit_of
from certify.kernel.game.duality import Blend, Slack, best_row, excess
from certify.kernel.game.values import FaceWitness, Sse, Weighted
from certify.model.game import Game, Mixture
from certify.model.progress import Progress, silent

# Once this many faces have needed an LP, the game may be zero-sum or close to it.
_LPS_BEFORE_MINIMAX = 2
# In a wide game a few rivals rule out most faces, and trying them beats scanning the matrix.
_REMEMBERED = 8

Rivals = tuple[Weighted, ...]


def weighted(actions: Sequence[int], weights: Sequence[Fraction]) -> Rivals:
    return tuple(Weighted(a, w) for a, w in zip(actions, weights, strict=True) if w)


class _Faces:
    def __init__(self, game: Game, solver: Solver) -> None:
        self.game, self.solver = game, solver
        self.leader, self.follower = integers(game.leader), integers(game.follower)
        self.least = self.leader.min()
        self.unit = unit_of(game.leader)
        self.float_leader = self.unit.matrix(game.leader)
        self.float_follower = unit_of(game.follower).matrix(game.follower)
        self.covered: dict[Rivals, list[Weighted]] = defaultdict(list)
        self.useful_rivals: list[int] = []
        self.shared: tuple[Blend, list[Weighted]] | None = None

        responses = self.follower == self.follower.max(axis=1, keepdims=True)
        row, column = divmod(int(np.where(responses, self.leader, self.least - 1).argmax()), game.n)
        self.value, self.mix, self.response = game.leader.at(row, column), pure(row, game.m), column

    def offer(self, mix: Mixture) -> None:
        rewards = self.game.follower.against(mix)
        best = max(rewards)
        responses = [action for action, reward in enumerate(rewards) if reward == best]
        for response, value in zip(
            responses, self.game.leader.against(mix, responses), strict=True
        ):
            if value > self.value:
                self.value, self.mix, self.response = value, mix, response

    def _scale(self, face: int, slack: Slack) -> Fraction | None:
        """A multiplier of `slack` that rules the face out, if any does."""
        leader = self.game.leader
        above = excess(leader.columns[face], leader.denominator, self.value)
        top, bottom = 0, 1
        for surplus, room in zip(above.rows, slack.rows, strict=True):
            if surplus > 0 and room >= 0:
                return None
            if surplus > 0 and surplus * bottom > -room * top:
                top, bottom = surplus, -room
        least = Fraction(top * slack.denominator, bottom * above.denominator)
        trials = (rounded_up(least, power_below(least) / 100), least)
        return next((s for s in trials if best_row(self.game, face, s, slack) <= self.value), None)

    def _by_rival(self, face: int, rival: int) -> bool:
        scale = self._scale(face, Blend(self.game.follower, {rival: Fraction(1)}).advantage(face))
        if scale is not None:
            self.covered[(Weighted(rival, Fraction(1)),)].append(Weighted(face, scale))
            self.useful_rivals = [rival, *(k for k in self.useful_rivals if k != rival)][
                :_REMEMBERED
            ]
        return scale is not None

    def by_one_rival(self, face: int) -> bool:
        is_wide = self.game.n > _REMEMBERED * self.game.m
        if is_wide and any(self._by_rival(face, rival) for rival in self.useful_rivals):
            return True
        surplus = self.float_leader[:, face, None] - self.unit.point(self.value)
        advantage = self.float_follower[:, face, None] - self.float_follower
        above = surplus[:, 0] > 0
        rivals = np.flatnonzero((advantage[above] < 0).all(axis=0))
        if not len(rivals):
            return False
        with np.errstate(over="ignore", invalid="ignore"):
            scales = (surplus[above] / -advantage[above][:, rivals]).max(axis=0, initial=0)
            worst = (surplus + scales * advantage[:, rivals])[~above].max(axis=0, initial=-1)
        return self._by_rival(face, int(rivals[worst.argmin()]))

    def share_minimax(self) -> None:
        """In a zero-sum game the follower's minimax mixture rules out every face."""
        commitment, blend = self.solver.maximin(-self.follower)
        self.offer(commitment)
        rivals = weighted(range(self.game.n), blend)
        self.shared = (
            Blend(self.game.follower, {r.action: r.weight for r in rivals}),
            self.covered[rivals],
        )

    def by_minimax(self, face: int) -> bool:
        if self.shared is None:
            return False
        blend, faces = self.shared
        slack = blend.advantage(face)
        repeats = faces and best_row(self.game, face, faces[-1].weight, slack) <= self.value
        scale = faces[-1].weight if repeats else self._scale(face, slack)
        if scale is not None:
            faces.append(Weighted(face, scale))
        return scale is not None

    def by_program(self, face: int) -> None:
        game, rivals = self.game, self.game.rivals(face)
        slacks = self.follower[:, face, None] - self.follower[:, rivals]
        to_beat = self.value * game.leader.denominator
        answer = self.solver.best_mixture(self.leader[:, face], slacks, self.least, to_beat)
        if answer.mix:
            self.offer(answer.mix)
        scale = Fraction(game.follower.denominator, game.leader.denominator)
        self.covered[weighted(rivals, answer.multipliers)].append(Weighted(face, scale))


def solve_sse(game: Game, solver: Solver, progress: Progress = silent) -> Sse:
    faces, programs = _Faces(game, solver), 0
    tops = [game.leader.most(face) for face in range(game.n)]
    for done, face in enumerate(sorted(range(game.n), key=lambda face: -tops[face])):
        progress("Stackelberg faces", done, game.n)
        if tops[face] <= faces.value:
            faces.covered[()].append(Weighted(face, Fraction(0)))
        elif not (faces.by_minimax(face) or faces.by_one_rival(face)):
            faces.by_program(face)
            programs += 1
            if programs == _LPS_BEFORE_MINIMAX:
                faces.share_minimax()
    witnesses = tuple(FaceWitness(rivals, tuple(fs)) for rivals, fs in faces.covered.items() if fs)
    return Sse(faces.value, faces.mix, faces.response, witnesses)
