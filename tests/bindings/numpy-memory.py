#!/usr/bin/env python3
# SPDX-License-Identifier: LGPL-3.0-or-later
"""NumPy's arrays as the host's memory. Prints TAP."""

import ctypes
import gc
import time
import tracemalloc
import unittest
import weakref

import numpy as np
from numpy.testing import assert_array_equal
from support import CCL, check, fails, run_tests

FLOATS = np.array([0.5, 1.5, 2.5, 3.5], np.float32)
FLOATS.flags.writeable = False


def read(f, memory, dtype=np.float32):
    return np.frombuffer(memory.read_bytes(f.queue).get_data(), dtype)


def check_transfers(f, memory):
    memory.write(f.queue, FLOATS)
    assert_array_equal(read(f, memory), FLOATS)
    memory.write_at(f.queue, np.int64(4), np.float32(7))
    memory.write_bytes(f.queue, FLOATS[3:])
    memory.enqueue_write(f.queue, True, 8, 4, FLOATS)
    memory.enqueue_fill(f.queue, np.float32(-1), 12, 4)

    host = np.empty(4, np.float32)
    check.assertIs(memory.read(f.queue, host), host)
    assert_array_equal(host, [3.5, 7, 0.5, -1])
    memory.read_at(f.queue, 8, host[:2])
    memory.enqueue_read(f.queue, False, 0, 4, host[3:]).wait_sync()
    assert_array_equal(host, [0.5, -1, 0.5, 3.5])
    memory.read(f.queue, host[:0])

    for transfer in (memory.enqueue_read, memory.enqueue_write):
        with check.assertRaisesRegex(ValueError, "needs 16 bytes of host memory, and has 12"):
            transfer(f.queue, True, 0, 16, host[1:])


def test_buffer(f):
    buffer = CCL.Buffer.new_copy(f.ctx, FLOATS)
    assert_array_equal(read(f, buffer), FLOATS)
    buffer.fill(f.queue, FLOATS[:2])
    assert_array_equal(read(f, buffer), [0.5, 1.5] * 2)
    check_transfers(f, buffer)

    fails(CCL.INVALID_VALUE, "32 bytes", buffer.write, f.queue, np.zeros(4))
    fails(CCL.INVALID_VALUE, "32 bytes", buffer.read, f.queue, np.zeros(4))
    with check.assertRaisesRegex(ValueError, "needs 32 bytes"):
        CCL.Buffer.new(f.ctx, CCL.MEM_COPY_HOST_PTR, 32, FLOATS)


def test_svm(f):
    if f.device.get_opencl_version() < 200 or not any(f.device.get_info_bytes(
            None, CCL.DEVICE_SVM_CAPABILITIES, CCL.Info.DEVICE).get_data()):
        raise unittest.SkipTest("the device has no shared virtual memory")
    svm = CCL.Svm.new(f.ctx, 0, 16, 0)
    check_transfers(f, svm)
    address, _ = svm.enqueue_map(f.queue, True, CCL.MAP_READ, 4, 4, None)
    check.assertEqual(ctypes.c_float.from_address(address).value, 7)
    svm.enqueue_unmap(f.queue, address, None).wait_sync()


