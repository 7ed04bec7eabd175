"""Where to use a fact about a whole range: at the points where its sequences are mentioned.

A poor choice can only leave a true step unproved.
"""

from collections.abc import Iterable, Iterator
from functools import lru_cache
from typing import Any

import sympy
from sympy.core.function import AppliedUndef

from certify.symbolic.terms import All, Bound, Claim, Every, Implies, Term, Total, unknowns

Mention = tuple[Any, tuple[Term, ...]]  # a sequence and its arguments


@lru_cache(maxsize=1 << 14)
def _is_free(term: Term) -> bool:
    return not any(isinstance(symbol, Bound) for symbol in unknowns(term))


@lru_cache(maxsize=1 << 14)
def _less(argument: Term, offset: Term) -> Term:
    return argument - offset


@lru_cache(maxsize=1 << 14)
def _mentions(term: Term) -> tuple[Mention, ...]:
    found = [mention for part in term.args for mention in _mentions(part)]
    if isinstance(term, AppliedUndef):
        found.append((term.func, term.args))
    if isinstance(term, Total):  # it unfolds into its last term
        found += [(Total, (term.args[2],)), *_mentions(term.at(term.args[2]))]
    if term.is_Symbol and term.is_integer:  # for the facts that have no sequence
        found.append((None, (term,)))
    return tuple(dict.fromkeys(found))


def mentions(claims: Iterable[Claim]) -> list[Mention]:
    return list(dict.fromkeys(mention for claim in claims for mention in _mentions(claim)))


def _defined(claim: Claim, variable: Term) -> tuple[Mention, ...]:
    """What a claim tells of. An equation such as S(t) = S(t − 1) + r(t) tells of its left side."""
    if isinstance(claim, All):
        return tuple(mention for part in claim.args for mention in _defined(part, variable))
    if isinstance(claim, Every | Implies):
        return _defined(claim.args[-1], variable)
    if isinstance(claim, sympy.Eq) and isinstance(claim.lhs, AppliedUndef):
        is_about_variable = variable in unknowns(claim.lhs)
        return _mentions(claim.lhs if is_about_variable else claim)
    return _mentions(claim)


@lru_cache(maxsize=1 << 12)
def _patterns(fact: Every, is_strict: bool) -> list[tuple[Mention, int, Term]]:
    """The mentions with an argument k + offset, each with that position and offset."""
    variable, _, _, body = fact.args
    found = [
        (mention, position, argument - variable)
        for mention in dict.fromkeys(_defined(body, variable) if is_strict else _mentions(body))
        for position, argument in enumerate(mention[1])
        if variable in unknowns(argument) and _is_free(argument - variable)
    ]
    return [pattern for pattern in found if pattern[0][0] is not None] or found


def points(fact: Every, mentioned: list[Mention], is_strict: bool) -> Iterator[Term]:
    """With `is_strict`, a sequence's other arguments must be written alike too."""
    for (sequence, wanted), position, offset in _patterns(fact, is_strict):
        for other, arguments in mentioned:
            if other != sequence or len(arguments) != len(wanted):
                continue
            is_alike = all(
                _is_free(have) and (have == want or not _is_free(want))
                for have, want in zip(arguments, wanted, strict=True)
            )
            point = _less(arguments[position], offset)
            if (is_alike or not is_strict) and _is_free(point) and point.is_integer:
                yield point
