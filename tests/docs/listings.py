#!/usr/bin/env python3
"""listings.py SOURCE BUILD COMPILER...: compiles every C listing in README.md and doc/.

A listing with a main() is compiled as it is. Any other is a fragment: its directives and
definitions stay at file scope, and its statements become a function, which sees the variables of
usual.h. A listing of OpenCL C is fenced as `opencl`, and is not looked at.
"""

import re
import shlex
import subprocess
import sys
import textwrap
from pathlib import Path

LISTING = re.compile(r"^ *```c\n(.*?)^ *```$", re.MULTILINE | re.DOTALL)

# In the project's style, only a definition has a brace in the first column.
DEFINITION = re.compile(
    r"""^\#(?:.*\\\n)*.*\n                  # a directive
      | ^(?:\w.*[^;\n]\n)(?:[ \w].*[^;\n]\n)*  # the lines that start a function or a type
        \{\n(?:.*\n)*?\}.*\n                # and its body
    """,
    re.MULTILINE | re.VERBOSE,
)

WARNINGS = ["-std=c11", "-Wall", "-Wextra", "-Werror"]
FRAGMENT = ["-Wno-unused", "-Wno-unused-parameter", "-include", Path(__file__).parent / "usual.h"]


def compile_listing(compiler, page, line, code):
    """Gives the compiler's complaints, which name the page and its lines."""
    def place(offset):
        return '#line {} "{}"\n'.format(line + code.count("\n", 0, offset), page)

    if re.search(r"\bmain ?\(", code):
        flags, unit = [], place(0) + code
    else:
        definitions = "".join(place(m.start()) + m[0] for m in DEFINITION.finditer(code))
        statements = DEFINITION.sub(lambda m: "\n" * m[0].count("\n"), code)
        result = "int" if re.search(r"\breturn [^;]", statements) else "void"
        end = "return 0;" if result == "int" else ""
        flags = FRAGMENT
        unit = f"{definitions}static {result} listing (void) {{\n{place(0)}{statements}{end}}}\n"

    run = subprocess.run([*compiler, *WARNINGS, *flags, "-fsyntax-only", "-x", "c", "-"],
                         input=unit, capture_output=True, encoding="utf-8")
    return run.stderr or "The compiler failed" if run.returncode != 0 else ""


def main():
    source, build = map(Path, sys.argv[1:3])
    libraries = subprocess.check_output(["pkg-config", "--cflags", "gio-2.0", "OpenCL"], text=True)
    compiler = [*sys.argv[3:], f"-I{source}/include", f"-I{build}/include", *shlex.split(libraries)]

    assert "wrong.md:8" in compile_listing(compiler, "wrong.md", 7, "\nccl_queue_finish (queue);\n")

    count = 0
    for page in [source / "README.md", *sorted(source.glob("doc/**/*.md"))]:
        text, name = page.read_text(encoding="utf-8"), page.relative_to(source)
        for listing in LISTING.finditer(text):
            line = text.count("\n", 0, listing.start(1)) + 1
            complaints = compile_listing(compiler, name, line, textwrap.dedent(listing[1]))
            count += 1
            print("not ok" if complaints else "ok", count, f"{name}:{line}")
            print(complaints, end="", file=sys.stderr)
    assert count > 0
    print(f"1..{count}")


if __name__ == "__main__":
    main()
