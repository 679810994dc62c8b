#!/usr/bin/env python3
# SPDX-License-Identifier: LGPL-3.0-or-later
"""Arrays on the device and their operations, compared with NumPy's. Prints TAP."""

import re
import subprocess
import sys
import unittest

import numpy as np
from numpy.testing import assert_array_equal
from support import CCL, EXAMPLES, check, fails, run_tests

BODY = np.dtype([("mass", np.float32), ("id", np.int32)])
PRELUDE = "typedef struct { float mass; int id; } Body;"


def copy(f, values, dtype):
    return CCL.Array.new_copy(f.queue, np.array(values, dtype))


def require_doubles(f):
    if not any(f.device.get_info_bytes(None, CCL.DEVICE_DOUBLE_FP_CONFIG,
                                       CCL.Info.DEVICE).get_data()):
        raise unittest.SkipTest("the device has no doubles")


def test_round_trips(f):
    rng = np.random.default_rng(1)
    for code, name in dict(i1="char", u1="uchar", i2="short", u2="ushort", i4="int", u4="uint",
                           i8="long", u8="ulong", q="long", f4="float", f8="double").items():
        for n in (0, 1, 37):
            host = np.frombuffer(rng.bytes(n * np.dtype(code).itemsize), code)
            array = CCL.Array.new_copy(f.queue, host)
            back = np.asarray(array)
            check.assertEqual((array.get_element_type(), len(array)), (name, n))
            check.assertEqual((back.dtype, array.dtype), (host.dtype, host.dtype))
            check.assertEqual(back.tobytes(), host.tobytes())
    check.assertEqual(np.asarray(copy(f, [1], np.int8), np.float64).dtype, np.float64)


def test_bools(f):
    host = np.array([10, 20, 30])
    mask = copy(f, [True, False, True], bool)
    assert_array_equal(host[np.asarray(mask)], [10, 30])
    check.assertEqual((mask[1:].dtype, np.asarray(mask[:0]).dtype), (bool, bool))

    mask = CCL.Array.new(f.queue, bool, 3)
    CCL.each("mask[i] = i", mask=mask)
    for back in (np.asarray(mask), mask.read(np.empty(3, bool))):
        check.assertEqual(back.tobytes(), b"\0\1\1")
    assert_array_equal(mask.read(np.empty(3, np.uint8)), [0, 1, 2])

    # 256 would be false.
    check.assertRaisesRegex(TypeError, "bool", CCL.sum, "mask[i]", mask=mask, dtype=bool)
    check.assertRaisesRegex(TypeError, "bool", CCL.reduce, "a || b", "256", np.False_, mask=mask)


def test_dtypes_in_other_byte_order(f):
    buffer = f.buffer("i", [1, 2])
    for dtype in (np.dtype(np.int32).newbyteorder(), BODY.newbyteorder()):
        for function, args in ((CCL.Array.new, (dtype, 1)), (CCL.Array.new_copy, (bytes(8), dtype)),
                               (CCL.Array.new_for_buffer, (dtype, buffer))):
            check.assertRaisesRegex(ValueError, "byte order", function, f.queue, *args)


def test_types_must_match(f):
    x = CCL.Array.new(f.queue, np.float32, 4)
    for host in (np.ones(4, np.int32), np.ones(2), np.ones(16, np.uint8), np.ones(2, BODY)):
        for call in (x.write, x.read, lambda data: x.write_typed("float", 0, data),
                     lambda data: CCL.Array.new_copy(f.queue, data, np.float32),
                     lambda data: CCL.Array.new_copy_typed(f.queue, "float", 0, data)):
            check.assertRaisesRegex(TypeError, "The array has float, but", call, host)
    fails(CCL.ErrorCode.ARGS, "5 elements", x.write, np.ones(5, np.float32))
    assert_array_equal(np.asarray(x), [0] * 4)

    x.write(np.float32([1, 2]).tobytes())
    assert_array_equal(np.asarray(x), [1, 2, 0, 0])

    for dtype in (np.float16, np.complex64, "int8", "float32", "U3", (np.float32, 3), None):
        check.assertRaises(TypeError, CCL.Array.new, f.queue, dtype, 1)
    check.assertRaises(TypeError, CCL.Array.new_copy, f.queue, [1, 2])


