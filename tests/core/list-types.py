#!/usr/bin/env python3
# SPDX-License-Identifier: LGPL-3.0-or-later
"""Usage: list-types.py HEADER...

Prints C functions that visit every GType and every enumerator of the headers, for types.c.
"""

import re
import sys
from pathlib import Path

text = "".join(Path(path).read_text("utf-8") for path in sys.argv[1:])
code = re.sub(r"/\*.*?\*/", "", text, flags=re.S)

print('#include "{}"'.format(Path(__file__).resolve().with_name("type-list.h").as_posix()))

print("void foreach_type (void (*visit) (GType type)) {")
for macro in re.findall(r"^#define (CCL_TYPE_\w+)\s[\s\\]*\(\w+_get_type ", code, re.M):
    print(f"  visit ({macro});")
print("}")

print("void foreach_enumerator (void (*visit) (const Enumerator *enumerator)) {")
for body, type_name in re.findall(r"^typedef enum[^{;]*\{(.*?)\} (\w+);", code, re.M | re.S):
    names, is_flag = re.findall(r"^\s*(\w+)", body, re.M), int("<<" in body)
    for name in names:
        print(f'  visit (&(Enumerator){{ "{type_name}", {len(names)}, {is_flag},',
              f'"{name}", {name} }});')
print("}")
