# SPDX-License-Identifier: LGPL-3.0-or-later
"""Host memory: from an object with the buffer protocol to an address, and back."""

import ctypes
import operator
import re
import sys
from collections import deque
from collections.abc import Callable, Sequence
from typing import Any

from gi.repository import GLib

# An object with the buffer protocol. Python has no type for that before 3.12.
Memory = Any

_FOREIGN_ORDER = frozenset(">!" if sys.byteorder == "little" else "<")
_FIELD_NAME = re.compile(":[^:]*:")

# The formats of ctypes' pointers, whose bytes are an address and not the data there.
_POINTER = re.compile("&|[<>][PzZ]$")


def has_buffer(data: object) -> bool:
    return bool(_check_buffer(data))


def view_of(data: Memory) -> memoryview:
    """A view of the data, if its bytes mean the same to a device."""
    view = memoryview((data.get_data() or b"") if isinstance(data, GLib.Bytes) else data)
    if len(view.format) > 1 or view.format == "O":
        if view.ndim == 0 and _POINTER.match(view.format):
            raise TypeError("A pointer has no size; pass the array that it leads to, or where a "
                            "call takes an address, an int")
        codes = _FIELD_NAME.sub("", view.format)
        if "O" in codes:
            raise TypeError("A device cannot use an array of Python objects")
        if not _FOREIGN_ORDER.isdisjoint(codes):
            raise ValueError("The data is not in this machine's byte order")
    return view


def readable(data: Memory) -> memoryview:
    """The data in C order, to be read from. It is copied only if it has gaps or another order."""
    # PyGObject itself takes any sequence, such as a list, for one of bytes.
    if isinstance(data, Sequence) and not has_buffer(data):
        data = bytes(ord(item) if isinstance(item, bytes) else item for item in data)
    view = view_of(data)
    return view if view.c_contiguous else memoryview(view.tobytes())


def in_place(data: Memory, writable: bool) -> memoryview:
    """The data itself, where a copy would not do."""
    view = view_of(data)
    if not view.c_contiguous:
        raise ValueError("The memory must be contiguous and in C order")
    if writable and view.readonly:
        raise TypeError("The memory is read-only")
    return view


def normalize_bools(data: Memory) -> None:
    """A text may store any uchar, and a bool must be 0 or 1."""
    view = memoryview(data)
    if view.format.endswith("?") and view.nbytes > 0:
        memory = view.cast("B")
        memory[:] = memory.tobytes().translate(b"\0" + b"\1" * 255)


def as_bytes(data: Memory) -> bytes:
    """The data as PyGObject needs it: from any other sequence, it makes each item one byte."""
    return data if isinstance(data, bytes) else readable(data).tobytes()


def as_gbytes(data: Memory) -> GLib.Bytes:
    return data if isinstance(data, GLib.Bytes) else GLib.Bytes.new(as_bytes(data))


def is_address(pointer: Any) -> bool:
    """Whether PyGObject itself takes this for a pointer."""
    return pointer is None or isinstance(pointer, int) or type(pointer).__name__ == "PyCapsule"


def require_size(view: memoryview, size: int) -> None:
    if view.nbytes < size:
        raise ValueError(f"The call needs {size} bytes of host memory, and has {view.nbytes}")


def extent(origin: Sequence[int], region: Sequence[int], row_pitch: int, slice_pitch: int) -> int:
    """The bytes up to the end of a rectangle, whose first dimension is in bytes."""
    x, y, z, width, height, depth, row_pitch, slice_pitch = map(
        operator.index, (*origin, *region, row_pitch, slice_pitch))
    row_pitch = row_pitch or width
    slice_pitch = slice_pitch or row_pitch * height
    return (z + depth - 1) * slice_pitch + (y + height - 1) * row_pitch + x + width


class _PyBuffer(ctypes.Structure):
    """Py_buffer, which is a part of Python's stable ABI."""

    _fields_ = [
        ("buf", ctypes.c_void_p), ("obj", ctypes.c_void_p), ("len", ctypes.c_ssize_t),
        ("itemsize", ctypes.c_ssize_t), ("readonly", ctypes.c_int), ("ndim", ctypes.c_int),
        ("format", ctypes.c_void_p), ("shape", ctypes.c_void_p), ("strides", ctypes.c_void_p),
        ("suboffsets", ctypes.c_void_p), ("internal", ctypes.c_void_p),
    ]


def _python_function(name: str, result: Any, *parameters: Any) -> Any:
    return ctypes.PYFUNCTYPE(result, *parameters)((name, ctypes.pythonapi))


_check_buffer = _python_function("PyObject_CheckBuffer", ctypes.c_int, ctypes.py_object)
_get_buffer = _python_function("PyObject_GetBuffer", ctypes.c_int, ctypes.py_object,
                               ctypes.POINTER(_PyBuffer), ctypes.c_int)
_release_buffer = _python_function("PyBuffer_Release", None, ctypes.POINTER(_PyBuffer))


def address_of(view: memoryview) -> int:
    """The address of a contiguous view, valid as long as the view."""
    exported = _PyBuffer()
    _get_buffer(view, exported, 0)
    address: int = exported.buf or 0
    _release_buffer(exported)
    return address


def view_at(owner: object, address: int, size: int) -> memoryview:
    """A view of the library's memory. It keeps the owner alive, as do all views made from it."""
    memory = (ctypes.c_ubyte * size).from_address(address)
    setattr(memory, "owner", owner)
    return memoryview(memory).cast("B")


# The memory that drivers may still use, each with a function that tells when that has ended. The
# extra reference keeps it while Python exits.
_loans: deque[tuple[memoryview, Callable[[], bool]]] = deque()
_python_function("Py_IncRef", None, ctypes.py_object)(_loans)

# A collection stops after so many loans that have not ended. The next one goes on from there.
_MOST_BUSY = 16


def lend(view: memoryview, has_ended: Callable[[], bool]) -> None:
    """Keeps the memory alive and in its place, until a collection finds that the loan has ended."""
    _loans.append((view, has_ended))
    collect()


def collect() -> None:
    busy = 0
    for _ in range(len(_loans)):
        try:
            loan = _loans.popleft()
        except IndexError:  # another thread collects too
            return

        ended = False
        try:
            ended = loan[1]()
        finally:
            if not ended:
                _loans.append(loan)
                busy += 1
        if busy == _MOST_BUSY:
            return
