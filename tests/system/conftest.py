import pytest

from tests.support.packaging import build_wheel


@pytest.fixture(scope="session")
def wheel(tmp_path_factory):
    """Built from a copy of the checkout, which stays beside it as source/."""
    return build_wheel(tmp_path_factory.mktemp("wheel"))
