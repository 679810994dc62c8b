#!/usr/bin/env python3
# SPDX-License-Identifier: LGPL-3.0-or-later
"""Usage: python.py [VALA_EXAMPLE]

Uses the library as PyGObject gives it by itself, and as programs for 3.0 do. It runs both without
and with the overrides. Prints TAP.
"""

import ctypes
import struct
import sys
import unittest
from array import array

from gi.repository import GLib, GObject
from support import CCL, EXAMPLES, HERE, check, check_example, fails, run_tests

OVERRIDDEN = hasattr(CCL, "each")


def pack(layout, *values):
    return GLib.Bytes.new(struct.pack(layout, *values))


def test_select(f):
    devices = CCL.devsel_devices_new()
    count = f.device.ref_count()
    for _ in range(3):
        check.assertEqual(CCL.devsel_devices_new(), devices)
    check.assertEqual(f.device.ref_count(), count)

    name = f.device.query("name").unpack()
    check.assertIs(CCL.Device.new_matching(name), f.device)
    check.assertIs(f.ctx.get_device(0), f.device)
    check.assertEqual(f.device.get_info_bytes(None, CCL.DEVICE_NAME, CCL.Info.DEVICE).get_data(),
                      name.encode() + b"\0")
    ctx = CCL.Context.new_from_type(f.ctx.get_platform(), CCL.DEVICE_TYPE_ALL)
    check.assertIs(ctx.get_device(0), f.device)
    fails(CCL.ErrorCode.DEVICE_NOT_FOUND, "abacus", CCL.Device.new_matching, "abacus")
    fails(CCL.ErrorCode.DEVICE_NOT_FOUND, "without a device", CCL.Context.new_for_devices, [])


def test_launch(f):
    x, y = f.buffer("f", [1, 2, 3, 4]), f.buffer("f", [10, 20, 30, 40])
    f.saxpy.launch(f.queue, CCL.Range.new([4]), [2.5, x, y])
    check.assertEqual(f.read("f", y), [12.5, 25, 37.5, 50])
    f.saxpy.launch(f.queue, CCL.Range.new([4]), (-2, x, y))
    check.assertEqual(f.read("f", y), [10.5, 21, 31.5, 42])


def test_signature(f):
    check.assertEqual(bytes(f.saxpy.get_arg_info(1, CCL.KERNEL_ARG_NAME).value), b"x\0")


def test_every_kind_of_argument(f):
    out = f.buffer("Q", [0] * 7)
    echo, one = f.program.get_kernel("echo"), CCL.Range.new([1])
    args = [out, GObject.Value(GObject.TYPE_UINT, 2**32 - 1), float(2**40),
            GObject.Value(GObject.TYPE_UINT64, 2**64 - 1), True, None, pack("if", 6, 7),
            pack("4i", 1, 2, 3, 4), CCL.LocalMemory(16)]
    echo.launch(f.queue, one, args)
    check.assertEqual(f.read("Q", out), [2**32 - 1, 2**40, 2**64 - 1, 1, 1, 42, 4])

    # PyGObject makes every bare integer a gint. A larger one must never arrive cut short.
    with check.assertRaises(OverflowError):
        echo.launch(f.queue, one, [GObject.Object(), 2**64 if OVERRIDDEN else 2**31])


def test_wrong_arguments(f):
    x, one = f.buffer("f", [1]), CCL.Range.new([1])
    for args, text in [
        ([2.5, x], "takes 3 arguments, not 2"),
        ([], "takes 3 arguments, not 0"),
        ([x, x, x], "argument 0 (float a) cannot be a buffer"),
        ([None, x, x], "cannot be a null buffer"),
        ([1e300, x, x], "overflows"),
        ([pack("d", 1), x, x], "has 4 bytes"),
        ([2.5, 7, x], "cannot be int 7"),
        ([2.5, "x", x], "argument 1 cannot be a gchararray"),
        ([2.5, b"1234", x], "of 4 bytes" if OVERRIDDEN else "GBytes"),
        ([2.5, [1.0], x], "argument 1 cannot be a PyObject"),
        ([2.5, GObject.Object(), x], "argument 1 cannot be a GObject"),
        ([2.5, f.device, x], "the types do not match"),
    ]:
        fails(CCL.ErrorCode.ARGS, text, f.saxpy.launch, f.queue, one, args)


