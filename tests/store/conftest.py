import pytest


@pytest.fixture(params=["sqlite", "postgresql"])
def url(request, tmp_path):
    if request.param == "sqlite":
        return f"sqlite:///{tmp_path}/pbem.sqlite3"
    return request.getfixturevalue("postgres").new_database()
