"""How Numba compiles the kernels. They allocate nothing: callers pass outputs and scratch space."""

import hashlib
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any, cast

import numba
import numpy as np
from numba.extending import register_jitable

# Without Numba's runtime, passing an array on or taking a row of it costs no reference counting.
_OPTIONS: dict[str, Any] = {"_nrt": False, "no_cfunc_wrapper": True, "error_model": "numpy"}
_INLINED: dict[str, Any] = _OPTIONS | {"no_cpython_wrapper": True, "forceinline": True}


def kernel[Function: Callable[..., Any]](function: Function) -> Function:
    """Compiles a function that Python calls, and caches it on disk. It runs without the GIL."""
    # Numba's cache notices edits only in the function's own file. It names its entries after the
    # function, so this makes an edit to a constant or helper in its folder or the one above renew them too.
    function.__qualname__ += f"_{_digest(Path(function.__code__.co_filename).parent)}"
    return cast(Function, numba.njit(function, cache=True, nogil=True, **_OPTIONS))


def inner[Function: Callable[..., Any]](function: Function) -> Function:
    """Compiles a function into the kernels that call it, once for each combination of argument types."""
    return cast(Function, register_jitable(**_OPTIONS)(function))


def inlined[Function: Callable[..., Any]](function: Function) -> Function:
    """As `inner`, but always inlined.

    That saves passing many arrays. It also leaves one version of each sum, so that fresh and cached code
    round alike.
    """
    return cast(Function, numba.njit(function, **_INLINED))


def vectorised[Function: Callable[..., Any]](function: Function) -> Function:
    """An inlined loop over rows, whose sums may be regrouped to use SIMD. NaN keeps its meaning."""
    return cast(Function, numba.njit(function, fastmath={"reassoc", "contract", "nsz"}, **_INLINED))


def argument(value: int) -> Any:
    """A constant to pass to inlined code, which Numba would compile afresh for each Python literal."""
    return np.bool_(value) if isinstance(value, bool) else np.int64(value)


def is_cached(compiled: Any) -> bool:
    """Whether some process has stored this kernel's code."""
    return any(Path(compiled.stats.cache_path).glob(f"*{compiled.py_func.__qualname__}*.nbc"))


@cache
def _digest(folder: Path) -> str:
    sources = b"".join(
        path.read_bytes() for path in sorted([*folder.glob("*.py"), *folder.parent.glob("*.py")])
    )
    return hashlib.sha256(sources).hexdigest()[:8]
