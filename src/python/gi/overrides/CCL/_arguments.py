# SPDX-License-Identifier: LGPL-3.0-or-later
"""From Python's values to the ranges and arguments of a launch."""

from __future__ import annotations

import functools
import operator
import struct
from collections.abc import Iterable
from typing import Any, SupportsIndex, Union

from gi.repository import GLib, GObject

from . import _memory, _types
from ._raw import Raw

Shape = Union[SupportsIndex, Iterable[SupportsIndex]]


def _sizes(shape: Any) -> tuple[int, ...]:
    if type(shape) is int:
        return (shape,)
    return tuple(map(operator.index, shape if isinstance(shape, Iterable) else [shape]))


@functools.lru_cache(maxsize=256)
def _new_range(sizes: tuple[int, ...], padded: bool) -> Raw.Range:
    return Raw.Range.new_padded(sizes) if padded else Raw.Range.new(sizes)


def make_range(shape: Any, padded: bool, local: Shape | None, offset: Shape | None) -> Raw.Range:
    if not isinstance(shape, Raw.Range):
        shape = _new_range(_sizes(shape), padded)
    elif padded:
        raise TypeError("Make a padded range with Range.new_padded()")
    if local is not None:
        shape = shape.with_local(_sizes(local))
    return shape if offset is None else shape.with_offset(_sizes(offset))


def read_value(view: memoryview) -> tuple[_types.Element, bytes]:
    """The type and bytes of a number, a vector or one struct."""
    element, count = _types.of_view(view), view.nbytes // max(view.itemsize, 1)
    if view.ndim == 0 or (not element.scalar and count == 1):
        return element, view.tobytes()

    # A vector of three has the size of one of four.
    if element.scalar and view.ndim == 1 and count in (3, *_types.WIDTHS):
        vector = _types.BY_NAME[f"{element.scalar}{4 if count == 3 else count}"]
        return vector, view.tobytes().ljust(vector.size, b"\0")
    raise TypeError(f"A host array of the shape {view.shape} is not a vector or a struct; copy it "
                    "to the device with CCL.Array.new_copy()")


def _convert_integer(value: int) -> Any:
    """PyGObject would make any integer a gint."""
    if -0x8000_0000 <= value <= 0x7FFF_FFFF:
        return value
    if not -2**63 <= value < 2**64:
        raise OverflowError(f"{value} does not fit in 64 bits")
    return GObject.Value(GObject.TYPE_INT64 if value < 2**63 else GObject.TYPE_UINT64, value)


def _convert(value: Any) -> Any:
    if isinstance(value, GObject.Object):
        return value
    if isinstance(value, int):
        return _convert_integer(int(value))  # PyGObject does not know an IntEnum
    if isinstance(value, float):
        return float(value)
    if not _memory.has_buffer(value):
        return value  # the library takes it, or says why not

    view = _memory.view_of(value)
    if _types.is_untyped(view):
        return GLib.Bytes.new(view.tobytes())

    element, data = read_value(view)
    if element.width == 1:
        return _convert(struct.unpack(element.format, data)[0])
    return Raw.Vector.new(element.name, data) if element.scalar else GLib.Bytes.new(data)


# The commonest types that PyGObject converts rightly by itself.
PLAIN: set[type] = {float, bool, type(None), Raw.LocalMemory}


def convert(args: Iterable[Any]) -> list[Any]:
    return [value if type(value) in PLAIN else _convert(value) for value in args]
