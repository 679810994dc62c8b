#!/usr/bin/env python3
# SPDX-License-Identifier: LGPL-3.0-or-later
"""Usage: documented.py SOURCE_ROOT

Checks that each exported symbol and public macro has a doc comment with a description. What GObject
asks of every type, and names that end in an underscore, need none.
"""

import re
import sys
from pathlib import Path


def read(paths):
    return "".join(path.read_text("utf-8") for path in paths)


root = Path(sys.argv[1])
headers = read((root / "include" / "coracle").glob("*.h*"))
sources = read((root / "src").glob("*/*.c"))

# check.sh shows that these are exactly what the library exports.
names = set(re.findall(r"^CCL_(?:EXPORT|AVAILABLE_IN_\w+)\s[^;(\[]*?(\w+) ?[;(\[]", headers, re.M))
names |= set(re.findall(r"^# *define ((?:CCL|ccl)_\w+)", headers, re.M))
names -= set(re.findall(r"^#define (\w+)(?:\(obj\)[\s\\]+\(G_TYPE_CHECK| \(\w+_get_type )",
                        headers, re.M))
names = {name for name in names if not name.endswith(("_", "_get_type"))}
assert {"ccl_buffer_new", "ccl_arg_skip", "ccl_launch", "CCL_RANGE", "CCL_ERROR"} <= names

documented = re.findall(r"^/\*\*\n \* (\w+):.*\n(?: \* .*\n)* \*\n \* (?!Returns:)\S",
                        headers + sources, re.M)
missing = sorted(names - set(documented))
if missing:
    sys.exit("No doc comment: " + ", ".join(missing))
print(len(names), "names are documented")
