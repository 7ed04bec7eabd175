"""A game and its Stackelberg value as Coq theorems, whatever the follower."""

from collections.abc import Iterable
from fractions import Fraction

from certify.kernel.game.values import FaceWitness, Sse, Weighted
from certify.model import job_limits
from certify.model.coverage import CoverageInstance
from certify.model.errors import InputError
from certify.model.game import Game, Matrix
from certify.model.instance import Instance
from certify.pages.coq import CoqPart, KnownFields, coq_templates, unknown_keys

_KNOWN: KnownFields = {
    Instance: "game name leader_name follower_name unit",
    Game: "leader follower leader_actions follower_actions",
    Matrix: "columns denominator",
    Sse: "value mix response witnesses",
    FaceWitness: "rivals faces",
    Weighted: "action weight",
}
# V is the same whatever these hold.
_BESIDE_THE_GAME = {
    f"instance.{name}" for name in ("horizon", "follower", "noise", "history", "attack", "security")
}
_FURTHER_CLAIMS = {"sse.coverage"}


def dense(entries: Iterable[Weighted], size: int, scale: Fraction = Fraction(1)) -> list[Fraction]:
    weights = {entry.action: entry.weight * scale for entry in entries}
    return [weights.get(action, Fraction(0)) for action in range(size)]


def _face_multipliers(sse: Sse, actions: int) -> list[list[Fraction]]:
    faces = {
        face.action: dense(witness.rivals, actions, face.weight)
        for witness in sse.witnesses
        for face in witness.faces
    }
    return [faces[action] for action in range(actions)]


def _names(instance: Instance) -> dict[str, Iterable[str]]:
    names = {
        "name": instance.name and [instance.name],
        "leader_actions": instance.game.leader_actions,
        "follower_actions": instance.game.follower_actions,
    }
    return {key: texts for key, texts in names.items() if texts}


def value_part(instance: Instance, sse: Sse | None) -> CoqPart:
    """Every other theorem rests on these, so this raises InputError where it cannot write them."""
    if isinstance(instance, CoverageInstance):
        raise InputError(
            "the Coq export leaves out every claim about a security game in coverage form; it "
            "covers those that are listed"
        )
    unknown = {*unknown_keys(instance, "instance", _KNOWN), *unknown_keys(sse, "sse", _KNOWN)}
    if obstacles := sorted(unknown - _BESIDE_THE_GAME - _FURTHER_CLAIMS):
        raise InputError(
            "the Coq export needs a game that is given as two matrices of exact payoffs, without "
            f"ranges; it does not cover {', '.join(obstacles)}"
        )
    if sse is None:
        raise InputError("has no `sse` section, which every exported theorem rests on")
    game = instance.game
    if (size := game.n * (game.m + game.n)) > job_limits.COQ_NUMBERS:
        raise InputError(
            f"a {game.m}×{game.n} game is too large for Coq: n·(m + n) is {size:,}, "
            f"and the limit is {job_limits.COQ_NUMBERS:,}"
        )
    template = coq_templates("certify.games").get_template("value.v.j2")
    return CoqPart(
        sections={"sse"},
        theorems=template.render(
            game=game, sse=sse, names=_names(instance), multipliers=_face_multipliers(sse, game.n)
        ),
        definitions={"Game"},
        theory={"Duality"},
        proved=["One mixture reaches V, and none beats it."],
        given=[
            "The axioms of Coq's real numbers, classical logic and machine integers.",
            "The numbers in part 3 are those of your instance.",
        ],
        left_out=dict.fromkeys(sorted(unknown & _FURTHER_CLAIMS), "it has no Coq theorem."),
    )
