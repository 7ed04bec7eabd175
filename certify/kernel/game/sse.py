"""Claim `sse`: one commitment reaches V, and no face holds a better one."""

from collections.abc import Sequence
from fractions import Fraction

from certify.kernel.game.duality import Blend, best_row
from certify.kernel.game.values import FaceWitness
from certify.kernel.require import needed, require, require_mixture, shown, weights_by_action
from certify.kernel.values import Certificate
from certify.model.game import Game


def check_sse(certificate: Certificate) -> str:
    game, sse = certificate.instance.game, needed(certificate.sse, "sse")
    require_mixture(sse.mix, game.m, "sse.mix")
    require(0 <= sse.response < game.n, "sse.response", "is no action")
    rewards = game.follower.against(sse.mix)
    require(rewards[sse.response] == max(rewards), "sse.response", "is not a best response")
    reached = game.leader.expected(sse.mix, sse.response)
    require(reached == sse.value, "sse.value", "is not what the commitment earns")
    covers = (security := certificate.instance.security) and tuple(security.coverage(sse.mix))
    require(sse.coverage in (None, covers), "sse.coverage", "is not that of the commitment")
    require_no_face_beats(game, sse.witnesses, sse.value, "sse", "value")
    return f"V = {shown(sse.value)}; the commitment reaches it, and no mixture beats it"


def require_no_face_beats(
    game: Game, witnesses: Sequence[FaceWitness], value: Fraction, section: str, key: str
) -> None:
    claim = f"{section}.witnesses"
    covered = sorted(face.action for witness in witnesses for face in witness.faces)
    require(covered == list(range(game.n)), claim, "must cover each face once")
    for witness in witnesses:
        require(bool(witness.faces), claim, "one covers no face")
        blend = Blend(game.follower, weights_by_action(witness.rivals, game.n, claim))
        for face, scale in weights_by_action(witness.faces, game.n, claim).items():
            bound = best_row(game, face, scale, blend.advantage(face))
            require(bound <= value, f"{section}.{key}", f"face {face + 1} may hold a better one")
