"""Write a page, and its plots, to files."""

from collections.abc import Iterable
from pathlib import Path

from certify.formats.csv_rows import write_csv
from certify.formats.files import write_text
from certify.model.errors import InputError
from certify.pages.page import Page, Plot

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


def write_page(page: Page, path: Path) -> list[Path]:
    """HTML, or Markdown with its images in NAME_files/. Returns what it wrote."""
    from certify.pages.html import page_html
    from certify.pages.markdown import page_markdown

    require_output(path)
    if path.suffix.lower() != ".md":
        write_text(path, page_html(page))
        return [path]
    images = path.with_name(f"{path.stem}_files")
    _save(page.plots, images, (".png",))
    write_text(path, page_markdown(page, images.name))
    return [path, images] if page.plots else [path]
