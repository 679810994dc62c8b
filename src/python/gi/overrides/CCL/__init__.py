# SPDX-License-Identifier: LGPL-3.0-or-later
"""PyGObject's overrides for Coracle. It loads them on `from gi.repository import CCL`.

A method keeps the parameters, and their names, of the one that it replaces.
"""

from __future__ import annotations

import builtins
import contextlib
import functools
import operator
import weakref
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any

from gi.overrides import override
from gi.repository import GLib

from . import _arguments, _images, _memory, _types
from ._arguments import Shape
from ._memory import Memory, address_of, as_bytes, as_gbytes
from ._operations import Struct, Whole, each, histogram, reduce, reduce_into, scan, select, sum
from ._raw import Raw, get_number
from ._types import DType, Element

__all__ = [
    "Array", "Buffer", "Device", "Event", "Image", "Kernel", "Loader", "Pinned", "Program", "Queue",
    "Struct", "Svm", "Symbol", "Whole", "binary_foreach_device", "binary_inspect", "each",
    "histogram", "reduce", "reduce_into", "scan", "select", "sum",
]

Triple = Sequence[int]


def _read(source: Any, queue: Queue, offset: int, data: Memory) -> Memory:
    view = _memory.in_place(data, writable=True)
    Raw.read_to_address(source, queue, operator.index(offset), address_of(view), view.nbytes)
    return data


def _write(target: Any, queue: Queue, offset: int, data: Memory) -> bool:
    view = _memory.readable(data)
    Raw.write_from_address(target, queue, operator.index(offset), address_of(view), view.nbytes)
    return True


def _has_ended(event: Event) -> bool:
    return get_number(event, Raw.EVENT_COMMAND_EXECUTION_STATUS, Raw.Info.EVENT) <= Raw.COMPLETE


def _enqueue(submit: Callable[[Any], Event], blocking: bool, ptr: Memory, writable: bool,
             measure: Callable[[], int]) -> Event:
    """Gives a transfer the address of its host memory, and keeps that until it has ended."""
    if _memory.is_address(ptr):
        return submit(ptr)

    view = _memory.in_place(ptr, writable)
    _memory.require_size(view, measure())
    event = submit(address_of(view))
    if not blocking:
        _memory.lend(view, lambda: _has_ended(event))
    return event


class _LinearTransfers:
    """What buffers and shared virtual memory have in common."""

    _raw: Any

    def read(self, queue: Queue, data: Memory) -> Memory:
        """Fills the data from the start of this memory, and returns it."""
        return _read(self, queue, 0, data)

    def read_at(self, queue: Queue, offset: int, data: Memory) -> Memory:
        return _read(self, queue, offset, data)

    def write(self, queue: Queue, data: Memory) -> bool:
        return _write(self, queue, 0, data)

    def write_at(self, queue: Queue, offset: int, data: Memory) -> bool:
        return _write(self, queue, offset, data)

    def write_bytes(self, queue: Queue, bytes: Memory) -> bool:
        if isinstance(bytes, GLib.Bytes):
            return self._raw.write_bytes(self, queue, bytes)
        return _write(self, queue, 0, bytes)

    def enqueue_read(self, queue: Queue, blocking: bool, offset: int, size: int,
                     ptr: Memory = None, wait: None = None) -> Event:
        return _enqueue(
            lambda at: self._raw.enqueue_read(self, queue, blocking, offset, size, at, wait),
            blocking, ptr, True, lambda: size)

    def enqueue_write(self, queue: Queue, blocking: bool, offset: int, size: int,
                      ptr: Memory = None, wait: None = None) -> Event:
        return _enqueue(
            lambda at: self._raw.enqueue_write(self, queue, blocking, offset, size, at, wait),
            blocking, ptr, False, lambda: size)

    def enqueue_fill(self, queue: Queue, pattern: Memory, offset: int, size: int,
                     wait: None = None) -> Event:
        return self._raw.enqueue_fill(self, queue, as_bytes(pattern), offset, size, wait)


