# SPDX-License-Identifier: LGPL-3.0-or-later
"""Whether host memory suits an image. The library itself sees only a number of bytes."""

from __future__ import annotations

import operator
import struct
from collections.abc import Sequence

from . import _memory, _types
from ._memory import Memory
from ._raw import Raw, get_number

# The host's numbers for each type of channel. Any other type is packed into unsigned integers.
_CHANNELS = {
    Raw.SNORM_INT8: ("char",), Raw.SIGNED_INT8: ("char",),
    Raw.SNORM_INT16: ("short",), Raw.SIGNED_INT16: ("short",), Raw.SIGNED_INT32: ("int",),
    Raw.UNORM_INT16: ("ushort",), Raw.UNSIGNED_INT16: ("ushort",), Raw.UNSIGNED_INT32: ("uint",),
    Raw.UNORM_INT8: ("uchar",), Raw.UNSIGNED_INT8: ("uchar",),
    Raw.HALF_FLOAT: ("half", "ushort"), Raw.FLOAT: ("float",),
}
_PACKED = ("ushort", "uint")

# The numbers of a color to fill with, where they are not floats.
_COLORS = {
    **dict.fromkeys((Raw.SIGNED_INT8, Raw.SIGNED_INT16, Raw.SIGNED_INT32), "int"),
    **dict.fromkeys((Raw.UNSIGNED_INT8, Raw.UNSIGNED_INT16, Raw.UNSIGNED_INT32), "uint"),
}


def _get_channel_type(image: Raw.Image) -> int:
    data = image.get_info_bytes(None, Raw.IMAGE_FORMAT, Raw.Info.IMAGE).get_data()
    return int(struct.unpack("=2I", data)[1])


def _get_scalar(data: Memory) -> str:
    """The type of the data's numbers, or "" for structs and bytes, which may stand for any."""
    scalar = _types.of_view(_memory.view_of(data)).scalar if _memory.has_buffer(data) else ""
    return "" if scalar == "uchar" else scalar


def check_channels(image: Raw.Image, data: Memory) -> None:
    scalar = _get_scalar(data)
    if scalar and scalar not in (wanted := _CHANNELS.get(_get_channel_type(image), _PACKED)):
        raise TypeError(f"The image has {' or '.join(wanted)}, but the host's data has {scalar}")


def check_color(image: Raw.Image, color: Memory) -> None:
    scalar = _get_scalar(color)
    if scalar and scalar != (wanted := _COLORS.get(_get_channel_type(image), "float")):
        raise TypeError(f"A color for this image is a {wanted}4, but this one has {scalar}")


def check_pixels(image: Raw.Image, data: Memory) -> None:
    """For all the pixels. With its sides swapped, an array would still have the right size."""
    check_channels(image, data)
    shape = (_memory.has_buffer(data) and memoryview(data).shape) or ()
    if len(shape) < 2:
        return

    sides = tuple(side for param in (Raw.IMAGE_WIDTH, Raw.IMAGE_HEIGHT, Raw.IMAGE_DEPTH)
                  if (side := get_number(image, param, Raw.Info.IMAGE)) > 1)
    if shape[:len(sides)] == sides != shape[:len(sides)][::-1]:
        raise ValueError(f"The host's data has the shape {shape}; for this image it must start "
                         f"with {sides[::-1]}, since the width comes last")


def measure(image: Raw.Image, region: Sequence[int], row_pitch: int, slice_pitch: int) -> int:
    """The bytes of host memory that a transfer of the region reaches."""
    width, height, depth = map(operator.index, region)
    width *= get_number(image, Raw.IMAGE_ELEMENT_SIZE, Raw.Info.IMAGE)

    # Drivers differ in which pitch they put between the images of a 1D array.
    if get_number(image, Raw.MEM_TYPE, Raw.Info.MEMOBJ) == Raw.MEM_OBJECT_IMAGE1D_ARRAY:
        row_pitch = max(row_pitch, slice_pitch)
    return _memory.extent((0, 0, 0), (width, height, depth), row_pitch, slice_pitch)


def new(ctx: Raw.Context, order: int, type: int, kind: int, sides: Sequence[int],
        pixels: Memory) -> Raw.Image:
    desc = Raw.ImageDesc()
    desc.image_type = kind
    desc.image_width, desc.image_height, desc.image_depth = map(operator.index, sides)
    image = Raw.Image.new_with_format(ctx, Raw.MEM_READ_WRITE, order, type, desc)

    # Unlike the creation of an image, a write checks the number of bytes.
    if pixels is not None:
        devices = map(ctx.get_device, range(ctx.get_num_devices()))
        device = next(d for d in devices if d.query("image_support").unpack())
        queue = Raw.Queue.new(ctx, device, 0)
        image.write(queue, pixels)
        queue.finish()
    return image
