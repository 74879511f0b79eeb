"""How the kernels are compiled."""

import hashlib
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
import numpy as np

Function = TypeVar("Function", bound=Callable[..., Any])


def argument(value: int) -> Any:
    """A constant to pass to compiled code, which Numba would compile afresh for each Python literal."""
    return np.bool_(value) if isinstance(value, bool) else np.int64(value)


YES, ZERO = argument(True), argument(0)

_SOURCES = [
    *sorted(Path(__file__).parent.glob("*.py")),
    *(Path(__file__).parents[1] / name for name in ("genome.py", "complexity.py")),
]
_DIGEST = hashlib.sha256(b"".join(path.read_bytes() for path in _SOURCES)).hexdigest()[:8]


def kernel(function: Function) -> Function:
    """Compiled, cached, and callable from Python."""
    # Numba's cache notices edits only in the function's own file. It names its entries after the
    # function, so this makes an edit to any kernel renew them all.
    function.__qualname__ += f"_{_DIGEST}"
    return cast(Function, _compile(function, cache=True, nogil=True))


def inner(function: Function) -> Function:
    """Compiled into the kernels that call it.

    Inlining saves passing a workspace's many arrays. It also leaves one version of each sum, so that fresh
    and cached code round alike.
    """
    return cast(Function, _compile(function, no_cpython_wrapper=True, forceinline=True))


def vectorised(function: Function) -> Function:
    """An inner loop over rows, whose sums may be regrouped to use SIMD. NaN keeps its meaning."""
    return cast(
        Function,
        _compile(
            function, no_cpython_wrapper=True, forceinline=True, fastmath={"reassoc", "contract", "nsz"}
        ),
    )


def _compile(function: Callable[..., Any], **options: Any) -> Any:
    # Without Numba's runtime, taking a row of an array costs no reference counting.
    options |= {"_nrt": False, "no_cfunc_wrapper": True}
    return numba.njit(function, error_model="numpy", **options)


def is_cached(compiled: Any) -> bool:
    """Whether some process has stored this kernel's code."""
    return any(Path(compiled.stats.cache_path).glob(f"*{compiled.py_func.__qualname__}*.nbc"))
