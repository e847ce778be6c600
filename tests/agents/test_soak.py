"""A short soak. benchmarks/soak.py runs the long one."""

import pytest

from tests.support.faulty_proxy import Faults
from tests.support.soak import ONCE_ONLY, READINGS, Soak


@pytest.mark.anyio
async def test_nothing_is_doubled_through_faults_of_the_wire_and_a_kill(tmp_path):
    faults = Faults(dict.fromkeys(ONCE_ONLY, 0.8) | {"move": 0.1}, 0.05, READINGS, late_by=0.6, seed=4)
    found = await Soak(tmp_path, seconds=25, blows=[(0, "kill in flight")], faults=faults).run()
    assert found.faults == []
    assert set(found.orders) == {"done"}
    assert found.endings == {"kill in flight": 1}
    assert found.settled["confirmed"] and found.settled["rejected"]
