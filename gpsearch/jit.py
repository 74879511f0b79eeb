"""How Numba compiles the kernels. They allocate nothing: callers pass outputs and scratch space."""

import hashlib
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
from numba.extending import register_jitable

Function = TypeVar("Function", bound=Callable[..., Any])

# Without Numba's runtime, passing an array on or taking a row of it costs no reference counting.
_OPTIONS: dict[str, Any] = {"_nrt": False, "no_cfunc_wrapper": True, "error_model": "numpy"}


def kernel(function: Function) -> Function:
    """Compiles a function that Python calls, and caches it on disk. It runs without the GIL."""
    # Numba's cache notices edits only in the function's own file. It names its entries after the
    # function, so this makes an edit to a constant or helper in the same folder renew them too.
    function.__qualname__ += f"_{_digest(Path(function.__code__.co_filename).parent)}"
    return cast(Function, numba.njit(function, cache=True, nogil=True, **_OPTIONS))


def inner(function: Function) -> Function:
    """Compiles a function into the kernels that call it, once for each combination of argument types."""
    return cast(Function, register_jitable(**_OPTIONS)(function))


@cache
def _digest(folder: Path) -> str:
    sources = b"".join(path.read_bytes() for path in sorted(folder.glob("*.py")))
    return hashlib.sha256(sources).hexdigest()[:8]
