# SPDX-License-Identifier: LGPL-3.0-or-later
"""What the tests from Python share."""

import gc
import os
import subprocess
import traceback
import unittest
from array import array
from pathlib import Path

import gi

gi.require_version("CCL", "3")
from gi.repository import CCL, GLib  # noqa: E402

HERE = Path(__file__).resolve().parent
EXAMPLES = HERE.parent.parent / "examples" / "bindings"
check = unittest.TestCase()


class Fixture:
    def __init__(self):
        self.device = CCL.Device.new_matching(None)
        self.ctx = CCL.Context.new_for_devices([self.device])
        self.queue = CCL.Queue.new(self.ctx, self.device, 0)
        self.program = CCL.Program.load(self.ctx, str(HERE / "kernels.cl"), None)
        self.saxpy = self.program.get_kernel("saxpy")

    def buffer(self, code, values):
        return CCL.Buffer.new_copy(self.ctx, array(code, values).tobytes())

    def read(self, code, memory):
        return array(code, memory.read_bytes(self.queue).get_data()).tolist()


def fails(code, text, function, *args):
    domain = CCL.error_quark() if isinstance(code, CCL.ErrorCode) else CCL.ocl_error_quark()
    with check.assertRaises(GLib.Error) as caught:
        function(*args)
    check.assertIn(text, caught.exception.message)
    check.assertTrue(caught.exception.matches(domain, code), caught.exception)


def check_example(command, no_device):
    check.assertEqual(subprocess.check_output(command), b"12.5 25 37.5 50\n")
    run = subprocess.run([*command, "abacus"], capture_output=True)
    check.assertEqual(run.returncode, no_device)
    check.assertRegex(run.stderr, b"^No .*'abacus'")


def run_tests(group, names):
    """Gives a fixture to each function called test_*, and prints TAP."""
    os.environ["LANGUAGE"] = "C"
    fixture = [Fixture()]

    def nothing_is_left():
        fixture.clear()
        gc.collect()
        check.assertTrue(CCL.Wrapper.memcheck())

    steps = [(name[5:], lambda test=test: test(fixture[0])) for name, test in names.items()
             if name.startswith("test_")]
    steps.append(("nothing_is_left", nothing_is_left))
    print(f"1..{len(steps)}")
    for number, (name, step) in enumerate(steps, 1):
        try:
            step()
            print(f"ok {number} /{group}/{name}", flush=True)
        except unittest.SkipTest as reason:
            print(f"ok {number} /{group}/{name} # SKIP {reason}", flush=True)
        except Exception:
            traceback.print_exc()
            print(f"not ok {number} /{group}/{name}", flush=True)
