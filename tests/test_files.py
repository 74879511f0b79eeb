import errno

import pytest

from gpsearch.files import replacing, write_text


def test_a_file_changes_only_once_its_successor_is_whole(tmp_path):
    write_text(path := tmp_path / "rule.txt", "old")
    with replacing(path) as stream:
        stream.write(b"new")
        stream.flush()
        assert path.read_text() == "old"
    assert path.read_text() == "new"
    assert list(tmp_path.iterdir()) == [path]


@pytest.mark.parametrize("failure", [OSError(errno.ENOSPC, "No space left on device"), KeyboardInterrupt()])
def test_a_failed_write_leaves_the_old_file_and_nothing_else(tmp_path, failure):
    write_text(path := tmp_path / "rule.txt", "old")
    with pytest.raises(type(failure)), replacing(path) as stream:
        stream.write(b"half")
        raise failure
    assert path.read_text() == "old"
    assert list(tmp_path.iterdir()) == [path]


def test_an_error_names_the_file_that_was_asked_for(tmp_path):
    with pytest.raises(FileNotFoundError) as caught:
        write_text(path := tmp_path / "absent" / "rule.txt", "")
    assert caught.value.filename == str(path)
