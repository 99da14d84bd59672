#!/usr/bin/env -S gjs -m
// Prints the long marks, the counters and the slow frames of a trace, and its first event.

import Tracery from 'gi://Tracery?version=1';
import system from 'system';

const items = list => Array.from({length: list.get_length()}, (_, index) => list.dup_item(index));

const document = Tracery.Document.open(system.programArgs, null);

for (const mark of items(document.list_marks('dur>20ms', null)))
    print(`mark ${mark.get_name()}: ${mark.get_duration()} ns`);

for (const counter of items(document.list_counters())) {
    let greatest = -Infinity;

    for (let index = 0; index < counter.get_n_samples(); index++)
        greatest = Math.max(greatest, counter.get_value(index));
    print(`counter ${counter.get_name()}: up to ${Math.round(greatest)}`);
}

for (const source of items(document.list_frame_sources(null, null))) {
    for (const frame of items(source.list_frames()).filter(each => each.is_slow()))
        print(`slow frame at ${frame.get_time()} ns: ${frame.dup_causes().join(', ')}`);
}

const event = document.list_events(null, null).dup_item(0);
if (event) {
    const payload = event.dup_scope(Tracery.Scope.PAYLOAD);

    print(`event ${event.get_name()} at ${event.get_time()} ns in trace ${event.dup_trace().get_id()}`);
    for (let index = 0; index < (payload?.get_n_children() ?? 0); index++) {
        const field = payload.dup_child(index);

        print(`  ${field.get_name()} = ${field.dup_text()}`);
    }
}
