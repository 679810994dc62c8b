#!/usr/bin/env python3
# SPDX-License-Identifier: LGPL-3.0-or-later
"""Usage: empty-objects.py GIR

Gives objects made by g_object_new(), such as `CCL.Queue()`, to every function that bindings can
call. Each call may fail, log a critical or return anything, but must not crash or hang.

The calls are read from the GIR, so new ones are tested without a change here. Each parameter that
takes an object gets an empty one in turn, while the others get working ones; then they all do. A
child process makes the calls, and is started again after each crash. Prints TAP.
"""

import os
import signal
import subprocess
import sys
import tempfile
import xml.etree.ElementTree as ET
from pathlib import Path
from typing import NamedTuple

import gi
from gir import CORE, list_functions, type_name

gi.require_version("CCL", "3")
from gi.repository import CCL, Gio, GLib, GObject  # noqa: E402

C = "{http://www.gtk.org/introspection/c/1.0}"
KERNELS = str(Path(__file__).resolve().with_name("kernels.cl"))
SECONDS_PER_CALL = 60


class Call(NamedTuple):
    node: ET.Element
    owner: str  # the class or record, or "" for a plain function
    empty: dict  # from a parameter's name to the class of its empty object

    def __str__(self):
        empty = ", ".join(f"{name}={cls.__name__}()" for name, cls in self.empty.items())
        return f"{self.node.get(C + 'identifier')} ({empty})"


def visible_parameters(node):
    """The parameters that Python passes: not results, lengths of arrays or data for callbacks."""
    parameters = node.findall(f"{CORE}parameters/{CORE}parameter")
    hidden = {array.get("length") for array in node.iter(CORE + "array")}
    hidden |= {p.get(key) for p in parameters if p.get("scope") for key in ("closure", "destroy")}
    return node.findall(f"{CORE}parameters/{CORE}instance-parameter") + [
        p for i, p in enumerate(parameters) if str(i) not in hidden and p.get("direction") != "out"]


def concrete_classes(namespace, name):
    """The classes that g_object_new() can make for a parameter of the type @name."""
    classes = {node.get("name"): node for node in namespace.findall(CORE + "class")}
    if name not in classes:
        return []
    return [getattr(CCL, other) for other, node in classes.items()
            if not node.get("abstract") and issubclass(getattr(CCL, other), getattr(CCL, name))]


def list_calls(namespace):
    for parent, node in list_functions(namespace):
        owner = "" if parent is namespace else parent.get("name")
        choices = {p.get("name"): classes for p in visible_parameters(node)
                   if (classes := concrete_classes(namespace, type_name(p)))}
        for name, classes in choices.items():
            for cls in classes:
                yield Call(node, owner, {name: cls})
        if len(choices) > 1:
            yield Call(node, owner, {name: classes[0] for name, classes in choices.items()})


def make_working_objects():
    device = CCL.Device.new_matching(None)
    ctx = CCL.Context.new_for_devices([device])
    queue = CCL.Queue.new(ctx, device, CCL.QUEUE_PROFILING_ENABLE)
    program = CCL.Program.load(ctx, KERNELS, None)
    buffer = CCL.Buffer.new_copy(ctx, bytes(256))
    kernel = program.get_kernel("saxpy")
    event = kernel.launch_full(queue, CCL.Range.new([1]), [1, buffer, buffer], None)
    queue.finish()
    objects = [buffer, device, ctx, queue, program, kernel, event, ctx.get_platform(),
               program.get_symbol("saxpy", CCL.SymbolKind.KERNEL), CCL.Loader.new(ctx),
               CCL.Team.new(ctx, 0), CCL.BufferPool.new(ctx, 0), CCL.Prof.new()]
    if device.query("image_support").unpack():
        objects.append(CCL.Image.new_with_format(ctx, 0, CCL.RGBA, CCL.UNORM_INT8, image_desc()))
    return objects


def image_desc():
    desc = CCL.ImageDesc()
    desc.image_type, desc.image_width, desc.image_height = CCL.MEM_OBJECT_IMAGE2D, 2, 2
    return desc


