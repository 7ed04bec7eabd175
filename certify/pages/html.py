"""A page as one HTML file, which runs no script and fetches nothing."""

from base64 import b64encode
from collections.abc import Sequence
from functools import cache

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from certify.formats.embedded import HTML_MARKS, embedded
from certify.pages.page import CERTIFICATE_FILE, Page, Plot
from certify.pages.words import printable


def _address(data: bytes, kind: str) -> str:
    return f"data:{kind};base64,{b64encode(data).decode()}"


def _image(plot: Plot, for_phones: bool = False) -> str:
    from certify.pages.narrow import narrowed
    from certify.pages.plots import figure_bytes

    figure = narrowed(plot.figure) if for_phones else plot.figure
    return _address(figure_bytes(figure, "svg"), "image/svg+xml")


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
    return (
        _templates()
        .get_template("page.html")
        .render(
            page=page,
            certificate=certificate,
            download=_address(page.certificate_json.encode() + b"\n", "application/json"),
            file_name=CERTIFICATE_FILE,
        )
    )


def card_html(page: Page, notes: Sequence[str]) -> str:
    """The head of a page, for a notebook."""
    return _templates().get_template("card.html").render(page=page, notes=notes)
