import os

import pytest
from hypothesis import HealthCheck, settings

from tests.support.published import serving

pytest.register_assert_rewrite(
    "tests.support.sandbox", "tests.support.editor", "tests.support.changes", "tests.support.staleness"
)

settings.register_profile(
    "seeded", derandomize=True, database=None, deadline=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def isolated(monkeypatch, tmp_path_factory):
    """No test depends on the developer's environment, or touches their cache."""
    for name in "VIRTUAL_ENV CONDA_PREFIX UV_PROJECT_ENVIRONMENT PYTHONPATH NO_COLOR FORCE_COLOR".split():
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setenv("DOC_LSP_CACHE_DIR", str(tmp_path_factory.mktemp("cache")))


@pytest.fixture
def box(tmp_path):
    # Imported here so that pytest gets to rewrite its assertions.
    from tests.support.sandbox import Sandbox

    return Sandbox(tmp_path.resolve())


@pytest.fixture
def server(monkeypatch):
    """A web server of our own, reached without a proxy."""
    for name in [name for name in os.environ if name.lower().endswith("_proxy")]:
        monkeypatch.delenv(name)
    # With no such variable at all, Python would ask the system for its proxies.
    monkeypatch.setenv("no_proxy", "nothing.invalid")
    with serving() as server:
        yield server
