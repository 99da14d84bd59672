#!/usr/bin/python3
"""Reads the window over AT-SPI, as a screen reader does, and works it by keyboard alone.

It needs a display and a session bus of its own, and starts the accessibility bus on that."""

import json
import os
import subprocess
import tempfile
import time
import unittest
from pathlib import Path

# libatspi warns of each program that it meets while that is starting.
G_DEBUG = os.environ.pop("G_DEBUG", "")

import gi  # noqa: E402

gi.require_version("Atspi", "2.0")
from gi.repository import Atspi, Gio, GLib  # noqa: E402

TRACE = [
    {"ph": "M", "name": "process_name", "pid": 1, "args": {"name": "editor"}},
    {"ph": "M", "name": "thread_name", "pid": 1, "tid": 2, "args": {"name": "main"}},
    {"ph": "X", "name": "frame", "pid": 1, "tid": 2, "ts": 0, "dur": 40000},
    {"ph": "X", "name": "layout", "pid": 1, "tid": 2, "ts": 12000, "dur": 16700},
    {"ph": "C", "name": "heap", "pid": 1, "ts": 0, "args": {"used": 3}},
    {"ph": "C", "name": "heap", "pid": 1, "ts": 9000, "args": {"used": 8}},
]
CONTROLS = {
    Atspi.Role.CHECK_BOX,
    Atspi.Role.COMBO_BOX,
    Atspi.Role.ENTRY,
    Atspi.Role.PAGE_TAB,
    Atspi.Role.PUSH_BUTTON,
    Atspi.Role.TEXT,
    Atspi.Role.TOGGLE_BUTTON,
}


def wait_for(func):
    limit = time.monotonic() + 60
    while not (result := func()):
        if time.monotonic() > limit:
            raise TimeoutError(func)
        while GLib.MainContext.default().iteration(False):
            pass
        time.sleep(0.05)
    return result


def walk(node):
    yield node
    for i in range(node.get_child_count()):
        if (child := node.get_child_at_index(i)) is not None:
            yield from walk(child)


def find(name):
    try:
        return next((n for n in walk(Atspi.get_desktop(0)) if n.get_name() == name), None)
    except GLib.Error:
        return None  # A widget went away meanwhile.


def press(*keys):
    subprocess.check_call(["xdotool", "key", *keys])


def has_accessibility_bus():
    bus = Gio.bus_get_sync(Gio.BusType.SESSION)
    dbus = ("org.freedesktop.DBus", "/org/freedesktop/DBus", "org.freedesktop.DBus")
    name = GLib.Variant("(s)", ["org.a11y.Bus"])
    return bus.call_sync(*dbus, "NameHasOwner", name, None, 0, -1)[0]


class ScreenReader(unittest.TestCase):
    @classmethod
    def start(cls, *command):
        process = subprocess.Popen(command)
        cls.addClassCleanup(process.wait)
        cls.addClassCleanup(process.terminate)
        return process

    @classmethod
    def setUpClass(cls):
        folder = tempfile.TemporaryDirectory()
        cls.addClassCleanup(folder.cleanup)
        trace = Path(folder.name) / "edit.json"
        trace.write_text(json.dumps(TRACE))

        del os.environ["GTK_A11Y"]
        cls.start(os.environ["AT_SPI_BUS_LAUNCHER"], "--launch-immediately")
        wait_for(has_accessibility_bus)
        cls.start("env", f"G_DEBUG={G_DEBUG}", os.environ["TRACERY"], trace)
        cls.timeline = wait_for(lambda: find("Timeline"))
        cls.timeline.set_cache_mask(Atspi.Cache.NONE)
        subprocess.check_call(
            ["xdotool", "search", "--sync", "--onlyvisible", "--name", "edit.json", "windowfocus"]
        )

    def assert_says(self, text):
        def read():
            self.timeline.clear_cache()
            return " ".join(self.timeline.get_description().split())

        try:
            wait_for(lambda: read() == text)
        except TimeoutError:
            self.assertEqual(read(), text)

    def test_the_timeline_says_what_the_keys_have_selected(self):
        changes = []
        listener = Atspi.EventListener.new(lambda event: changes.append(event.source))
        listener.register("object:property-change:accessible-description")

        self.assert_says("Nothing is selected. The arrow keys select a mark.")
        press("Right", "Down")
        self.assert_says("layout, 16.7 ms, at 0.012 000 s. Row main 2 of editor.")
        wait_for(lambda: self.timeline in changes)

        press("ctrl+Down", "ctrl+Down")
        self.assert_says("Row heap used of editor. Values from 3 to 8.")
        press("ctrl+Up", "space")
        self.assert_says("Heading editor · Counters. Folded.")

    def test_the_finder_says_what_enter_would_do(self):
        press("ctrl+k")
        entry = wait_for(lambda: find("Find a command, page or row"))
        subprocess.check_call(["xdotool", "type", "whole"])

        def read():
            entry.clear_cache()
            return entry.get_description()

        wait_for(lambda: read() == "Show Whole Trace, View, Ctrl+0")
        press("Escape")

    def list_nameless(self):
        window = find("edit.json")
        return [
            " > ".join(n.get_role_name() + " " + n.get_name() for n in (node.get_parent(), node))
            for node in walk(window)
            if node.get_role() in CONTROLS and not node.get_name()
        ]

    def test_each_control_on_each_page_has_a_name(self):
        for title in ["Frames", "Marks", "Events", "Statistics", "Calls", "Query", "Notes"]:
            tab = next(
                node
                for node in walk(find("edit.json"))
                if node.get_role() == Atspi.Role.PAGE_TAB and node.get_name() == title
            )
            self.assertTrue(tab.do_action(0))
            time.sleep(0.3)
            with self.subTest(title):
                self.assertEqual(self.list_nameless(), [])


if __name__ == "__main__":
    unittest.main()
