"""What a Coq export proves, takes as given and leaves out, in words."""

from certify.kernel.values import Certificate

_LEFT_OUT = {
    "quantities": "quantities: alpha, beta, rho, gamma and z as numbers.",
    "honeypot_lp": "honeypot_lp: the largest alpha - beta of any honeypot.",
    "exploit_lp": "exploit_lp: the largest L_star - V of any exploit.",
    "dominance": "dominance: Theorem 4.3 with frozen rivals, and the shortest honeypot.",
    "survives": "survives: the attack at a smaller sigma. Export a check at that sigma for it.",
    "whole_horizon": "whole_horizon.beats_sse, which compares two numbers that are proved here.",
    "bounds": "bounds.follower_under_commitment; and that W limits the long run, for which see "
    "[certify prove bounds-limit].",
}


def proved(certificate: Certificate) -> list[str]:
    lines = ["One mixture reaches V, and none beats it."]
    if certificate.obstacles:
        lines.append("No attack with the instance's keys meets Assumptions 3.1 and 3.2.")
    if certificate.attack:
        lines.append("Whether the attack meets Assumptions 3.1 and 3.2.")
    if certificate.lock_in:
        exact = certificate.instance.is_exact
        lines.append(
            "How often each action is played before the switch. The target's index leads in every "
            "locked round, and then the follower leaves or the horizon ends."
            if exact
            else "Bounds on each action's plays before the switch. The target's "
            "index leads in every locked round. The lock-in may last longer."
        )
    if certificate.margin is not None:
        lines.append("The margin, its sign, and that the leader earns it.")
    if certificate.whole_horizon:
        lines.append("What a reverting leader earns over the whole horizon.")
    if certificate.bounds:
        lines += [
            "The policy earns the floor, and no leader beats the ceiling; and the verdict.",
            "What the follower earns under the policy, and against every leader.",
            "W is the most that the leader gets while paying the follower theta.",
        ]
    return lines


def given(certificate: Certificate) -> list[str]:
    lines = ["The numbers in part 3 are those of your instance."]
    if certificate.lock_in or certificate.bounds:
        lines.append("The follower is the one that part 1 defines. Totals are of mean payoffs.")
        if certificate.instance.is_noisy:
            lines.append(
                "The noise stays within the radius of part 1. That this has a probability of at "
                "least 1 - delta is Azuma's inequality with a union bound, and is NOT proved here."
            )
    return [*lines, "The axioms of Coq's real numbers, classical logic and machine integers."]


def left_out(certificate: Certificate) -> list[str]:
    lines = [line for key, line in _LEFT_OUT.items() if getattr(certificate, key) is not None]
    if certificate.lock_in and certificate.lock_in.closed_form is not None:
        lines.append("lock_in.closed_form: Lemma C.3's Q.")
    return lines