def test_no_copy(f):
    host = np.ones(1 << 20, np.float32)
    host.flags.writeable = False
    back = np.zeros_like(host)

    tracemalloc.start()
    buffer = CCL.Buffer.new_copy(f.ctx, host)
    buffer.write(f.queue, host)
    buffer.enqueue_write(f.queue, False, 0, host.nbytes, host)
    buffer.read(f.queue, back)
    CCL.Array.new_copy(f.queue, host).read(back)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    f.queue.finish()

    check.assertLess(peak, host.nbytes // 8)
    assert_array_equal(back, host)


def test_layouts(f):
    grid = np.arange(24, dtype=np.int16).reshape(4, 6)
    for host in (grid, grid.T, grid[::-1], grid[:, ::2], grid[1:3, 2:], np.asfortranarray(grid),
                 np.broadcast_to(grid[0], (3, 6))):
        buffer = CCL.Buffer.new_copy(f.ctx, host)
        assert_array_equal(read(f, buffer, np.int16), host.ravel())
        assert_array_equal(np.asarray(CCL.Array.new_copy(f.queue, host)), host.ravel())

    buffer = CCL.Buffer.new_copy(f.ctx, grid)
    for call in (lambda: buffer.read(f.queue, grid.T),
                 lambda: buffer.read(f.queue, grid[:, ::2]),
                 lambda: buffer.enqueue_write(f.queue, False, 0, 4, grid[::-1]),
                 lambda: CCL.Buffer.new(f.ctx, CCL.MEM_USE_HOST_PTR, 4, grid.T)):
        check.assertRaisesRegex(ValueError, "contiguous", call)


def test_read_only(f):
    buffer = CCL.Buffer.new_copy(f.ctx, np.zeros(4, np.float32))
    for host in (FLOATS, bytes(16)):
        for call in (lambda: buffer.read(f.queue, host),
                     lambda: buffer.enqueue_read(f.queue, True, 0, 16, host),
                     lambda: CCL.Array.new(f.queue, np.float32, 4).read(host),
                     lambda: CCL.Buffer.new(f.ctx, CCL.MEM_USE_HOST_PTR, 16, host)):
            check.assertRaisesRegex(TypeError, "read-only", call)


def test_unusable_types(f):
    buffer, swapped = CCL.Buffer.new_copy(f.ctx, bytes(64)), np.dtype("f4").newbyteorder()
    for dtype, error, text in [(swapped, ValueError, "byte order"),
                               ([("a", "i4"), ("b", swapped)], ValueError, "byte order"),
                               (object, TypeError, "Python objects"),
                               ([("a", "i8"), ("b", object)], TypeError, "Python objects")]:
        host = np.zeros(2, dtype)
        for call in (buffer.write, buffer.read, buffer.fill, CCL.Array.new_copy):
            check.assertRaisesRegex(error, text, call, f.queue, host)

    # The names of fields are not codes.
    buffer.write(f.queue, np.array([(1, 2)], [("O", "i4"), ("<>!", "i4")]))
    assert_array_equal(read(f, buffer, np.int32)[:2], [1, 2])


def test_transfer_keeps_memory(f):
    gate, size = CCL.user_event_new(f.ctx), 1 << 20
    buffer = CCL.Buffer.new(f.ctx, 0, size)
    source, target, growing = np.full(size, 7, np.uint8), np.zeros(size, np.uint8), bytearray(4)
    watched = [weakref.ref(source), weakref.ref(target)]

    f.queue.enqueue_wait([gate])
    try:
        buffer.enqueue_write(f.queue, False, 0, size, source)
        buffer.enqueue_read(f.queue, False, 0, size, target)
        buffer.enqueue_read(f.queue, False, 0, 4, growing)
        del source, target
        f.queue.gc()
        gc.collect()
        check.assertTrue(all(ref() is not None for ref in watched))
        check.assertRaises(BufferError, growing.extend, bytes(size))
    finally:
        CCL.user_event_set_status(gate, CCL.COMPLETE)
    f.queue.finish()

    check.assertTrue(all(ref() is None for ref in watched))
    growing.append(8)
    check.assertEqual(list(growing), [7, 7, 7, 7, 8])
    check.assertTrue((read(f, buffer, np.uint8) == 7).all())


def test_buffer_keeps_memory(f):
    host = FLOATS.copy()
    watched = weakref.ref(host)
    buffer = CCL.Buffer.new(f.ctx, CCL.MEM_USE_HOST_PTR, host.nbytes, host)
    part = buffer.new_from_region(0, 0, 8)
    del host, buffer
    f.queue.finish()
    check.assertIsNotNone(watched())
    assert_array_equal(read(f, part), FLOATS[:2])

    # A driver may release the buffer in a thread of its own.
    del part
    deadline = time.monotonic() + 10
    while watched() is not None and time.monotonic() < deadline:
        f.queue.finish()
    check.assertIsNone(watched())


def test_rectangles(f):
    grid = np.arange(12, dtype=np.int32).reshape(3, 4)
    buffer, host = CCL.Buffer.new_copy(f.ctx, np.zeros(4, np.int32)), np.zeros_like(grid)
    corner = ([0, 0, 0], [8, 1, 0], [8, 2, 1], 0, 0, 16, 0)
    buffer.enqueue_write_rect(f.queue, False, *corner, grid)
    buffer.enqueue_read_rect(f.queue, False, *corner, host)
    f.queue.finish()
    assert_array_equal(host, [[0, 0, 0, 0], [0, 0, 6, 7], [0, 0, 10, 11]])

    for transfer in (buffer.enqueue_read_rect, buffer.enqueue_write_rect):
        with check.assertRaisesRegex(ValueError, "needs 48 bytes"):
            transfer(f.queue, True, *corner, host.ravel()[1:])


def test_map(f):
    buffer = CCL.Buffer.new_copy(f.ctx, FLOATS)
    with buffer.map(f.queue, CCL.MAP_READ | CCL.MAP_WRITE) as view:
        np.frombuffer(view, np.float32)[1] += 8
    assert_array_equal(read(f, buffer), [0.5, 9.5, 2.5, 3.5])
    check.assertRaisesRegex(ValueError, "released", len, view)

    with check.assertRaisesRegex(BufferError, "still uses"):
        with buffer.map(f.queue, CCL.MAP_READ) as view:
            kept = np.frombuffer(view, np.float32)
    check.assertFalse(kept.flags.writeable)
    assert_array_equal(kept, [0.5, 9.5, 2.5, 3.5])


def test_transfer_from_a_map(f):
    source, target = CCL.Buffer.new_copy(f.ctx, FLOATS), CCL.Buffer.new_copy(f.ctx, bytes(16))
    gate = CCL.user_event_new(f.ctx)
    with source.map(f.queue, CCL.MAP_READ) as view:
        f.queue.enqueue_wait([gate])
        target.enqueue_write(f.queue, False, 0, 16, view)
        CCL.user_event_set_status(gate, CCL.COMPLETE)
        assert_array_equal(read(f, target), FLOATS)


def test_pointers_are_not_data(f):
    buffer = CCL.Buffer.new_copy(f.ctx, FLOATS)
    for kind in (ctypes.c_void_p, ctypes.c_char_p, ctypes.POINTER(ctypes.c_float)):
        pointer = FLOATS.ctypes.data_as(kind)
        check.assertRaisesRegex(TypeError, "pointer", buffer.write, f.queue, pointer)
        check.assertRaisesRegex(TypeError, "pointer", buffer.enqueue_read, f.queue, True, 0, 8,
                                pointer)
    assert_array_equal(read(f, buffer), FLOATS)


def test_pinned(f):
    host = np.frombuffer(CCL.Pinned.new(f.ctx, 16).get_data(), np.float32)
    gc.collect()
    CCL.Buffer.new_copy(f.ctx, FLOATS).enqueue_read(f.queue, False, 0, 16, host).wait_sync()
    assert_array_equal(host, FLOATS)


def test_images(f):
    if not f.device.query("image_support").unpack():
        raise unittest.SkipTest("the device has no images")
    pixels = np.arange(24, dtype=np.float32).reshape(2, 3, 4)
    image = CCL.Image.new_2d(f.ctx, CCL.RGBA, CCL.FLOAT, 3, 2, pixels)
    assert_array_equal(image.read(f.queue, np.empty_like(pixels)), pixels)

    image.write(f.queue, pixels[::-1])
    image.enqueue_fill(f.queue, FLOATS, [0, 0, 0], [1, 1, 1])
    image.enqueue_write(f.queue, False, [1, 0, 0], [1, 1, 1], 0, 0, pixels[0, 0])
    row = np.empty((3, 4), np.float32)
    image.enqueue_read(f.queue, False, [0, 0, 0], [3, 1, 1], 0, 0, row).wait_sync()
    assert_array_equal(row, [FLOATS, pixels[0, 0], pixels[1, 2]])

    with check.assertRaisesRegex(ValueError, "needs 96 bytes"):
        image.enqueue_read(f.queue, True, [0, 0, 0], [3, 2, 1], 0, 0, row)
    with check.assertRaisesRegex(TypeError, "has float, but the host's data has int"):
        image.write(f.queue, pixels.astype(np.int32))
    with check.assertRaisesRegex(TypeError, "is a float4"):
        image.enqueue_fill(f.queue, np.ones(4, np.int32), [0, 0, 0], [1, 1, 1])
    with check.assertRaisesRegex(ValueError, r"start with \(2, 3\)"):
        image.write(f.queue, pixels.reshape(3, 2, 4))
    fails(CCL.ErrorCode.ARGS, "48 bytes", CCL.Image.new_2d, f.ctx, CCL.RGBA, CCL.FLOAT, 3, 2, row)

    voxels = np.arange(96, dtype=np.uint8).reshape(4, 3, 2, 4)
    volume = CCL.Image.new_3d(f.ctx, CCL.RGBA, CCL.UNORM_INT8, 2, 3, 4, voxels)
    assert_array_equal(volume.read(f.queue, np.empty_like(voxels)), voxels)


def test_programs(f):
    loader = CCL.Loader.new(f.ctx)
    loader.add_bytes(np.frombuffer(b"constant int primes[] = { 2, 3, 5 };", np.uint32), "primes.cl")
    loader.add_variable("primes")
    program = loader.load()
    primes = program.get_symbol("primes", CCL.SymbolKind.GLOBAL_VARIABLE)
    assert_array_equal(primes.read(f.queue, 4, np.empty(2, np.int32)), [3, 5])
    fails(CCL.INVALID_OPERATION, "primes", primes.write, f.queue, 0, np.int32(7))

    bundle = bytearray(f.program.pack_bundle(None, 0).get_data())
    check.assertEqual(CCL.binary_inspect(bundle), CCL.binary_inspect(bytes(bundle)))
    check.assertIsInstance(CCL.Program.load_bytes(f.ctx, bundle).get_kernel("saxpy"), CCL.Kernel)


if __name__ == "__main__":
    run_tests("numpy-memory", globals())
