#!/usr/bin/env python3
"""The files that the desktop reads. BUILT_DATA is the folder in which they were built."""

import configparser
import json
import os
import re
import shutil
import subprocess
import tempfile
import unittest
from pathlib import Path
from xml.etree import ElementTree

ID = "app.tracery.Tracery"
ROOT = Path(__file__).resolve().parents[2]
BUILT = Path(os.environ["BUILT_DATA"])

CHROME = "application/x-chrome-trace+json"
CTF = "application/x-ctf-trace"
FILES = [
    ("a.syscap", b"\x5e\x97\xca\xfd\x01", "application/x-sysprof-capture"),
    ("capture", b"\xfd\xca\x97\x5e\x01", "application/x-sysprof-capture"),
    ("metadata", b"/* CTF 1.8 */\ntrace {};", CTF),
    ("metadata", b'\x1e{\n  "type": "preamble", "version": 2}', CTF),
    ("channel0_0", b"\xc1\x1f\xfc\xc1\x00\x00", CTF),
    ("a.pftrace", b"\x0a\x02\x08\x01", "application/x-perfetto-trace"),
    ("trace", b"# tracer: nop\n#\n", "text/x-ftrace"),
    ("trace.dat", b"\x17\x08\x44tracing7\0", "application/x-trace-cmd-data"),
    ("run.data", b"PERFILE2h\0\0\0", "application/x-perf-data"),
    ("a.cpuprofile", b'{"nodes": []}', "application/x-cpuprofile+json"),
    ("a.json", b'{"meta": {"processType": 0}}', "application/x-firefox-profile+json"),
    ("cpu.pprof", b"\x1f\x8b\x08\x00", "application/x-pprof"),
    ("a.folded", b"a;b 1\n", "text/x-folded-stacks"),
    ("main.json", b'{ "traceEvents": [] }', CHROME),
    ("build.json", b'[{"name": "a", "ph": "X", "pid": 1}]', CHROME),
    ("model.pt.trace.json", b'{"schemaVersion": 1}', CHROME),
    ("package.json", b'{"name": "left-pad"}', "application/json"),
    ("soil.json", b'[{"ph": 6.5}]', "application/json"),
    ("notes.txt", b'It has "traceEvents" in it', "text/plain"),
]


def run(*command, **options):
    result = subprocess.run(command, capture_output=True, text=True, **options)
    if result.returncode != 0:
        raise AssertionError(f"{command}: {result.stdout}{result.stderr}")
    return result.stdout + result.stderr


def read_desktop_entry():
    parser = configparser.ConfigParser(interpolation=None)
    parser.read(BUILT / f"{ID}.desktop", encoding="utf-8")
    return parser["Desktop Entry"]


class DesktopFiles(unittest.TestCase):
    def setUp(self):
        self.folder = Path(tempfile.mkdtemp())
        self.addCleanup(shutil.rmtree, self.folder)

    def test_the_validators_accept_them(self):
        self.assertEqual(run("desktop-file-validate", BUILT / f"{ID}.desktop"), "")
        run("appstreamcli", "validate", "--no-net", BUILT / f"{ID}.metainfo.xml")
        run("glib-compile-schemas", "--strict", "--dry-run", ROOT / "data")

    def test_the_latest_release_is_this_version(self):
        release = ElementTree.parse(BUILT / f"{ID}.metainfo.xml").find("releases/release")
        self.assertEqual(release.get("version"), os.environ["VERSION"])

    def test_traces_are_recognised_and_other_json_is_not(self):
        packages = self.folder / "mime/packages"
        packages.mkdir(parents=True)
        shutil.copy(BUILT / f"{ID}.xml", packages)
        env = {**os.environ, "XDG_DATA_HOME": str(self.folder), "GIO_USE_VFS": "local"}
        run("update-mime-database", packages.parent, env=env)

        for name, content, expected in FILES:
            (self.folder / name).write_bytes(content)
            info = run("gio", "info", "-a", "standard::content-type", self.folder / name, env=env)
            with self.subTest(name):
                self.assertEqual(info.split()[-1], expected)

    def test_the_launcher_takes_our_types_and_no_others(self):
        ours = [node.get("type") for node in ElementTree.parse(BUILT / f"{ID}.xml").getroot()]
        self.assertCountEqual(read_desktop_entry()["MimeType"].rstrip(";").split(";"), ours)

    def test_the_flatpak_asks_only_for_a_display(self):
        manifest = json.loads((ROOT / "flatpak" / f"{ID}.json").read_text())
        self.assertEqual(manifest["id"], read_desktop_entry()["Icon"])
        self.assertEqual(manifest["command"], read_desktop_entry()["Exec"].split()[0])
        self.assertCountEqual(
            manifest["finish-args"],
            ["--socket=wayland", "--socket=fallback-x11", "--share=ipc", "--device=dri"],
        )

    def test_each_translation_is_sound(self):
        languages = (ROOT / "po/LINGUAS").read_text().splitlines()
        self.assertCountEqual(
            [line for line in languages if not line.startswith("#")],
            [path.stem for path in (ROOT / "po").glob("*.po")],
        )
        for path in (ROOT / "po").glob("*.po"):
            run("msgfmt", "--check", "-o", os.devnull, path)

    def test_german_is_complete(self):
        # With the keywords that Meson's tracery-pot target has.
        keywords = ["_", "N_", "C_:1c,2", "NC_:1c,2", "g_dngettext:2,3", "g_dpgettext2:2c,3"]
        template = self.folder / "tracery.pot"
        run("xgettext", "--from-code=UTF-8", "-D", ROOT, "-f", ROOT / "po/POTFILES", "-o", template,
            *(f"--keyword={keyword}" for keyword in keywords))
        self.assertGreater(len(re.findall("^msgid ", template.read_text(), re.M)), 500)
        run("msgcmp", ROOT / "po/de.po", template)


if __name__ == "__main__":
    unittest.main()
