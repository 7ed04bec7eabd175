"""Claims `sse` and `robust` for a box, on a game worked out by hand, and their forgeries."""

from dataclasses import replace
from fractions import Fraction

import pytest
from by_hand import HAIR, game_of, numbers, refused, weighted

from certify.formats.certificate import certificate_to_data
from certify.formats.decoder.certificate import certificate_from_data
from certify.kernel import verify
from certify.kernel.box.commitment import guarantee, value_at_least
from certify.kernel.box.value import face_bound
from certify.kernel.box.values import BoxCertificate, FaceMultipliers, Robust, SseRange
from certify.kernel.game.values import FaceWitness, Span, Sse
from certify.kernel.values import Certificate
from certify.model.box import Box
from certify.model.errors import InputError
from certify.model.instance import Instance

# The leader puts p on row 2, and earns 2p to 3p from action 1. That action pays the follower from
# 1 − p to 4/3 − p, and its rival from 1/2 to 3/5. So it is surely best up to p = 2/5, and may be
# up to p = 5/6. A leader who earns 4/5 has p ≥ 4/15.
BOX = Box(game_of("0 0, 2 0", "1 1/2, 0 1/2"), game_of("0 0, 3 0", "4/3 3/5, 1/3 3/5"))
INSTANCE = Instance(BOX.middle(), box=BOX)


def prices(rivals="", earning=0):
    return FaceMultipliers(weighted(rivals) if rivals else (), Fraction(earning))


RANGE = SseRange(
    Fraction(4, 5),
    Fraction(5, 2),
    numbers("3/5 2/5"),
    Span(Fraction(1, 6), Fraction(16, 15)),
    (prices("1:3"), prices()),
    (prices("1:1"), prices()),
    (prices(earning="1/3"), prices()),
)
FACES = (FaceWitness(weighted("1:2"), weighted("0:1 1:0")),)
ROBUST = Robust(
    numbers("2/3 1/3"), Fraction(2, 3), RANGE.mix, Fraction(0), RANGE.at_least, (0,), FACES
)
TRUE = BoxCertificate("sse", INSTANCE, sse_range=RANGE, robust=ROBUST)


def test_the_true_claims_pass_and_survive_a_file():
    value, robust = verify(TRUE)
    assert value.startswith("sse: 4/5 ≤ V ≤ 5/2") and value.endswith("from 1/6 to 16/15")
    assert "2/3 and `plain_mix` at least 0;" in robust and robust.endswith("4/5")
    assert certificate_from_data(certificate_to_data(TRUE)) == TRUE
    assert TRUE.commitment == (Span(RANGE.at_least, RANGE.at_most), RANGE.follower)
    assert TRUE.committed_mix == RANGE.mix


@pytest.mark.parametrize(
    ("forgery", "cause"),
    [
        ({"at_least": RANGE.at_least + HAIR}, "sse.at_least"),
        ({"at_most": RANGE.at_most - HAIR}, "sse.at_most"),
        ({"follower": Span(Fraction(1, 6) + HAIR, Fraction(2))}, "sse.follower.at_least"),
        ({"follower": Span(Fraction(0), Fraction(16, 15) - HAIR)}, "sse.follower.at_most"),
        ({"mix": numbers("3/5 3/5")}, "sse.mix"),
        ({"mix": numbers("1/2 1/2")}, "sse.at_least"),
        ({"at_most_witness": RANGE.at_most_witness[1:]}, "an entry for each"),
        ({"at_most_witness": (*RANGE.at_most_witness, prices())}, "an entry for each"),
        ({"at_most_witness": (prices("1:3"), prices(earning=-HAIR))}, "negative"),
        ({"at_most_witness": (prices("1:3"), prices("0:-1"))}, "negative"),
        ({"at_most_witness": (prices("1:3"), prices("2:1"))}, "does not exist"),
    ],
)
def test_a_forged_range(forgery, cause):
    with refused(cause):
        verify(replace(TRUE, sse_range=replace(RANGE, **forgery)))


@pytest.mark.parametrize(
    ("forgery", "cause"),
    [
        ({"value": ROBUST.value + HAIR}, "robust.value"),
        ({"mix": RANGE.mix, "value": RANGE.at_least}, "robust.value"),  # the rival ties
        ({"mix": numbers("1 1/3")}, "robust.mix"),
        ({"plain_value": HAIR}, "robust.plain_value"),
        ({"plain_mix": numbers("1")}, "robust.plain_mix"),
        ({"at_most": ROBUST.at_most - HAIR}, "robust.at_most"),
        ({"lowered": ()}, "robust.at_most"),
        ({"lowered": (0, 1)}, "robust.at_most"),
        ({"lowered": (0, 2)}, "robust.lowered"),
        ({"witnesses": ()}, "robust.witnesses"),
    ],
)
def test_a_forged_commitment(forgery, cause):
    with refused(cause):
        verify(replace(TRUE, robust=replace(ROBUST, **forgery)))


def test_a_face_is_bounded_by_its_best_row_at_the_high_ends():
    """The leader's surplus over 4/5 is at most −4/5 on the first row, and 11/5 on the second."""
    leader, least = BOX.upper.leader, RANGE.at_least
    assert face_bound(BOX, leader, 0, prices(earning=1), least) == 3 + Fraction(11, 5)
    unpriced = replace(RANGE, at_most=Fraction(3), at_most_witness=(prices(), prices()))
    assert verify(replace(TRUE, sse_range=unpriced))
    with refused("sse.at_most"):
        verify(replace(TRUE, sse_range=replace(unpriced, at_most=3 - HAIR)))


def test_ties_favour_the_leader_in_v_and_not_in_a_guarantee():
    tied = game_of("1 3 2 0", "1 1 0 0")
    assert (value_at_least(Box(tied, tied), (1,)), guarantee(Box(tied, tied), (1,))) == (3, 1)
    wider = Box(tied, game_of("9 9 9 9", "1 1 3/2 1"))
    assert (value_at_least(wider, (1,)), guarantee(wider, (1,))) == (2, 0)


def test_the_middle_games_value_cannot_stand_for_the_box():
    sse = Sse(Fraction(0), numbers("1 0"), 0, ())
    with refused("nothing checks"):
        verify(Certificate("sse", INSTANCE, sse))
    with refused("nothing checks"):
        verify(replace(TRUE, instance=replace(INSTANCE, box=None)))


@pytest.mark.parametrize("cell", ["1..0", "0..1..2", "0..", "..1", "0...1", 1])
def test_a_stored_range_is_read_strictly(cell):
    data = certificate_to_data(TRUE)
    data["instance"]["leader_payoffs"][0][0] = cell
    with pytest.raises(InputError, match="leader_payoffs"):
        certificate_from_data(data)
