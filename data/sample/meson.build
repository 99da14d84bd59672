# Built only so that it keeps compiling; its recording is kept beside it.
sysprof_dep = dependency('sysprof-capture-4', include_type: 'system')
executable('gallery', 'gallery.c', dependencies: [gtk_dep, sysprof_dep, math_dep])
