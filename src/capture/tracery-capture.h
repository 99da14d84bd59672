/* libtracery-capture lets a program mark what it does, and reads and writes Sysprof captures. It
 * needs libc alone.
 *
 * Times are nanoseconds of CLOCK_MONOTONIC. A cpu or pid that is not known is -1. Text is UTF-8,
 * NULL is empty text, and text that is too long for its field is cut between two characters.
 * A function that returns an int status gives 0, or an errno value. */

#ifndef TRACERY_CAPTURE_H
#define TRACERY_CAPTURE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C"
{
#endif

#pragma GCC visibility push(default)

  /* Marking, for "tracery-cli record" or Sysprof. These are for any thread and any forked child,
   * but not for signal handlers. They keep errno, and do nothing while nobody records. A thread's
   * first call waits for the recorder's answer, a second at most. No later call waits for it: what
   * it cannot take in time is dropped.
   *
   * A @group is a row of the timeline. NULL stands for the calling thread. */

  bool tracery_capture_is_recording (void);

  /* The time now, for a span or frame that begins. 0 while nobody records. */
  int64_t tracery_capture_begin (void);

  /* These mark a span or a frame from @begin_ns until now. */
  void
  tracery_capture_span (int64_t begin_ns, const char *group, const char *name, const char *message);
  void tracery_capture_frame (int64_t begin_ns, const char *group);

  void tracery_capture_instant (const char *group, const char *name, const char *message);

  /* A process can have 1,024 counters. Each is defined when it is first set. */
  void tracery_capture_counter (const char *category, const char *name, double value);

  /* @severity is one of GLib's log levels, from 4 (error) to 128 (debug). */
  void tracery_capture_log (int severity, const char *group, const char *text);

  /* Reading. A reader is for one thread at a time, and reads both byte orders. */

  typedef struct TraceryCaptureReader TraceryCaptureReader;

  /* The types of frame that have getters. A capture also holds others, which can be copied. */
  enum
  {
    TRACERY_CAPTURE_SAMPLE = 2,
    TRACERY_CAPTURE_PROCESS = 4,
    TRACERY_CAPTURE_COUNTER_DEFINE = 8,
    TRACERY_CAPTURE_COUNTER_SET = 9,
    TRACERY_CAPTURE_MARK = 10,
    TRACERY_CAPTURE_METADATA = 11,
    TRACERY_CAPTURE_LOG = 12,
  };

  /* Reads on from where @fd stands. @fd may be a pipe, stays the caller's, and must stay open.
   * Returns NULL and sets errno: EBADMSG if this is no capture, ENOTSUP if its version is newer. */
  TraceryCaptureReader *tracery_capture_reader_new (int fd);
  TraceryCaptureReader *tracery_capture_reader_ref (TraceryCaptureReader *self);
  void tracery_capture_reader_unref (TraceryCaptureReader *self);

  int64_t tracery_capture_reader_get_begin (const TraceryCaptureReader *self);

  /* Zero if the capture was not finished. */
  int64_t tracery_capture_reader_get_end (const TraceryCaptureReader *self);

  /* Steps to the next frame and returns its type. Returns 0 at the end, or -1 and sets errno:
   * ENODATA if the file ends inside a frame, EBADMSG at damage. A file that has grown can be read
   * on. */
  int tracery_capture_reader_next (TraceryCaptureReader *self);

  /* Of the current frame. What a frame does not have is 0 or "". Text lasts until the next step. */
  int64_t tracery_capture_reader_get_time (const TraceryCaptureReader *self);
  int32_t tracery_capture_reader_get_pid (const TraceryCaptureReader *self);
  int32_t tracery_capture_reader_get_tid (const TraceryCaptureReader *self);
  int tracery_capture_reader_get_cpu (const TraceryCaptureReader *self);
  int64_t tracery_capture_reader_get_duration (const TraceryCaptureReader *self);
  int tracery_capture_reader_get_severity (const TraceryCaptureReader *self);

  /* A mark's group, or a log's domain. */
  const char *tracery_capture_reader_get_group (const TraceryCaptureReader *self);

  /* Of a mark, or of metadata. */
  const char *tracery_capture_reader_get_name (const TraceryCaptureReader *self);

  /* A mark's message, the text of a log or of metadata, or a process's command line. */
  const char *tracery_capture_reader_get_text (const TraceryCaptureReader *self);

  /* Items of the current frame, counted from 0: a sample's addresses, innermost first; the counters
   * that are defined; the values that are set. Each returns false if there is no such item. */
  bool tracery_capture_reader_get_address (const TraceryCaptureReader *self,
                                           size_t index,
                                           uint64_t *address);
  bool tracery_capture_reader_get_counter (const TraceryCaptureReader *self,
                                           size_t index,
                                           uint32_t *id,
                                           bool *is_real,
                                           const char **category,
                                           const char **name,
                                           const char **description);

  /* The counter's definition says which of @integer and @real holds. */
  bool tracery_capture_reader_get_value (const TraceryCaptureReader *self,
                                         size_t index,
                                         uint32_t *id,
                                         int64_t *integer,
                                         double *real);

  /* Writing. A writer is for one thread at a time, and only writes whole frames. Once a write has
   * failed, as on a full disk, every call returns that error. */

  typedef struct TraceryCaptureWriter TraceryCaptureWriter;

  /* Writes on from where @fd stands. @fd may be a pipe, stays the caller's, and must stay open.
   * @wall_clock is the date at @begin_ns in ISO 8601, or NULL for now. Returns NULL without memory.
   */
  TraceryCaptureWriter *
  tracery_capture_writer_new (int fd, int64_t begin_ns, const char *wall_clock);
  TraceryCaptureWriter *tracery_capture_writer_ref (TraceryCaptureWriter *self);

  /* The last reference writes nothing: flush or finish first. */
  void tracery_capture_writer_unref (TraceryCaptureWriter *self);

  int tracery_capture_writer_flush (TraceryCaptureWriter *self);

  /* Flushes and, unless @fd is a pipe or only appends, puts @end_ns in the capture's header. */
  int tracery_capture_writer_finish (TraceryCaptureWriter *self, int64_t end_ns);

  /* A duration of 0 is an instant. A group holds 23 bytes, a name 39 and a message 65,431. */
  int tracery_capture_writer_add_mark (TraceryCaptureWriter *self,
                                       int64_t time_ns,
                                       int cpu,
                                       int32_t pid,
                                       int64_t duration_ns,
                                       const char *group,
                                       const char *name,
                                       const char *message);

  /* @severity is one of GLib's log levels, from 4 (error) to 128 (debug). A domain holds 31 bytes.
   */
  int tracery_capture_writer_add_log (TraceryCaptureWriter *self,
                                      int64_t time_ns,
                                      int cpu,
                                      int32_t pid,
                                      int severity,
                                      const char *domain,
                                      const char *text);

  /* A name holds 39 bytes. */
  int tracery_capture_writer_add_metadata (TraceryCaptureWriter *self,
                                           int64_t time_ns,
                                           const char *name,
                                           const char *text);

  int tracery_capture_writer_add_process (TraceryCaptureWriter *self,
                                          int64_t time_ns,
                                          int32_t pid,
                                          const char *command_line);

  /* @addresses are innermost first. The innermost 8,187 are kept. */
  int tracery_capture_writer_add_sample (TraceryCaptureWriter *self,
                                         int64_t time_ns,
                                         int cpu,
                                         int32_t pid,
                                         int32_t tid,
                                         const uint64_t *addresses,
                                         size_t n_addresses);

  /* Makes up an @address that stands for the function @name in samples. */
  int tracery_capture_writer_add_symbol (TraceryCaptureWriter *self,
                                         int32_t pid,
                                         const char *name,
                                         uint64_t *address);

  /* Returns EINVAL unless @id is from 1 to 0xffffff, and EEXIST if @pid has that id already.
   * Sysprof needs ids to differ between processes too. A category and a name hold 31 bytes, a
   * description 51.
   */
  int tracery_capture_writer_define_counter (TraceryCaptureWriter *self,
                                             int64_t time_ns,
                                             int32_t pid,
                                             uint32_t id,
                                             bool is_real,
                                             const char *category,
                                             const char *name,
                                             const char *description);

  /* These return ENOENT if @pid has no counter @id, and EINVAL if it is of the other kind. */
  int tracery_capture_writer_set_integer (TraceryCaptureWriter *self,
                                          int64_t time_ns,
                                          int32_t pid,
                                          uint32_t id,
                                          int64_t value);
  int tracery_capture_writer_set_real (TraceryCaptureWriter *self,
                                       int64_t time_ns,
                                       int32_t pid,
                                       uint32_t id,
                                       double value);

  /* Copies the current frame of @reader, of any type. Returns EINVAL if there is none, and ENOTSUP
   * for a type that is not known and is in the other byte order. */
  int tracery_capture_writer_copy (TraceryCaptureWriter *self, const TraceryCaptureReader *reader);

#pragma GCC visibility pop

#ifdef __cplusplus
}
#endif

#endif
