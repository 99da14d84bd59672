/* The GTypes of libtracery-capture, which must not know GLib, and what its header cannot tell
 * GObject Introspection. */

#include "capture/tracery-capture.h"
#include "libtracery/tracery.h"

/**
 * TraceryCaptureReader:
 *
 * Reads a Sysprof capture frame by frame.
 */
G_DEFINE_BOXED_TYPE (TraceryCaptureReader,
                     tracery_capture_reader,
                     tracery_capture_reader_ref,
                     tracery_capture_reader_unref)

/**
 * TraceryCaptureWriter:
 *
 * Writes a Sysprof capture.
 */
G_DEFINE_BOXED_TYPE (TraceryCaptureWriter,
                     tracery_capture_writer,
                     tracery_capture_writer_ref,
                     tracery_capture_writer_unref)

/**
 * tracery_capture_reader_new:
 * @fd: an open file or pipe, which stays the caller's
 *
 * Returns: (transfer full) (nullable): a reader, if @fd holds a capture
 */

/**
 * tracery_capture_writer_new:
 * @fd: an open file or pipe, which stays the caller's
 * @begin_ns: when the capture begins
 * @wall_clock: (nullable): the date at that time in ISO 8601, if it is not now
 *
 * Returns: (transfer full): a writer
 */

/**
 * tracery_capture_writer_add_sample:
 * @self: a writer
 * @time_ns: when it was taken
 * @cpu: or -1
 * @pid: or -1
 * @tid: or -1
 * @addresses: (array length=n_addresses): the innermost first
 * @n_addresses: how many there are
 *
 * Returns: 0, or an errno value
 */

/**
 * tracery_capture_writer_add_symbol:
 * @self: a writer
 * @pid: or -1
 * @name: of a function
 * @address: (out): what stands for it in samples
 *
 * Returns: 0, or an errno value
 */

/* Languages count references themselves, and would take C's bool for a whole int. */

/**
 * tracery_capture_is_recording: (skip)
 */

/**
 * tracery_capture_reader_ref: (skip)
 */

/**
 * tracery_capture_reader_unref: (skip)
 */

/**
 * tracery_capture_writer_ref: (skip)
 */

/**
 * tracery_capture_writer_unref: (skip)
 */

/**
 * tracery_capture_reader_get_address: (skip)
 */

/**
 * tracery_capture_reader_get_counter: (skip)
 */

/**
 * tracery_capture_reader_get_value: (skip)
 */
