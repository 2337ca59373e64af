"""With several workers, start the slow tests first, so that none is left to run alone."""

import pytest

SLOW_MARKERS = {"browser", "distributed", "faults", "install", "league", "postfix"}
SLOW_FILES = {"test_pseudo_language.py", "test_whole_games.py"}


def is_slow(item):
    return item.path.name in SLOW_FILES or any(m.name in SLOW_MARKERS for m in item.iter_markers())


@pytest.hookimpl(trylast=True)
def pytest_collection_modifyitems(config, items):
    """`--dist worksteal` gives each worker an equal run of the list, and takes from their ends."""
    workers = getattr(config, "workerinput", {}).get("workercount", 1)
    if workers == 1:
        return
    slow, quick = list(filter(is_slow, items)), [item for item in items if not is_slow(item)]
    dealt = []
    for number in range(workers):
        own = slow[number::workers]
        room = max(0, (len(items) - len(dealt)) // (workers - number) - len(own))
        dealt, quick = dealt + own + quick[:room], quick[room:]
    items[:] = dealt + quick
