import pytest

from tests.ui.serving import browser_context, open_tab


@pytest.fixture(scope="module")
def context():
    with browser_context() as context:
        yield context


@pytest.fixture
def tabs(context):
    """Opens tabs, and fails on any error in the page's own scripts."""
    errors = []
    context.on("weberror", hear := lambda error: errors.append(error.error.message))
    yield lambda door: open_tab(context, door.address)
    context.remove_listener("weberror", hear)
    for tab in context.pages:
        tab.close()
    assert errors == []
