"""The phased floor and ceiling on small instances, against enumeration of every count of plays.

The lines are the kernel's own, which test_claim_luck.py checks.
"""

from dataclasses import replace
from fractions import Fraction
from functools import cache
from itertools import product
from random import Random

import pytest
from by_hand import (
    HAIR,
    STEP,
    TOY_SSE,
    clock,
    game_of,
    instance_with,
    just_above,
    just_below,
    ln,
    numbers,
    random_instance,
    refused,
    sqrt,
    stored,
    tenths,
)

from certify.kernel.game.values import Blind, Span
from certify.kernel.ucb.bounds import check_bounds
from certify.kernel.ucb.exploration import HoneypotPhase
from certify.kernel.ucb.lock_in import check_lock_in
from certify.kernel.ucb.phased.bounds import indices_on, phased_totals
from certify.kernel.ucb.phased.ceiling import PhasedCeiling, leader_offers, spiteful_offers
from certify.kernel.ucb.phased.floor import _cell_total, is_lucky_cap, phased_policy_totals
from certify.kernel.ucb.phased.forced import ForcedPlays, forced_in_cells
from certify.kernel.ucb.phased.luck import ABOVE, BELOW, Luck
from certify.kernel.ucb.phased.values import (
    ActionWitness,
    Deadlines,
    FloorCell,
    Phase,
    PhasedCell,
    PhasedWitness,
    Price,
    Starving,
)
from certify.kernel.ucb.settings import Ucb, ucb_of
from certify.kernel.ucb.values import Attack, FloorWitness
from certify.model.box import Box
from certify.model.game import Game, Matrix
from certify.model.noise import Noise

COIN = Noise(Fraction(1, 2), Fraction(9, 10), True)
LOW, ROWS = Fraction(-9), (numbers("1 0"), numbers("0 1"))


class Case:
    """A random instance, a third with 0/1 rewards and half with ranges, and its indices by hand."""

    def __init__(self, seed):
        self.random = random = Random(seed)
        instance = random_instance(random, (2, 3), (12, 36))
        n, self.rounds = instance.game.n, instance.horizon
        rewards = [tenths(random, n, 1, 8) for _ in ROWS]
        lower = upper = Game(instance.game.leader, Matrix.from_rows(rewards))
        if seed % 2:
            wider = (
                [[x + Fraction(random.randrange(3), 10) for x in row] for row in side.rows()]
                for side in (lower.leader, lower.follower)
            )
            upper = Game(*map(Matrix.from_rows, wider))
        box = Box(lower, upper)
        instance = replace(instance, game=box.middle(), box=box)
        if seed % 3 == 0:
            history = instance.history and replace(instance.history, means=tenths(random, n))
            instance = replace(instance, noise=COIN, history=history)
        self.instance, self.actions, self.first = instance, range(n), int(not instance.history)
        self.worst = tuple(map(lower.follower.least, self.actions))
        self.indices = indices_on(instance, ())
        self.index = cache(self._index)

    def width(self, round, end):
        return sqrt(ucb_of(self.instance).c_squared[end] * ln(clock(self.instance, round)))

    def on_line(self, action, line, mean, plays, width):
        past = self.instance.past
        total = (line.per_mean * mean + line.per_play) * plays + line.constant if line else 0
        count = past.counts[action] + plays
        return (past.counts[action] * past.means[action] + total) / count + width / sqrt(count)

    def _index(self, side, action, mean, plays, round):
        line = plays and self.indices.luck.tightest(side, mean, plays)
        return self.on_line(action, line, mean, plays, self.width(round, int(side == ABOVE)))

    def needed(self, means, level, round):
        """The fewest plays at which each unluckiest index is down at the level, or T + 1."""
        counts = range(self.first, self.rounds + 1)
        return [
            next((n for n in counts if self.index(BELOW, k, mean, n, round) <= level), counts.stop)
            for k, mean in enumerate(means)
        ]

    def forced(self, means, level, first, steps=99):
        """The plays and the first round with every index at most the level; None if none is."""
        for _ in range(steps):
            plays = self.needed(means, level, first)
            if sum(plays) < first:
                break
            first = sum(plays) + 1
            if first > self.rounds:
                return None
        return plays, first

    def level(self, means, first):
        """Within 1/32 of the highest that every index played from that round on exceeds."""
        level = Fraction(-4) + Fraction(1, 997)
        for step in range(8):
            higher = level + Fraction(4, 2**step)
            level = level if self.forced(means, higher, first) else higher
        return level


