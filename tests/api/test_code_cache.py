import os
from pathlib import Path

import pytest

from gpsearch.code_cache import ensure_code_cache


@pytest.mark.parametrize(("home_is_writable", "needs_folder"), [(True, False), (False, True)])
def test_a_read_only_install_gets_a_temporary_cache_only_without_a_home(
    monkeypatch, tmp_path, home_is_writable, needs_folder
):
    def access(path, mode):
        return Path(path).exists() if mode == os.F_OK else home_is_writable and path == tmp_path

    monkeypatch.setattr(os, "access", access)
    monkeypatch.setattr(os, "environ", {"XDG_CACHE_HOME": str(tmp_path / "not/made/yet")})
    ensure_code_cache()
    folder = os.environ.get("NUMBA_CACHE_DIR")
    assert (folder is not None and Path(folder).is_dir()) == needs_folder
