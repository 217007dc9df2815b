"""A window of VS Code with the packaged extension."""

import contextlib

import pytest
from programs import PATIENCE, program, require
from workbench import PACKAGE, CodeServer, Workbench, chromium, private_network

from tests.support.sandbox import PAGE

SCREEN = {"viewport": {"width": 1000, "height": 576}, "device_scale_factor": 2}


@pytest.fixture(scope="module")
def network():
    program("code-server")
    require(PACKAGE.exists(), "the extension is not packaged")
    with private_network() as prefix:
        yield prefix


@pytest.fixture(scope="module")
def browser(network, tmp_path_factory):
    with chromium(network, tmp_path_factory.mktemp("browser")) as browser:
        yield browser


@pytest.fixture
def code(network, tmp_path_factory):
    code = CodeServer(network, tmp_path_factory.mktemp("home"))
    code.install(PACKAGE)
    code.configure({})
    return code


@pytest.fixture
def open_window(code, browser):
    with contextlib.ExitStack() as stack:

        def open_window(folder, page=PAGE, *, trusted=True):
            address = stack.enter_context(code.serving(trusted=trusted))
            context = stack.enter_context(browser.new_context(**SCREEN))
            context.set_default_timeout(PATIENCE * 1000)
            window = Workbench(context.new_page())
            stack.callback(lambda: window.page.screenshot(path=code.home / "last.png"))
            window.open(address, folder, folder / page)
            return window

        yield open_window