@override
class Buffer(_LinearTransfers, Raw.Buffer):
    _raw = Raw.Buffer

    @staticmethod
    def new(ctx: Raw.Context, flags: int, size: int, host_ptr: Memory = None) -> Buffer:
        if _memory.is_address(host_ptr):
            return Raw.Buffer.new(ctx, flags, size, host_ptr)

        # A driver may write to lent memory whatever the flags say, as the host can ask it to.
        lent = flags & Raw.MEM_USE_HOST_PTR
        view = _memory.in_place(host_ptr, writable=True) if lent else _memory.readable(host_ptr)
        _memory.require_size(view, size)
        buffer = Raw.Buffer.new(ctx, flags, size, address_of(view))
        if lent:
            _memory.lend(view, buffer.watch_release().is_cancelled)
        return buffer

    @staticmethod
    def new_copy(ctx: Raw.Context, data: Memory) -> Buffer:
        view = _memory.readable(data)
        return Buffer.new(ctx, Raw.MEM_READ_WRITE | Raw.MEM_COPY_HOST_PTR, view.nbytes, view)

    def fill(self, queue: Queue, pattern: Memory) -> bool:
        return Raw.Buffer.fill(self, queue, as_bytes(pattern))

    @contextlib.contextmanager
    def map(self, queue: Queue, flags: int) -> Iterator[memoryview]:
        """Maps the buffer for the length of a `with` block."""
        mapping = Raw.Buffer.map(self, queue, flags)
        view = _memory.view_at(mapping, *mapping.get_data())
        if not flags & (Raw.MAP_WRITE | Raw.MAP_WRITE_INVALIDATE_REGION):
            view = view.toreadonly()
        memory = weakref.ref(view.obj)
        del mapping
        try:
            yield view
        finally:
            with contextlib.suppress(BufferError):
                view.release()

        # A transfer that has ended may still hold the view.
        _memory.collect()

        # A kernel would not see what the host wrote.
        if memory() is not None:
            raise BufferError("Cannot unmap the buffer: an array or a view still uses its memory. "
                              "Delete that before the end of the block")

    def enqueue_read_rect(self, queue: Queue, blocking: bool, buffer_origin: Triple,
                          host_origin: Triple, region: Triple, buffer_row_pitch: int,
                          buffer_slice_pitch: int, host_row_pitch: int, host_slice_pitch: int,
                          ptr: Memory = None, wait: None = None) -> Event:
        return _enqueue(
            lambda at: Raw.Buffer.enqueue_read_rect(
                self, queue, blocking, buffer_origin, host_origin, region, buffer_row_pitch,
                buffer_slice_pitch, host_row_pitch, host_slice_pitch, at, wait),
            blocking, ptr, True,
            lambda: _memory.extent(host_origin, region, host_row_pitch, host_slice_pitch))

    def enqueue_write_rect(self, queue: Queue, blocking: bool, buffer_origin: Triple,
                           host_origin: Triple, region: Triple, buffer_row_pitch: int,
                           buffer_slice_pitch: int, host_row_pitch: int, host_slice_pitch: int,
                           ptr: Memory = None, wait: None = None) -> Event:
        return _enqueue(
            lambda at: Raw.Buffer.enqueue_write_rect(
                self, queue, blocking, buffer_origin, host_origin, region, buffer_row_pitch,
                buffer_slice_pitch, host_row_pitch, host_slice_pitch, at, wait),
            blocking, ptr, False,
            lambda: _memory.extent(host_origin, region, host_row_pitch, host_slice_pitch))


@override
class Svm(_LinearTransfers, Raw.Svm):
    _raw = Raw.Svm


