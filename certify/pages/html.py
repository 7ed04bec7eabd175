"""A page as one HTML file, which runs no script and fetches nothing."""

from base64 import b64encode
from collections.abc import Sequence
from functools import cache

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from certify.formats.embedded import HTML_MARKS, embedded
from certify.pages.page import Page, Plot
from certify.pages.words import printable


def _image(plot: Plot) -> str:
    from certify.pages.plots import figure_bytes

    return "data:image/svg+xml;base64," + b64encode(figure_bytes(plot.figure, "svg")).decode()


@cache
def _templates() -> Environment:
    environment = Environment(
        loader=PackageLoader("certify.pages"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
        finalize=lambda value: printable(value) if type(value) is str else value,
    )
    environment.filters |= {"kind": lambda block: type(block).__name__, "image": _image}
    return environment


def page_html(page: Page) -> str:
    certificate = Markup(embedded(page.certificate_json, HTML_MARKS))
    return _templates().get_template("page.html").render(page=page, certificate=certificate)


def card_html(page: Page, notes: Sequence[str]) -> str:
    """The head of a page, for a notebook."""
    return _templates().get_template("card.html").render(page=page, notes=notes)
