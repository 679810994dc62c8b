#!/usr/bin/env python3
# SPDX-License-Identifier: LGPL-3.0-or-later
"""Calling a kernel, with Python's and NumPy's values. Prints TAP."""

import enum

import numpy as np
from numpy.testing import assert_array_equal
from support import CCL, check, fails, run_tests

PARAMS = np.dtype([("count", np.int32), ("scale", np.float32)])
INTEGERS = (np.int8, np.uint8, np.int16, np.uint16, np.int32, np.uint32, np.int64, np.uint64)


def echo(f, **changes):
    out = CCL.Array.new(f.queue, np.uint64, 7)
    args = dict(u=0, l=0, ul=0, flag=0, maybe=None, p=np.zeros((), PARAMS),
                v=np.zeros(4, np.int32), scratch=CCL.LocalMemory(16)) | changes
    f.program.get_kernel("echo")(f.queue, 1, out, *args.values())
    return dict(zip(args, np.asarray(out).tolist()))


def test_numbers(f):
    x = CCL.Array.new_copy(f.queue, np.ones(1, np.float32))
    for a in (2.5, 3, True, 2**40, np.float16(2.5), np.float32(0.1), np.float64(0.1), np.True_,
              np.array(2.5), np.array(2.5, np.float32), *(kind(100) for kind in INTEGERS)):
        y = CCL.Array.new(f.queue, np.float32, 1)
        f.saxpy(f.queue, 1, a, x, y)
        assert_array_equal(np.asarray(y), [np.float32(a)])

    for kind in INTEGERS:
        low, high = np.iinfo(kind).min, np.iinfo(kind).max
        for convert in (kind, int):
            result = echo(f, l=convert(low), ul=convert(high))
            check.assertEqual((result["l"], result["ul"]), (low % 2**64, high))
    check.assertEqual(echo(f, u=2**31)["u"], 2**31)
    check.assertEqual(echo(f, u=enum.IntEnum("Mode", "FAST EXACT").EXACT)["u"], 2)


def test_wrong_numbers(f):
    for changes in [dict(u=2**32), dict(u=np.int8(-1)), dict(u=np.float32(0.5)), dict(l=2**63),
                    dict(ul=-2**40), dict(flag=np.uint16(256))]:
        fails(CCL.ErrorCode.ARGS, "exactly", lambda: echo(f, **changes))
    check.assertRaises(OverflowError, echo, f, ul=2**64)
    check.assertRaises(OverflowError, echo, f, l=-2**63 - 1)
    check.assertRaisesRegex(TypeError, "no type", echo, f, u=np.complex64(1))
    with check.assertRaisesRegex(ValueError, "byte order"):
        echo(f, u=np.array(1, np.dtype("u4").newbyteorder()))


def test_vectors(f):
    check.assertEqual(echo(f, v=np.int32([1, 2, 3, 4]))["v"], 4)
    check.assertEqual(echo(f, v=np.arange(8, dtype=np.int32)[::2])["v"], 6)
    check.assertEqual(echo(f, v=np.int32([1, 2, 3, 4]).tobytes())["v"], 4)

    # The first three have the size of an int4.
    for wrong in (np.ones(4, np.float32), np.ones(4, np.uint32), np.ones(2, np.int64),
                  np.ones(4, np.int64), np.ones(2, np.int32)):
        fails(CCL.ErrorCode.ARGS, "argument 7", lambda: echo(f, v=wrong))

    kernel = CCL.Kernel.new_from_source(
        f.ctx, "kernel void k (global float *out, float3 v) { vstore3 (v, 0, out); }", "k")
    out = CCL.Array.new(f.queue, np.float32, 3)
    kernel(f.queue, 1, out, np.float32([1, 2, 3]))
    assert_array_equal(np.asarray(out), [1, 2, 3])


def test_structs(f):
    records = np.array([(6, 7), (2, 4)], PARAMS)
    check.assertEqual(echo(f, p=records[1])["p"], 8)
    check.assertEqual(echo(f, p=records[:1])["p"], 42)
    check.assertRaisesRegex(TypeError, "not a vector or a struct", echo, f, p=records)
    fails(CCL.ErrorCode.ARGS, "has 8 bytes", lambda: echo(f, p=np.zeros((), "i4,f8")))


def test_host_arrays_are_refused(f):
    y = CCL.Array.new(f.queue, np.float32, 4)
    for n in (1, 100):
        with check.assertRaisesRegex(TypeError, "Array.new_copy"):
            f.saxpy(f.queue, 1, 1, np.ones(n, np.float32), y)
    for n in (2, 4):
        fails(CCL.ErrorCode.ARGS, "argument 1", f.saxpy, f.queue, 1, 1, np.ones(n, np.float32), y)
    fails(CCL.ErrorCode.ARGS, "an array of int", f.saxpy, f.queue, 4, 1,
          CCL.Array.new(f.queue, np.int32, 4), y)


def test_shapes(f):
    out = CCL.Array.new(f.queue, np.uint64, 6)

    def launch(shape, **options):
        f.program.get_kernel("shape")(f.queue, shape, out, **options)
        return np.asarray(out).tolist()

    for shape in (6, np.uint8(6), (6,), [6, 1], np.array([6, 1, 1]), CCL.Range.new([6])):
        check.assertEqual(launch(shape, local=None)[:2], [6, 1])
    check.assertEqual(launch((5, 3), padded=True, local=(4, 2), offset=7), [8, 4, 4, 2, 7, 0])
    check.assertEqual(launch((5, 3))[4:], [0, 0])

    check.assertRaises(TypeError, launch, 2.5)
    check.assertRaises(TypeError, launch, (4, 2.5))
    check.assertRaises(OverflowError, launch, -1)
    check.assertRaisesRegex(TypeError, "new_padded", launch, CCL.Range.new([6]), padded=True)
    fails(CCL.ErrorCode.ARGS, "not 4", launch, (1, 1, 1, 1))


def test_other_launches(f):
    x, y = (CCL.Buffer.new_copy(f.ctx, np.ones(2, np.float32)) for _ in range(2))
    both, args = CCL.Range.new([2]).with_local([1]), [np.float32(2), x, y]
    f.saxpy.launch(f.queue, f.saxpy.tune(f.queue, both, args), args)
    f.saxpy.launch_full(f.queue, both, args).wait_sync()
    parts = [CCL.Part(buffer, CCL.PartKind.SPLIT, 4, 0) for buffer in (x, y)]
    f.saxpy.launch_on_team(CCL.Team.new(f.ctx, 0), both, [np.int64(2), *parts])
    check.assertEqual(f.read("f", y), [7, 7])


if __name__ == "__main__":
    run_tests("numpy-launch", globals())