case_of = cache(Case)
SEEDS = range(18)


@pytest.mark.parametrize("seed", SEEDS)
def test_a_line_keeps_an_index_above_a_level_until_it_crosses(seed):
    case, random = case_of(seed), Random(seed)
    mean, width, start = case.worst[0], Fraction(random.randint(0, 9), 7), random.randint(1, 5)
    line = case.indices.luck.line(BELOW, case.indices.luck.bets - 1, mean)
    indices = {n: case.on_line(0, line, mean, n, width) for n in range(start, case.rounds + 1)}
    for plays, by in product((start, start + 4, case.rounds), (-STEP, HAIR, -9)):
        level = indices[plays] + by
        until = next((n for n, index in indices.items() if index <= level), case.rounds + 1)
        assert case.indices.above_until(0, line, mean, level, width, start) == until


def test_an_index_at_the_level_is_not_above_it():
    """With 4 plays it is 1/2 + 1/2."""
    indices, half = indices_on(instance_with(), ()), Fraction(1, 2)
    given = 0, indices.luck.line(BELOW, 0, half), half
    assert [indices.above_until(*given, 1, Fraction(1), start) for start in (1, 3, 4)] == [4, 4, 4]
    assert indices.above_until(*given, half, Fraction(1), 1) == 101


@pytest.mark.parametrize("seed", SEEDS)
def test_the_plays_that_a_level_forces(seed):
    case = case_of(seed)
    first = case.instance.opening + 1 + seed % 4
    lowest, forced = case.level(case.worst, first), ForcedPlays(case.indices, case.worst, first)
    for rise in numbers("3 1/2 1/4 1/32"):
        plays, round = case.forced(case.worst, lowest + rise, first)
        assert forced.lower_to(lowest + rise, case.rounds, 99)
        assert (forced.plays, forced.round) == (plays, round)
        assert not case.indices.exceeds(case.worst, lowest + rise, first, round)
        assert case.indices.exceeds(case.worst, lowest + rise, first, round - 1)
    assert case.indices.exceeds(case.worst, lowest, first, case.rounds)


def test_a_history_alone_decides_whether_a_first_play_is_forced_or_barred():
    instance, rewards = instance_with(history=((3, 5), ".2 .9")), numbers("1 1")
    indices, width = indices_on(instance, ()), sqrt(ln(8 + 7) / 25)
    assert just_below(indices.least_width(7), width) and just_above(indices.most_width(7), width)
    index = Fraction(".2") + width / sqrt(3)
    for by, is_forced in (HAIR, False), (-STEP, True):
        forced = ForcedPlays(indices, rewards, 7)
        assert (forced._needed(0, index + by, width) > 0) == is_forced
    ceiling = PhasedCeiling(indices, [], "")
    assert ceiling._is_idle(0, 7, index + STEP) and not ceiling._is_idle(0, 7, index - HAIR)


def test_no_action_is_idle_without_a_history():
    instance = replace(instance_with(), noise=COIN, follower=Ucb((HAIR, HAIR), "pulls"))
    assert PhasedCeiling(indices_on(instance, ()), [], "")._is_idle(0, 1, Fraction(9)) is False


