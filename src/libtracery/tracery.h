/* libtracery: reads traces for programs and scripts. docs/library.md introduces it.
 *
 * Times are nanoseconds on the trace's own clock. Each object keeps alive what it was got from. */

#pragma once

#include <gio/gio.h>

G_BEGIN_DECLS

/**
 * TraceryScope:
 * @TRACERY_SCOPE_PACKET_HEADER: what begins each packet of a trace
 * @TRACERY_SCOPE_PACKET_CONTEXT: what holds for all the events of a packet
 * @TRACERY_SCOPE_EVENT_HEADER: what begins each event of a stream
 * @TRACERY_SCOPE_COMMON_CONTEXT: what each event of a stream has
 * @TRACERY_SCOPE_SPECIFIC_CONTEXT: the context of one class of events
 * @TRACERY_SCOPE_PAYLOAD: the event's own fields
 *
 * The parts of an event.
 */
typedef enum
{
  TRACERY_SCOPE_PACKET_HEADER,
  TRACERY_SCOPE_PACKET_CONTEXT,
  TRACERY_SCOPE_EVENT_HEADER,
  TRACERY_SCOPE_COMMON_CONTEXT,
  TRACERY_SCOPE_SPECIFIC_CONTEXT,
  TRACERY_SCOPE_PAYLOAD,
} TraceryScope;

/**
 * TraceryFieldKind:
 * @TRACERY_FIELD_KIND_NULL: no value, as of an option that is not taken
 * @TRACERY_FIELD_KIND_BOOLEAN: 0 or 1, as an integer
 * @TRACERY_FIELD_KIND_UNSIGNED: an integer, or an array of bits
 * @TRACERY_FIELD_KIND_SIGNED: an integer
 * @TRACERY_FIELD_KIND_REAL: a floating-point number
 * @TRACERY_FIELD_KIND_STRING: text
 * @TRACERY_FIELD_KIND_BLOB: bytes
 * @TRACERY_FIELD_KIND_STRUCTURE: children with names
 * @TRACERY_FIELD_KIND_ARRAY: children without
 *
 * What a field holds. An option or a variant appears as the value in it.
 */
typedef enum
{
  TRACERY_FIELD_KIND_NULL,
  TRACERY_FIELD_KIND_BOOLEAN,
  TRACERY_FIELD_KIND_UNSIGNED,
  TRACERY_FIELD_KIND_SIGNED,
  TRACERY_FIELD_KIND_REAL,
  TRACERY_FIELD_KIND_STRING,
  TRACERY_FIELD_KIND_BLOB,
  TRACERY_FIELD_KIND_STRUCTURE,
  TRACERY_FIELD_KIND_ARRAY,
} TraceryFieldKind;

#define TRACERY_TYPE_SCOPE (tracery_scope_get_type ())
#define TRACERY_TYPE_FIELD_KIND (tracery_field_kind_get_type ())
#define TRACERY_TYPE_DOCUMENT (tracery_document_get_type ())
#define TRACERY_TYPE_LIST (tracery_list_get_type ())
#define TRACERY_TYPE_TRACE (tracery_trace_get_type ())
#define TRACERY_TYPE_EVENT (tracery_event_get_type ())
#define TRACERY_TYPE_FIELD (tracery_field_get_type ())
#define TRACERY_TYPE_MARK (tracery_mark_get_type ())
#define TRACERY_TYPE_THREAD (tracery_thread_get_type ())
#define TRACERY_TYPE_FLOW (tracery_flow_get_type ())
#define TRACERY_TYPE_COUNTER (tracery_counter_get_type ())
#define TRACERY_TYPE_SAMPLE (tracery_sample_get_type ())
#define TRACERY_TYPE_FRAME_SOURCE (tracery_frame_source_get_type ())
#define TRACERY_TYPE_FRAME (tracery_frame_get_type ())

/* Boxed types for the reader and writer of tracery-capture.h. */
#define TRACERY_TYPE_CAPTURE_READER (tracery_capture_reader_get_type ())
#define TRACERY_TYPE_CAPTURE_WRITER (tracery_capture_writer_get_type ())

GType tracery_capture_reader_get_type (void);
GType tracery_capture_writer_get_type (void);
GType tracery_scope_get_type (void);
GType tracery_field_kind_get_type (void);

G_DECLARE_FINAL_TYPE (TraceryDocument, tracery_document, TRACERY, DOCUMENT, GObject)
G_DECLARE_FINAL_TYPE (TraceryList, tracery_list, TRACERY, LIST, GObject)
G_DECLARE_FINAL_TYPE (TraceryTrace, tracery_trace, TRACERY, TRACE, GObject)
G_DECLARE_FINAL_TYPE (TraceryEvent, tracery_event, TRACERY, EVENT, GObject)
G_DECLARE_FINAL_TYPE (TraceryField, tracery_field, TRACERY, FIELD, GObject)
G_DECLARE_FINAL_TYPE (TraceryMark, tracery_mark, TRACERY, MARK, GObject)
G_DECLARE_FINAL_TYPE (TraceryThread, tracery_thread, TRACERY, THREAD, GObject)
G_DECLARE_FINAL_TYPE (TraceryFlow, tracery_flow, TRACERY, FLOW, GObject)
G_DECLARE_FINAL_TYPE (TraceryCounter, tracery_counter, TRACERY, COUNTER, GObject)
G_DECLARE_FINAL_TYPE (TracerySample, tracery_sample, TRACERY, SAMPLE, GObject)
G_DECLARE_FINAL_TYPE (TraceryFrameSource, tracery_frame_source, TRACERY, FRAME_SOURCE, GObject)
G_DECLARE_FINAL_TYPE (TraceryFrame, tracery_frame, TRACERY, FRAME, GObject)

