# SPDX-License-Identifier: LGPL-3.0-or-later
"""The operations on arrays. Each keyword that is not an option names a variable of the text."""

from __future__ import annotations

import operator
import re
import struct
from typing import Any, NamedTuple

from gi.repository import GLib, GObject

from . import _memory, _types
from ._arguments import read_value
from ._raw import Raw, get_number
from ._types import BY_NAME, DType, Element

_WORD = re.compile(r"[\w.]+")
_INTEGER = re.compile(r"(\d+|0[xX][\da-fA-F]+)[uUlL]*")


class Whole(NamedTuple):
    """An array that the text indexes freely, and that may have any length."""

    array: Raw.Array


class Struct(NamedTuple):
    """One struct, with the name that the prelude gives its type."""

    name: str
    value: _memory.Memory


def _pack(element: Element, value: Any) -> Raw.Vector:
    """A vector of this type, from one number for all its elements or from a number for each."""
    numbers = value.tolist() if hasattr(value, "tolist") else value
    if not hasattr(numbers, "__len__"):
        numbers = [numbers] * element.width
    elif (len(numbers), element.width) == (3, 4):
        numbers = [*numbers, 0]
    try:
        return Raw.Vector.new(element.name, struct.pack(element.format, *numbers))
    except (struct.error, OverflowError) as error:
        raise ValueError(f"{value!r} is not a value of the type {element}") from error


def _is_python_float(value: Any) -> bool:
    """NumPy's float64 is a subclass."""
    return type(value) is float


def _is_ulong(literal: str) -> bool:
    digits = literal.lower().rstrip("ul")
    suffix = literal[len(digits):].lower()
    value = int(digits, 16 if digits.startswith("0x") else 10)
    return value >= 2**63 or ("u" in suffix and ("l" in suffix or value >= 2**32))


def _result_type(dtype: DType) -> Element | None:
    if _types.is_bool(dtype):
        raise TypeError("The result cannot be a bool, to which a device does not convert; use an "
                        "integer type")
    return None if dtype is None else _types.of_dtype(dtype)


class _Arguments:
    """The names and values that the library takes, and the type of each variable."""

    def __init__(self, variables: dict[str, Any], count: int | None, prelude: str | None,
                 result: Element | None) -> None:
        self.names: list[str] = []
        self.values: list[Any] = []
        self.types: dict[str, Element] = {}

        # Python's integers are of a signed type, whatever their values.
        self._naturals = {name for name, value in variables.items()
                          if isinstance(value, int) and value >= 0}

        for name, value in variables.items():
            if not _is_python_float(value):
                self._add(name, value)

        # As in NumPy, a Python float takes the precision of the other operands.
        scalars = {element.scalar for element in (*self.types.values(), result) if element}
        floating = BY_NAME["float" if "float" in scalars and "double" not in scalars else "double"]
        for name, value in variables.items():
            if _is_python_float(value):
                self._append(name, _pack(floating, value), floating)

        if count is not None:
            self._append("CCL_COUNT", GObject.Value(GObject.TYPE_UINT64, operator.index(count)))
        if prelude is not None:
            self._append("CCL_PRELUDE", prelude)

    def _append(self, name: str, value: Any, element: Element | None = None) -> None:
        self.names.append(name)
        self.values.append(value)
        if element is not None:
            self.types[name.removesuffix("[]")] = element

    def _add(self, name: str, value: Any) -> None:
        if isinstance(value, Whole):
            name, value = name + "[]", value.array

        if isinstance(value, Raw.Array):
            self._append(name, value, value._element)
        elif isinstance(value, GObject.Object):
            self._append(name, value)
        elif isinstance(value, int):
            element = BY_NAME["long" if value < 2**63 else "ulong"]
            self._append(name, _pack(element, value), element)
        elif isinstance(value, Struct):
            data = GLib.Bytes.new(_memory.view_of(value.value).tobytes())
            self._append(f"{value.name} {name}", data, Element("", 0, data.get_size()))
        else:
            self._add_memory(name, value)

    def _add_memory(self, name: str, value: _memory.Memory) -> None:
        try:
            view = _memory.view_of(value)
            element, data = read_value(view)
            if not element.scalar or _types.is_untyped(view):
                raise TypeError("A struct needs the name of its type, from CCL.Struct()")
            if element.scalar == "half":
                raise TypeError("A text cannot compute with half; convert it to float32")
        except TypeError as error:
            raise TypeError(f"Cannot use a {type(value).__name__} as '{name}': {error}") from None
        self._append(name, Raw.Vector.new(element.name, data), element)

    def widest_floating(self) -> Element:
        """A double where the device has them, since a float counts exactly only up to 2^24."""
        for value in self.values:
            queue = value.get_queue() if isinstance(value, Raw.Array) else value
            if isinstance(queue, Raw.Queue):
                config = get_number(queue.get_device(), Raw.DEVICE_DOUBLE_FP_CONFIG,
                                    Raw.Info.DEVICE)
                return BY_NAME["double" if config else "float"]
        return BY_NAME["float"]  # the library refuses a call without a queue

    def infer_result(self, text: str) -> Element:
        """A type in which the text's value loses no fraction. Only the compiler knows its own."""
        types = self.types.values()
        if all(element.scalar for element in types):
            if any(element.is_floating for element in types):
                return self.widest_floating()

            literals = [word for word in _WORD.findall(text)
                        if word not in self.types and word != "i"]
            if all(map(_INTEGER.fullmatch, literals)):
                if all(t.scalar != "ulong" for t in types) and not any(map(_is_ulong, literals)):
                    return BY_NAME["long"]

                # Neither type holds both a negative value and one from 2^63.
                if "-" not in text and "~" not in text and all(
                        t.scalar.startswith("u") or name in self._naturals
                        for name, t in self.types.items()):
                    return BY_NAME["ulong"]
        raise TypeError("Cannot tell the type of the result; give it with dtype=")

    def reduce(self, result: Element, first: Any, combine: str | None, text: str) -> Any:
        if not result.scalar:
            raise TypeError("The result must be a number or a vector")
        data: GLib.Bytes = Raw.Array.reduce_to_bytes(_pack(result, first), combine, text,
                                                     self.names, self.values)
        numbers = struct.unpack(result.format, data.get_data())
        return numbers if result.width > 1 else numbers[0]


