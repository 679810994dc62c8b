#!/usr/bin/env python3
# SPDX-License-Identifier: LGPL-3.0-or-later
"""Uses the overrides with Python's own buffers, where NumPy cannot be imported. Prints TAP."""

import ctypes
import mmap
import sys
from array import array

sys.modules["numpy"] = None

from support import CCL, EXAMPLES, check, check_example, run_tests  # noqa: E402


class Params(ctypes.Structure):
    _fields_ = [("count", ctypes.c_int32), ("scale", ctypes.c_float)]


def test_buffers(f):
    buffer = CCL.Buffer.new_copy(f.ctx, (ctypes.c_float * 2)(0.5, 1.5))
    check.assertEqual(buffer.read(f.queue, array("f", [0, 0])).tolist(), [0.5, 1.5])
    with mmap.mmap(-1, 8) as pages:
        check.assertEqual(array("f", buffer.read(f.queue, pages)[:]).tolist(), [0.5, 1.5])
    buffer.write(f.queue, memoryview(array("f", [1, 2, 3, 4]))[::-2])
    check.assertEqual(f.read("f", buffer), [4, 2])
    with check.assertRaisesRegex(TypeError, "float"):
        buffer.write(f.queue, [0.5, 1.5])


def test_launch(f):
    out = f.buffer("Q", [0] * 7)
    f.program.get_kernel("echo")(f.queue, 1, out, 2**32 - 1, 2**40, 2**64 - 1, ctypes.c_uint8(9),
                                 None, Params(6, 7), array("i", [1, 2, 3, 4]), CCL.LocalMemory(16))
    check.assertEqual(f.read("Q", out), [2**32 - 1, 2**40, 2**64 - 1, 9, 1, 42, 4])


def test_arrays(f):
    x, y = CCL.Array.new_copy(f.queue, array("f", [1, 2])), CCL.Array.new(f.queue, "float", 2)
    CCL.each("y[i] += a * x[i]", y=y, a=2.5, x=x)
    check.assertEqual(y.read(array("f", [0, 0])).tolist(), [2.5, 5])
    check.assertEqual(CCL.sum("y[i]", y=y), 7.5)

    params = CCL.Array.new_copy(f.queue, (Params * 2)((1, 2), (3, 4)))
    check.assertEqual(params[1:].read((Params * 1)())[0].count, 3)


def test_example(_f):
    check_example([sys.executable, EXAMPLES / "saxpy.py"], 1)


if __name__ == "__main__":
    run_tests("without-numpy", globals())
