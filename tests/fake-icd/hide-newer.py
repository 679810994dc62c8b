#!/usr/bin/env python3
# SPDX-License-Identifier: LGPL-3.0-or-later
"""Usage: hide-newer.py CL_H VERSION

Prints a linker script that hides each function that is newer than VERSION, such as 120.
"""

import re
import sys
from pathlib import Path

DECLARATION = r"^cl([A-Z]\w+) *\([^;]*_SUFFIX__VERSION_(\d)_(\d)"

print("{ local:")
for name, major, minor in re.findall(DECLARATION, Path(sys.argv[1]).read_text("utf-8"), re.M):
    if int(major) * 100 + int(minor) * 10 > int(sys.argv[2]):
        # A pattern, unlike a name, may match nothing.
        print(f"  [c]l{name};")
print("};")
