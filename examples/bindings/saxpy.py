#!/usr/bin/env python3
# SPDX-License-Identifier: LGPL-3.0-or-later
"""Usage: saxpy.py [DEVICE]

Computes y += 2.5 * x. DEVICE is an index, cpu, gpu, or text in a device's name.
"""

import sys
from array import array
from pathlib import Path

import gi

gi.require_version("CCL", "3")
from gi.repository import CCL, GLib  # noqa: E402


def saxpy(wanted: str | None) -> list[float]:
    device = CCL.Device.new_matching(wanted)
    ctx = CCL.Context.new_for_devices([device])
    queue = CCL.Queue.new(ctx, device, 0)
    program = CCL.Program.load(ctx, str(Path(__file__).with_name("saxpy.cl")), None)

    x = CCL.Buffer.new_copy(ctx, array("f", [1, 2, 3, 4]))
    y = CCL.Buffer.new_copy(ctx, array("f", [10, 20, 30, 40]))
    program.get_kernel("saxpy")(queue, 4, 2.5, x, y)
    return y.read(queue, array("f", [0] * 4)).tolist()


if __name__ == "__main__":
    try:
        print(*(f"{value:g}" for value in saxpy(sys.argv[1] if sys.argv[1:] else None)))
    except GLib.Error as error:
        sys.exit(error.message)