def test_ranges(f):
    out, shape = f.buffer("Q", [0] * 6), f.program.get_kernel("shape")
    shape.launch(f.queue, CCL.Range.new_padded([5, 3]).with_local([4, 2]).with_offset([7]), [out])
    check.assertEqual(f.read("Q", out), [8, 4, 4, 2, 7, 0])
    fails(CCL.ErrorCode.ARGS, "not 4", CCL.Range.new, [1, 2, 3, 4])
    fails(CCL.ErrorCode.ARGS, "size of 0", CCL.Range.new([2, 2]).with_local, [2, 0])
    fails(CCL.ErrorCode.ARGS, "not 0", shape.launch, f.queue, CCL.Range(), [out])


def test_tune(f):
    x, y = f.buffer("f", [1, 2]), f.buffer("f", [10, 20])
    fixed = f.saxpy.tune(f.queue, CCL.Range.new([2]).with_local([2]), [2, x, y], 0, 0)
    check.assertEqual(fixed.local[0], 2)
    tuned = f.saxpy.tune(f.queue, CCL.Range.new([2]), [2, x, y], CCL.TuneFlags.AGAIN, 1)
    f.saxpy.launch(f.queue, tuned, [2, x, y])
    check.assertEqual(f.read("f", y), [12, 24])
    fails(CCL.ErrorCode.ARGS, "takes 3", f.saxpy.tune, f.queue, tuned, [x], 0, 0)


def test_team(f):
    team, everything = CCL.Team.new(f.ctx, 0), CCL.Range.new([4])
    x, y = f.buffer("f", [1, 2, 3, 4]), f.buffer("f", [10, 20, 30, 40])
    parts = [CCL.Part(x, CCL.PartKind.SPLIT_IN, 4, 1), CCL.Part(y, CCL.PartKind.SPLIT, 4, 0)]
    f.saxpy.launch_on_team(team, everything, [2, *parts])
    check.assertEqual(f.read("f", y), [12, 24, 36, 48])
    f.saxpy.launch(f.queue, everything, [-2, *parts])
    check.assertEqual(f.read("f", y), [10, 20, 30, 40])
    fails(CCL.ErrorCode.ARGS, "argument 1", f.saxpy.launch_on_team, team, everything, [2, x, y])


def test_bytes(f):
    buffer = CCL.Buffer.new(f.ctx, CCL.MEM_READ_ONLY, 4, None)
    buffer.write(f.queue, b"a\0cd")
    buffer.write_bytes(f.queue, GLib.Bytes.new(b"x"))
    check.assertEqual(buffer.read_bytes(f.queue).get_data(), b"x\0cd")
    fails(CCL.INVALID_VALUE, "5 bytes", buffer.write, f.queue, b"12345")


def test_sequences_of_bytes(f):
    for data in ([1, 2, 255], (1, b"\2", 255), bytearray([1, 2, 255]), array("B", [1, 2, 255])):
        buffer = CCL.Buffer.new_copy(ctx=f.ctx, data=data)
        check.assertEqual(f.read("B", buffer), [1, 2, 255])
        check.assertIs(buffer.write(queue=f.queue, data=range(2)), True)
        check.assertEqual(f.read("B", buffer), [0, 1, 255])


def test_addresses(f):
    host = array("i", [0, 0])
    buffer = CCL.Buffer.new_copy(f.ctx, array("i", [5, 6]).tobytes())
    buffer.enqueue_read(f.queue, True, 0, 8, host.buffer_info()[0], None)
    check.assertEqual(host.tolist(), [5, 6])

    address, event = buffer.enqueue_map(f.queue, True, CCL.MAP_READ, 4, 4, None)
    check.assertIsInstance(event, CCL.Event)
    check.assertEqual(ctypes.c_int32.from_address(address).value, 6)
    buffer.enqueue_unmap(f.queue, address, None).wait_sync()


def test_image(f):
    if not f.device.query("image_support").unpack():
        raise unittest.SkipTest("the device has no images")
    desc = CCL.ImageDesc()
    desc.image_type, desc.image_width, desc.image_height = CCL.MEM_OBJECT_IMAGE2D, 3, 2
    image = CCL.Image.new_with_format(f.ctx, 0, CCL.RGBA, CCL.UNORM_INT8, desc)
    image.write_bytes(f.queue, GLib.Bytes.new(bytes(range(24))))
    check.assertEqual(f.read("B", image), list(range(24)))
    image.enqueue_fill(f.queue, struct.pack("4f", 1, 0, 0, 1), [0, 0, 0], [3, 2, 1], None)
    check.assertEqual(f.read("B", image), [255, 0, 0, 255] * 6)


