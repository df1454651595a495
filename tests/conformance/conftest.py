import pytest

from tests.conformance.games import SETUPS


# One process takes all of a scenario's tests, so that its games are played only once.
@pytest.fixture(params=[pytest.param(name, marks=pytest.mark.xdist_group(name)) for name in SETUPS])
def scenario(request):
    return request.param
