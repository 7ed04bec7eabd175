import pytest
from theory_pages import DOCS, PAGES, up_to_date


@pytest.mark.parametrize("page", PAGES)
def test_the_page_is_in_step_with_the_proofs(page):
    is_current = (DOCS / page).read_text(encoding="utf-8") == up_to_date(page)
    assert is_current, "run `.venv/bin/python tests/theory/theory_pages.py`"
