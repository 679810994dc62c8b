"""count.py FAILED_JOBS TESTLOG...: shows the failures in Meson's logs, and totals the cases."""

import json
import re
import sys
from collections import Counter
from pathlib import Path
from typing import Any

LINES_SHOWN = 25


def count(result: str, output: str) -> Counter[str]:
    """Counts one program's TAP lines. A crash is a failure, whatever it printed before."""
    cases: Counter[str] = Counter()
    for failure, skip in re.findall(r"^(not )?ok\b[^#\n]*(# SKIP)?", output, re.MULTILINE):
        cases["failed" if failure else "skipped" if skip else "passed"] += 1

    verdict = {"OK": "passed", "EXPECTEDFAIL": "passed", "SKIP": "skipped"}.get(result, "failed")
    if not cases or (verdict == "failed" and not cases["failed"]):
        cases[verdict] += 1
    return cases


def show_failure(log: Path, program: dict[str, Any]) -> None:
    """Repeats the end of a program's output, which a CI service may have cut from a long log."""
    print(f"== {program['result']} in {log.parts[-3]}: {program['name']}")
    for stream in "stdout", "stderr":
        lines = (program.get(stream) or "").splitlines()
        seeds = [line for line in lines[:-LINES_SHOWN] if line.startswith("# random seed")]
        for line in seeds + lines[-LINES_SHOWN:]:
            print(f"   {line[:300]}")


def main() -> int:
    total: Counter[str] = Counter()
    for log in filter(Path.exists, map(Path, sys.argv[2:])):
        for program in map(json.loads, log.read_bytes().splitlines()):
            cases = count(program["result"], program.get("stdout") or "")
            if cases["failed"]:
                show_failure(log, program)
            total += cases

    # A build or a linter can fail with no test to show for it.
    failed = max(total["failed"], int(sys.argv[1]))
    print(f"{total['passed']} passed, {failed} failed, {total['skipped']} skipped")
    return 1 if failed else 0


if __name__ == "__main__":
    sys.exit(main())
