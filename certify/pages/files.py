"""Write a page, and its plots, to files."""

from collections.abc import Iterable
from dataclasses import replace
from importlib.metadata import version
from os import PathLike
from pathlib import Path
from shlex import quote

from certify.formats.csv_rows import write_csv
from certify.formats.files import write_text
from certify.model.errors import InputError
from certify.pages.page import CERTIFICATE_FILE, Command, Download, Page, Paragraph, Plot, Section

PAGE_SUFFIXES = (".html", ".htm", ".md")


def require_output(path: Path, suffixes: tuple[str, ...] = PAGE_SUFFIXES) -> None:
    """Call this before long work, so that a bad name is refused at once."""
    if path.suffix.lower() not in suffixes:
        raise InputError(f"{path}: end the name in one of {', '.join(suffixes)}")


def _make_folder(folder: Path) -> None:
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise InputError(f"{folder}: cannot be made a folder: {error.strerror}") from None


def _save(plots: Iterable[Plot], folder: Path, suffixes: tuple[str, ...]) -> None:
    from certify.pages.plots import save_figure

    for plot in plots:
        _make_folder(folder)
        for suffix in suffixes:
            save_figure(plot.figure, folder / (plot.name + suffix))


def write_figures(page: Page, folder: Path) -> list[Path]:
    """Each plot as PDF and SVG, with its data. Returns the folder, if there were any."""
    _save(page.plots, folder, (".pdf", ".svg"))
    for plot in page.plots:
        write_csv(folder / f"{plot.name}.csv", plot.data)
    return [folder] if page.plots else []


def _how_to_verify(path: Path, log: object) -> Section:
    name, fresh = quote(path.name), f"fresh-{path.stem}.html"
    with_log = f" --log {quote(Path(log).name)}" if isinstance(log, str | PathLike) else ""
    verify = f"certify verify {name}{with_log}"
    redraw = f"certify report {name} -o {quote(fresh)}{with_log}"
    if log is not None and not with_log:
        verify = f"certify.verify({path.name!r}, log=log)"
        redraw = f"certify.report({path.name!r}, output={fresh!r}, log=log)"
    return Section(
        "How to verify",
        [
            Paragraph(
                "This file holds its certificate: each claim, with what proves it. It was written "
                f"by certify {version('certify')}, and any later version checks it too. To install "
                "certify, run this in a copy of its source, with Python 3.11 or later:"
            ),
            Command("pip install ."),
            Paragraph(f"Then, in the folder of this file{' and the log' * bool(with_log)}:"),
            Command(verify),
            Download("Download the certificate alone, as JSON"),
            Paragraph(
                "That checks each claim in exact arithmetic, with no solver. It checks the "
                "certificate, not the words and plots of this page. To draw those afresh from it:"
            ),
            Command(redraw),
        ],
    )


def write_page(page: Page, path: Path, log: object = None) -> list[Path]:
    """HTML, or Markdown with its images in NAME_files/. Returns what it wrote.

    `log` is the file, or the table in memory, that the page's certificate speaks of, if any.
    """
    from certify.pages.html import page_html
    from certify.pages.markdown import page_markdown

    require_output(path)
    if page.certificate_json:
        page = replace(page, sections=[*page.sections, _how_to_verify(path, log)])
    if path.suffix.lower() != ".md":
        write_text(path, page_html(page))
        return [path]
    images = path.with_name(f"{path.stem}_files")
    _save(page.plots, images, (".png",))
    if page.certificate_json:
        _make_folder(images)
        write_text(images / CERTIFICATE_FILE, page.certificate_json + "\n")
    write_text(path, page_markdown(page, images.name))
    return [path, images] if page.plots or page.certificate_json else [path]
