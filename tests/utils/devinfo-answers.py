#!/usr/bin/env python3
# SPDX-License-Identifier: LGPL-3.0-or-later
"""devinfo-answers.py CCL_DEVINFO DRIVER CL_HEADERS: what the installed drivers cannot show."""

import base64
import itertools
import json
import os
import re
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path
from struct import pack

TOOL, DRIVER, HEADERS = map(os.path.abspath, sys.argv[1:4])
COMPLETION = Path(__file__).resolve().parents[2] / "utils/devinfo/ccl_devinfo.bash"

# The queries that the Khronos headers define, by our names for them.
CL = {
    name: int(value, 16)
    for header in Path(HEADERS).glob("*.h")
    for name, value in re.findall(
        r"#define CL_(?:DEVICE_|(?=DRIVER_|PLATFORM_))(\w+) +(0x[0-9A-Fa-f]{4})\b",
        header.read_text(errors="replace"),
    )
    if not re.match("PARTITION_(EQUALLY|BY_)|HANDLE_LIST", name)
}


def platform(name=b"Platform", **answers):
    return {
        "PLATFORM_NAME": name,
        "PLATFORM_VENDOR": b"Vendor",
        "PLATFORM_VERSION": b"OpenCL 1.2 test",
        "PLATFORM_PROFILE": b"FULL_PROFILE",
        "PLATFORM_EXTENSIONS": b"cl_khr_icd",
        "PLATFORM_ICD_SUFFIX_KHR": b"TEST",
    } | answers


def device(name=b"Device", **answers):
    return {
        "NAME": name,
        "TYPE": pack("Q", 2),
        "AVAILABLE": pack("I", 1),
        "COMPILER_AVAILABLE": pack("I", 1),
        "VERSION": b"OpenCL 1.2 test",
        "EXTENSIONS": b"",
    } | answers


def name_version(name, major, minor, patch):
    return pack("I64s", major << 22 | minor << 12 | patch, name)