def test_slices(f):
    host = np.arange(10, dtype=np.int32)
    x = CCL.Array.new_copy(f.queue, host)
    for part in (slice(3, 7), slice(-2, None), slice(None, 99), slice(7, 3), slice(99, None)):
        assert_array_equal(np.asarray(x[part]), host[part])
    CCL.each("x[i] = -1", x=x[8:])
    assert_array_equal(np.asarray(x)[7:], [7, -1, -1])
    for index in (0, slice(None, None, 2)):
        check.assertRaisesRegex(TypeError, "step of 1", x.__getitem__, index)

    shared = CCL.Array.new_for_buffer(f.queue, np.uint32, x.get_buffer())
    check.assertEqual(np.asarray(shared)[-1], 2**32 - 1)


def test_vectors(f):
    host = np.arange(8, dtype=np.float32).reshape(2, 4)
    x = CCL.Array.new_copy(f.queue, host, "float4")
    CCL.each("x[i] = x[i].wzyx + v", x=x, v=np.float32([1, 0, 0, 0]))
    assert_array_equal(np.asarray(x), [[4, 2, 1, 0], [8, 6, 5, 4]])
    check.assertEqual(CCL.sum("x[i]", x=x, dtype=(np.float32, 4)), (12, 8, 6, 4))
    fails(CCL.BUILD_PROGRAM_FAILURE, "float4", lambda: CCL.sum("x[i]", x=x))
    with check.assertRaisesRegex(ValueError, "Rows of 3"):
        CCL.Array.new_copy(f.queue, np.ones((4, 3), np.float32), "float4")


def test_structs(f):
    host = np.array([(1.5, 7), (2.5, 3)], BODY)
    bodies = CCL.Array.new_copy(f.queue, host, name="Body")
    CCL.each("bodies[i].mass += sun.mass", bodies=bodies, sun=CCL.Struct("Body", host[0]),
             prelude=PRELUDE)
    copy(f, [1, 0], np.int32).sort(bodies)
    assert_array_equal(np.asarray(bodies), np.array([(4, 3), (3, 7)], BODY))
    assert_array_equal(np.asarray(bodies[1:])["id"], [7])

    with check.assertRaisesRegex(TypeError, "The array has"):
        bodies.write(np.zeros(2, [("id", np.int32), ("mass", np.float32)]))
    with check.assertRaisesRegex(TypeError, "CCL.Struct"):
        CCL.each("", bodies=bodies, sun=host[0])
    with check.assertRaisesRegex(TypeError, "dtype="):
        CCL.sum("bodies[i].mass", bodies=bodies, prelude=PRELUDE)


def test_numbers(f):
    x, y = copy(f, [1, 2], np.float32), copy(f, [10, 20], np.float32)
    for a in (2.5, np.float32(2.5), 2, np.int16(3)):
        CCL.each("y[i] += a * x[i]", y=y, a=a, x=x)
    assert_array_equal(np.asarray(y), [20, 40])

    out = CCL.Array.new(f.queue, np.uint64, 1)
    CCL.each("out[i] = big - sizeof (small) - sizeof (n)", out=out, big=2**64 - 1,
             small=np.int16(0), n=0)
    assert_array_equal(np.asarray(out), [np.uint64(2**64 - 11)])

    check.assertRaises(ValueError, CCL.each, "y[i] = a", y=y, a=2**64)
    check.assertRaises(ValueError, CCL.each, "y[i] = a", y=y, a=1e300)
    check.assertRaisesRegex(TypeError, "'x'", CCL.each, "y[i] = x[i]", y=y, x=np.ones(100))
    check.assertRaisesRegex(TypeError, "'x'", CCL.each, "y[i] = x[i]", y=y, x=[1, 2])
    check.assertRaisesRegex(TypeError, "half", CCL.each, "y[i] = a", y=y, a=np.float16(1))
    check.assertRaises(TypeError, CCL.each, "y[i] = count[i]", y=y, count=x)
    fails(CCL.BUILD_PROGRAM_FAILURE, "'z'", lambda: CCL.each("y[i] = z", y=y))


def test_doubles(f):
    require_doubles(f)
    y = CCL.Array.new(f.queue, np.float64, 1)
    CCL.each("y[i] = a * x[i]", y=y, a=0.1, x=copy(f, [1], np.float32))
    check.assertEqual(CCL.sum("y[i]", y=y), 0.1)

    # Floats would lose the 1.
    x = copy(f, [2**24, 1], np.float32)
    check.assertEqual(CCL.sum("x[i]", x=x), 2**24 + 1)
    check.assertEqual(CCL.reduce("a + b", "x[i]", 0.5, x=x), 2**24 + 1.5)


