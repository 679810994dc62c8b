#!/usr/bin/env python3
# SPDX-License-Identifier: LGPL-3.0-or-later
"""Usage: constants.py COMPILER [FLAG...]

Prints OpenCL's constants as a header for the scanner. Bindings cannot include <CL/cl.h>, yet need
its flags, queries and statuses.
"""

import re
import subprocess
import sys

NUMBER = r"-?\d+|0x[0-9A-Fa-f]+|\(1 << \d+\)"
UNWANTED = re.compile(r"CL_(VERSION_|TARGET_|HAS_|ICD)")


def macros(compiler: list[str], header: str) -> dict[str, str]:
    text = subprocess.run(
        [*compiler, "-DCL_TARGET_OPENCL_VERSION=300", "-E", "-dM", "-x", "c", "-"],
        input=f"#include <{header}>\n", stdout=subprocess.PIPE, text=True, check=True,
    ).stdout
    return dict(re.findall(rf"^#define (CL_\w+) ({NUMBER})$", text, re.MULTILINE))


def main() -> None:
    host_limits = macros(sys.argv[1:], "CL/cl_platform.h")
    for name, value in sorted(macros(sys.argv[1:], "CL/cl.h").items()):
        if name not in host_limits and not UNWANTED.match(name):
            unsigned = value.startswith("0x") and int(value, 16) >= 2**31
            print("#undef", name)
            print("#define", name, f"G_GUINT64_CONSTANT ({value})" if unsigned else value)


if __name__ == "__main__":
    main()
