"""These tests open what `make site` has built. `make test-site` builds it and runs them."""

import pytest

from tests.live_site import reader


@pytest.fixture(scope="session")
def _server():
    with reader.serve() as server:
        yield server


@pytest.fixture
def server(_server):
    _server.sent.clear()
    _server.missing.clear()
    return _server


@pytest.fixture(scope="session")
def browser():
    with reader.chromium() as browser:
        yield browser


@pytest.fixture
def visitor(browser, server):
    """`visit = visitor(**screen)` is a new browser profile, and `visit("index")` opens a tab."""
    contexts, requests = [], []

    def visitor(script="", **screen):
        context = browser.new_context(**{"viewport": {"width": 1366, "height": 768}, **screen})
        context.add_init_script(script)
        context.on("request", lambda request: requests.append((request.method, request.url)))
        contexts.append(context)
        return lambda page: reader.Page(context, f"{server.address}{page}.html")

    yield visitor
    for context in contexts:
        context.close()
    own = (server.address, "blob:", "data:")
    assert [(how, url) for how, url in requests if how != "GET" or not url.startswith(own)] == []
