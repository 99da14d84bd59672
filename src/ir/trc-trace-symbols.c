#include "ir/trc-trace-symbols.h"

#include "base/trc-inflate.h"

#define RECORD_SIZE 32
#define MAX_KERNEL_FUNCTION ((guint64) 1 << 20)

enum
{
  OWN_SYMBOLS,
  SYSPROF_SYMBOLS,
  KERNEL_SYMBOLS,
  N_FILES
};

static const char *const paths[N_FILES] = { TRC_OWN_SYMBOLS_PATH, TRC_SYSPROF_SYMBOLS_PATH,
                                            "/proc/kallsyms" };

static guint64
get_number (const TrcField *structure, const char *name)
{
  const TrcField *member = trc_field_get_member (structure, name);

  return member != NULL && member->type == TRC_FIELD_UNSIGNED
             ? member->unsigned_value
             : (guint64) trc_field_get_integer (member, 0);
}

static const char *
get_text (const TrcField *structure, const char *name)
{
  return trc_field_get_string (trc_field_get_member (structure, name), "");
}

static void
add_mapping (TrcSymbols *symbols, const TrcEvent *event)
{
  const TrcField *payload = event->scopes[TRC_SCOPE_PAYLOAD];

  trc_symbols_add_file (symbols, event->signature->track->pid,
                        event->clock.time_ns != TRC_TIME_NONE ? event->clock.time_ns : G_MININT64,
                        (TrcMappedFile){ get_number (payload, "start"), get_number (payload, "end"),
                                         get_text (payload, "path"), get_number (payload, "offset"),
                                         get_text (payload, "build_id"),
                                         get_number (payload, "inode") });
}

/* They also hold for any process that has no name of its own there, since Sysprof renumbers the
 * names of all processes as one list, and writes that under its own pid. */
static void
add_names (TrcSymbols *symbols, gint64 pid, const TrcField *payload)
{
  const TrcField *list = trc_field_get_member (payload, "symbols"), *symbol;

  for (guint i = 0; (symbol = trc_field_get_child (list, i)) != NULL; i++)
    {
      guint64 address = get_number (symbol, "address");
      const char *name = get_text (symbol, "name");

      for (int is_own = 0; is_own < 2; is_own++)
        trc_symbols_add_name (symbols,
                              (TrcAddresses){ is_own ? pid : TRC_ID_NONE, address, address + 1 },
                              NULL, name, strlen (name));
    }
}

static void
add_file_part (GString **files, const TrcField *payload)
{
  const TrcField *data = trc_field_get_member (payload, "data");
  g_autofree char *path = g_strdup (get_text (payload, "path"));

  if (g_str_has_suffix (path, ".gz"))
    path[strlen (path) - strlen (".gz")] = '\0';

  for (int i = 0; i < N_FILES && data != NULL && data->type == TRC_FIELD_BLOB; i++)
    if (g_str_equal (path, paths[i]))
      g_string_append_len (files[i], (const char *) data->blob, data->length);
}

/* Damage leaves what came before it. */
static void
gunzip (GString *file)
{
  g_autoptr (GBytes) bytes =
      trc_inflate_to_memory (&(TrcInflation){ TRC_GZIP, (const guint8 *) file->str, file->len },
                             TRC_SYMBOLS_MAX_BYTES + 1, NULL);

  g_string_truncate (file, 0);
  g_string_append_len (file, g_bytes_get_data (bytes, NULL), (gssize) g_bytes_get_size (bytes));
}

static guint64
load (const char *bytes, guint size, gboolean big_endian)
{
  guint64 value = 0;

  for (guint i = 0; i < size; i++)
    value = value << 8 | (guchar) bytes[big_endian ? i : size - 1 - i];

  return value;
}

static void
add_sysprof_symbols (TrcSymbols *symbols, const GString *file, gboolean big_endian)
{
  for (const char *record = file->str; file->str + file->len - record >= RECORD_SIZE;
       record += RECORD_SIZE)
    {
      TrcAddresses addresses = { (gint32) load (record + 16, 4, big_endian),
                                 load (record, 8, big_endian), load (record + 8, 8, big_endian) };
      guint64 offset = load (record + 20, 4, big_endian);

      if ((addresses.end == 0 && offset == 0) || trc_symbols_is_past_limit (symbols))
        return;
      if (offset > 0 && offset < file->len && file->str[offset] != '\0')
        trc_symbols_add_name (symbols, addresses, NULL, file->str + offset,
                              strnlen (file->str + offset, G_MAXUINT16));
    }
}