class Caller:
    """Makes calls, with plain values for the parameters that get no empty object."""

    def __init__(self):
        self.working = make_working_objects()
        self.waiting = False
        GLib.log_set_handler("cf4ocl2", GLib.LogLevelFlags.LEVEL_CRITICAL, self.stop_waiting)

    def stop_waiting(self, *_args):
        self.waiting = False

    def make_object(self, cls):
        return next((obj for obj in self.working if isinstance(obj, cls)), None) or cls()

    def make_value(self, name):
        values = {
            "utf8": "saxpy", "filename": "kernels.cl", "gpointer": None, "Gio.Cancellable": None,
            "GLib.Bytes": GLib.Bytes.new(bytes(16)), "Range": CCL.Range.new([1]),
            "ImageDesc": image_desc(), "Gio.AsyncResult": Gio.Task(),
            "GObject.Object": self.working[0], "Vector": CCL.Vector.new("int", bytes(4)),
            "GLib.List": [1, self.working[0], self.working[0]],
        }
        if name in values:
            return values[name]
        if name == "Gio.AsyncReadyCallback":
            self.waiting = True
            return self.stop_waiting
        if name.startswith("g"):
            return 1
        if name.endswith("Func"):
            return lambda *_args: True

        cls = getattr(CCL, name)
        return self.make_object(cls) if issubclass(cls, GObject.Object) else cls(0)

    def make_argument(self, parameter, empty):
        cls, array = empty.get(parameter.get("name")), parameter.find(CORE + "array")
        if cls:
            return cls() if array is None else [cls()]
        name = type_name(parameter)
        if parameter.get("nullable") and name in ("utf8", "EventWaitList"):
            return None
        value = self.make_value(name)
        return value if array is None else [value] * int(array.get("fixed-size", 1))

    def make(self, call):
        name = call.node.get("shadows") or call.node.get("name")
        function = getattr(getattr(CCL, call.owner) if call.owner else CCL, name)
        arguments = [self.make_argument(p, call.empty) for p in visible_parameters(call.node)]
        try:
            function(*arguments)
        except GLib.Error:
            pass
        except TypeError as error:
            if "constructor returned NULL" not in str(error):
                raise
        while self.waiting:
            GLib.MainContext.default().iteration(True)


def run_child(calls, first, progress):
    """Writes the index of each call to the file @progress before making it."""
    caller = Caller()
    for index in range(first, len(calls)):
        Path(progress).write_text(str(index))
        signal.alarm(SECONDS_PER_CALL)
        caller.make(calls[index])


def find_crashes(gir, n_calls):
    """Maps the index of each call that ends the child to what the child printed last."""
    crashes, first = {}, 0
    while first < n_calls:
        with tempfile.TemporaryDirectory() as folder:
            progress = Path(folder, "progress")
            Path(folder, "kernels.cl").write_bytes(Path(KERNELS).read_bytes())
            child = subprocess.run(
                [sys.executable, Path(__file__).resolve(), gir, str(first), progress], cwd=folder,
                stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True, errors="replace")
            if child.returncode == 0:
                break
            if not progress.exists():
                sys.exit(child.stderr)
            index = int(progress.read_text())
        crashes[index] = f"status {child.returncode}\n{child.stderr[-600:]}"
        first = index + 1
    return crashes


def main():
    gir = Path(sys.argv[1]).resolve()
    namespace = ET.parse(gir).find(CORE + "namespace")
    calls = list(list_calls(namespace))
    assert len(calls) > 50

    if sys.argv[2:]:
        run_child(calls, int(sys.argv[2]), sys.argv[3])
        return

    crashes = find_crashes(gir, len(calls))
    for index, output in crashes.items():
        print(f"{calls[index]} ended with {output}", file=sys.stderr)

    classes = sorted({cls.__name__ for call in calls for cls in call.empty.values()})
    crashed = {cls.__name__ for index in crashes for cls in calls[index].empty.values()}
    print(f"1..{len(classes)}\n# {len(calls)} calls")
    for number, name in enumerate(classes, 1):
        print("not ok" if name in crashed else "ok", number, f"/empty-objects/{name}")


if __name__ == "__main__":
    os.environ.pop("G_DEBUG", None)
    main()
