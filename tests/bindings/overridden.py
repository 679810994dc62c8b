#!/usr/bin/env python3
# SPDX-License-Identifier: LGPL-3.0-or-later
"""Usage: overridden.py GIR

Checks that each call that takes bytes has an override, without which PyGObject would make one byte
of each item of an array. An override must also keep the names of the parameters. Prints TAP.
"""

import inspect
import sys
import xml.etree.ElementTree as ET

from gir import CORE, list_functions, type_name
from support import CCL

# The overrides call this themselves.
EXEMPT = {"Vector.new"}


def takes_memory(parameter):
    name = type_name(parameter)
    return parameter.get("direction") != "out" and (
        name in ("guint8", "GLib.Bytes") or parameter.get("name") in ("ptr", "host_ptr"))


def list_calls(namespace):
    """Yields the name, the function and the names of the parameters."""
    for parent, node in list_functions(namespace):
        parameters = node.findall(f"{CORE}parameters/{CORE}parameter")
        if any(map(takes_memory, parameters)):
            owner = CCL if parent is namespace else getattr(CCL, parent.get("name"))
            lengths = {array.get("length") for array in node.iter(CORE + "array")}
            yield (f"{parent.get('name')}.{node.get('name')}", getattr(owner, node.get("name")),
                   [p.get("name") for i, p in enumerate(parameters) if str(i) not in lengths])


def main():
    calls = [call for call in list_calls(ET.parse(sys.argv[1]).find(CORE + "namespace"))
             if call[0] not in EXEMPT]
    assert len(calls) > 25

    print(f"1..{len(calls)}")
    for number, (name, function, parameters) in enumerate(calls, 1):
        good = inspect.isfunction(function) and parameters == [
            key for key in inspect.signature(function).parameters if key != "self"]
        print("ok" if good else "not ok", number, f"/overridden/{name}")


if __name__ == "__main__":
    main()
