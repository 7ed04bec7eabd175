"""What a certificate leaves out, and what its model takes for granted."""

from collections.abc import Iterator

from certify.kernel.ucb.settings import ucb_of
from certify.kernel.values import Certificate


def _simulation(leader: str, is_range: bool) -> str:
    flags = f"--leader {leader} --follower ucb" + " --c C" * is_range
    return f"To see typical runs: certify simulate INSTANCE {flags}"


def caveats(certificate: Certificate) -> Iterator[str]:
    instance, lock_in, bounds = certificate.instance, certificate.lock_in, certificate.bounds
    ucb = ucb_of(instance)
    if certificate.verdict == "rejected":
        yield (
            "A rejected attack does not make the follower safe: "
            "only the ceiling speaks of every leader."
        )
    if lock_in and not instance.is_exact:
        yield (
            "With noise or a range of c the lock-in is a lower bound. The exact escape round, "
            "Lemma C.3's closed form and Theorem 4.3's dominance are left out."
        )
        if lock_in.rounds == 0:
            cause = "Noise" if instance.is_noisy else "Some c in the range"
            yield (
                f"{cause} may put a rival's index above the target's at the switch, so no lock-in "
                f"is proved. {_simulation('revert', ucb.is_range)}"
            )
    if bounds and instance.is_noisy:
        yield "With noise, totals are of mean payoffs, and W is the limit of the noise-free game."
        if bounds.verdict == "open":
            yield f"The bounds must cover unlucky noise. {_simulation('steer', ucb.is_range)}"
    if not instance.has_unit_rewards:
        yield (
            "The follower's payoffs lie outside [0, 1], and c is in their unit. "
            "--normalize maps them onto [0, 1]."
        )
    if ucb.library == "mabwiser":
        yield (
            "MABWiser gives an unplayed arm the index 0, "
            "so the model holds only once every arm has been played."
        )
    elif ucb.library:
        yield f"{ucb.library} breaks ties at random; the model gives them to the lowest action."
