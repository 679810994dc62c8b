#!/usr/bin/env python3
"""vendors.py FOLDER [NAME=LIBRARY...]: makes FOLDER/NAME/ hold one driver's .icd file alone.

PoCL and Oclgrind are added if they are installed. Prints the names.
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


def main() -> None:
    drivers = installed_drivers()
    for entry in sys.argv[2:]:
        match = re.fullmatch(r"([\w.-]+)=(.+)", entry)
        if match is None:
            sys.exit(f"'{entry}' in test_drivers is not NAME=LIBRARY")
        drivers[match[1]] = match[2]

    for name, library in drivers.items():
        folder = Path(sys.argv[1], name)
        folder.mkdir(parents=True, exist_ok=True)
        (folder / f"{name}.icd").write_text(library + "\n")
        print(name)


if __name__ == "__main__":
    main()
