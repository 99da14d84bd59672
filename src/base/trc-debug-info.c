/* This uses libdw without libdwfl, which would ask debuginfod servers by itself. It keeps its own
 * index of units and functions, since libdw's needs a section that Clang does not write. */

#include "base/trc-debug-info.h"

#include <dwarf.h>
#include <elfutils/libdwelf.h>

#include "base/trc-table.h"

#define MAX_NESTING 256

/* A stretch of the code of a unit or function. */
typedef struct
{
  TrcExtent extent;
  Dwarf_Die die;
} Part;

struct _TrcDebugInfo
{
  Dwarf *dwarf;
  gboolean lacks_supplement;
  GArray *units;         /* Part; or NULL before the first look-up. */
  GHashTable *functions; /* An array of Part, by the data of their unit. */
  GHashTable *names;     /* Qualified names, by the data of their declaration. */
};

TrcDebugInfo *
trc_debug_info_new (TrcElf *file)
{
  Dwarf *dwarf = dwarf_begin_elf (trc_elf_get_handle (file), DWARF_C_READ, NULL);
  const void *build_id;
  const char *path;
  TrcDebugInfo *self;

  if (dwarf == NULL)
    return NULL;

  self = g_new0 (TrcDebugInfo, 1);
  self->dwarf = dwarf;
  self->lacks_supplement = dwelf_dwarf_gnu_debugaltlink (dwarf, &path, &build_id) != 0;
  self->functions = g_hash_table_new_full (NULL, NULL, NULL, (GDestroyNotify) g_array_unref);
  self->names = g_hash_table_new_full (NULL, NULL, NULL, g_free);
  return self;
}

void
trc_debug_info_free (TrcDebugInfo *self)
{
  g_clear_pointer (&self->units, g_array_unref);
  g_hash_table_unref (self->functions);
  g_hash_table_unref (self->names);
  dwarf_end (self->dwarf);
  g_free (self);
}

char *
trc_debug_info_dup_supplement_id (TrcDebugInfo *self, const char **path)
{
  const void *build_id;
  gssize length = dwelf_dwarf_gnu_debugaltlink (self->dwarf, path, &build_id);

  return length > 0 ? trc_format_build_id (build_id, length) : NULL;
}

void
trc_debug_info_set_supplement (TrcDebugInfo *self, TrcDebugInfo *supplement)
{
  dwarf_setalt (self->dwarf, supplement->dwarf);
  self->lacks_supplement = supplement->lacks_supplement;
}

static void
add_parts (GArray *parts, Dwarf_Die *die)
{
  Dwarf_Addr base, begin, end;

  /* A linker leaves the functions that it has dropped at address 0 or 1. */
  for (ptrdiff_t at = 0; (at = dwarf_ranges (die, at, &base, &begin, &end)) > 0;)
    if (begin > 1 && begin < end)
      g_array_append_vals (parts, &(Part){ { begin, end }, *die }, 1);
}

static Dwarf_Die *
find_part (const GArray *parts, guint64 address)
{
  Part *part = TRC_FIND_LATEST (parts, Part, address);

  return part != NULL && address < part->extent.end ? &part->die : NULL;
}

static Dwarf_Die *
find_unit (TrcDebugInfo *self, guint64 address)
{
  Dwarf_CU *unit = NULL;
  Dwarf_Die die;

  if (self->units == NULL)
    {
      self->units = g_array_new (FALSE, FALSE, sizeof (Part));
      while (dwarf_get_units (self->dwarf, unit, &unit, NULL, NULL, &die, NULL) == 0)
        if (dwarf_tag (&die) == DW_TAG_compile_unit)
          add_parts (self->units, &die);
      g_array_sort (self->units, trc_table_compare_rows);
    }

  return find_part (self->units, address);
}

/* A function can be defined inside a namespace, a class or another function. */
static void
list_functions (Dwarf_Die *parent, guint depth, GArray *parts)
{
  Dwarf_Die die;

  for (int end = depth < MAX_NESTING ? dwarf_child (parent, &die) : 1; end == 0;
       end = dwarf_siblingof (&die, &die))
    {
      if (dwarf_tag (&die) == DW_TAG_subprogram)
        add_parts (parts, &die);
      if (dwarf_tag (&die) != DW_TAG_inlined_subroutine && !dwarf_hasattr (&die, DW_AT_declaration))
        list_functions (&die, depth + 1, parts);
    }
}

static Dwarf_Die *
find_function (TrcDebugInfo *self, Dwarf_Die *unit, guint64 address)
{
  GArray *parts = g_hash_table_lookup (self->functions, unit->addr);

  if (parts == NULL)
    {
      parts = g_array_new (FALSE, FALSE, sizeof (Part));
      list_functions (unit, 0, parts);
      g_array_sort (parts, trc_table_compare_rows);
      g_hash_table_insert (self->functions, unit->addr, parts);
    }

  return find_part (parts, address);
}

