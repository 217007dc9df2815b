import pytest

from tests.myst.project import write_project


@pytest.fixture
def myst(box):
    write_project(box)
    return box
