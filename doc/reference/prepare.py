#!/usr/bin/env python3
# SPDX-License-Identifier: LGPL-3.0-or-later
"""Usage: prepare.py GIR OUTPUT_GIR OUTPUT_PAGE HEADER...

Turns the GIR, which is written for bindings, into one that describes the C interface. It gets back
its OpenCL types and what macros return, and names in the text become links. What a GIR has no
place for goes on a page of its own.
"""

import re
import sys
import xml.etree.ElementTree as ET
from collections.abc import Iterator
from pathlib import Path

CORE = "{http://www.gtk.org/introspection/core/1.0}"
C = "{http://www.gtk.org/introspection/c/1.0}"
FRAGMENTS = {"constructor": "ctor", "method": "method", "function": "func",
             "function-macro": "func", "constant": "const"}
TYPES = {"class", "record", "enumeration", "bitfield", "callback", "alias"}
STAND_IN = re.compile(r"\bg(u?int32|uint64|boolean|ssize)\b")
MENTION = re.compile(r"`[^`]*`|[#%]((?:CCL|ccl_)\w+)|\b((?:ccl|CCL)_\w+)\(\)|(\b\w+\(\))")


def tag(node: ET.Element) -> str:
    return node.tag.removeprefix(CORE)


def c_name(node: ET.Element) -> str:
    return node.get(C + "identifier") or node.get(C + "type") or ""


def find_comments(headers: str) -> Iterator[tuple[str, str, str]]:
    """Yields each doc comment's name and text, and the code that follows it."""
    for name, text, code in re.findall(
        r"^/\*\*\n \* (\w+):[^\n]*\n(.*?) \*/\n((?:[^\n]*\\\n)*[^\n]*)", headers, re.M | re.S
    ):
        yield name, re.sub(r"^ \* ?", "", text, flags=re.M).strip(), code


def find_declarations(headers: str) -> dict[str, str]:
    code = re.sub(r"/\*.*?\*/", "", headers, flags=re.S)
    patterns = [
        r"CCL_(?:EXPORT|AVAILABLE_IN_\w+)\s[^;(]*?(\w+) \([^;]*;",
        r"typedef [^;{]*?\*(\w+)\) \([^;]*;",
        r"typedef struct[^;{]*\{.*?\n\} (\w+);",
    ]
    return {m[1]: m[0] for pattern in patterns for m in re.finditer(pattern, code, re.S)}


def restore_types(node: ET.Element, declaration: str) -> None:
    """Undoes the definitions at the end of ccl-opencl.h."""
    for part in node.iter():
        if tag(part) == "return-value":
            match = re.match(r"[^(]*?\b(cl_\w+)", declaration)
        elif tag(part) in ("parameter", "field"):
            match = re.search(rf"\b(cl_\w+)[\s*]+(?:const )?{part.get('name')}\b", declaration)
        else:
            continue
        for described in part.iterfind(f".//*[@{C}type]"):
            if match:
                described.set(C + "type", STAND_IN.sub(match[1], described.attrib[C + "type"]))


def complete_macro(macro: ET.Element, doc: ET.Element, comment: str) -> None:
    returns = re.search(r"^Returns:(?:(?: \([^)]*\))+:)? (.*(?:\n .*)*)", comment, re.M)
    if returns:
        doc.text = f"{doc.text}\n\n**Returns** {returns[1]}."

    # gi-docgen would take RANGE for a cast to Range, and hide it.
    if c_name(macro).isupper():
        macro.set("name", c_name(macro))


def find_links(namespace: ET.Element) -> dict[str, str]:
    links = {}
    for node in namespace:
        name = node.get("name")
        if tag(node) in TYPES:
            links[c_name(node)] = f"[type@CCL.{name}]"
        elif tag(node) in FRAGMENTS:
            links[c_name(node)] = f"[{FRAGMENTS[tag(node)]}@CCL.{name}]"
        for child in node:
            if tag(child) == "member":
                links[c_name(child)] = f"[{c_name(child)}][type@CCL.{name}]"
            elif tag(child) in FRAGMENTS:
                links[c_name(child)] = f"[{FRAGMENTS[tag(child)]}@CCL.{name}.{child.get('name')}]"
    return links


def add_links(text: str, links: dict[str, str]) -> str:
    def replace(match: re.Match[str]) -> str:
        name = match[1] or match[2]
        if name is None:
            return f"`{match[3]}`" if match[3] else match[0]
        if name not in links:
            sys.exit(f"A doc comment mentions {name}, which is not documented:\n{text}")
        return links[name]

    return MENTION.sub(replace, text)


def main() -> None:
    source, output, page, *paths = sys.argv[1:]
    headers = "".join(Path(path).read_text("utf-8") for path in paths)
    comments = {name: (text, code) for name, text, code in find_comments(headers)}
    declarations = find_declarations(headers)
    tree = ET.parse(source)
    namespace = next(tree.iter(CORE + "namespace"))

    for node in list(namespace):
        doc = node.find(CORE + "doc")
        if tag(node) == "function-macro" and doc is not None:
            complete_macro(node, doc, comments[c_name(node)][0])
        elif (tag(node) == "function-macro" or node.get("moved-to")
              or c_name(node).startswith("CL_")):
            namespace.remove(node)

    for node in namespace.iter():
        if tag(node) not in ("type", "array") and c_name(node) in declarations:
            restore_types(node, declarations[c_name(node)])

    links = find_links(namespace)
    others = sorted(comments.keys() - links.keys())
    links |= {name: f"[`{name}`]({Path(page).stem}.html#{name.lower()})" for name in others}

    for doc in namespace.iter(CORE + "doc"):
        doc.text = add_links(doc.text or "", links)
    tree.write(output, "utf-8")

    sections = ["Title: Variables and plain macros", "# Variables and plain macros"]
    for name in others:
        text, code = comments[name]
        code = code if name in code else f"#define {name}"
        code = re.sub(r"^CCL_(EXPORT|AVAILABLE_IN_\w+) ", "", code)
        sections += [f"## {name}", f"```c\n{code}\n```", add_links(text, links)]
    Path(page).write_text("\n\n".join(sections) + "\n", "utf-8")


if __name__ == "__main__":
    main()
