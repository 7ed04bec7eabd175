"""Put the floor, the ceiling, the limit and the follower's totals together."""

from fractions import Fraction
from math import inf

from certify.followers.ucb.search.ceiling import CeilingSearch
from certify.followers.ucb.search.float_instance import FloatInstance
from certify.followers.ucb.search.floor import FloorSearch
from certify.followers.ucb.search.level import Hulls, warm_ups
from certify.followers.ucb.search.limit import find_limit
from certify.games.rounding import power_below, rounded_down
from certify.games.scaled import unit_of
from certify.kernel.game.values import Span, Sse
from certify.kernel.ucb.ceiling import ceiling_total
from certify.kernel.ucb.floor import policy_totals
from certify.kernel.ucb.guarantee import guaranteed_total
from certify.kernel.ucb.values import CeilingWitness, LevelCell, UcbBounds
from certify.model import limits
from certify.model.errors import Undecided
from certify.model.game import Matrix
from certify.model.progress import Progress


def _shortened(total: Fraction, payoffs: Matrix, above: Fraction | None = None) -> Fraction:
    """A lower bound with fewer digits. It stays above `above`, if it was."""
    short = rounded_down(total, power_below(unit_of(payoffs).size) / 10**6)
    crosses = above is not None and short <= above <= total
    return total if crosses or total.denominator <= short.denominator else short


def _best_ceiling(
    floats: FloatInstance, hulls: Hulls, floor: float
) -> tuple[Fraction, CeilingWitness]:
    instance = floats.instance
    searches = [
        CeilingSearch(floats, hulls, warm_up, scaled)
        for warm_up in warm_ups(instance)
        for scaled in (True, False)
    ]
    lowest, best = inf, searches[0]
    for search in searches:
        if (total := search.refine(floor, lowest)) < lowest:
            lowest, best = total, search
    # One cell at the best payoff is exact, where floats might land a hair above it.
    plain = CeilingWitness(
        best.warm_up, False, (LevelCell(best.level, instance.game.leader.most(), ()),)
    )
    totals = ((ceiling_total(instance, witness), witness) for witness in (plain, best.witness()))
    return min(totals, key=lambda pair: pair[0])


def find_bounds(floats: FloatInstance, sse: Sse, progress: Progress) -> UcbBounds:
    instance, game = floats.instance, floats.instance.game
    if game.n > limits.CELL_ACTIONS:
        raise Undecided(f"they cover at most {limits.CELL_ACTIONS:,} follower actions")
    honest = instance.rounds * sse.value
    progress("the floor", 0, 1)
    hulls = Hulls(floats)
    searches = [FloorSearch(floats, hulls, warm_up) for warm_up in warm_ups(instance)]
    found = ((*search.best_rewards(), search) for search in searches)
    estimate, rewards, search = max(found, key=lambda each: each[0])
    policy, floor_witness = search.witness(rewards)
    floor, steered = policy_totals(instance, policy, floor_witness)
    floor = _shortened(floor, game.leader, honest)

    progress("the ceiling", 0, 1)
    ceiling, witness = _best_ceiling(floats, hulls, estimate)
    ceiling = -_shortened(-ceiling, game.leader, -honest)
    guarantee = guaranteed_total(instance, witness.warm_up, witness.cells[0].start)
    limit, limit_witness = find_limit(game)
    return UcbBounds(
        floor=floor,
        ceiling=ceiling,
        limit=limit,
        verdict="open",
        follower_at_least=_shortened(guarantee, game.follower),
        follower_under_commitment=Fraction(0),
        follower_under_policy=Span(
            _shortened(steered.at_least, game.follower),
            -_shortened(-steered.at_most, game.follower),
        ),
        policy=policy,
        floor_witness=floor_witness,
        ceiling_witness=witness,
        limit_witness=limit_witness,
    )
