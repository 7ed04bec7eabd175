"""How a long job tells its caller where it is."""

from collections.abc import Callable

Progress = Callable[[str, int, int], None]  # the stage, steps done, steps in all


def silent(stage: str, done: int, total: int) -> None:
    """The progress callback that shows nothing."""
