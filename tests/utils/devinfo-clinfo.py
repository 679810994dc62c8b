#!/usr/bin/env python3
# SPDX-License-Identifier: LGPL-3.0-or-later
"""devinfo-clinfo.py CCL_DEVINFO: checks each value of `clinfo --raw`, on every platform. TAP."""

import json
import re
import shutil
import subprocess
import sys

# These change from one moment to the next.
CHANGING = {"GLOBAL_FREE_MEMORY_AMD", "PROFILING_TIMER_OFFSET_AMD"}


def output(*command):
    return subprocess.run(command, check=True, stdout=subprocess.PIPE).stdout.decode(
        errors="replace"
    )


def read_clinfo(text):
    """Yields the platform's index, the device's or None, the parameter and its value."""
    heading = listing = -1
    for line in text.splitlines():
        if re.match(r"\[.*/\*\]\s+#DEVICES", line):
            listing += 1
        elif match := re.match(r"\s+CL_(PLATFORM_\w+)(.*)", line):
            heading += match[1] == "PLATFORM_NAME"
            yield heading, None, match[1], match[2].strip()
        elif match := re.match(r"\[[^]]*/(\d+)\]\s+CL_(?:DEVICE_|(?=DRIVER_))(\w+)(.*)", line):
            yield listing, int(match[1]), match[2], match[3].strip()


def packed(version):
    major, minor, patch = map(int, version.split("."))
    return major << 22 | minor << 12 | patch


def is_constant(word, constant):
    """Whether `constant` is `word` with a prefix, and perhaps a suffix."""
    word = word.removesuffix("_EXT")
    return re.fullmatch(rf"CL_(\w+_)?{word}(_KHR|_EXT|_INTEL|_ARM|_CACHE)*", constant) is not None


def words_agree(words, text):
    constants = [c for c in re.findall(r"CL_\w+", text) if c != "CL_NONE"]
    unnamed = re.findall(r"0x[0-9a-f]+", text)
    if not all(any(is_constant(word, c) for word in words) for c in constants):
        return False
    # clinfo gives as a number what it has no name for.
    return len(words) > len(constants) if unnamed else len(words) == len(constants)


def agrees(name, ours, theirs):
    if isinstance(ours, bool):
        return theirs == ("CL_TRUE" if ours else "CL_FALSE")
    if isinstance(ours, int):
        return ours == int(theirs, 0)
    if isinstance(ours, str):
        if "NUMERIC_VERSION" in name:
            return packed(ours) == int(theirs, 0)
        if re.search("[UL]UID", name):
            return ours.replace("-", "") == theirs.replace("-", "")
        if name in ("PCI_BUS_INFO_KHR", "TOPOLOGY_AMD"):
            return theirs.endswith(ours)
        return ours.strip() == theirs or name.endswith("_TYPE") and is_constant(ours, theirs)
    if ours and isinstance(ours[0], int):
        return ours == [int(number, 0) for number in theirs.split()]
    if ours and isinstance(ours[0], dict):
        if "version" not in ours[0]:
            return all(item["name"] in theirs for item in ours)
        pairs = re.findall(r"\s*(.+?):(0x[0-9a-f]+|0)\b", theirs)
        return [(i["name"], packed(i["version"])) for i in ours] == [
            (text, int(version, 0)) for text, version in pairs
        ]
    if name in ("HALF_FP_CONFIG", "DOUBLE_FP_CONFIG") and "DIVIDE_SQRT" not in theirs:
        # clinfo shows this flag only in single precision, whatever the driver says.
        ours = [word for word in ours if word != "CORRECTLY_ROUNDED_DIVIDE_SQRT"]
    return words_agree(ours, theirs)


def main():
    if shutil.which("clinfo") is None:
        print("1..0 # SKIP clinfo is not installed")
        return 0

    platforms = json.loads(output(sys.argv[1], "--all", "--json"))["platforms"]
    results = {}
    for p, d, name, theirs in read_clinfo(output("clinfo", "--raw")):
        owner = platforms[p] if d is None else platforms[p]["devices"][d]
        outcomes = results.setdefault((p, d, owner["name"]), [])
        ours = owner["parameters"].get(name)
        if re.match(r"<.*error", theirs):
            continue
        # clinfo 3.0.25 garbles these flags.
        if "CL_UNKNOWN_FP_ATOMIC_BIT" in theirs:
            continue
        # Where it is not valid, a driver may leave the caller's memory as it was.
        if name == "LUID_KHR" and not owner["parameters"].get("LUID_VALID_KHR"):
            continue
        try:
            good = ours is not None and (name in CHANGING or agrees(name, ours, theirs))
        except ValueError:
            good = False
        outcomes.append(good)
        if not good:
            print(f"# {name}: clinfo has {theirs!r}, ccl_devinfo has {ours!r}")

    expected = sum(1 + len(platform["devices"]) for platform in platforms)
    passed = 0
    print(f"1..{expected}")
    for number, ((_, d, name), outcomes) in enumerate(results.items(), 1):
        good = all(outcomes) and len(outcomes) >= (5 if d is None else 50)
        passed += good
        print(f"{'ok' if good else 'not ok'} {number} {name}: {sum(outcomes)} of {len(outcomes)}")
    return 0 if passed == expected else 1


if __name__ == "__main__":
    sys.exit(main())
