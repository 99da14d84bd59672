#include "base/trc-elf.h"

#include <dwarf.h>
#include <elfutils/libdwelf.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>
#include <zlib.h>

#include "base/trc-inflate.h"

#define MAX_BUILD_ID 64
#define MAX_CHECKED_NAME 1024
#define MAX_PACKED_SYMBOLS ((gsize) 128 * 1000 * 1000)

/* .eh_frame_hdr as linkers write it: a version and three encodings, the place of .eh_frame, a
 * count, and then two offsets for each function. */
#define INDEX_COUNT_AT 8
#define INDEX_ENTRIES_AT 12
#define INDEX_ENTRY_SIZE 8

/* In an entry of .eh_frame. */
#define FDE_BEGIN_AT 8
#define FDE_LENGTH_AT 12
#define FDE_MIN_SIZE 16

struct _TrcElf
{
  Elf *elf;
  int fd;
  GBytes *unpacked;
  GElf_Ehdr header;
  char *build_id;
};

static gboolean
may_be_binary (const struct stat *info)
{
  /* Files in /proc have no size, and reading some of them has effects. */
  return S_ISREG (info->st_mode) && info->st_size > SELFMAG;
}

char *
trc_format_build_id (const void *bytes, gssize length)
{
  GString *text = g_string_new (NULL);

  for (gssize i = 0; i < length && length <= MAX_BUILD_ID; i++)
    g_string_append_printf (text, "%02x", ((const guint8 *) bytes)[i]);

  return g_string_free (text, FALSE);
}

static TrcElf *
new_elf (Elf *elf, int fd, GBytes *unpacked)
{
  g_autoptr (TrcElf) self = g_memdup2 (&(TrcElf){ elf, fd, unpacked }, sizeof (TrcElf));
  const void *build_id = NULL;
  gssize length;

  if (elf_kind (elf) != ELF_K_ELF || gelf_getehdr (elf, &self->header) == NULL)
    return NULL;

  length = dwelf_elf_gnu_build_id (elf, &build_id);
  self->build_id = trc_format_build_id (build_id, length);
  return g_steal_pointer (&self);
}

TrcElf *
trc_elf_open (const char *path, guint64 inode)
{
  struct stat info;
  int fd;

  /* Merely opening a device or a pipe has effects, so it is asked before as well as after. */
  if (!g_path_is_absolute (path) || stat (path, &info) != 0 || !may_be_binary (&info))
    return NULL;

  fd = open (path, O_RDONLY | O_CLOEXEC | O_NONBLOCK | O_NOCTTY);
  if (fd < 0)
    return NULL;

  if (fstat (fd, &info) != 0 || !may_be_binary (&info) || (inode != 0 && inode != info.st_ino))
    {
      close (fd);
      return NULL;
    }

  elf_version (EV_CURRENT);
  return new_elf (elf_begin (fd, ELF_C_READ, NULL), fd, NULL);
}

void
trc_elf_free (TrcElf *self)
{
  elf_end (self->elf);
  if (self->fd >= 0)
    close (self->fd);
  g_clear_pointer (&self->unpacked, g_bytes_unref);
  g_free (self->build_id);
  g_free (self);
}

void
trc_elf_stop_reading (TrcElf *self)
{
  if (self->fd < 0)
    return;

  elf_cntl (self->elf, ELF_C_FDDONE);
  close (g_steal_fd (&self->fd));
}

Elf *
trc_elf_get_handle (TrcElf *self)
{
  return self->elf;
}

const char *
trc_elf_get_build_id (const TrcElf *self)
{
  return self->build_id;
}

static Elf_Scn *
find_section (TrcElf *self, const char *name, GElf_Shdr *header)
{
  size_t names;

  if (elf_getshdrstrndx (self->elf, &names) != 0)
    return NULL;

  for (Elf_Scn *section = NULL; (section = elf_nextscn (self->elf, section)) != NULL;)
    if (gelf_getshdr (section, header) != NULL &&
        g_strcmp0 (elf_strptr (self->elf, names, header->sh_name), name) == 0)
      return section;

  return NULL;
}

