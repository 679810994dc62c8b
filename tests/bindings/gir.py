# SPDX-License-Identifier: LGPL-3.0-or-later
"""Reading the library's GIR."""

CORE = "{http://www.gtk.org/introspection/core/1.0}"


def type_name(parameter):
    """The parameter's type, or that of its elements if it is an array."""
    return parameter.find(f".//{CORE}type").get("name")


def list_functions(namespace):
    """Yields the parent and the node of each function that bindings can call."""
    for parent in [namespace, *namespace]:
        for node in parent:
            if (node.tag in (CORE + "method", CORE + "constructor", CORE + "function")
                    and node.get("introspectable") != "0" and not node.get("moved-to")):
                yield parent, node