/* Lines such as "ffffffff81000000 T name\t[module]". Without privileges, each address is zero. */
static void
add_kernel_symbols (TrcSymbols *symbols, GString *file)
{
  char *rest = NULL;

  for (char *line = strtok_r (file->str, "\n", &rest); line != NULL;
       line = strtok_r (NULL, "\n", &rest))
    {
      guint64 address = g_ascii_strtoull (line, &line, 16);

      if (address != 0 && address < G_MAXUINT64 - MAX_KERNEL_FUNCTION && strlen (line) > 3 &&
          strchr ("tTwW", line[1]) != NULL)
        trc_symbols_add_name (symbols,
                              (TrcAddresses){ TRC_ID_NONE, address, address + MAX_KERNEL_FUNCTION },
                              "[kernel]", line + 3, strcspn (line + 3, " \t"));
    }
}

static void
read_events (TrcSymbols *symbols,
             GString **files,
             const TrcTrace *trace,
             const TrcStore *store,
             const TrcRoleTable *roles)
{
  g_autofree guint8 *signature_roles = g_new (guint8, store->signatures->len + 1);
  g_auto (TrcEvent) event = { 0 };

  for (guint i = 0; i < store->signatures->len; i++)
    {
      const TrcSignature *signature = store->signatures->pdata[i];

      signature_roles[i] = signature->track->trace == trace
                               ? trc_role_table_lookup (roles, signature)->symbols
                               : TRC_SYMBOLS_NONE;
    }

  for (guint i = 0; i < store->n_chunks; i++)
    for (guint slot = 0; slot < store->chunks[i].length; slot++)
      {
        TrcSymbolsRole role = signature_roles[store->chunks[i].signature_ids[slot]];

        if (role == TRC_SYMBOLS_NONE)
          continue;

        trc_store_read_event (store, trc_event_id_new (i, slot), &event);
        if (role == TRC_SYMBOLS_MAPPING)
          add_mapping (symbols, &event);
        else if (role == TRC_SYMBOLS_START)
          trc_symbols_add_start (
              symbols, event.signature->track->pid, event.clock.time_ns,
              trc_field_get_integer (trc_event_find_field (&event, "parent_pid"), TRC_ID_NONE));
        else if (role == TRC_SYMBOLS_NAMES)
          add_names (symbols, event.signature->track->pid, event.scopes[TRC_SCOPE_PAYLOAD]);
        else
          add_file_part (files, event.scopes[TRC_SCOPE_PAYLOAD]);
      }
}

TrcSymbols *
trc_trace_read_symbols (const TrcTrace *trace,
                        const TrcStore *store,
                        const TrcRoleTable *roles,
                        TrcResolver *resolver)
{
  GString *files[N_FILES] = { g_string_new (trace->symbols), g_string_new (NULL),
                              g_string_new (NULL) };
  TrcSymbols *symbols = trc_symbols_new (resolver);

  read_events (symbols, files, trace, store, roles);

  for (int i = 0; i < N_FILES; i++)
    if (g_str_has_prefix (files[i]->str, "\x1f\x8b\x08"))
      gunzip (files[i]);

  add_sysprof_symbols (symbols, files[SYSPROF_SYMBOLS],
                       trc_attributes_lookup (&trace->attributes, TRC_BIG_ENDIAN_KEY) != NULL);
  add_kernel_symbols (symbols, files[KERNEL_SYMBOLS]);

  for (int i = 0; i < N_FILES; i++)
    if (files[i]->len > TRC_SYMBOLS_MAX_BYTES)
      trc_symbols_note_past_limit (symbols);

  trc_symbols_set_table (
      symbols, trc_symbol_table_new (g_string_truncate (files[OWN_SYMBOLS], TRC_SYMBOLS_MAX_BYTES),
                                     trace->shift_ns));
  g_string_free (files[SYSPROF_SYMBOLS], TRUE);
  g_string_free (files[KERNEL_SYMBOLS], TRUE);
  return symbols;
}
