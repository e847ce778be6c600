import pytest
from hypothesis import settings

from tests.support.orchard import game as orchard

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=30, database=None)
settings.load_profile("seeded")


@pytest.fixture
def anyio_backend():
    return "asyncio"


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    """Every test has a journal of its own."""
    monkeypatch.setenv("HIRELING_HOME", str(tmp_path / "home"))
    return tmp_path / "home"


@pytest.fixture(autouse=True)
def sound_orchard():
    yield
    orchard.faults.clear()