class Test(unittest.TestCase):
    def setUp(self):
        folder = tempfile.TemporaryDirectory(prefix="dev info é ")
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)
        self.env = {k: v for k, v in os.environ.items() if not re.match("CCL_|OCL_|LANG", k)} | {
            "LC_ALL": "C.UTF-8",
            "OCL_ICD_VENDORS": f"{self.folder}/",
            "OCL_ICD_PLATFORM_SORT": "none",
            "DEVINFO_ANSWERS": f"{self.folder}/answers",
        }

    def install(self, *platforms):
        """Each of `platforms` is a list: its own answers, then those of each device."""
        lines = []
        for p, groups in enumerate(platforms):
            for d, answers in enumerate(groups, -1):
                lines.append(f"[{p}]" if d < 0 else f"[{p}.{d}]")
                for name, value in answers.items():
                    text = b"\0" if d < 0 and value.isascii() else b""
                    lines.append(f"{CL.get(name, name)}={base64.b64encode(value + text).decode()}")
        (self.folder / "answers").write_text("\n".join(lines))
        (self.folder / "test.icd").write_text(DRIVER + "\n")

    def run_tool(self, *args, status=0):
        """Gives the output. It keeps the tool's messages, and the queries that got no answer."""
        run = subprocess.run([TOOL, *args], env=self.env, capture_output=True, timeout=60)
        lines = run.stderr.decode().splitlines()
        self.unanswered = {int(x.split()[2], 16) for x in lines if x.startswith("unanswered")}
        self.messages = [x for x in lines if not x.startswith("unanswered")]
        self.assertEqual(run.returncode, status, self.messages)
        return run.stdout.decode(errors="surrogateescape")

    def run_json(self, *args):
        return json.loads(self.run_tool("--json", *args).encode())

    def headings(self, *args, status=0):
        return re.findall(r"(?:Platform|Device) #\d+: \w+|No devices found",
                          self.run_tool(*args, status=status))

    def assert_said(self, *parts):
        self.assertEqual(len(self.messages), 1, self.messages)
        for part in parts:
            self.assertIn(part, self.messages[0])

    def install_three_platforms(self):
        self.install(
            [platform(b"P"), device(b"a"), device(b"b")],
            [platform(b"Empty")],
            [platform(b"Q"), device(b"c"), device(b"zed", TYPE=pack("Q", 4))],
        )

    def test_knows_the_headers(self):
        self.assertGreater(len(CL), 200)
        self.assertEqual(set(CL) - set(self.run_json("-l")["names"]), set())

    def test_asks_the_right_constants(self):
        extensions = {
            name
            for header in Path(HEADERS).glob("*.h")
            for name in re.findall(r"\bcl_[a-z]+_[a-z0-9_]+", header.read_text(errors="replace"))
        } | {"cl_khr_fp16", "cl_ext_atomic_counters_32"}
        text = " ".join(extensions).encode()
        versions = b"".join(name_version(name.encode(), 9, 0, 0) for name in extensions)
        own = platform(PLATFORM_VERSION=b"OpenCL 3.0 ", PLATFORM_EXTENSIONS=text)
        its = device(VERSION=b"OpenCL 3.0 ", EXTENSIONS=text, EXTENSIONS_WITH_VERSION=versions)
        self.install([own, its])

        answered = {CL[name] for name in (*own, *its, "PLATFORM")}
        for name, param in CL.items():
            if param not in answered:
                self.assertEqual(self.run_tool("-d", "0", "-n", "--get", name), "N/A\n")
                self.assertIn(param, self.unanswered, name)

    def test_asks_only_what_is_promised(self):
        for version, last in (b"1.0", 0x1031), (b"1.1", 0x103D), (b"1.2", 0x1049), (b"2.0", 0x105A):
            near_misses = b"cl_khr_fp16_x cl_khr_spirv cl_khr_device"
            self.install([platform(), device(VERSION=b"OpenCL " + version, EXTENSIONS=near_misses)])
            for option in "-an", "-xn":
                self.assertRegex(self.run_tool(option), r"VERSION +\| OpenCL " + version.decode())
                self.assertEqual(max(self.unanswered), last if version != b"1.0" else 0x102E)
                self.assertNotIn(CL["HALF_FP_CONFIG"], self.unanswered)

    def test_minds_the_version_of_an_extension(self):
        query = "INTEGER_DOT_PRODUCT_ACCELERATION_PROPERTIES_4x8BIT_PACKED_KHR"
        name = b"cl_khr_integer_dot_product"
        for major, expected in (1, None), (2, ["SIGNED", "SATURATING_MIXED"]):
            its = device(VERSION=b"OpenCL 3.0", EXTENSIONS=name,
                         EXTENSIONS_WITH_VERSION=name_version(name, major, 0, 0))
            self.install([platform(), its | {query: pack("6I", 1, 0, 0, 0, 0, 1)}])
            self.assertEqual(self.run_json("-n", "--get", query.upper()), expected)

    def test_typed_values(self):
        cases = {
            "GLOBAL_MEM_SIZE": (pack("Q", 2**53 + 1), 2**53 + 1, "9007199254740993"),
            "MAX_MEM_ALLOC_SIZE": (pack("Q", 2**64 - 1), str(2**64 - 1), str(2**64 - 1)),
            "MAX_WORK_ITEM_SIZES": (pack("3N", 1, 2, 3), [1, 2, 3], "1 2 3"),
            "IMAGE_SUPPORT": (pack("I", 0), False, "No"),
            "VENDOR_ID": (pack("I", 0x10DE), 0x10DE, "4318"),
            "SINGLE_FP_CONFIG": (pack("Q", 1 << 40 | 2), ["INF_NAN", "0x10000000000"],
                                 "INF_NAN 0x10000000000"),
            "LOCAL_MEM_TYPE": (pack("I", 2), "GLOBAL", "GLOBAL"),
            "BUILT_IN_KERNELS": (b"", "", ""),
            "ILS_WITH_VERSION": (name_version(b"SPIR-V", 1, 2, 3) + b"part",
                                 [{"name": "SPIR-V", "version": "1.2.3"}], "SPIR-V:1.2.3"),
            "PARTITION_TYPE": (pack("5n", 0x1087, 3, 1, 0, 0), ["BY_COUNTS", 3, 1],
                               "BY_COUNTS 3 1"),
            "PARTITION_STYLE_EXT": (pack("4q", 0x4052, 0, -1, 0), ["BY_NAMES_EXT", 0],
                                    "BY_NAMES_EXT 0"),
            "UUID_KHR": (bytes(range(16)), *["00010203-0405-0607-0809-0a0b0c0d0e0f"] * 2),
            "PCI_BUS_INFO_KHR": (pack("4I", 1, 0xAB, 2, 3), *["0001:ab:02.3"] * 2),
            "TOPOLOGY_AMD": (pack("I17x3B", 1, 0xC1, 0, 1), *["0000:c1:00.1"] * 2),
            "GLOBAL_FREE_MEMORY_AMD": (pack("2N", 2, 1), [2048, 1024], "2048 1024"),
            "QUEUE_FAMILY_PROPERTIES_INTEL": (
                pack("QQI64s0Q", 3, 1 << 26, 4, b"ccs"),
                [{"name": "ccs", "count": 4, "capabilities": ["KERNEL"],
                  "properties": ["OUT_OF_ORDER_EXEC_MODE_ENABLE", "PROFILING_ENABLE"]}],
                "ccs:4:OUT_OF_ORDER_EXEC_MODE_ENABLE,PROFILING_ENABLE:KERNEL",
            ),
        }
        its = device(
            VERSION=b"OpenCL 3.0",
            EXTENSIONS=b"cl_khr_device_uuid cl_khr_pci_bus_info cl_amd_device_attribute_query "
            b"cl_intel_command_queue_families cl_ext_device_fission",
        )
        self.install([platform(), its | {name: case[0] for name, case in cases.items()}])

        parameters = self.run_json("-oa")["devices"][0]["parameters"]
        for name, (_, typed, bare) in cases.items():
            self.assertEqual(parameters[name], typed)
            self.assertIs(type(parameters[name]), type(typed))
            self.assertEqual(self.run_tool("--get", name), bare + "\n")

    def test_any_bytes_in_names(self):
        odd = bytes(range(1, 128)) + "é😀".encode() + b"\xff\xc3"
        shown = odd.decode(errors="replace")
        its = device(odd, VERSION=b"OpenCL 3.0", OPENCL_C_FEATURES=pack("I", 0) + b"\xff\x1f" * 32)
        self.install([platform(odd + b"\0"), its])
        for self.env["LC_ALL"] in "C", "C.UTF-8":
            found = self.run_json("-a")["platforms"][0]
            self.assertEqual(found["name"], shown)
            self.assertEqual(found["devices"][0]["name"], shown)
            self.assertEqual(self.run_json("--get", "NAME"), shown)
            self.assertEqual(self.run_json("--get", "OPENCL_C_FEATURES")[0]["name"], "�\x1f" * 32)

    def test_json_with_every_option(self):
        self.install_three_platforms()
        options = ["-a", "-b", "-c mem", "-x", "-p 2", "-p 9", "-d 1", "-d 9", "-o", "-n", "-v",
                   "-l", "--version"]
        for first, second in itertools.combinations(options, 2):
            self.assertIsInstance(self.run_json(*first.split(), *second.split()), dict)

    def test_long_values_are_whole(self):
        extensions = " ".join(f"cl_test_{i}" for i in range(5000))
        self.install([platform(), device(EXTENSIONS=extensions.encode())])
        for args in ["-a"], ["-x"], ["-a", "--json"], ["--get", "extensions"]:
            self.assertIn(extensions, self.run_tool(*args))

    def test_layout(self):
        self.install([platform(), device(MAX_COMPUTE_UNITS=pack("I", 8))], [platform(b"Empty")])
        self.assertEqual(self.run_tool("-n", "-c", "compute_units"), """
* Platform #0: Platform (Vendor)
               OpenCL 1.2 test, FULL_PROFILE

    [ Device #0: Device ]

        COMPUTE_UNITS_BITFIELD_ARM           | N/A
        MAX_COMPUTE_UNITS                    | 8\x20

* Platform #1: Empty (Vendor)
               OpenCL 1.2 test, FULL_PROFILE

    [ No devices found ]

""")

    def test_choosing(self):
        self.install_three_platforms()
        p, empty, q = "Platform #0: P", "Platform #1: Empty", "Platform #2: Q"
        for args, expected in {
            "-d 1": [p, "Device #1: b", empty, "No devices found", q, "Device #1: zed"],
            "-p 2 -d 0": [q, "Device #0: c"],
            "-p 1": [empty, "No devices found"],
            "-o -p 0 -d 0 -d 0x2": ["Device #2: c"],
            "-o -d -1": ["Device #0: a", "Device #1: b", "Device #2: c", "Device #3: zed"],
            "-d gpu": [q, "Device #1: zed"],
            "-od ZED": ["Device #3: zed"],
        }.items():
            self.assertEqual(self.headings(*args.split()), expected)
            self.assertEqual(self.messages, [])

    def test_get_chooses_one(self):
        self.install_three_platforms()
        for args, expected in {"": "zed", "-d 2": "c", "-p 2": "c", "-p 0 -d 1": "b"}.items():
            self.assertEqual(self.run_tool("--get", "NAME", *args.split()), expected + "\n")
        self.assertEqual(self.run_tool("-p", "1", "--get", "cl_platform_name"), "Empty\n")
        self.env["CCL_DEVICE"] = "1"
        self.assertEqual(self.run_tool("--get", "NAME"), "b\n")
        self.assertEqual(len(self.headings("-o")), 4)

    def test_absent_device(self):
        self.install_three_platforms()
        for args, status, message in [
            ("-d 2", 0, "No device found at index 2"),
            ("-od -2", 0, "No device found at index -2"),
            ("-p 3", 0, "No platform found at index 3"),
            ("-p 0 -d gpu", 15, "not on platform 0"),
            ("-d nothing", 15, "nothing"),
            ("-d 4 --get NAME", 15, "No device found at index 4"),
            ("-p 1 --get NAME", 15, "No device found on platform 1"),
        ]:
            self.assertNotIn("Device #", self.run_tool(*args.split(), status=status))
            self.assert_said(message)

    def test_failures_do_not_end_a_listing(self):
        self.install([platform(b"Bad", broken=b"")], [platform(b"Good"), {}, device(b"last")])
        self.assertEqual(self.headings("-a", status=15)[-1], "Device #1: last")
        self.assert_said("Bad")
        self.run_tool("-p", "1", "-d", "1", "--get", "VENDOR", status=15)
        self.assert_said("VENDOR", "last")

    def test_failing_platform_hides_no_other(self):
        self.install([platform(b"Bad", broken=b"")], [platform(b"Good"), device(b"good")])
        for choice in [], ["-d", "0"], ["-d", "cpu"], ["-d", "goo"], ["-p", "1"]:
            self.assertEqual(self.run_tool("--get", "NAME", *choice), "good\n")
        self.assertEqual(self.headings("-o", "-d", "0"), ["Device #0: good"])
        self.assertEqual(self.run_tool("-p", "0", "--get", "PLATFORM_NAME"), "Bad\n")
        for choice in ["-d", "1"], ["-d", "gpu"], ["-p", "0"]:
            self.run_tool("--get", "NAME", *choice, status=15)
            self.assert_said("'Bad'")

    def test_remote(self):
        far = device(b"far", VERSION=b"OpenCL 3.0 PoCL HSTR: pocl-remote: x")
        self.install([platform(b"Portable Computing Language"), device(b"near"), far])
        self.assertEqual(re.findall(r"\[ Device.*", self.run_tool()),
                         ["[ Device #0: near ]", "[ Device #1: far ] (remote)"])
        self.assertEqual([d["remote"] for d in self.run_json("-o")["devices"]], [False, True])

    def test_no_platform(self):
        self.assertEqual(self.run_tool(status=5), "")
        self.assert_said(f"no .icd file in {self.folder}")
        self.assertIn("\tNAME\n", self.run_tool("-l"))

        icd = self.folder / "gpu.icd"
        for text, why in {
            "libabsent.so.1\n": "'libabsent.so.1', named by %s, failed to load",
            "libm.so.6": "%s, is not an OpenCL driver",
            DRIVER: "%s, loads but offers no platform",
            "\n": "%s is empty",
            DRIVER + "\r\n": "%s must hold only",
            "\ufeff" + DRIVER: "%s must hold only",
        }.items():
            icd.write_bytes(text.encode())
            self.run_tool(status=5)
            self.assert_said(why % icd)

        for self.env["OCL_ICD_VENDORS"] in str(icd), "libabsent.so.1", "/absent/":
            self.run_tool("--json", status=5)
            self.assert_said(self.env["OCL_ICD_VENDORS"])

    def test_completion(self):
        self.install_three_platforms()
        script = """. "$0"; COMP_WORDS=("$@"); COMP_CWORD=$(($# - 1))
            _ccl_devinfo "$1" "${@: -1}" "${@: -2:1}"; echo "${COMPREPLY[*]}" """
        for words, expected in {
            ("--no",): "--no-platf --notfound",
            ("-oc", "vendor"): "VENDOR VENDOR_ID",
            ("--get", "=", "uuid"): "UUID_KHR",
            ("-d", ""): "cpu gpu 0 1 2 3",
            ("--platform", "="): "0 1 2",
        }.items():
            found = subprocess.check_output(["bash", "-c", script, COMPLETION, TOOL, *words],
                                            env=self.env, text=True)
            self.assertEqual(found, expected + "\n")


if __name__ == "__main__":
    unittest.main(argv=sys.argv[:1] + sys.argv[4:])
