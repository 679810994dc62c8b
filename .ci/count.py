"""count.py FAILED_JOBS TESTLOG...: totals the test cases in Meson's JSON logs."""

import json
import re
import sys
from collections import Counter
from pathlib import Path


def count(result: str, output: str) -> Counter[str]:
    """Counts one program's TAP lines. A crash is a failure, whatever it printed before."""
    cases: Counter[str] = Counter()
    for failure, skip in re.findall(r"^(not )?ok\b[^#\n]*(# SKIP)?", output, re.MULTILINE):
        cases["failed" if failure else "skipped" if skip else "passed"] += 1

    verdict = {"OK": "passed", "EXPECTEDFAIL": "passed", "SKIP": "skipped"}.get(result, "failed")
    if not cases or (verdict == "failed" and not cases["failed"]):
        cases[verdict] += 1
    return cases


def main() -> int:
    total: Counter[str] = Counter()
    for log in filter(Path.exists, map(Path, sys.argv[2:])):
        for program in map(json.loads, log.read_bytes().splitlines()):
            total += count(program["result"], program.get("stdout") or "")

    # A build or a linter can fail with no test to show for it.
    failed = max(total["failed"], int(sys.argv[1]))
    print(f"{total['passed']} passed, {failed} failed, {total['skipped']} skipped")
    return 1 if failed else 0


if __name__ == "__main__":
    sys.exit(main())
