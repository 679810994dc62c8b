#!/usr/bin/env python3
"""error-scopes.py FILE...: finds functions that have a GError but no CCL_HANDLES_ERRORS().

Without it, CCL_DEBUG=fatal-errors would stop at an error that the function goes on to handle.
"""

import re
import sys
from pathlib import Path

# In the project's style, only a definition has a brace in the first column.
BODY = re.compile(r"^\{\n.*?^\}$", re.MULTILINE | re.DOTALL)
OWN_ERROR = re.compile(r"(g_autoptr \(GError\) |GError \*)\w+ = NULL")

# The tools compile this file too, so it makes its errors with GLib alone.
EXEMPT = "src/core/ccl-file.c"


def main() -> int:
    failed = False
    for name in (name for name in sys.argv[1:] if name.endswith(".c") and name != EXEMPT):
        text = Path(name).read_text(encoding="utf-8")
        for body in BODY.finditer(text):
            if OWN_ERROR.search(body[0]) and "CCL_HANDLES_ERRORS" not in body[0]:
                line = text.count("\n", 0, body.start()) + 1
                print(f"{name}:{line}: error: has a GError of its own but no CCL_HANDLES_ERRORS()")
                failed = True
    return int(failed)


if __name__ == "__main__":
    sys.exit(main())
