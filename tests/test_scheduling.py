from pathlib import Path
from types import SimpleNamespace

import pytest

from tests.scheduling import pytest_collection_modifyitems as deal


@pytest.mark.parametrize(("slow", "quick"), [(4, 20), (0, 7), (7, 0), (5, 1)])
def test_every_test_is_kept_and_each_worker_begins_with_a_slow_one(slow, quick):
    names = ["test_quick.py"] * quick + ["test_whole_games.py"] * slow
    items = [SimpleNamespace(path=Path(name), iter_markers=list) for name in names]
    dealt = list(items)
    deal(SimpleNamespace(workerinput={"workercount": 3}), dealt)
    assert sorted(map(id, dealt)) == sorted(map(id, items))
    if slow:
        assert {dealt[len(dealt) * n // 3].path.name for n in range(3)} == {"test_whole_games.py"}
