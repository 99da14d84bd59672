#!/usr/bin/env ruby
# Prints the long marks, the counters and the slow frames of a trace, and its first event.

require "gobject-introspection"

module Tracery
  GObjectIntrospection::Loader.load("Tracery", self)

  class List
    include Enumerable

    def each
      length.times { |index| yield dup_item(index) }
    end
  end
end

document = Tracery::Document.new(ARGV, nil)

document.list_marks("dur>20ms", nil).each do |mark|
  puts "mark #{mark.name}: #{mark.duration} ns"
end

document.list_counters.each do |counter|
  values = Array.new(counter.n_samples) { |index| counter.get_value(index) }
  puts "counter #{counter.name}: up to #{values.max.round}"
end

document.list_frame_sources(nil, nil).each do |source|
  source.list_frames.select(&:slow?).each do |frame|
    puts "slow frame at #{frame.time} ns: #{frame.dup_causes.join(', ')}"
  end
end

if (event = document.list_events(nil, nil).first)
  puts "event #{event.name} at #{event.time} ns in trace #{event.dup_trace.id}"
  payload = event.dup_scope(:payload)
  payload&.n_children&.times do |index|
    field = payload.dup_child(index)
    puts "  #{field.name} = #{field.dup_text}"
  end
end
