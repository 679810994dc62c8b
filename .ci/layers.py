"""layers.py BUILD [FILE...]: checks that each folder of src/ uses only those before it.

The order is that of src/meson.build. A folder uses another if it includes one of its headers, or if
its object files need a symbol, public or private, that the other defines. The objects are built
first. Each folder of the library must also have its folder in tests/.

Run it at the top of the source tree. With files, it reports only the faults in those.
"""

import json
import re
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

SRC = Path("src")
ORDER_FILE = SRC / "meson.build"


class Use(NamedTuple):
    file: Path
    line: int
    what: str
    target: Path


def folder_of(file: Path) -> str:
    return file.parts[1]


def read(file: Path) -> str:
    return file.read_text("utf-8", "replace")


def find_line(file: Path, pattern: str) -> int:
    """The first line that matches, or 1 if a macro hides the name."""
    lines = enumerate(read(file).splitlines(), 1)
    return next((number for number, line in lines if re.search(pattern, line)), 1)


def in_src(path: Path) -> Path | None:
    """The path from the top of the tree, if it is that of a file in a folder of src/."""
    src, path = SRC.resolve(), path.resolve()
    if path.is_file() and path.parent.is_relative_to(src) and path.parent != src:
        return SRC / path.relative_to(src)
    return None


def find_includes() -> Iterator[Use]:
    for file in sorted(SRC.glob("*/**/*.[ch]")):
        for number, line in enumerate(read(file).splitlines(), 1):
            match = re.match(r'\s*#\s*include\s*["<]([^">]+)', line)
            header = match and (in_src(file.parent / match[1]) or in_src(SRC / match[1]))
            if header:
                yield Use(file, number, f"includes {header.name}", header)


def build_objects(build: Path) -> dict[Path, Path]:
    """Gives an object file for each source of src/."""
    outputs = {}
    for command in json.loads(read(build / "compile_commands.json")):
        source = in_src(Path(command["directory"], command["file"]))
        if source and command["output"].startswith("src/"):
            outputs[source] = command["output"]

    if not outputs:
        sys.exit(f"{build} compiles no file of {SRC.resolve()}")
    ninja = subprocess.run(["ninja", "-C", build, *outputs.values()], stdout=subprocess.PIPE,
                           text=True)
    if ninja.returncode != 0:
        sys.exit(ninja.stdout)
    return {source: build / output for source, output in sorted(outputs.items())}


def list_symbols(obj: Path, option: str) -> list[str]:
    output = subprocess.check_output(["nm", "-P", "-g", option, obj], text=True)
    return [line.split()[0] for line in output.splitlines()]


def find_calls(objects: dict[Path, Path]) -> Iterator[Use]:
    homes = {symbol: source for source, obj in objects.items()
             for symbol in list_symbols(obj, "--defined-only")}
    for source, obj in objects.items():
        for symbol in list_symbols(obj, "-u"):
            if symbol in homes and folder_of(homes[symbol]) != folder_of(source):
                line = find_line(source, rf"^(?! \* ).*\b{re.escape(symbol)}\b")
                yield Use(source, line, f"uses {symbol}", homes[symbol])


def find_faults(build: Path) -> Iterator[tuple[Path, int, str]]:
    order = re.findall(r"^ *subdir\('([^']+)'\)", read(ORDER_FILE), re.MULTILINE)

    for folder in sorted({folder_of(file) for file in SRC.glob("*/**/*.[ch]")} - set(order)):
        yield ORDER_FILE, 1, f"src/{folder} is not listed"

    for folder in order:
        in_library = re.search(r"^sources \+=", read(SRC / folder / "meson.build"), re.MULTILINE)
        if in_library and not Path("tests", folder, "meson.build").is_file():
            yield (ORDER_FILE, find_line(ORDER_FILE, f"'{folder}'"),
                   f"src/{folder} has no tests in tests/{folder}")

    for use in sorted([*find_includes(), *find_calls(build_objects(build))]):
        user, used = folder_of(use.file), folder_of(use.target)
        if user in order and used in order[order.index(user) + 1:]:
            yield (use.file, use.line,
                   f"{use.what} from src/{used}, which comes after src/{user} in {ORDER_FILE}")


def main() -> int:
    wanted = set(map(Path, sys.argv[2:]))
    faults = [fault for fault in find_faults(Path(sys.argv[1])) if not wanted or fault[0] in wanted]
    for file, line, message in faults:
        print(f"{file}:{line}: error: {message}")
    return 1 if faults else 0


if __name__ == "__main__":
    sys.exit(main())
