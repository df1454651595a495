import pytest

from tests.conformance.games import SETUPS


@pytest.fixture(params=SETUPS)
def scenario(request):
    return request.param
