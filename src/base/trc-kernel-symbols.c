#include "base/trc-kernel-symbols.h"

#include "base/trc-elf.h"
#include "base/trc-table.h"

typedef struct
{
  guint64 address;
  const char *name;
} Symbol;

struct _TrcKernelSymbols
{
  char *build_id;  /* Or NULL. */
  char *text;      /* Of /proc/kallsyms. The names point into it. */
  GArray *symbols; /* NULL until they are read. */
  guint64 begin;
  guint64 end;
};

static char *
dup_build_id (void)
{
  g_autofree char *notes = NULL;
  Elf32_Nhdr note;
  gsize size = 0;

  g_file_get_contents ("/sys/kernel/notes", &notes, &size, NULL);
  for (gsize at = 0; at + sizeof note <= size;)
    {
      const char *name = notes + at + sizeof note;

      memcpy (&note, notes + at, sizeof note);
      at += sizeof note + ((gsize) note.n_namesz + 3) / 4 * 4 + ((gsize) note.n_descsz + 3) / 4 * 4;
      if (at <= size && note.n_type == NT_GNU_BUILD_ID && note.n_namesz == sizeof "GNU" &&
          memcmp (name, "GNU", sizeof "GNU") == 0)
        return trc_format_build_id (name + sizeof "GNU", note.n_descsz);
    }

  return NULL;
}

TrcKernelSymbols *
trc_kernel_symbols_new (void)
{
  TrcKernelSymbols *self = g_new0 (TrcKernelSymbols, 1);

  self->build_id = dup_build_id ();
  return self;
}

void
trc_kernel_symbols_free (TrcKernelSymbols *self)
{
  g_clear_pointer (&self->symbols, g_array_unref);
  g_free (self->text);
  g_free (self->build_id);
  g_free (self);
}

/* Lines such as "ffffffff81000000 T name", by address. Those of modules end in a tab and a name,
 * and are left out, since a module moves by itself. */
static void
read_symbols (TrcKernelSymbols *self)
{
  char *rest = NULL;

  self->symbols = g_array_new (FALSE, FALSE, sizeof (Symbol));
  if (!g_file_get_contents ("/proc/kallsyms", &self->text, NULL, NULL))
    return;

  for (char *line = strtok_r (self->text, "\n", &rest); line != NULL;
       line = strtok_r (NULL, "\n", &rest))
    {
      guint64 address = g_ascii_strtoull (line, &line, 16);

      if (address == 0 || strlen (line) <= 3 || strchr (line, '\t') != NULL)
        continue;

      if (g_str_equal (line + 3, "_text") || (g_str_equal (line + 3, "_stext") && self->begin == 0))
        self->begin = address;
      else if (g_str_equal (line + 3, "_etext"))
        self->end = address;
      else if (strchr ("tTwW", line[1]) != NULL)
        g_array_append_vals (self->symbols, &(Symbol){ address, line + 3 }, 1);
    }
}

const char *
trc_kernel_symbols_find (TrcKernelSymbols *self, const char *build_id, guint64 offset)
{
  const Symbol *symbol;

  if (g_strcmp0 (build_id, self->build_id) != 0)
    return NULL;
  if (self->symbols == NULL)
    read_symbols (self);
  if (self->begin == 0 || self->end < self->begin || offset >= self->end - self->begin)
    return NULL;

  symbol = TRC_FIND_LATEST (self->symbols, Symbol, self->begin + offset);
  return symbol != NULL ? symbol->name : NULL;
}