def _element_of(out: Any) -> Element:
    if not isinstance(out, Raw.Array):
        raise TypeError(f"The output must be a CCL.Array, not a {type(out).__name__}")
    element: Element = out._element
    return element


def each(text: str, /, *, count: int | None = None, prelude: str | None = None,
         **variables: Any) -> None:
    """Runs the statements for each i."""
    args = _Arguments(variables, count, prelude, None)
    Raw.Array.each(text, args.names, args.values)


def sum(text: str, /, *, dtype: DType = None, count: int | None = None, prelude: str | None = None,
        **variables: Any) -> Any:
    """Adds the text's values, and returns a number, or a tuple for a vector."""
    result = _result_type(dtype)
    args = _Arguments(variables, count, prelude, result)
    return args.reduce(result or args.infer_result(text), 0, None, text)


def reduce(combine: str, text: str, first: Any, /, *, dtype: DType = None, count: int | None = None,
           prelude: str | None = None, **variables: Any) -> Any:
    """Combines the first value with the text's, by an associative expression in a and b."""
    result = _result_type(getattr(first, "dtype", None) if dtype is None else dtype)
    if dtype is None and result is not None:  # it may be a vector
        result = read_value(_memory.view_of(first))[0]

    args = _Arguments(variables, count, prelude, result)
    if result is None and _is_python_float(first):
        result = args.widest_floating()
    elif result is None:
        result = args.infer_result(text)
        if result.is_floating:
            raise TypeError(f"The first value {first!r} is not a float, as a variable is; make it "
                            "one, or give the type of the result with dtype=")
    return args.reduce(result, first, combine, text)


def reduce_into(out: Raw.Array, text: str, /, *, combine: str | None = None,
                count: int | None = None, prelude: str | None = None, **variables: Any) -> None:
    """Like sum(), or like reduce() from what is there, into an array of one. It does not wait."""
    args = _Arguments(variables, count, prelude, _element_of(out))
    Raw.Array.reduce(out, combine, text, args.names, args.values)


def scan(out: Raw.Array, text: str, /, *, exclusive: bool = False, combine: str | None = None,
         initial: str | None = None, count: int | None = None, prelude: str | None = None,
         **variables: Any) -> None:
    """Sets the array to the running totals of the text's values."""
    args = _Arguments(variables, count, prelude, _element_of(out))
    flags = Raw.ScanFlags.EXCLUSIVE if exclusive else Raw.ScanFlags.INCLUSIVE
    Raw.Array.scan(out, flags, combine, initial, text, args.names, args.values)


def select(out: Raw.Array, value: str, condition: str, /, *, count: int | None = None,
           prelude: str | None = None, **variables: Any) -> int:
    """Puts in the array the values for which the condition holds, and returns their number."""
    args = _Arguments(variables, count, prelude, _element_of(out))
    selected: int = Raw.Array.select(out, value, condition, args.names, args.values)[1]
    return selected


def histogram(counts: Raw.Array, text: str, /, *, count: int | None = None,
              prelude: str | None = None, **variables: Any) -> None:
    """Sets element b of the array to the number of i whose text is b."""
    args = _Arguments(variables, count, prelude, _element_of(counts))
    Raw.Array.histogram(counts, text, args.names, args.values)