def test_reductions(f):
    n = copy(f, [2**31 - 1, 2**31 - 1, -5], np.int32)
    check.assertEqual(CCL.sum("n[i]", n=n), 2**32 - 7)
    check.assertEqual(CCL.sum("n[i]", n=n[:0]), 0)
    check.assertEqual(CCL.reduce("min (a, b)", "n[i]", 0, n=n), -5)
    check.assertEqual(CCL.reduce("max (a, b)", "n[i]", np.int32(0), n=n), 2**31 - 1)
    check.assertEqual(CCL.sum("i * 0.5f", queue=f.queue, count=3, dtype=np.float32), 1.5)

    # An integer result would drop the fractions.
    for text in ("n[i] * 0.5f", "sqrt ((float) i)", "n[i] * 1e-1f"):
        check.assertRaisesRegex(TypeError, "dtype=", CCL.sum, text, n=n)
    x = copy(f, [0.5, 1.5], np.float32)
    check.assertRaisesRegex(TypeError, "not a float", CCL.reduce, "max (a, b)", "x[i]", 0, x=x)
    check.assertRaises(ValueError, CCL.reduce, "a + b", "n[i]", 0.5, n=n, dtype=np.int32)

    total = copy(f, [9], np.float32)
    CCL.reduce_into(total, "x[i]", x=x)
    CCL.reduce_into(total, "x[i]", x=x, combine="a * b")
    assert_array_equal(np.asarray(total), [1.5])


def test_signs_of_sums(f):
    big, n = copy(f, [2**63], np.uint64), copy(f, [-5], np.int32)
    check.assertEqual(CCL.sum("big[i] + k", big=big, k=1), 2**63 + 1)
    check.assertEqual(CCL.sum("1ul << 63", queue=f.queue, count=1), 2**63)

    # A ulong would make -5 a huge number.
    for text, more in (("n[i] * (big[i] > 0)", dict(n=n)), ("k * (big[i] > 0)", dict(k=-5)),
                       ("-5 * (big[i] > 0)", {})):
        check.assertRaisesRegex(TypeError, "dtype=", CCL.sum, text, big=big, **more)
    check.assertEqual(CCL.sum("n[i] * (big[i] > 0)", big=big, n=n, dtype=np.int64), -5)


def test_first_values(f):
    x = CCL.Array.new_copy(f.queue, np.float32([1, 2, 3, 4]), "float4")
    for first, dtype, wanted in ((np.float32([9, 0, 0]), None, (9, 2, 3, 4)),
                                 (np.array(2.5, np.float32), "float4", (2.5, 2.5, 3, 4))):
        check.assertEqual(CCL.reduce("fmax (a, b)", "x[i]", first, x=x, dtype=dtype), wanted)


def test_operations(f):
    host = np.random.default_rng(2).integers(0, 9, 100, np.int32)
    x, out = CCL.Array.new_copy(f.queue, host), CCL.Array.new(f.queue, np.int32, 100)

    CCL.scan(out, "x[i]", x=x)
    assert_array_equal(np.asarray(out), host.cumsum())
    CCL.scan(out, "x[i]", x=x, exclusive=True, combine="max (a, b)", initial="-1")
    assert_array_equal(np.asarray(out), np.maximum.accumulate([-1, *host[:-1]]))

    count = CCL.select(out, "i", "x[i] > limit", x=x, limit=4)
    assert_array_equal(np.asarray(out[:count]), np.flatnonzero(host > 4))

    counts = CCL.Array.new(f.queue, np.uint32, 9)
    CCL.histogram(counts, "x[i]", x=x)
    assert_array_equal(np.asarray(counts), np.bincount(host))
    CCL.each("out[i] = counts[x[i]]", out=out, counts=CCL.Whole(counts), x=x)
    assert_array_equal(np.asarray(out), np.bincount(host)[host])

    x.sort(flags=CCL.SortFlags.DESCENDING)
    assert_array_equal(np.asarray(x), np.sort(host)[::-1])
    check.assertRaisesRegex(TypeError, "must be a CCL.Array", CCL.scan, host, "x[i]", x=x)


def test_example(_f):
    example, side = EXAMPLES / "conjugate_gradient.py", 8
    check.assertLessEqual(len(re.findall(r"^ *[^#\s]", example.read_text(), re.M)), 20)

    line = 2 * np.eye(side) - np.eye(side, k=1) - np.eye(side, k=-1)
    matrix = np.kron(line, np.eye(side)) + np.kron(np.eye(side), line)
    output = subprocess.check_output([sys.executable, example, str(side)], text=True)
    check.assertAlmostEqual(float(output.split()[-1]),
                            np.linalg.solve(matrix, np.ones(side * side)).max(), 3)


if __name__ == "__main__":
    run_tests("numpy-arrays", globals())
