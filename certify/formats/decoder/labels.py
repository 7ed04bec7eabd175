"""An arm or a seller in a certificate: a JSON integer if the log numbers it, or else a name."""

from certify.model.errors import InputError


def is_numbered(label: str) -> bool:
    """Up to 15 digits, so that every JSON reader keeps them all."""
    return label.isdecimal() and len(label) <= 15 and label == str(int(label))


def label(data: int | str) -> str:
    if is_numbered(str(data)) != isinstance(data, int):
        raise InputError("a label must be a JSON integer, or a name in a string")
    return str(data)
