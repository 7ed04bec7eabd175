"""How the simulator's functions are compiled.

numba's cache watches only the file of the function that it stores. After you edit a `step`,
touch loop.py, or the old machine code keeps running.
"""

from collections.abc import Callable
from typing import Any, TypeVar, cast

import numpy as np
from numba import njit
from numba.extending import register_jitable
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Integers = NDArray[np.int64]
Function = TypeVar("Function", bound=Callable[..., Any])

# No round allocates, so reference counts, which would cost more than the round, are off.
# There is no fastmath: the error bound in close_calls.py needs IEEE arithmetic.
_OPTIONS = {"_nrt": False, "error_model": "numpy"}


def step(function: Function) -> Function:
    """Part of a round: inlined into the loop, and still a plain function to Python."""
    return cast(Function, register_jitable(forceinline=True, **_OPTIONS)(function))


def loop(function: Function) -> Function:
    """Releases the interpreter's lock, so that threads can play seeds side by side."""
    return cast(Function, njit(cache=True, nogil=True, **_OPTIONS)(function))