def test_deadlines_keep_an_index_up_where_bets_cannot():
    instance, means = replace(instance_with(c_squared="1/100"), noise=COIN), numbers("1/2 0")
    deadlines = [Deadlines(0, means[0], (2, 4, 7, 10, 13, 16, 19))]
    with_bets = indices_on(instance, ()).exceeds(means, Fraction(1, 7), 50, 100)
    assert indices_on(instance, deadlines).exceeds(means, Fraction(1, 7), 50, 100) > with_bets


@pytest.mark.parametrize("seed", SEEDS)
def test_the_cells_that_can_hold_the_least_index(seed):
    case = case_of(seed)
    first = case.instance.opening + 1
    level = case.level(case.worst, first)
    starts = [level - 1, level, level + 1]
    found = forced_in_cells(case.indices, case.worst, starts, first, "")
    assert [(place, forced.plays) for place, forced in found][:2] == [
        (2, [case.first] * len(case.worst)),
        (1, case.forced(case.worst, level + 1, first)[0]),
    ]
    with refused("the level is too high"):
        next(forced_in_cells(case.indices, case.worst, [level + 1], first, ""))


@pytest.mark.parametrize("seed", SEEDS)
def test_a_cap_stops_the_luckiest_index(seed):
    case, mean = case_of(seed), Fraction(2, 5)

    def holds(level, warm_up, cap):
        return is_lucky_cap(case.indices, 0, mean, level, warm_up, cap)

    for cap in case.first, 3, case.rounds - 1:
        index, stops = case.index(ABOVE, 0, mean, cap, case.rounds), cap - case.first
        assert holds(index + STEP, stops, cap) and not holds(index - HAIR, stops, cap)
        # A warm-up can carry it past the cap, so its line must stay under the level from there.
        line, width = case.indices.luck.tightest(ABOVE, mean, cap), case.width(case.rounds, 1)
        here, then = (case.on_line(0, line, mean, n, width) for n in (cap, cap + 1))
        count = case.instance.past.counts[0] + cap
        edge = max(here, (count + 1) * then - count * here)
        assert holds(edge + STEP, stops + 1, cap) and not holds(edge - HAIR, stops + 1, cap)
    assert holds(LOW, 0, case.rounds) and not holds(-LOW * 99, 0, case.first - 1)


def floor_case(seed):
    case, random = case_of(seed), Random(seed)
    policy, warm_up = [random.choice(ROWS) for _ in case.actions], seed % 4 * 2
    ends = case.instance.lower.follower, case.instance.upper.follower, case.instance.lower.leader
    paid = [[side.expected(mix, k) for k, mix in enumerate(policy)] for side in ends]
    first = case.instance.opening + warm_up + 1
    level = case.level(paid[0], first)

    def cell(start):
        def cap(k):
            counts = range(case.rounds + 1)
            holds = (is_lucky_cap(case.indices, k, paid[1][k], start, warm_up, n) for n in counts)
            return list(holds).index(True)

        return FloorCell(start, tuple(map(cap, case.actions)))

    cells = cell(level), cell(level + Fraction(1, 8))
    fewest = case.forced(paid[0], cells[1].start, first, 4), ([case.first] * len(policy),)
    witness = FloorWitness(warm_up, level, cells[0].caps, cells[1:])
    return case, policy, paid, witness, [(f[0], c.caps) for f, c in zip(fewest, cells, strict=True)]


@pytest.mark.parametrize("seed", SEEDS)
def test_the_floor_is_the_worst_sharing_of_the_rounds(seed):
    case, policy, (least, most, payoffs), witness, cells = floor_case(seed)
    rounds, free = case.rounds, case.first + witness.warm_up

    def worst(values):
        """By duality, the best rate gives the least total. The warm-up lifts one cap."""

        def at_rate(rate, fewest, caps):
            ends = list(zip(values, fewest, caps, strict=True))
            total = sum((value - rate) * (cap if value < rate else low) for value, low, cap in ends)
            lost = [(free - cap) * (rate - value) for value, _, cap in ends if value < rate]
            return rounds * rate + total - max([0, *lost])

        def rate(fewest, caps):
            plays = list(fewest)
            for k in sorted(case.actions, key=lambda k: (values[k], fewest[k], caps[k])):
                plays[k] = caps[k]
                if sum(plays) >= rounds:
                    break
            return values[k]

        return max(min(at_rate(rate(*cell), *cell) for cell in cells), rounds * min(values))

    span = Span(worst(least), -worst([-mean for mean in most]))
    assert phased_policy_totals(case.indices, policy, witness, "") == (worst(payoffs), span)


