#!/usr/bin/env python3
"""What a user of libtracery-capture links against: test-library.py HEADER MODULE CLANG

MODULE is a shared object made of the whole library and libc, which links only if the library is
position-independent and needs nothing else.
"""

import re
import subprocess
import sys
import unittest
from pathlib import Path

HEADER, MODULE, CLANG = sys.argv[1:]


def run(*argv, source=None):
    return subprocess.run(argv, input=source, stdout=subprocess.PIPE, text=True, check=True).stdout


class Library(unittest.TestCase):
    def test_just_the_header_is_exported(self):
        declared = set(re.findall(r"(tracery_capture_\w+) \(", Path(HEADER).read_text()))
        exported = run("nm", "--dynamic", "--defined-only", "--format=just-symbols", MODULE).split()
        self.assertIn("tracery_capture_span", declared)
        self.assertEqual({name for name in exported if not name.startswith("_")}, declared)

    def test_the_header_is_c99_and_c_plus_plus(self):
        source = f'#include "{HEADER}"\nvoid f (void) {{ tracery_capture_begin (); }}\n'
        for language, standard in [("c", "c99"), ("c++", "c++11")]:
            flags = [f"-x{language}", f"-std={standard}", "-Wall", "-pedantic", "-Werror"]
            code = run(CLANG, *flags, "-S", "-o-", "-", source=source)
            self.assertRegex(code, r"\btracery_capture_begin\b")


if __name__ == "__main__":
    unittest.main(argv=sys.argv[:1])
