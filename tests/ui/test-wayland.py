#!/usr/bin/env python3
"""Runs the window under a Wayland compositor of its own, at both scales."""

import os
import re
import struct
import subprocess
import tempfile
import time
import unittest
from pathlib import Path

SAMPLE = Path(__file__).resolve().parents[2] / "data/sample/sample.syscap.gz"


class Wayland(unittest.TestCase):
    def take_screenshot(self, scale):
        folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        env = {key: value for key, value in os.environ.items() if "DISPLAY" not in key}
        env |= dict.fromkeys(["XDG_RUNTIME_DIR", "XDG_CONFIG_HOME", "XDG_DATA_HOME"], str(folder))
        compositor = subprocess.Popen(
            ["weston", "--backend=headless-backend.so", "--use-pixman", "--no-config"]
            + ["--width=1600", "--height=1000", f"--scale={scale}", "--socket=own"]
            + ["--idle-time=0", f"--log={folder / 'log'}"],
            env=env,
        )
        self.addCleanup(compositor.wait)
        self.addCleanup(compositor.terminate)
        while not (folder / "own").exists():
            self.assertIsNone(compositor.poll())
            time.sleep(0.05)

        env |= {
            "WAYLAND_DISPLAY": "own",
            "WAYLAND_DEBUG": "client",
            "GDK_BACKEND": "wayland",
            "GSK_RENDERER": "cairo",
            "GTK_A11Y": "none",
            "GSETTINGS_BACKEND": "memory",
            "DBUS_SESSION_BUS_ADDRESS": "disabled:",
        }
        command = [os.environ["TRACERY"], "--screenshot", folder / "window.png", SAMPLE]
        result = subprocess.run(command, env=env, capture_output=True, text=True)
        self.assertEqual(result.returncode, 0, result.stderr[-2000:])
        width = struct.unpack(">I", (folder / "window.png").read_bytes()[16:20])[0]
        buffers = re.findall(r"create_buffer\(new id \S+, \d+, (\d+),", result.stderr)
        return width, max(map(int, buffers))

    def test_the_window_is_drawn_at_the_scale_of_its_output(self):
        for scale in (1, 2):
            with self.subTest(scale):
                picture_width, buffer_width = self.take_screenshot(scale)
                self.assertGreaterEqual(picture_width, 1280)
                self.assertAlmostEqual(buffer_width / scale, 1350, delta=100)


if __name__ == "__main__":
    unittest.main()