gboolean
trc_elf_has_section (TrcElf *self, const char *name)
{
  GElf_Shdr header;

  return find_section (self, name, &header) != NULL && header.sh_type != SHT_NOBITS;
}

gboolean
trc_elf_has_code (TrcElf *self)
{
  GElf_Shdr header;

  return find_section (self, ".text", &header) == NULL || header.sh_type != SHT_NOBITS;
}

void
trc_elf_list_code (TrcElf *self, GArray *segments)
{
  GElf_Shdr text;
  gboolean has_text = find_section (self, ".text", &text) != NULL && text.sh_type != SHT_NOBITS;
  gboolean agrees = !has_text;
  GElf_Phdr segment;

  for (int i = 0; gelf_getphdr (self->elf, i, &segment) != NULL; i++)
    if (segment.p_type == PT_LOAD && (segment.p_flags & PF_X) != 0)
      {
        g_array_append_val (segments, segment);
        agrees = agrees || segment.p_vaddr - segment.p_offset == text.sh_addr - text.sh_offset;
      }

  if (!agrees)
    g_array_set_size (segments, 0);
}

TrcElf *
trc_elf_open_packed_symbols (TrcElf *self)
{
  GElf_Shdr header;
  const Elf_Data *packed = elf_rawdata (find_section (self, ".gnu_debugdata", &header), NULL);
  GBytes *bytes;

  if (packed == NULL || packed->d_buf == NULL)
    return NULL;

  bytes = trc_inflate_to_memory (&(TrcInflation){ TRC_XZ, packed->d_buf, packed->d_size },
                                 MAX_PACKED_SYMBOLS, NULL);
  return new_elf (elf_memory ((char *) g_bytes_get_data (bytes, NULL), g_bytes_get_size (bytes)),
                  -1, bytes);
}

guint32
trc_elf_compute_crc (TrcElf *self)
{
  guint8 block[16384];
  uLong crc = 0;
  gssize length;

  for (off_t at = 0; (length = pread (self->fd, block, sizeof block, at)) > 0; at += length)
    crc = crc32 (crc, block, (uInt) length);

  return (guint32) crc;
}

guint64
trc_elf_find_image_base (TrcElf *self)
{
  GElf_Phdr segment;

  for (int i = 0; gelf_getphdr (self->elf, i, &segment) != NULL; i++)
    if (segment.p_type == PT_LOAD)
      return segment.p_vaddr;

  return 0;
}

/* A symbol's own section is no guide, since objcopy leaves those of dynamic symbols outdated. */
static TrcExtent
find_code (TrcElf *self)
{
  TrcExtent code = { G_MAXUINT64, 0 };
  GElf_Phdr segment;

  for (int i = 0; gelf_getphdr (self->elf, i, &segment) != NULL; i++)
    if (segment.p_type == PT_LOAD && (segment.p_flags & PF_X) != 0)
      code = (TrcExtent){ MIN (code.begin, segment.p_vaddr),
                          MAX (code.end, segment.p_vaddr + segment.p_memsz) };

  return code;
}

static gboolean
is_sound_name (const char *name)
{
  gsize length = strnlen (name, MAX_CHECKED_NAME);

  for (gsize i = 0; i < length; i++)
    if (g_ascii_iscntrl (name[i]))
      return FALSE;

  return length > 0 && *name != '@' &&
         (length == MAX_CHECKED_NAME || g_utf8_validate_len (name, length, NULL));
}

/* The C library calls poll() also __poll() and __GI___poll(). */
static guint
rank_symbol (const GElf_Sym *symbol, const char *name)
{
  guint n_underscores = (guint) MIN (strspn (name, "_"), 3);
  guint length = (guint) MIN (strcspn (name, "@"), 255);

  return (3 - n_underscores) << 9 | (GELF_ST_BIND (symbol->st_info) != STB_LOCAL) << 8 |
         (255 - length);
}