@pytest.mark.parametrize(("rounds", "least"), [(8, 4), (9, 6), (10, 8)])
def test_the_poorest_actions_fill_the_rounds_that_are_not_forced(rounds, least):
    assert _cell_total(rounds, 0, [(2, 4), (2, 4), (0, 10)], numbers("0 1 2")) == least


def test_a_forged_floor():
    case, policy, _, witness, _ = floor_case(4)
    higher, room = witness.higher_cells[0], case.rounds - case.instance.opening
    free = FloorWitness(room - 1, LOW, (case.rounds,) * len(policy))
    assert phased_policy_totals(case.indices, policy, free, "")
    for forgery, cause in [
        (replace(witness, level=higher.start, caps=higher.caps), "the level is too high"),
        (replace(witness, caps=(witness.caps[0] - 1, *witness.caps[1:])), "action 1 may be played"),
        (replace(witness, higher_cells=(replace(higher, caps=higher.caps[1:]),)), "a cap for each"),
        (replace(witness, higher_cells=(replace(higher, start=LOW),)), "unsorted"),
        (replace(free, warm_up=-1), "negative"),
        (replace(free, warm_up=room), "does not fit the horizon"),
    ]:
        with refused(cause):
            phased_policy_totals(case.indices, policy, forgery, "")


class CeilingByHand:
    """A random witness of two phases and two cells, and each case of each action in turn."""

    def __init__(self, seed):
        self.case, self.random = case, random = case_of(seed % len(SEEDS)), Random(seed)
        until = case.instance.opening + random.choice([1, 3, 7])
        self.phase = Phase(until, case.level(case.worst, case.instance.opening + 1))
        level = case.level(case.worst, until + 1)
        starts = level, level + random.choice(numbers("1/16 1/4"))
        self.cells = [
            PhasedCell(start, *tenths(random, 1, -2, 12), tuple(map(self.witness, case.actions)))
            for start in starts
        ]

    def witness(self, action):
        random, bets = self.random, self.case.indices.luck.bets
        prices = [Price(*tenths(random, 1, 0, 20), bet, Fraction(1, 2)) for bet in (0, bets - 1)]
        starving = Starving(random.randint(0, 2), bets - 1, Fraction(1, 2))
        given = random.choice([(), prices, prices]), random.choice([None, starving, starving])
        return ActionWitness(action, *given, random.choice([None, 2, 9]))

    def priced(self, action, rows, rate, phase, price, counts):
        """The most of a concave function of the plays, at an end or where it is flat."""
        case, weight = self.case, price.weight
        line, past = case.indices.luck.line(ABOVE, price.bet, price.mean), case.instance.past
        rises = (u + weight * (line.per_mean * r + line.per_play - phase.level) for r, u in rows)
        slope, width = max(rises) - rate, weight * case.width(phase.until, 1)
        given = line.constant + past.counts[action] * (past.means[action] - phase.level)
        peak = (width / 2 / slope) ** 2 - past.counts[action] if slope < 0 else counts[-1]
        n = max(counts[0], min(counts[-1], peak))
        return n * slope + width * sqrt(past.counts[action] + n) + weight * given

    def surplus(self, cell, witness, rich, fewest, most):
        case, action, best = self.case, witness.action, max(u for _, u in rich) - cell.rate
        phases, idle = [self.phase, Phase(case.rounds, cell.start)], witness.idle or 0
        level = min(phase.level for phase in phases)
        if case.first or (idle and case.index(ABOVE, action, 0, 0, idle) > level):
            idle = 0
        cases = [best * fewest] * (fewest == case.first)
        for place, phase in enumerate(phases):
            plays = range(max(fewest, case.first + 1), min(most, phase.until - idle) + 1)
            if plays and witness.prices:
                given = phase, witness.prices[place], [n - 1 for n in plays]
                cases.append(best + self.priced(action, rich, cell.rate, *given))
            else:
                cases += [best * n for n in plays]
        return max(cases, default=best * fewest)

    def starved(self, cell, witness, cheap, round):
        case, start = self.case, witness.starving.plays
        line = case.indices.luck.line(BELOW, witness.starving.bet, witness.starving.mean)
        end, width, surpluses = self.cells[1].start, case.width(round, 0), []
        for reward, payoff in cheap:
            counts = range(start, case.rounds + 1)
            down = (
                n for n in counts if case.on_line(witness.action, line, reward, n, width) <= end
            )
            plays = next(down, counts.stop) - 1
            if plays < max(start, 1):
                return []
            surpluses.append(plays * (payoff - cell.rate))
        return [max(surpluses)]

    def cell_total(self, cell, offers, forced):
        plays, round = forced or ([self.case.first] * len(offers), None)
        total = self.case.rounds * cell.rate
        for witness, offer, fewest in zip(cell.actions, offers, plays, strict=True):
            most = fewest + self.case.rounds - sum(plays)
            bounds = [self.surplus(cell, witness, offer.rich, fewest, most)]
            is_poor = max(u for _, u in offer.rich) <= cell.rate
            if (
                forced
                and is_poor
                and witness.starving
                and self.case.first <= witness.starving.plays <= fewest
            ):
                bounds += self.starved(cell, witness, offer.cheap, round)
            total += min(bounds)
        return total


