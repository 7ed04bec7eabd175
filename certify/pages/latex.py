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
# pdfLaTeX knows these, but its default font encoding lacks them.
_NEED_T1 = "«»ÐÞðþĄąĐđĘęĮįŊŋŲųǪǫ˛‚„‹›"
# pdfLaTeX stops at a character that no package has set up, so it is given the code instead.
CHARACTER_MACRO = (
    "% If a name shows as [U+...], use XeLaTeX or LuaLaTeX, and a font that has it.\n"
    r"\providecommand\certifychar[2]{\ifdefined\Umathcode#1\else"
    r"\ifcsname u8:\detokenize{#1}\endcsname#1\else[U+#2]\fi\fi}"
)


def _character(found: re.Match[str]) -> str:
    if found[0] in _NEED_T1:
        return rf"{{\ifdefined\Umathcode\else\fontencoding{{T1}}\selectfont\fi {found[0]}}}"
    return found[0] if found[0] <= "ÿ" else rf"\certifychar{{{found[0]}}}{{{ord(found[0]):04X}}}"


def latex_text(text: str) -> str:
    """In braces, so that a leading [ or * is not taken for an argument of the row before."""
    return "{" + re.sub("[^ -~]", _character, printable(text).translate(_ESCAPES)) + "}"


def latex_number(number: str) -> str:
    powers = re.sub(r"e\+?(-?\d+)", r"\\cdot10^{\1}", number)
    return "$" + powers.replace(",", "{,}").replace("≈", r"{\approx}") + "$"