@override
class Image(Raw.Image):
    @staticmethod
    def new_2d(ctx: Raw.Context, order: int, type: int, width: int, height: int,
               pixels: Memory = None) -> Image:
        return _images.new(ctx, order, type, Raw.MEM_OBJECT_IMAGE2D, (width, height, 0), pixels)

    @staticmethod
    def new_3d(ctx: Raw.Context, order: int, type: int, width: int, height: int, depth: int,
               pixels: Memory = None) -> Image:
        return _images.new(ctx, order, type, Raw.MEM_OBJECT_IMAGE3D, (width, height, depth), pixels)

    def read(self, queue: Queue, data: Memory) -> Memory:
        """Fills the data with all the pixels, and returns it."""
        _images.check_pixels(self, data)
        return _read(self, queue, 0, data)

    def write(self, queue: Queue, data: Memory) -> bool:
        _images.check_pixels(self, data)
        return _write(self, queue, 0, data)

    def write_bytes(self, queue: Queue, bytes: Memory) -> bool:
        if isinstance(bytes, GLib.Bytes):
            return Raw.Image.write_bytes(self, queue, bytes)
        return self.write(queue, bytes)

    def enqueue_read(self, queue: Queue, blocking: bool, origin: Triple, region: Triple,
                     row_pitch: int, slice_pitch: int, ptr: Memory = None,
                     wait: None = None) -> Event:
        _images.check_channels(self, ptr)
        return _enqueue(
            lambda at: Raw.Image.enqueue_read(self, queue, blocking, origin, region, row_pitch,
                                              slice_pitch, at, wait),
            blocking, ptr, True, lambda: _images.measure(self, region, row_pitch, slice_pitch))

    def enqueue_write(self, queue: Queue, blocking: bool, origin: Triple, region: Triple,
                      row_pitch: int, slice_pitch: int, ptr: Memory = None,
                      wait: None = None) -> Event:
        _images.check_channels(self, ptr)
        return _enqueue(
            lambda at: Raw.Image.enqueue_write(self, queue, blocking, origin, region, row_pitch,
                                               slice_pitch, at, wait),
            blocking, ptr, False, lambda: _images.measure(self, region, row_pitch, slice_pitch))

    def enqueue_fill(self, queue: Queue, color: Memory, origin: Triple, region: Triple,
                     wait: None = None) -> Event:
        _images.check_color(self, color)
        return Raw.Image.enqueue_fill(self, queue, as_bytes(color), origin, region, wait)


@override
class Pinned(Raw.Pinned):
    def get_data(self) -> memoryview:
        """The memory, which lives as long as any view of it."""
        return _memory.view_at(self, *Raw.Pinned.get_data(self))


@override
class Symbol(Raw.Symbol):
    def read(self, queue: Queue, offset: int, data: Memory) -> Memory:
        """Fills the data from a part of the variable, and returns it."""
        return _read(self, queue, offset, data)

    def write(self, queue: Queue, offset: int, data: Memory) -> bool:
        return _write(self, queue, offset, data)

    def write_bytes(self, queue: Queue, bytes: Memory) -> bool:
        return _write(self, queue, 0, bytes)


