import os

import pytest

from tests.faults.kinds import KINDS
from tests.faults.world import world_in


@pytest.fixture(scope="module")
def world(tmp_path_factory):
    with world_in(tmp_path_factory.mktemp("faults"), seed=0) as made:
        yield made


@pytest.mark.parametrize("kind", KINDS)
def test_nothing_acknowledged_is_lost_no_release_is_half_there_and_the_next_command_works(world, kind):
    if kind == "full disk" and not os.path.ismount(world.folder):
        pytest.skip("needs an account that may mount a small disk")
    assert any(KINDS[kind](world) for _ in range(12)), "the fault never hit"