/* Moves @die to its child that holds @address, if there is one. */
static gboolean
enter_scope (Dwarf_Die *die, guint64 address)
{
  Dwarf_Die child;

  for (int end = dwarf_child (die, &child); end == 0; end = dwarf_siblingof (&child, &child))
    if (dwarf_tag (&child) != DW_TAG_subprogram && dwarf_haspc (&child, address) > 0)
      {
        *die = child;
        return TRUE;
      }

  return FALSE;
}

/* Moves @die to its child that is or holds @target. */
static gboolean
step_towards (Dwarf_Die *die, const Dwarf_Die *target)
{
  Dwarf_Die next;

  if (dwarf_child (die, die) != 0)
    return FALSE;

  while (dwarf_siblingof (die, &next) == 0 && next.addr <= target->addr)
    *die = next;

  return TRUE;
}

static char *
qualify (Dwarf_Die *declaration, const char *name)
{
  GString *text = g_string_new (NULL);
  Dwarf_Die die;

  if (dwarf_diecu (declaration, &die, NULL, NULL) == NULL)
    die = *declaration;

  for (guint i = 0;
       i < MAX_NESTING && step_towards (&die, declaration) && die.addr < declaration->addr; i++)
    if (dwarf_diename (&die) != NULL)
      g_string_append_printf (text, "%.*s::", TRC_MAX_SYMBOL_LENGTH, dwarf_diename (&die));
    else if (dwarf_tag (&die) == DW_TAG_namespace)
      g_string_append (text, "(anonymous namespace)::");

  return g_string_free (g_string_append (text, name), FALSE);
}

static const char *
get_text (Dwarf_Die *die, guint name)
{
  Dwarf_Attribute attribute;

  return dwarf_formstring (dwarf_attr_integrate (die, name, &attribute));
}

/* A function that other files cannot call has no mangled name, so its scopes are looked up. */
static const char *
get_name (TrcDebugInfo *self, Dwarf_Die die)
{
  const char *mangled = get_text (&die, DW_AT_linkage_name), *name = get_text (&die, DW_AT_name);
  Dwarf_Attribute link;

  if (mangled != NULL && (g_str_has_prefix (mangled, "_Z") || g_str_has_prefix (mangled, "_R")))
    return mangled;
  if (name == NULL || *name == '\0')
    return NULL;

  for (guint i = 0; i < MAX_NESTING && (dwarf_attr (&die, DW_AT_abstract_origin, &link) != NULL ||
                                        dwarf_attr (&die, DW_AT_specification, &link) != NULL);
       i++)
    if (dwarf_formref_die (&link, &die) == NULL)
      return name;

  if (!g_hash_table_contains (self->names, die.addr))
    g_hash_table_insert (self->names, die.addr, qualify (&die, name));
  return g_hash_table_lookup (self->names, die.addr);
}

static void
set_call_place (TrcSourceLine *caller, Dwarf_Die *unit, Dwarf_Die *call)
{
  Dwarf_Attribute attribute;
  Dwarf_Word file, line;
  Dwarf_Files *files;

  if (dwarf_formudata (dwarf_attr (call, DW_AT_call_file, &attribute), &file) == 0 &&
      dwarf_formudata (dwarf_attr (call, DW_AT_call_line, &attribute), &line) == 0 &&
      dwarf_getsrcfiles (unit, &files, NULL) == 0)
    *caller =
        (TrcSourceLine){ caller->function, dwarf_filesrc (files, file, NULL, NULL), (guint) line };
}

guint
trc_debug_info_find (TrcDebugInfo *self, guint64 address, TrcSourceLine *lines)
{
  /* libdw would look for the supplement itself, and take any file that has its name. */
  Dwarf_Die *unit = self->lacks_supplement ? NULL : find_unit (self, address);
  Dwarf_Die *function = unit != NULL ? find_function (self, unit, address) : NULL;
  TrcSourceLine *last = lines;
  Dwarf_Line *place;
  Dwarf_Die die;
  int line;

  if (function == NULL)
    return 0;

  die = *function;
  *last = (TrcSourceLine){ get_name (self, die) };
  for (guint i = 0; i < MAX_NESTING && enter_scope (&die, address); i++)
    if (dwarf_tag (&die) == DW_TAG_inlined_subroutine)
      {
        const char *name = get_name (self, die);

        set_call_place (last, unit, &die);
        if (name == NULL || last == &lines[TRC_MAX_INLINED - 1])
          return (guint) (last - lines) + 1;
        *++last = (TrcSourceLine){ name };
      }

  place = dwarf_getsrc_die (unit, address);
  if (dwarf_lineno (place, &line) == 0 && line >= 0)
    *last = (TrcSourceLine){ last->function, dwarf_linesrc (place, NULL, NULL), (guint) line };

  return (guint) (last - lines) + 1;
}
