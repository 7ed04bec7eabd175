"""The three ways in which a job can stop short."""


class InputError(ValueError):
    """Bad or oversized input. The message gives the place, the cause and the fix."""


class FieldError(InputError):
    """A value that breaks a rule of the model; a reader adds the line of `key`."""

    def __init__(self, key: str, cause: str) -> None:
        super().__init__(key, cause)
        self.key = key
        self.cause = cause

    def __str__(self) -> str:
        return f"{self.key}: {self.cause}"


class Undecided(Exception):
    """A stated budget of work ran out."""


class FalseClaim(Exception):
    """A certificate states something that is false, or that its witness does not prove."""
