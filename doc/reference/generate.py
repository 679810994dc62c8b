#!/usr/bin/env python3
# SPDX-License-Identifier: LGPL-3.0-or-later
"""Usage: generate.py OUTPUT_FOLDER COMMAND...

Runs gi-docgen, then copies the table of tasks.md to the top of the first page. gi-docgen has no
way to put a content file there.
"""

import re
import subprocess
import sys
from pathlib import Path


def main() -> None:
    status = subprocess.call(sys.argv[2:])
    if status != 0:
        sys.exit(status)

    index, tasks = Path(sys.argv[1], "index.html"), Path(sys.argv[1], "tasks.html")
    page = index.read_text("utf-8")
    table = re.search(r"<table.*?</table>", tasks.read_text("utf-8"), re.S)
    description = re.search(r'<div class="description">.*?</div>', page, re.S)
    if table is None or description is None:
        sys.exit(f"Cannot copy the table of {tasks} to {index}: their layout is not known")

    section = f'\n<h4 id="tasks">Which call to use</h4>\n<div class="docblock">{table[0]}</div>\n'
    index.write_text(page[:description.end()] + section + page[description.end():], "utf-8")


if __name__ == "__main__":
    main()