@pytest.mark.parametrize("seed", range(54))
def test_each_cell_of_the_ceiling(seed):
    hand = CeilingByHand(seed)
    case, (low, high), first = hand.case, hand.cells, hand.phase.until + 1
    ceiling = PhasedCeiling(case.indices, [hand.phase], "")
    assert ceiling.worst == case.worst
    for offers in leader_offers(case.instance), spiteful_offers(case.instance):
        forced, totals = ForcedPlays(case.indices, case.worst, first), []
        totals.append(hand.cell_total(high, offers, None))
        assert just_above(ceiling._cell_total(offers, high, None, forced), totals[0])
        if forced.lower_to(high.start, case.rounds, 4):
            totals.append(hand.cell_total(low, offers, (forced.plays, forced.round)))
            assert just_above(ceiling._cell_total(offers, low, high.start, forced), totals[1])
        plain = case.rounds * max(u for offer in offers for _, u in offer.rich)
        assert just_above(ceiling.total(offers, hand.cells), min(max(totals), plain))


@pytest.mark.parametrize("seed", range(1, 12, 2))
def test_the_offers_beat_every_row_of_every_game_in_the_ranges(seed):
    instance = case_of(seed).instance
    low, high, payoffs = instance.lower.follower, instance.upper.follower, instance.upper.leader
    pairs = zip(leader_offers(instance), spiteful_offers(instance), strict=True)
    for k, (offers, spiteful) in enumerate(pairs):
        for kept, side, sign in (offers.cheap, low, 1), (offers.rich, high, -1):
            rows = [(side.at(i, k), payoffs.at(i, k)) for i in (0, 1)]
            assert set(kept) <= set(rows)
            assert all(any(sign * (r - a) >= 0 and b >= u for a, b in kept) for r, u in rows)
        ends = [(mean, -mean) for mean in (low.least(k), high.most(k))]
        assert spiteful.cheap == spiteful.rich == ends


