# SPDX-License-Identifier: LGPL-3.0-or-later
"""OpenCL C's types, and what they are to the buffer protocol and to NumPy."""

import struct
from typing import Any, NamedTuple

from . import _memory

# OpenCL C's name for a number or a vector, or anything else that numpy.dtype() takes.
DType = Any

# The struct module's code for each number, in its standard size.
_CODES = {"char": "b", "uchar": "B", "short": "h", "ushort": "H", "int": "i", "uint": "I",
          "long": "q", "ulong": "Q", "half": "e", "float": "f", "double": "d"}
WIDTHS = (2, 4, 8, 16)

# Vectors to OpenCL, and numbers to NumPy.
_AMBIGUOUS = ("int8", "uint8", "int16", "uint16", "float16")


class Element(NamedTuple):
    """A number, a vector, or a struct of which only the size is known."""

    scalar: str  # "" for a struct
    width: int
    size: int

    @property
    def name(self) -> str:
        return self.scalar + str(self.width) if self.width > 1 else self.scalar

    @property
    def format(self) -> str:
        return f"={self.width}{_CODES[self.scalar]}"

    @property
    def is_floating(self) -> bool:
        return self.scalar in ("half", "float", "double")

    def __str__(self) -> str:
        return self.name or f"structs of {self.size} bytes"


BY_NAME = {element.name: element for element in (
    Element(scalar, width, width * struct.calcsize("=" + code))
    for scalar, code in _CODES.items() for width in (1, *WIDTHS))}

# The size of a long in a format depends on the system, and on the format's prefix.
_BY_CODE_AND_SIZE = {
    **{(code, BY_NAME[scalar].size): BY_NAME[scalar] for scalar, code in _CODES.items()},
    **{(code, size): BY_NAME[sign + scalar] for codes, sign in (("ln", ""), ("LN", "u"))
       for code in codes for size, scalar in ((4, "int"), (8, "long"))},
    ("?", 1): BY_NAME["uchar"],
    ("c", 1): BY_NAME["uchar"],
}


def of_view(view: memoryview) -> Element:
    """The type of the view's items."""
    code = view.format.lstrip("@=<>!^")
    known = _BY_CODE_AND_SIZE.get((code, view.itemsize))
    if known is not None:
        return known

    # ctypes describes a union or a packed struct as "B".
    if code.startswith("T{") or code == "B":
        return Element("", 0, view.itemsize)
    raise TypeError(f"OpenCL has no type for items of the format '{view.format}'"
                    + ("; view complex numbers as pairs of floats" if code[0] == "Z" else ""))


def is_untyped(view: memoryview) -> bool:
    """Whether these are plain bytes, which may stand for any type."""
    return isinstance(view.obj, (bytes, bytearray)) and view.format == "B"


def of_dtype(dtype: DType) -> Element:
    if dtype is None:  # NumPy would take it for float64
        raise TypeError("The type of the elements cannot be None")
    if isinstance(dtype, str):
        if dtype in _AMBIGUOUS:
            raise TypeError(f"'{dtype}' is a vector to OpenCL and a number to NumPy; pass a dtype "
                            "of NumPy's, such as numpy.int8 or (numpy.int32, 8)")
        if dtype not in BY_NAME:
            raise TypeError(f"'{dtype}' is not one of OpenCL's numbers or vectors; pass one of "
                            "those, or a dtype of NumPy's such as numpy.float32")
        return BY_NAME[dtype]

    import numpy

    # The shape of a dtype such as (numpy.float32, 4) becomes that of the array.
    sample = numpy.empty((), dtype)
    element = of_view(_memory.view_of(sample))
    if sample.ndim == 0:
        return element
    if not element.scalar or sample.ndim > 1 or sample.size not in WIDTHS:
        raise TypeError(f"A vector has 2, 4, 8 or 16 numbers, unlike {numpy.dtype(dtype)}")
    return BY_NAME[f"{element.scalar}{sample.size}"]


def is_bool(dtype: DType) -> bool:
    """The library takes it for a uchar."""
    if dtype is None or isinstance(dtype, str):
        return False

    import numpy

    return numpy.dtype(dtype).base.kind == "b"


def to_dtype(element: Element) -> Any:
    import numpy

    if not element.scalar:
        return numpy.dtype([("bytes", numpy.uint8, (element.size,))])
    number = numpy.dtype(_CODES[element.scalar]).str
    return numpy.dtype((number, element.width)) if element.width > 1 else numpy.dtype(number)
