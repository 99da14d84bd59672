# Built only so that it keeps compiling; its recording is kept beside it.
executable('gallery', 'gallery.c', dependencies: [gtk_dep, math_dep])
