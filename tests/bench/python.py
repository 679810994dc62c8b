#!/usr/bin/env python3
# SPDX-License-Identifier: LGPL-3.0-or-later
"""Transfers and launches from Python, in turns with PyOpenCL's on the same device."""

import statistics
import sys
import time

import gi
import numpy as np
import pyopencl as cl
import pyopencl.array
import pyopencl.elementwise

gi.require_version("CCL", "3")
from gi.repository import CCL  # noqa: E402

SOURCE = """kernel void saxpy (float a, global const float *x, global float *y)
{ y[get_global_id (0)] += a * x[get_global_id (0)]; }"""
TRANSFER_TARGET = 1.2


def race(what, ours, theirs, finish, rounds, count, target=None):
    """Prints the ratio of the median rounds, and tells whether it meets the target."""
    times = {ours: [], theirs: []}
    for turn in range(rounds + 1):
        for run in (ours, theirs) if turn % 2 else (theirs, ours):
            start = time.perf_counter()
            for _ in range(count):
                run()
            finish()
            times[run].append(1e6 * (time.perf_counter() - start) / count)

    # The first round warms up.
    coracle, peer = (statistics.median(times[run][1:]) for run in (ours, theirs))
    met = target is None or coracle <= target * peer
    verdict = "" if target is None else f"at most {target}: {'met' if met else 'MISSED'}"
    label = f"{what} ({coracle:.1f} to {peer:.1f} us)"
    print(f"  {label:46} {coracle / peer:9.3f} times PyOpenCL {verdict}", flush=True)
    return met


def race_transfers(queue, peer, finish):
    host = np.random.default_rng(1).random(8 << 20, np.float32)
    back, peer_back = np.zeros_like(host), np.zeros_like(host)
    buffer = CCL.Buffer.new(queue.get_context(), CCL.MEM_READ_WRITE, host.nbytes)
    peer_buffer = cl.Buffer(peer.context, cl.mem_flags.READ_WRITE, host.nbytes)
    array, peer_array = CCL.Array.new_copy(queue, host), cl.array.to_device(peer, host)

    met = [race(what, ours, theirs, finish, 101, 1, TRANSFER_TARGET) for what, ours, theirs in [
        ("Write 32 MiB", lambda: buffer.write(queue, host),
         lambda: cl.enqueue_copy(peer, peer_buffer, host)),
        ("Read 32 MiB", lambda: buffer.read(queue, back),
         lambda: cl.enqueue_copy(peer, peer_back, peer_buffer)),
        ("Array.new_copy", lambda: CCL.Array.new_copy(queue, host),
         lambda: cl.array.to_device(peer, host)),
        ("numpy.asarray", lambda: np.asarray(array), peer_array.get),
    ]]
    for result in (back, peer_back, array):
        np.testing.assert_array_equal(np.asarray(result), host)
    return all(met)


def race_launches(queue, peer, finish):
    ones, rounds, count = np.ones(64, np.float32), 41, 500
    x, y = (CCL.Array.new_copy(queue, ones) for _ in range(2))
    kernel = CCL.Kernel.new_from_source(queue.get_context(), SOURCE, "saxpy")

    # PyOpenCL's fastest launch: the types are declared, and the buffers are bare.
    peer_x, peer_y = (cl.array.to_device(peer, ones) for _ in range(2))
    peer_args = (2.0, peer_x.data, peer_y.data)
    peer_kernel = cl.Program(peer.context, SOURCE).build().saxpy
    peer_kernel.set_scalar_arg_dtypes([np.float32, None, None])
    peer_each = cl.elementwise.ElementwiseKernel(peer.context, "float a, float *x, float *y",
                                                 "y[i] += a * x[i]")

    race("A launch", lambda: kernel(queue, 64, 2.0, x, y),
         lambda: peer_kernel(peer, (64,), None, *peer_args), finish, rounds, count)
    race("CCL.each", lambda: CCL.each("y[i] += a * x[i]", y=y, a=2.0, x=x),
         lambda: peer_each(2.0, peer_x, peer_y), finish, rounds, count)
    for result in (np.asarray(y), peer_y.get()):
        np.testing.assert_array_equal(result, ones + 2 * 2 * (rounds + 1) * count)


def main():
    queue = CCL.Queue.new_default()
    name, driver = (queue.get_device().query(key).unpack() for key in ("name", "driver_version"))
    peer = cl.CommandQueue(cl.Context([next(
        device for platform in cl.get_platforms() for device in platform.get_devices()
        if (device.name, device.driver_version) == (name, driver))]))
    print(f"On {name}, driver {driver}, with PyOpenCL {cl.VERSION_TEXT}")

    def finish():
        queue.finish()
        peer.finish()

    met = race_transfers(queue, peer, finish)
    race_launches(queue, peer, finish)
    return 0 if met else 1


if __name__ == "__main__":
    sys.exit(main())
