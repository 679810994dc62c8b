#!/usr/bin/env python3
"""Usage: vendors.py [--only-given] FOLDER [NAME=LIBRARY...]

Makes FOLDER/NAME/ hold one driver's .icd file alone, and prints the names. Without --only-given,
PoCL and Oclgrind are added if they are installed. A LIBRARY that is a folder holds the unpacked
files of a system with one driver. If a driver comes with a C++ library, its folder gets a link to
that.
"""

import re
import shutil
import sys
from pathlib import Path

VENDOR_FOLDERS = [Path("/etc/OpenCL/vendors"), Path("/usr/local/etc/OpenCL/vendors")]


def installed_drivers() -> dict[str, str]:
    drivers = {}
    for name in "pocl", "oclgrind":
        for folder in VENDOR_FOLDERS:
            for icd in folder.glob(f"{name}*.icd"):
                drivers[name] = icd.read_text().strip()

    # Most systems do not register Oclgrind, so that programs do not pick a simulator by accident.
    if oclgrind := shutil.which("oclgrind"):
        prefix = Path(oclgrind).resolve().parents[1]
        for pattern in "lib*", "lib*/oclgrind", "lib/*-linux-*":
            for library in prefix.glob(f"{pattern}/liboclgrind-rt-icd.so"):
                drivers["oclgrind"] = str(library)
    return drivers


def link_cxx_library(driver: Path, folder: Path) -> None:
    link = folder / "libstdc++.so.6"
    link.unlink(missing_ok=True)
    for parent in list(driver.parents)[:2] if driver.is_absolute() else []:
        if (parent / link.name).exists():
            link.symlink_to(parent / link.name)
            return


def main() -> None:
    only_given = sys.argv[1] == "--only-given"
    top, *entries = sys.argv[1 + only_given:]
    drivers = {} if only_given else installed_drivers()
    for entry in entries:
        match = re.fullmatch(r"([\w.-]+)=(.+)", entry)
        if match is None:
            sys.exit(f"'{entry}' in test_drivers is not NAME=LIBRARY")
        drivers[match[1]] = match[2]
        for icd in Path(match[2], "etc/OpenCL/vendors").glob("*.icd"):
            drivers[match[1]] = icd.read_text().strip()

    for name, library in drivers.items():
        folder = Path(top, name)
        folder.mkdir(parents=True, exist_ok=True)
        (folder / f"{name}.icd").write_text(library + "\n")
        link_cxx_library(Path(library), folder)
        print(name)


if __name__ == "__main__":
    main()
