import pytest

from tests.api.toy import pair_rows, write_rows


@pytest.fixture
def pairs(tmp_path):
    return write_rows(tmp_path / "pairs.csv", pair_rows())


@pytest.fixture
def three_way(tmp_path):
    return write_rows(tmp_path / "three.csv", pair_rows(three_way=True))
