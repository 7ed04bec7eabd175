import pytest
from theory_pages import PAGES, ROOT, up_to_date


@pytest.mark.parametrize("page", PAGES)
def test_the_page_is_in_step_with_the_proofs(page):
    is_current = (ROOT / page).read_text(encoding="utf-8") == up_to_date(page)
    assert is_current, "run `python tests/proofs/theory_pages.py`"
