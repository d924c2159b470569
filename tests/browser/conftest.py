import pytest

from tests.browser.driver import Visitor, serving


@pytest.fixture(scope="session")
def address(browser):
    with serving() as address:
        yield address


@pytest.fixture(scope="session")
def tab(browser):
    """One for all tests, since a new one takes seconds to compile Streamlit's scripts."""
    return browser.new_page()


@pytest.fixture
def visitor(browser, address, tab):
    """A tab that must see no error and no other server."""
    yield from _watched(Visitor(browser, address, page=tab))


@pytest.fixture(scope="session")
def touch_tab(browser):
    tab = browser.new_page(has_touch=True, is_mobile=True)
    tab.add_init_script("if (location.host) localStorage.clear()")  # or the sidebar would stay open
    return tab


@pytest.fixture
def phone(browser, address, touch_tab):
    """The same, 390 pixels wide and worked by touch."""
    yield from _watched(Visitor(browser, address, 390, 800, page=touch_tab))


def _watched(visitor):
    yield visitor
    tracebacks = visitor.page.get_by_test_id("stException").count()
    visitor.leave()
    assert not visitor.errors
    assert tracebacks == 0
    assert all(url.startswith((visitor.address, "blob:", "data:")) for url in visitor.requests)