@override
class Array(Raw.Array):
    # NumPy's type, where the library knows less: of a struct the size, and a bool as a uchar.
    _dtype: Any = None

    @staticmethod
    def new(queue: Queue, dtype: DType, n: int, *, name: str | None = None) -> Array:
        """An array of zeros. A text knows the type of a struct by its name."""
        element = _types.of_dtype(dtype)
        array = Raw.Array.new_typed(queue, _name(element, name), element.size, operator.index(n))
        return array._with_dtype(dtype)

    @staticmethod
    def new_for_buffer(queue: Queue, dtype: DType, buffer: Buffer, *,
                       name: str | None = None) -> Array:
        element = _types.of_dtype(dtype)
        array = Raw.Array.new_for_buffer_typed(queue, _name(element, name), element.size, buffer)
        return array._with_dtype(dtype)

    @staticmethod
    def new_copy(queue: Queue, data: Memory, dtype: DType = None, *,
                 name: str | None = None) -> Array:
        """A flat copy. A dtype converts nothing: it groups numbers, or gives a type to bytes."""
        view = _memory.view_of(data)
        element = _types.of_view(view) if dtype is None else _types.of_dtype(dtype)
        array = Array._allocate(queue, _name(element, name), element.size, view.nbytes)
        array._with_dtype(getattr(data, "dtype", None) if dtype is None else dtype).write(data)
        return array

    @staticmethod
    def new_copy_typed(queue: Queue, type: str | None, element_size: int, data: Memory) -> Array:
        array = Array._allocate(queue, type, element_size, _memory.view_of(data).nbytes)
        array.write(data)
        return array

    @staticmethod
    def _allocate(queue: Queue, type: str | None, element_size: int, size: int) -> Array:
        """Saves writing zeros. OpenCL has no empty buffers."""
        if size == 0:
            return Raw.Array.new_typed(queue, type, element_size, 0)
        buffer = Raw.Buffer.new(queue.get_context(), Raw.MEM_READ_WRITE, size, None)
        return Raw.Array.new_for_buffer_typed(queue, type, element_size, buffer)

    def _with_dtype(self, dtype: DType) -> Array:
        if dtype is not None and (not self._element.scalar or _types.is_bool(dtype)):
            import numpy

            self._dtype = numpy.dtype(dtype)
        return self

    @functools.cached_property
    def _element(self) -> Element:
        known = _types.BY_NAME.get(self.get_element_type())
        return known or Element("", 0, self.get_element_size())

    @property
    def dtype(self) -> Any:
        """NumPy's type for an element."""
        return _types.to_dtype(self._element) if self._dtype is None else self._dtype

    def _check_type(self, data: Memory) -> None:
        view, ours = _memory.view_of(data), self._element
        if _types.is_untyped(view):
            return

        theirs, fields = _types.of_view(view), getattr(data, "dtype", None)
        if ours.scalar != theirs.scalar or (not ours.scalar and ours.size != theirs.size):
            raise TypeError(f"The array has {ours}, but the host's data has {theirs}")
        if not ours.scalar and self._dtype is not None and fields is not None \
                and fields != self._dtype:
            raise TypeError(f"The array has {self._dtype}, but the host's data has {fields}")
        if ours.width > 1 and view.shape and view.ndim > 1 and view.shape[-1] % ours.width:
            raise ValueError(f"Rows of {view.shape[-1]} numbers do not divide into {ours}")

    def read(self, data: Memory) -> Memory:
        """Fills the data, which has the array's type, from the first elements, and returns it."""
        self._check_type(data)
        _read(self, self.get_queue(), 0, data)
        _memory.normalize_bools(data)
        return data

    def write(self, data: Memory) -> bool:
        """Writes the first elements from the data, which has the array's type."""
        self._check_type(data)
        return _write(self, self.get_queue(), 0, data)

    def write_typed(self, type: str | None, element_size: int, data: Memory) -> bool:
        Raw.Array.write_typed(self, type, element_size, b"")  # checks the type
        return self.write(data)

    def slice(self, first: int, n: int) -> Array:
        part = Raw.Array.slice(self, operator.index(first), operator.index(n))
        return part._with_dtype(self._dtype)

    def sort(self, values: Array | None = None, flags: int = Raw.SortFlags.ASCENDING) -> bool:
        return Raw.Array.sort(self, values, flags)

    def __len__(self) -> int:
        return self.get_length()

    def __getitem__(self, part: builtins.slice) -> Array:
        indices = range(len(self))[part]
        if not isinstance(indices, range) or indices.step != 1:
            raise TypeError("An array on a device takes only slices with a step of 1; copy it to "
                            "the host with numpy.asarray()")
        return self.slice(indices.start, len(indices))

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> Any:
        import numpy

        if copy is False:
            raise ValueError("An array on a device cannot be read without a copy")
        host = _read(self, self.get_queue(), 0, numpy.empty(len(self), self.dtype))
        _memory.normalize_bools(host)
        return host if dtype is None else host.astype(dtype, copy=False)


