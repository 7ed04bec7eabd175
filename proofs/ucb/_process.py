"""The UCB follower, round by round, as hypotheses. They are written without certify.formulas."""

from dataclasses import dataclass, replace
from typing import Any

from certify.formulas.ucb import index, mean_after
from certify.symbolic import (
    REAL,
    Claim,
    Proof,
    Term,
    equal,
    every,
    implies,
    lemma,
    ln,
    sqrt,
    when,
)


@dataclass(frozen=True)
class Rounds:
    """The rounds after `start`, up to `end`. Counts and sums are those at the end of a round."""

    start: Term
    end: Term
    actions: Term
    target: Term
    played: Any
    reward: Any
    count: Any
    sum: Any
    index: Any = None

    def mean(self, t: Term, k: Term) -> Term:
        return self.sum(t, k) / self.count(t, k)

    def each_action(self, claim: Any) -> Claim:
        return every(1, self.actions, claim)

    def each_rival(self, claim: Any) -> Claim:
        return self.each_action(lambda k: implies(~equal(k, self.target), claim(k)))

    def added_up(self, sums: Any, gain: Any) -> Claim:
        """Each round adds its gain to the sum of the action that is played."""
        return every(
            self.start + 1,
            self.end,
            lambda t: self.each_action(
                lambda k: equal(
                    sums(t, k), sums(t - 1, k) + when(equal(self.played(t), k), gain(t), 0)
                )
            ),
        )

    def target_pays(self, rewards: Any, amount: Term, until: Term = None) -> Claim:
        return every(
            self.start + 1,
            self.end if until is None else until,
            lambda t: implies(equal(self.played(t), self.target), equal(rewards(t), amount)),
        )

    def frozen(self, rho: Term, q: Term) -> Claim:
        """The state after q rounds in which only the target was played, for ρ each."""
        tau, j = self.start, self.target
        return self.each_action(
            lambda k: [
                equal(self.count(tau + q, k), self.count(tau, k) + when(equal(k, j), q, 0)),
                equal(self.sum(tau + q, k), self.sum(tau, k) + when(equal(k, j), q * rho, 0)),
            ]
        )

    def locked(self, length: Term) -> Claim:
        """The target is played in the first `length` rounds."""
        return every(
            self.start + 1, self.start + length, lambda t: equal(self.played(t), self.target)
        )

    def wins(self, own: Term, others: Any) -> Claim:
        """The target's index beats each rival's, where a tie goes to the lower action."""
        return self.each_rival(
            lambda k: [own >= others(k), implies(k < self.target, own > others(k))]
        )


def bookkeeping(p: Proof, ends: str) -> Rounds:
    """A follower that keeps counts and sums, however it chooses."""
    start, end, actions, target = p.integers(f"{ends} n j")
    (played, count), (reward, sums) = p.sequences("y N", whole=True), p.sequences("r S")
    run = Rounds(start, end, actions, target, played, reward, count, sums)
    p.given("The target j is one of n actions", target >= 1, target <= actions)
    p.instance(equal(actions, 2), equal(target, 1), equal(start, 2), equal(end, 4))
    p.instance(equal(count(2, 1), 1), equal(count(2, 2), 1))
    p.instance(equal(sums(2, 1), 2), equal(sums(2, 2), 0))
    p.given("Each has been played", start >= 1, run.each_action(lambda k: count(start, k) >= 1))
    p.given(
        "Round t plays y(t) for a reward r(t), and then N counts and S sums",
        run.added_up(count, lambda t: 1),
        run.added_up(sums, reward),
    )
    return run


@lemma("Counts never fall", "")
def counts_stay(p: Proof) -> Claim:
    run = bookkeeping(p, "t₀ t")
    p.given("The rounds go forward", run.start <= run.end)
    played = every(run.start, run.end, lambda t: run.each_action(lambda k: run.count(t, k) >= 1))
    with p.induct("Each round adds 0 or 1", played):
        pass
    return played.at(run.end)