static void
list_table (TrcElf *self, Elf_Data *table, size_t names, GArray *symbols)
{
  TrcExtent code = find_code (self);
  GElf_Sym symbol;

  for (int i = 0; gelf_getsym (table, i, &symbol) != NULL; i++)
    {
      /* On ARM the lowest bit tells the instruction set. */
      guint64 begin = self->header.e_machine == EM_ARM ? symbol.st_value / 2 * 2 : symbol.st_value;
      const char *name;

      if ((GELF_ST_TYPE (symbol.st_info) != STT_FUNC &&
           GELF_ST_TYPE (symbol.st_info) != STT_GNU_IFUNC) ||
          symbol.st_shndx == SHN_UNDEF || begin < code.begin || begin >= code.end ||
          symbol.st_size > code.end - begin)
        continue;

      name = elf_strptr (self->elf, names, symbol.st_name);
      if (name != NULL && is_sound_name (name))
        g_array_append_vals (
            symbols,
            &(TrcElfSymbol){ { begin, begin + symbol.st_size }, name, rank_symbol (&symbol, name) },
            1);
    }
}

void
trc_elf_list_symbols (TrcElf *self, GArray *symbols)
{
  gboolean is_listed[2] = { FALSE, FALSE };
  GElf_Shdr header;

  for (Elf_Scn *section = NULL; (section = elf_nextscn (self->elf, section)) != NULL;)
    if (gelf_getshdr (section, &header) != NULL &&
        (header.sh_type == SHT_SYMTAB || header.sh_type == SHT_DYNSYM) &&
        !is_listed[header.sh_type == SHT_SYMTAB])
      {
        is_listed[header.sh_type == SHT_SYMTAB] = TRUE;
        list_table (self, elf_getdata (section, NULL), header.sh_link, symbols);
      }
}

static gint32
load_number (const TrcElf *self, const Elf_Data *data, guint64 at)
{
  guint32 number;

  memcpy (&number, (const char *) data->d_buf + at, sizeof number);
  return (gint32) (self->header.e_ident[EI_DATA] == ELFDATA2MSB ? GUINT32_FROM_BE (number)
                                                                : GUINT32_FROM_LE (number));
}

static const Elf_Data *
read_section (TrcElf *self, const char *name, gsize min_size, GElf_Shdr *header)
{
  const Elf_Data *data = elf_rawdata (find_section (self, name, header), NULL);

  return data != NULL && data->d_buf != NULL && data->d_size >= min_size ? data : NULL;
}

/* libdw tells only where a rule of unwinding starts, and not its function. */
void
trc_elf_list_unwound (TrcElf *self, GArray *extents)
{
  static const guint8 usual_start[] = { 1, DW_EH_PE_pcrel | DW_EH_PE_sdata4, DW_EH_PE_udata4,
                                        DW_EH_PE_datarel | DW_EH_PE_sdata4 };
  GElf_Shdr of_index = { 0 }, of_frames = { 0 };
  const Elf_Data *index = read_section (self, ".eh_frame_hdr", INDEX_ENTRIES_AT, &of_index);
  const Elf_Data *frames = read_section (self, ".eh_frame", FDE_MIN_SIZE, &of_frames);
  gsize count;

  if (index == NULL || frames == NULL ||
      memcmp (index->d_buf, usual_start, sizeof usual_start) != 0)
    return;

  count = MIN ((guint32) load_number (self, index, INDEX_COUNT_AT),
               (index->d_size - INDEX_ENTRIES_AT) / INDEX_ENTRY_SIZE);
  for (gsize i = 0, at = INDEX_ENTRIES_AT; i < count; i++, at += INDEX_ENTRY_SIZE)
    {
      guint64 begin = of_index.sh_addr + (guint64) load_number (self, index, at);
      guint64 entry = of_index.sh_addr + (guint64) load_number (self, index, at + 4);
      guint64 offset = entry - of_frames.sh_addr;

      /* An entry in another encoding, or a damaged one, does not agree with the index. */
      if (offset <= frames->d_size - FDE_MIN_SIZE &&
          entry + FDE_BEGIN_AT + (guint64) load_number (self, frames, offset + FDE_BEGIN_AT) ==
              begin)
        g_array_append_vals (
            extents,
            &(TrcExtent){ begin,
                          begin + (guint32) load_number (self, frames, offset + FDE_LENGTH_AT) },
            1);
    }
}