def _name(element: Element, name: str | None) -> str | None:
    """The name by which the library knows the type."""
    if name is not None and (element.scalar or name in _types.BY_NAME):
        raise TypeError(f"Cannot give the name '{name}' to {element}")
    if element.scalar == "half":
        raise TypeError("An array cannot have elements of half; view them as ushort")
    return element.name or name


_arguments.PLAIN.update((Array, Buffer, Image, Svm))


@override
class Kernel(Raw.Kernel):
    def __call__(self, queue: Queue, shape: Shape | Raw.Range, *args: Any, padded: bool = False,
                 local: Shape | None = None, offset: Shape | None = None) -> None:
        """Launches the kernel. The shape is a number, up to three of them, or a CCL.Range."""
        Raw.Kernel.launch(self, queue, _arguments.make_range(shape, padded, local, offset),
                          _arguments.convert(args))

    def launch(self, queue: Queue, range: Raw.Range, args: Iterable[Any]) -> bool:
        return Raw.Kernel.launch(self, queue, range, _arguments.convert(args))

    def launch_full(self, queue: Queue, range: Raw.Range, args: Iterable[Any],
                    wait: Sequence[Event] | None = None) -> Event:
        return Raw.Kernel.launch_full(self, queue, range, _arguments.convert(args), wait)

    def launch_on_team(self, team: Raw.Team, range: Raw.Range, args: Iterable[Any]) -> bool:
        return Raw.Kernel.launch_on_team(self, team, range, _arguments.convert(args))

    def tune(self, queue: Queue, range: Raw.Range, args: Iterable[Any], flags: int = 0,
             budget_ms: int = 0) -> Raw.Range:
        return Raw.Kernel.tune(self, queue, range, _arguments.convert(args), flags, budget_ms)

    def set_exec_info(self, param: int, value: Memory) -> bool:
        return Raw.Kernel.set_exec_info(self, param, as_bytes(value))


@override
class Queue(Raw.Queue):
    def finish(self) -> bool:
        try:
            return Raw.Queue.finish(self)
        finally:
            _memory.collect()


@override
class Event(Raw.Event):
    def wait_sync(self) -> bool:
        try:
            return Raw.Event.wait_sync(self)
        finally:
            _memory.collect()


@override
class Device(Raw.Device):
    def accepts_binary(self, data: Memory) -> bool:
        return Raw.Device.accepts_binary(self, as_bytes(data))


@override
class Loader(Raw.Loader):
    def add_bytes(self, bytes: Memory, name: str | None = None) -> None:
        Raw.Loader.add_bytes(self, None if bytes is None else as_gbytes(bytes), name)

    def set_constant(self, id: int, value: Memory) -> None:
        Raw.Loader.set_constant(self, id, as_bytes(value))


@override
class Program(Raw.Program):
    @staticmethod
    def load_bytes(ctx: Raw.Context, bytes: Memory, options: str | None = None) -> Program:
        return Raw.Program.load_bytes(ctx, as_gbytes(bytes), options)

    @staticmethod
    def new_from_il(ctx: Raw.Context, data: Memory) -> Program:
        return Raw.Program.new_from_il(ctx, as_bytes(data))

    def pack_bundle(self, base: Memory, flags: int) -> GLib.Bytes:
        return Raw.Program.pack_bundle(self, None if base is None else as_gbytes(base), flags)


def binary_inspect(data: Memory) -> GLib.Variant:
    return Raw.binary_inspect(as_bytes(data))


def binary_foreach_device(data: Memory, func: Callable[..., bool], *user_data: Any) -> bool:
    return Raw.binary_foreach_device(as_bytes(data), func, *user_data)