def starved_total(start, end, rate=1, fewest=1):
    """The leader earns 1 from action 0. Action 1 pays the follower and the leader 0, or both 1."""
    indices = indices_on(instance_with(game_of("1 0, 1 1", "0 0, 0 1"), c_squared="1/4"), ())
    starving = ActionWitness(1, (), Starving(start, 0, Fraction(0)))
    cell, forced = PhasedCell(LOW, Fraction(rate), (starving,)), ForcedPlays(indices, (0, 0), 21)
    forced.plays = [1, fewest]
    offers = leader_offers(indices.instance)
    return PhasedCeiling(indices, [], "")._cell_total(offers, cell, Fraction(end), forced)


def test_what_starving_a_rival_costs():
    """In round 21 the bonus is .87, .62 and .50 after 1, 2 and 3 plays. At a rate of 2, each forced
    play costs 1, and each that starves the rival costs 2."""
    assert [starved_total(1, end, 2) for end in (".9", ".7", ".6")] == [198, 197, 195]
    assert [starved_total(start, ".6", 2) for start in (-1, 0, 2)] == [198] * 3
    assert starved_total(2, ".6", 2, fewest=2) == 195


def test_starving_is_priced_at_the_end_of_the_cell(monkeypatch):
    ceiling, ends = PhasedCeiling(indices_on(instance_with(), ()), [], ""), []
    monkeypatch.setattr(ceiling, "_cell_total", lambda _, cell, end, forced: ends.append(end) or 0)
    cells = [PhasedCell(start, Fraction(1), ()) for start in numbers("0 2 3")]
    ceiling.total(leader_offers(instance_with()), cells)
    assert ends == [None, 3, 2]


def test_a_forged_ceiling(monkeypatch):
    instance, level = instance_with(), Fraction(".45")
    indices, price = indices_on(instance, ()), Price(Fraction(0), 0, Fraction(0))

    def total(*actions, phases=(), start=level, more=()):
        cells = [PhasedCell(start, Fraction(1), actions), *more]
        return PhasedCeiling(indices, phases, "").total(leader_offers(instance), cells)

    assert total() == total(ActionWitness(0, (price,), idle=100)) == 99
    assert total(phases=[Phase(3, level), Phase(4, level), Phase(99, level)]) == 99
    monkeypatch.setattr("certify.model.limits.PHASES", 2)
    assert total(phases=[Phase(3, level), Phase(4, level)]) == 99
    for actions, options, cause in [
        ([], {"phases": [Phase(2, level)]}, "out of order"),
        ([], {"phases": [Phase(100, level)]}, "out of order"),
        ([], {"phases": [Phase(5, level)] * 2}, "out of order"),
        ([], {"phases": [Phase(n, level) for n in (3, 4, 5)]}, "more phases than the limit"),
        ([], {"phases": [Phase(50, Fraction(".55"))]}, "a phase's level is too high"),
        ([], {"start": Fraction(".5")}, "the level is too high"),
        ([], {"more": [PhasedCell(LOW, Fraction(1), ())]}, "unsorted"),
        ([ActionWitness(0, ())] * 2, {}, "names an action twice"),
        ([ActionWitness(2, ())], {}, "does not exist"),
        ([ActionWitness(0, (price, price))], {}, "a price per phase"),
        ([ActionWitness(0, (replace(price, weight=-HAIR),))], {}, "negative multiplier"),
        ([ActionWitness(0, (), idle=-1)], {}, "idle rounds"),
        ([ActionWitness(0, (), idle=101)], {}, "idle rounds"),
    ]:
        with refused(cause):
            total(*actions, **options)


