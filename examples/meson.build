marks_example = executable('marks', 'marks.c', dependencies: capture_dep)
