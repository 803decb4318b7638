"""Packs values as bytes. Unpacking checks their type and runs no code, so a stranger's cache can do no harm."""

import hashlib
import os
from functools import partial
from pathlib import Path
from typing import Any, TypeVar

import msgspec

T = TypeVar("T")


def pack(value: object) -> bytes:
    return _ENCODER.encode(value)


def unpack(data: bytes, kind: type[T]) -> T:
    """Raises ValueError for anything but a packed value of that type."""
    return msgspec.msgpack.decode(data, type=kind, dec_hook=_as_array)


def checked(value: object, kind: type[T]) -> T:
    """Return a value that came from a file, as that type. Raises ValueError."""
    return msgspec.convert(msgspec.to_builtins(value), kind)


def key_of(*values: object) -> bytes:
    """Return a short name that only equal values share."""
    return hashlib.sha256(_KEY_ENCODER.encode(values)).digest()[:16]


def _as_bytes(array: Any) -> tuple[str, bytes]:
    return array.dtype.str, array.tobytes()


def _as_part_of_key(value: Any) -> object:
    """Convert a type that msgspec does not know. An array may be large, so it is hashed where it lies."""
    if isinstance(value, Path):
        return os.fsencode(value)
    if isinstance(value, partial):
        return value.func.__qualname__, value.args, value.keywords
    if isinstance(value, str):  # Markup is a subclass of str.
        return str(value)
    if isinstance(value, range):
        return list(value)
    return value.dtype.str, hashlib.sha256(value.ravel()).digest()


_ENCODER = msgspec.msgpack.Encoder(enc_hook=_as_bytes)
_KEY_ENCODER = msgspec.msgpack.Encoder(enc_hook=_as_part_of_key)


def _as_array(_kind: type, packed: tuple[str, bytes]) -> object:
    import numpy

    element_type, data = packed
    return numpy.frombuffer(data, element_type)
