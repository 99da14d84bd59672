/* Android's log, and systemd's journal. */

#include "formats/perfetto/trc-perfetto-probes.h"

enum
{
  LOG_ENTRY = 1,
  ENTRY_PID = 2,
  ENTRY_TIME = 5,
  ENTRY_PRIORITY = 7,
  ENTRY_MESSAGE = 8,
  ENTRY_ARGUMENT = 9,
  ARGUMENT_NAME = 1,

  JOURNAL_PID = 1,
  JOURNAL_PRIORITY = 5,
  JOURNAL_N_TOTAL = 20,
};

static const TrcSchemaMember buffers[] = {
  { 0, "main" },  { 1, "radio" },    { 2, "events" }, { 3, "system" }, { 4, "crash" },
  { 5, "stats" }, { 6, "security" }, { 7, "kernel" }, { 0 },
};

static const TrcSchemaMember log_entry[] = {
  { 1, "buffer", TRC_VALUE_LABEL, .members = buffers },
  { 3, "tid", TRC_VALUE_INT32 },
  { 4, "uid", TRC_VALUE_INT32 },
  { 6, "domain", TRC_VALUE_TEXT },
  { ENTRY_MESSAGE, "message", TRC_VALUE_TEXT },
  { 0 },
};

static const TrcSchemaMember argument_values[] = {
  { 2, "int", TRC_VALUE_SIGNED },
  { 3, "float", TRC_VALUE_REAL },
  { 4, "string", TRC_VALUE_TEXT },
  { 0 },
};

static const TrcSchemaMember journal_entry[] = {
  { 2, "tid", TRC_VALUE_UNSIGNED },
  { 3, "uid", TRC_VALUE_UNSIGNED },
  { 4, "gid", TRC_VALUE_UNSIGNED },
  { 6, "domain", TRC_VALUE_TEXT },
  { 7, "message", TRC_VALUE_TEXT },
  { 8, "comm", TRC_VALUE_TEXT },
  { 9, "exe", TRC_VALUE_TEXT },
  { 10, "unit", TRC_VALUE_TEXT },
  { 11, "hostname", TRC_VALUE_TEXT },
  { 12, "transport", TRC_VALUE_TEXT },
  { 0 },
};

/* The kernel's lines have the pid 0. */
static TrcSignatureKey
make_key (const TrcPerfettoScanner *scanner, TrcProbeClass id, gint32 pid, const char *severity)
{
  TrcSignatureKey key = trc_probe_make_key (scanner, id);

  key.pid = pid > 0 ? pid : TRC_ID_NONE;
  trc_signature_key_set_track (&key, "Logs");
  trc_signature_key_set_name (&key, severity);
  return key;
}

void
trc_probe_send_logs (TrcPerfettoScanner *scanner, const TrcPerfettoEntry *entry, TrcWire message)
{
  /* The entries of the buffer "events" have no priority. */
  static const char *const severities[] = { "info", "info",    "verbose", "debug",
                                            "info", "warning", "error",   "fatal" };
  guint64 position;

  for (TrcWire line; trc_probe_next (scanner, entry, &message, LOG_ENTRY, &line, &position);)
    {
      guint64 priority = trc_wire_find (line, ENTRY_PRIORITY).value;

      trc_probe_send (scanner, entry,
                      make_key (scanner, TRC_PROBE_LOG,
                                (gint32) trc_wire_find (line, ENTRY_PID).value,
                                severities[priority < G_N_ELEMENTS (severities) ? priority : 0]),
                      trc_wire_find (line, ENTRY_TIME).value, position);
    }
}

void
trc_probe_send_journal (TrcPerfettoScanner *scanner, const TrcPerfettoEntry *entry, TrcWire message)
{
  static const char *const severities[] = { "emergency", "alert",  "critical", "error",
                                            "warning",   "notice", "info",     "debug" };
  TrcWireField priority = trc_wire_find (message, JOURNAL_PRIORITY);

  if (trc_wire_find (message, JOURNAL_N_TOTAL).number == 0)
    trc_probe_send (scanner, entry,
                    make_key (scanner, TRC_PROBE_JOURNAL,
                              (gint32) trc_wire_find (message, JOURNAL_PID).value,
                              priority.number != 0 && priority.value < G_N_ELEMENTS (severities)
                                  ? severities[priority.value]
                                  : "info"),
                    entry->reading, entry->position);
}

/* An entry of the buffer "events" has named values in place of a text. */
static void
spell_arguments (TrcPerfettoDecoder *decoder, TrcField *field, TrcWire entry)
{
  g_autoptr (GString) text = g_string_new (NULL);

  for (TrcWireField argument, value;
       text->len < TRC_MAX_INTERNED_LENGTH && trc_wire_next (&entry, &argument);)
    {
      const char *name;

      if (argument.number != ENTRY_ARGUMENT)
        continue;

      name = trc_perfetto_decoder_copy (
          decoder,
          trc_wire_clip (trc_wire_find (argument.bytes, ARGUMENT_NAME).bytes, TRC_MAX_NAME_LENGTH));
      while (text->len < TRC_MAX_INTERNED_LENGTH && trc_wire_next (&argument.bytes, &value))
        if (trc_schema_find (argument_values, value.number) != NULL)
          {
            TrcField decoded = { field->field_class };
            char digits[G_ASCII_DTOSTR_BUF_SIZE];

            trc_perfetto_decode_value (decoder, &decoded,
                                       trc_schema_find (argument_values, value.number), &value);
            if (decoded.type == TRC_FIELD_REAL)
              g_ascii_formatd (digits, sizeof digits, "%g", decoded.real);
            else
              g_snprintf (digits, sizeof digits, "%" G_GINT64_FORMAT, (gint64) value.value);
            g_string_append_printf (text, "%s%s=%s", text->len > 0 ? " " : "", name,
                                    trc_field_get_string (&decoded, digits));
          }
    }

  trc_perfetto_decode_text (decoder, field, trc_wire_from_text (text->str));
}

void
trc_probe_decode_log (TrcPerfettoDecoder *decoder,
                      TrcProbeClass id,
                      TrcWire message,
                      TrcField *payload)
{
  trc_perfetto_decode_message (decoder, payload, id == TRC_PROBE_LOG ? log_entry : journal_entry,
                               message);
  if (id == TRC_PROBE_LOG && trc_wire_find (message, ENTRY_MESSAGE).number == 0)
    spell_arguments (decoder, trc_perfetto_append_member (decoder, payload, "message"), message);
}
