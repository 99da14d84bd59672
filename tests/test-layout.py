#!/usr/bin/env python3
"""Checks on the source tree itself: includes point one way, and translators see every string."""

import re
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent

CORE = {"base", "ir", "model"}
MAY_INCLUDE = {
    "capture": set(),
    "base": {"capture"},
    "ir": {"base"},
    "formats/kit": {"base", "ir"},
    "formats/sysprof": {"base", "ir", "formats/kit", "capture"},
    "model": {"base", "ir"},
    "document": CORE | {"formats"},
    "analysis": CORE | {"document"},
    "libtracery": CORE | {"document", "analysis", "capture"},
    "recorder": {"base", "capture"},
    "cli": CORE | {"recorder", "document", "analysis"},
    "ui": CORE | {"recorder", "document", "analysis"},
}
LIBC = re.compile(r"(std\w+|string|errno|limits|fcntl|poll|pthread|sched|time|unistd|sys/\w+)\.h")
GTK = re.compile(r"(gtk|gdk|gsk|pango)/|adwaita\.h")


def layer_of(path):
    parts = path.split("/")
    return "/".join(parts[:2]) if parts[0] == "formats" and len(parts) > 2 else parts[0]


def is_allowed(path, bracket, header):
    layer, target = layer_of(path), layer_of(header)
    if bracket == "<":
        if layer == "capture":
            return bool(LIBC.fullmatch(header))
        return layer == "ui" or not GTK.match(header)
    if target == layer or header == "config.h":
        return True
    if header.endswith("-private.h"):
        return False
    if layer == "formats":
        return target == "ir" or target.startswith("formats/")
    default = {"base", "ir", "formats/kit"} if layer.startswith("formats/") else set()
    return target in MAY_INCLUDE.get(layer, default)


def sources(*suffixes):
    return sorted(p for p in (ROOT / "src").rglob("*") if p.suffix in suffixes)


class Layout(unittest.TestCase):
    def test_includes_point_one_way(self):
        includes = [
            (str(path.relative_to(ROOT / "src")), *found)
            for path in sources(".c", ".h")
            for found in re.findall(r'^\s*#\s*include\s*([<"])(.+?)[>"]', path.read_text(), re.M)
        ]
        self.assertGreater(len(includes), 100)
        self.assertEqual([i for i in includes if not is_allowed(*i)], [])

    def test_wrong_includes_are_caught(self):
        for include in [
            ("ir/a.c", '"', "model/b.h"),
            ("model/a.c", '"', "formats/sysprof/b.h"),
            ("document/a.c", '"', "formats/sysprof/b.h"),
            ("formats/ctf/a.c", '"', "formats/sysprof/b.h"),
            ("ui/a.c", '"', "model/b-private.h"),
            ("ui/a.c", '"', "../formats/b.h"),
            ("cli/a.c", "<", "gtk/gtk.h"),
            ("capture/a.c", "<", "glib.h"),
        ]:
            self.assertFalse(is_allowed(*include), include)

    def test_potfiles_is_whole(self):
        marked = re.compile(r"\b(N?C?_|ngettext) ?\(|translatable=")
        with_strings = [p for p in sources(".c", ".h", ".ui") if marked.search(p.read_text())]
        with_strings += [*ROOT.glob("data/*.in"), *ROOT.glob("data/*.gschema.xml")]
        listed = [ROOT / name for name in (ROOT / "po/POTFILES").read_text().split()]
        self.assertEqual(sorted(listed), sorted(with_strings))


if __name__ == "__main__":
    unittest.main()
