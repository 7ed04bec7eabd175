"""All the tests that a search may try, on all arms, share one δ."""

from fractions import Fraction

from certify.formulas.betting import chance_for_rank
from certify.kernel.logs import shares
from certify.symbolic import Claim, Proof, equal, every, statement

from .._index import KERNEL, quotient_rises


def _starts_share() -> Fraction:
    """From 2^j to 2^(j+1), each odd part below 2^(j+1) occurs once. Their reciprocals add up to at
    most 1 + j·ln 2/2.
    """
    return sum(
        ((1 + j * Fraction(35, 100)) / shares.start_odds(2**j) for j in range(32)), Fraction(0)
    )


def _comparisons_share() -> Fraction:
    counts = [digits << shift for shift in range(30) for digits in range(8, 16)]
    pairs = ((split, end) for at, split in enumerate(counts) for end in counts[at : at + 10])
    return sum((shares.comparison_share(*pair) for pair in pairs), Fraction(0))


@statement("monitor-false-claims", "The chance of any false claim about a log", source=KERNEL)
def false_claims(p: Proof) -> Claim:
    """It is at most δ, for any number of arms and however often the log is checked."""
    (delta, false), (arms,), (spent,) = p.numbers("δ P(false)"), p.integers("n"), p.sequences("C")
    p.given("There are n arms", arms >= 1, delta > 0, equal(spent(0), 0))
    p.given(
        "The i-th to appear may spend its share, and C sums those",
        every(1, arms, lambda i: equal(spent(i), spent(i - 1) + chance_for_rank(delta, i))),
    )
    p.instance(equal(arms, 1))
    telescoped = every(0, arms, lambda i: equal(spent(i), delta - delta / (i + 1)))
    with p.induct("The sum telescopes", telescoped) as i:
        share = chance_for_rank(delta, i + 1)
        p.show("Partial fractions", equal(share, delta / (i + 1) - delta / (i + 2)))
    p.show("At the end", telescoped.at(arms), delta / (arms + 1) > 0)
    p.use(quotient_rises, delta, delta, (arms + 1) * (arms + 2), arms * (arms + 1))
    later_rank = chance_for_rank(delta, arms + 1) <= chance_for_rank(delta, arms)
    p.show("Arms that appear together may take the last of their ranks", later_rank)
    tables = shares.BETS_ON_HIGH, shares.BETS_ON_LOW, shares.STAKES
    p.example("Each table's shares add up to 1", all(sum(t.values()) == 1 for t in tables))
    windows = shares.HIGH_FROM_THE_START + (shares.HIGH_LATER + shares.LOW_LATER) * _starts_share()
    p.example("One arm's tests share at most 1", windows + _comparisons_share() <= 1)
    p.assume("Ville's inequality", "a fair stake ever reaches 1/ε with a chance of at most ε")
    p.argue(
        "A false claim needs a lucky stake or a lucky comparison, of those that have a share. The "
        "union bound adds up the shares.",
        false <= spent(arms),
    )
    return false <= delta