def phased_toy():
    """With little noise, the rival is played once, and the leader earns 1 in each other round."""
    true, instance = stored("toy-noisy"), instance_with(c_squared="1/10000", sigma="1/1000")
    cell = PhasedCell(Fraction(".4"), Fraction(1), ())
    bounds = replace(
        true.bounds,
        floor=Fraction(99),
        ceiling=Fraction(99),
        follower_at_least=Fraction(0),
        follower_under_commitment=Fraction(50),
        follower_under_policy=Span(Fraction(0), Fraction(100)),
        policy=ROWS[::-1],
        floor_witness=FloorWitness(0, cell.start, (100, 1)),
        ceiling_witness=None,
        phased_witness=PhasedWitness((), (), (cell,), replace(cell, rate=Fraction(0))),
        blind=Blind(Fraction(0), ROWS[0]),
        blind_witness=FloorWitness(0, cell.start, (100, 1)),
    )
    return type(true)("check", instance, TOY_SSE, bounds=bounds)


def test_the_phased_bounds_as_a_whole():
    true = phased_toy()
    assert "one fixed mixture at least 0" in check_bounds(true)
    witness = true.bounds.phased_witness
    assert phased_totals(indices_on(true.instance, ()), witness)[1:] == (99, Fraction(".45"))
    for forgery, cause in [
        ({"floor": 99 + HAIR}, "bounds.floor"),
        ({"ceiling": 99 - HAIR}, "bounds.ceiling"),
        ({"follower_at_least": Fraction(".45") + HAIR}, "bounds.follower_at_least"),
        ({"blind": Blind(HAIR, ROWS[0])}, "bounds.blind"),
        ({"blind": Blind(Fraction(99), ROWS[1])}, "bounds.blind: action 2 may be played more"),
        ({"blind_witness": None}, "bounds.blind"),
        ({"phased_witness": None}, "bounds.ceiling_witness"),
        ({"ceiling_witness": stored("toy").bounds.ceiling_witness}, "two witnesses"),
    ]:
        with refused(cause):
            check_bounds(replace(true, bounds=replace(true.bounds, **forgery)))
    assert check_bounds(replace(true, bounds=replace(true.bounds, blind=None)))


def test_cells_of_a_floor_need_the_phased_argument():
    true = stored("toy")
    witness = replace(true.bounds.floor_witness, higher_cells=())
    with refused("need a phased witness"):
        check_bounds(replace(true, bounds=replace(true.bounds, floor_witness=witness)))


def by_bets(certificate, value=True):
    lock_in = certificate.lock_in
    return replace(lock_in, exploration=replace(lock_in.exploration, by_bets=value))


def test_the_lock_in_and_the_bounds_rest_on_one_event():
    """Each of the two events may fail with all of δ, so no certificate may use both."""
    old, new = stored("toy-noisy"), phased_toy()
    assert check_bounds(replace(new, lock_in=by_bets(old)))
    for mixed in replace(old, lock_in=by_bets(old)), replace(new, lock_in=old.lock_in):
        with refused("in two ways"):
            check_bounds(mixed)
    assert check_bounds(replace(stored("toy"), lock_in=by_bets(old)))
    ranged = replace(old, instance=instance_with(horizon=200_000, c_squared="1/100 1/99"))
    with refused("has bets without noise"):
        check_lock_in(replace(ranged, lock_in=by_bets(ranged)))


def test_a_lock_in_by_bets_takes_each_side_of_the_noise_from_the_lines():
    box = case_of(3).instance
    instance, attack = replace(box, history=None, horizon=400), Attack(0, *ROWS, 90)
    honeypot, luck = HoneypotPhase(instance, attack, True), Luck(instance, COIN.delta / 5)
    low, high = (end.follower.at(0, 1) for end in (instance.lower, instance.upper))
    assert honeypot._lowest(1, 40, 50, 60).error.lower == pytest.approx(
        luck.error(BELOW, [low], 0, 40, 50), abs=1e-12
    )
    assert honeypot._highest(1, 40, 50, 60).error.lower == pytest.approx(
        luck.error(ABOVE, [high], 0, 40, 50), abs=1e-12
    )