def test_symbols(f):
    names = []
    f.program.foreach_symbol(CCL.SymbolKind.KERNEL, lambda s: names.append(s.get_name()) or True)
    check.assertEqual(names, ["echo", "saxpy", "shape"])
    check.assertEqual([kernel.ref_count() for kernel in f.program.create_kernels()], [1, 1, 1])

    loader = CCL.Loader.new(f.ctx)
    loader.add_bytes(GLib.Bytes.new(b"constant int primes[] = { 2, 3, 5 };"), "primes.cl")
    loader.add_variable("primes")
    program = loader.load()
    primes = program.get_symbol("primes", CCL.SymbolKind.GLOBAL_VARIABLE)
    check.assertEqual(f.read("i", primes), [2, 3, 5])
    fails(CCL.INVALID_OPERATION, "primes", primes.write_bytes, f.queue, pack("i", 7))
    fails(CCL.ErrorCode.SYMBOL_NOT_FOUND, "absent", program.get_symbol, "absent",
          CCL.SymbolKind.GLOBAL_VARIABLE)


def test_enums(_f):
    enums = [value for value in (getattr(CCL, name) for name in dir(CCL) if name[0].isupper())
             if isinstance(value, type) and issubclass(value, (GObject.GEnum, GObject.GFlags))]
    check.assertGreaterEqual(len(enums), 18)
    for enum in enums:
        check.assertEqual(enum.__gtype__.name, "CCL" + enum.__name__)

    # As in 3.0, where PyGObject registered all but the error codes itself.
    check.assertEqual(CCL.SymbolKind.GLOBAL_VARIABLE.value_nick, "global_variable")
    check.assertEqual(CCL.BundleFlags.NO_SOURCE.first_value_nick, "no_source")
    check.assertEqual(CCL.ErrorCode.INVALID_DATA.value_nick, "invalid-data")


def test_events(f):
    x, y = f.buffer("f", [1]), f.buffer("f", [0])
    queue = CCL.Queue.new(f.ctx, None, CCL.QUEUE_PROFILING_ENABLE)
    first = f.saxpy.launch_full(queue, CCL.Range.new([1]), [1, x, y], None)
    second = f.saxpy.launch_full(queue, CCL.Range.new([1]), [2, x, y], [first])
    queue.flush()
    f.queue.enqueue_wait([second])
    check.assertEqual(f.read("f", y), [3])
    second.wait_sync()

    prof = CCL.Prof.new()
    prof.add_queue("main", queue)
    prof.calc()
    check.assertEqual(prof.get_agg("saxpy").event_name, "saxpy")


def test_build_errors(f):
    loader = CCL.Loader.new(f.ctx)
    loader.add_bytes(GLib.Bytes.new(b"kernel void k (void)\n{ absent = 1; }"), "broken.cl")
    fails(CCL.BUILD_PROGRAM_FAILURE, "broken.cl:2", loader.load)
    for _ in range(2):
        errors = [d for d in loader.list_diagnostics() if d.severity == CCL.Severity.ERROR]
        check.assertEqual((errors[0].file, errors[0].line), ("broken.cl", 2))
    fails(CCL.INVALID_KERNEL_NAME, "saxpy", f.program.get_kernel, "daxpy")
    check.assertEqual(CCL.define_int(CCL.define_int(None, "A", 1), "B", 2).count("-D"), 2)


def test_async(f):
    loop, loaded = GLib.MainLoop(), []

    def done(_source, result):
        loop.quit()
        loaded.append(CCL.Program.load_finish(result))

    CCL.Program.load_async(f.ctx, str(HERE / "kernels.cl"), None, None, done)
    loop.run()
    check.assertIsInstance(loaded[0].get_kernel("saxpy"), CCL.Kernel)


def test_arrays(f):
    def read(of):
        return array("i", of.read_bytes().get_data()).tolist()

    x = CCL.Array.new_copy_typed(f.queue, "int", 0, array("i", [3, 1, 2]).tobytes())
    y = CCL.Array.new_typed(f.queue, "int", 0, 3)
    CCL.Array.each("y[i] = a * x[2 - i]", ["y", "a", "x[]"], [y, 10, x])
    check.assertEqual(read(y), [20, 10, 30])
    check.assertEqual(x.select("y[i]", "y[i] > 10", ["y"], [y]), (True, 2))
    check.assertEqual(read(x), [20, 30, 2])
    fails(CCL.ErrorCode.ARGS, "'x' is not an array", CCL.Array.each, "", ["y", "x"], [y, None])


if sys.argv[1:]:
    def test_vala_example(_f):
        check_example([sys.argv[1], EXAMPLES / "saxpy.cl"], 3)


if __name__ == "__main__":
    run_tests("python", globals())
