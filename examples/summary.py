#!/usr/bin/env python3
"""Prints the long marks, the counters and the slow frames of a trace, and its first event."""

import sys

import gi  # type: ignore[import]

gi.require_version("Tracery", "1")
from gi.repository import Tracery  # type: ignore[import]  # noqa: E402


def summarise(paths: list[str]) -> None:
    document = Tracery.Document.open(paths, None)

    for mark in document.list_marks("dur>20ms", None):
        print(f"mark {mark.get_name()}: {mark.get_duration()} ns")

    for counter in document.list_counters():
        values = map(counter.get_value, range(counter.get_n_samples()))
        print(f"counter {counter.get_name()}: up to {max(values):.0f}")

    for source in document.list_frame_sources(None, None):
        for frame in source.list_frames():
            if frame.is_slow():
                print(f"slow frame at {frame.get_time()} ns: {', '.join(frame.dup_causes())}")

    event = document.list_events(None, None).dup_item(0)
    if event:
        print(f"event {event.get_name()} at {event.get_time()} ns "
              f"in trace {event.dup_trace().get_id()}")
        payload = event.dup_scope(Tracery.Scope.PAYLOAD)
        for field in map(payload.dup_child, range(payload.get_n_children())) if payload else []:
            print(f"  {field.get_name()} = {field.dup_text()}")


if __name__ == "__main__":
    summarise(sys.argv[1:])