def follower(p: Proof, ends: str) -> tuple[Rounds, Term]:
    """A UCB follower, and its c²."""
    run, (c2,), (score,) = bookkeeping(p, ends), p.numbers("c²"), p.sequences("I")
    first, y = run.start + 1, run.played

    def scores(t: Term) -> Claim:
        return run.each_action(
            lambda k: equal(
                score(t, k), run.mean(t - 1, k) + sqrt(c2 * ln(t) / run.count(t - 1, k))
            )
        )

    def chooses(t: Term) -> Claim:
        chosen = score(t, y(t))
        return run.each_action(
            lambda k: [score(t, k) <= chosen, implies(k < y(t), score(t, k) < chosen)]
        )

    p.instance(equal(c2, 1))
    p.given("I is the UCB index", c2 > 0, every(first, run.end, scores))
    p.given(
        "The largest index is played, and the lowest action among equals",
        every(first, run.end, lambda t: [y(t) >= 1, y(t) <= run.actions, chooses(t)]),
    )
    return replace(run, index=score), c2


@lemma("The index after q more plays that pay ρ", "c² t N′ S′ N S q ρ")
def same_index(p: Proof, c2: Term, t: Term, *numbers: Term) -> Claim:
    later, grown, count, sums, q, rho = numbers
    p.given("The follower", c2 > 0, t >= 1, count >= 1, q >= 0)
    p.given("Its count and its sum", equal(later, count + q), equal(grown, sums + q * rho))
    mean = mean_after(count, sums / count, q, rho)
    p.show("The mean", equal(grown / later, mean))
    p.show("The bonus", equal(sqrt(c2 * ln(t) / later), sqrt(c2 * ln(t) / (count + q))))
    return equal(grown / later + sqrt(c2 * ln(t) / later), index(mean, c2, t, count + q, REAL))


def target_index(run: Rounds, c2: Term, rho: Term, q: Term) -> Term:
    """I*(q), by the kernel's formulas, from the state at the switch."""
    count, mean = run.count(run.start, run.target), run.mean(run.start, run.target)
    return index(mean_after(count, mean, q, rho), c2, run.start + q + 1, count + q, REAL)


def rival_index(run: Rounds, c2: Term, k: Term, q: Term) -> Term:
    """J_k(q)."""
    return index(run.mean(run.start, k), c2, run.start + q + 1, run.count(run.start, k), REAL)


def holds_on(run: Rounds, c2: Term, rho: Term, q: Term) -> Claim:
    """I*(q) beats every J_k(q)."""
    return run.wins(target_index(run, c2, rho, q), lambda k: rival_index(run, c2, k, q))


def trap(p: Proof) -> tuple[Rounds, Term, Term]:
    """A UCB follower in rounds τ + 1..T, where the target pays ρ. Returns it, c² and ρ."""
    (run, c2), (rho,) = follower(p, "τ T"), p.numbers("ρ")
    p.given("After round τ the target pays ρ", run.target_pays(run.reward, rho))
    return run, c2, rho


def is_chosen(p: Proof, run: Rounds, t: Term, wins: Claim) -> Claim:
    """Round t plays the target, once `wins` is known to put it ahead of each rival."""
    p.at("So also against the action that is played", wins, run.played(t))
    return p.show("That is the target", equal(run.played(t), run.target))


def plays_the_winner(p: Proof, run: Rounds, t: Term, wins: Claim) -> list[Claim]:
    """Round t plays the target exactly if `wins`, which compares terms equal to the indices."""
    is_played = equal(run.played(t), run.target)
    with p.part("The target wins"):
        p.given("Against each rival", wins)
        is_chosen(p, run, t, wins)
    with p.part("The target is played"):
        p.given("Suppose so", is_played)
        with p.each("It has won", wins) as k:
            p.show("No index is above its own", run.index(t, k) <= run.index(t, run.target))
    return [implies(wins, is_played), implies(is_played, wins)]
