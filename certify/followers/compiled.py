"""What a player's file needs to be compiled later. Importing it loads neither numba nor numpy."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Any, TypeAlias, TypeVar

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

Floats: TypeAlias = "NDArray[np.float64]"
Integers: TypeAlias = "NDArray[np.int64]"
Draws: TypeAlias = "np.random.Generator"
Function = TypeVar("Function", bound=Callable[..., Any])

UNREGISTERED_STEPS: list[Callable[..., Any]] = []


def step(function: Function) -> Function:
    """Marks a function that a round calls. It is inlined into the loop, and must not allocate."""
    UNREGISTERED_STEPS.append(function)
    return function


def zeros(*shape: int, of: type = float) -> Any:
    import numpy as np

    return np.zeros(shape, of)
