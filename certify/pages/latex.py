"""Text and numbers in LaTeX."""

import re

from certify.pages.words import printable

_ESCAPES = str.maketrans(
    {character: "\\" + character for character in "#$%&_{}"}
    | {
        "\\": r"\textbackslash{}",
        "~": r"\textasciitilde{}",
        "^": r"\textasciicircum{}",
        "<": r"\textless{}",
        ">": r"\textgreater{}",
        "|": r"\textbar{}",
        "`": r"\textasciigrave{}",
        "'": r"\textquotesingle{}",
        '"': r"\texttt{\char34}",
        # Pairs of these are ligatures.
        "-": "-{}",
        ",": ",{}",
    }
)


def latex_text(text: str) -> str:
    """In braces, so that a leading [ or * is not taken for an argument of the row before."""
    return "{" + printable(text).translate(_ESCAPES) + "}"


def latex_number(number: str) -> str:
    powers = re.sub(r"e\+?(-?\d+)", r"\\cdot10^{\1}", number)
    return "$" + powers.replace(",", "{,}").replace("≈", r"{\approx}") + "$"