void tracery_add_symbol_folder (const char *path);

TraceryDocument *
tracery_document_open (const char *const *paths, GCancellable *cancellable, GError **error);
gint64 tracery_document_get_begin (TraceryDocument *self);
gint64 tracery_document_get_end (TraceryDocument *self);
char **tracery_document_dup_problems (TraceryDocument *self);
TraceryList *tracery_document_list_events (TraceryDocument *self,
                                           const char *filter,
                                           GCancellable *cancellable,
                                           GError **error);
TraceryList *tracery_document_list_marks (TraceryDocument *self,
                                          const char *filter,
                                          GCancellable *cancellable,
                                          GError **error);
TraceryList *tracery_document_list_samples (TraceryDocument *self,
                                            const char *filter,
                                            GCancellable *cancellable,
                                            GError **error);
TraceryList *tracery_document_list_threads (TraceryDocument *self);
TraceryList *tracery_document_list_flows (TraceryDocument *self);
TraceryList *tracery_document_list_counters (TraceryDocument *self);
TraceryList *tracery_document_list_frame_sources (TraceryDocument *self,
                                                  const char *mark,
                                                  GCancellable *cancellable,
                                                  GError **error);

guint tracery_list_get_length (TraceryList *self);
GObject *tracery_list_dup_item (TraceryList *self, guint index);

guint tracery_trace_get_id (TraceryTrace *self);
const char *tracery_trace_get_name (TraceryTrace *self);
const char *tracery_trace_get_format (TraceryTrace *self);

const char *tracery_event_get_name (TraceryEvent *self);
gboolean tracery_event_has_time (TraceryEvent *self);
gint64 tracery_event_get_time (TraceryEvent *self);
guint64 tracery_event_get_cycles (TraceryEvent *self);
TraceryTrace *tracery_event_dup_trace (TraceryEvent *self);
TraceryField *tracery_event_dup_scope (TraceryEvent *self, TraceryScope scope);
TraceryField *tracery_event_dup_field (TraceryEvent *self, const char *path);

const char *tracery_field_get_name (TraceryField *self);
TraceryFieldKind tracery_field_get_kind (TraceryField *self);
guint tracery_field_get_n_children (TraceryField *self);
TraceryField *tracery_field_dup_child (TraceryField *self, guint index);
TraceryField *tracery_field_dup_member (TraceryField *self, const char *name);
gint64 tracery_field_get_signed (TraceryField *self);
guint64 tracery_field_get_unsigned (TraceryField *self);
double tracery_field_get_real (TraceryField *self);
const guint8 *tracery_field_get_blob (TraceryField *self, gsize *length);
char **tracery_field_dup_labels (TraceryField *self);
char *tracery_field_dup_text (TraceryField *self);

const char *tracery_mark_get_name (TraceryMark *self);
const char *tracery_mark_get_group (TraceryMark *self);
char *tracery_mark_dup_message (TraceryMark *self);
gint64 tracery_mark_get_time (TraceryMark *self);
gint64 tracery_mark_get_duration (TraceryMark *self);
guint tracery_mark_get_depth (TraceryMark *self);
gint64 tracery_mark_get_pid (TraceryMark *self);
gint64 tracery_mark_get_tid (TraceryMark *self);
int tracery_mark_get_cpu (TraceryMark *self);
gint64 tracery_mark_get_waker (TraceryMark *self);
TraceryEvent *tracery_mark_dup_event (TraceryMark *self);

const char *tracery_thread_get_name (TraceryThread *self);
gint64 tracery_thread_get_pid (TraceryThread *self);
gint64 tracery_thread_get_tid (TraceryThread *self);
gint64 tracery_thread_get_running_time (TraceryThread *self);
gint64 tracery_thread_get_runnable_time (TraceryThread *self);
gint64 tracery_thread_get_sleeping_time (TraceryThread *self);
gint64 tracery_thread_get_blocked_time (TraceryThread *self);

TraceryEvent *tracery_flow_dup_from_event (TraceryFlow *self);
TraceryMark *tracery_flow_dup_from_mark (TraceryFlow *self);
TraceryEvent *tracery_flow_dup_to_event (TraceryFlow *self);
TraceryMark *tracery_flow_dup_to_mark (TraceryFlow *self);

const char *tracery_counter_get_name (TraceryCounter *self);
const char *tracery_counter_get_category (TraceryCounter *self);
const char *tracery_counter_get_unit (TraceryCounter *self);
gint64 tracery_counter_get_pid (TraceryCounter *self);
guint tracery_counter_get_n_samples (TraceryCounter *self);
gint64 tracery_counter_get_time (TraceryCounter *self, guint index);
double tracery_counter_get_value (TraceryCounter *self, guint index);

TraceryEvent *tracery_sample_dup_event (TracerySample *self);
gint64 tracery_sample_get_pid (TracerySample *self);
gint64 tracery_sample_get_tid (TracerySample *self);
gint64 tracery_sample_get_weight (TracerySample *self);
const char *tracery_sample_get_unit (TracerySample *self);
char **tracery_sample_dup_stack (TracerySample *self);

const char *tracery_frame_source_get_name (TraceryFrameSource *self);
gint64 tracery_frame_source_get_budget (TraceryFrameSource *self);
TraceryList *tracery_frame_source_list_frames (TraceryFrameSource *self);

gint64 tracery_frame_get_time (TraceryFrame *self);
gint64 tracery_frame_get_duration (TraceryFrame *self);
gboolean tracery_frame_is_slow (TraceryFrame *self);
char **tracery_frame_dup_causes (TraceryFrame *self);
char **tracery_frame_dup_stack (TraceryFrame *self);
const char *tracery_frame_get_function (TraceryFrame *self);
char *tracery_frame_dup_explanation (TraceryFrame *self);

G_END_DECLS
