#!/usr/bin/env python3
# SPDX-License-Identifier: LGPL-3.0-or-later
"""Usage: documented.py SOURCE_ROOT

Checks each exported symbol, public macro and public type:

- It has a doc comment with a description.
- If names-3.0.txt lacks it, the comment has `Since:`, and a symbol is declared with the
  CCL_AVAILABLE_IN_ macro of that version. If the file lists it, it has neither, and still exists.

Names that end in an underscore are private. A type's get_type function, CCL_TYPE_ macro, cast and
check need no comments of their own: they share that of the CCL_TYPE_ macro, or else of the type.
"""

import re
import sys
from pathlib import Path


def read(paths):
    return "".join(path.read_text("utf-8") for path in paths)


def find_names(headers):
    """Maps each public name to the macro that exports it, or to "" if it is not a symbol."""
    names = re.findall(r"^# *define ((?:CCL|ccl)_\w+)", headers, re.M)
    names += re.findall(r"^(?:typedef [^;({]*|\} )\b((?:CCL|ccl_)\w+);", headers, re.M)
    names += re.findall(r"^typedef [^;({]*\((?:CL_CALLBACK )?\*((?:CCL|ccl_)\w+)\)", headers, re.M)
    # check.sh shows that these are exactly what the library exports.
    symbols = re.findall(r"^(CCL_EXPORT|CCL_AVAILABLE_IN_\w+)\s[^;(\[]*?(\w+) ?[;(\[]", headers,
                         re.M)
    marks = dict.fromkeys(names, "") | {name: mark for mark, name in symbols}
    return {name: mark for name, mark in marks.items() if not name.endswith("_")}


def find_comments(text):
    """Maps each name to its doc comment, if that has a description."""
    comments = re.findall(r"^/\*\*\n \* (\w+):[^\n]*\n(.*?) \*/", text, re.M | re.S)
    return {name: comment for name, comment in comments
            if re.match(r"( \* .*\n)* \*\n \* (?!Returns:|Since:)\S", comment)}


def share_comments(headers, comments):
    """Gives each name that GObject asks of a type the comment that speaks for it."""
    by_letters = {name.lower(): comment for name, comment in comments.items()}
    pattern = r"^#define (CCL_TYPE_(\w+))[\s\\]+\((\w+_get_type) "

    for macro, stem, function in re.findall(pattern, headers, re.M):
        comment = comments.get(macro) or by_letters.get("ccl" + stem.replace("_", "").lower())
        if comment:
            for name in (macro, function, "CCL_" + stem, "CCL_IS_" + stem):
                comments.setdefault(name, comment)


def find_faults(headers, sources, old_names):
    names, comments = find_names(headers), find_comments(headers + sources)
    share_comments(headers, comments)

    for name in sorted(old_names - names.keys()):
        yield f"{name} was in 3.0, and is gone"

    for name, mark in sorted(names.items()):
        if name not in comments:
            yield f"{name} has no doc comment"
            continue

        since = re.search(r"^ \* Since: (\d+)\.(\d+)$", comments[name], re.M)
        wanted_mark = "CCL_AVAILABLE_IN_{}_{}".format(*since.groups()) if since else "CCL_EXPORT"
        if name in old_names and since:
            yield f"{name} was in 3.0, but has Since:"
        elif name not in old_names and not since:
            yield f"{name} is new, but has no Since:"
        elif mark and mark != wanted_mark:
            yield f"{name} needs {wanted_mark}, not {mark}"


def test_self():
    def comment(name, since=""):
        return f"/**\n * {name}:\n *\n * Text.\n{since} */\n"

    def faults(headers, old_names=()):
        return list(find_faults(headers, "", set(old_names)))

    since = " *\n * Since: 3.1\n"
    old, new = "CCL_EXPORT int ccl_f (void);\n", "CCL_AVAILABLE_IN_3_1 int ccl_f (void);\n"
    assert faults(comment("ccl_f") + old, ["ccl_f"]) == []
    assert faults(comment("ccl_f", since) + new) == []
    assert faults(new) == ["ccl_f has no doc comment"]
    assert faults("", ["ccl_f"]) == ["ccl_f was in 3.0, and is gone"]
    assert faults(comment("ccl_f") + new) == ["ccl_f is new, but has no Since:"]
    assert faults(comment("ccl_f", since) + old) == [
        "ccl_f needs CCL_AVAILABLE_IN_3_1, not CCL_EXPORT"]
    assert faults(comment("ccl_f", since) + new, ["ccl_f"]) == ["ccl_f was in 3.0, but has Since:"]
    assert faults(comment("CCL_M") + "#define CCL_M 1\n") == ["CCL_M is new, but has no Since:"]
    assert faults(comment("CCLT") + "typedef int CCLT;\n") == ["CCLT is new, but has no Since:"]


def main():
    root = Path(sys.argv[1])
    headers = read((root / "include" / "coracle").glob("*.h*"))
    sources = read((root / "src").glob("*/*.c"))
    old_names = set(read([Path(__file__).with_name("names-3.0.txt")]).split())

    test_self()
    faults = list(find_faults(headers, sources, old_names))
    if faults:
        sys.exit("\n".join(faults))
    print(len(find_names(headers)), "names are documented")


if __name__ == "__main__":
    main()
