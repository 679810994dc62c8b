#!/usr/bin/env python3
# SPDX-License-Identifier: LGPL-3.0-or-later
"""Usage: embed.py OUTPUT FILE...

Writes a C header that has the text of each FILE, such as sort-key.cl, as the string sort_key_cl.
"""

import re
import sys
from pathlib import Path


def define(path: Path) -> str:
    # Some compilers limit the length of a string literal, and none that of a list.
    lines = (",".join(map(str, line)) for line in path.read_bytes().splitlines(keepends=True))
    name = re.sub(r"\W", "_", path.name)
    return "static const char " + name + "[] = {\n" + ",\n".join([*lines, "0"]) + "\n};\n"


Path(sys.argv[1]).write_text("".join(define(Path(name)) for name in sys.argv[2:]), "ascii")
