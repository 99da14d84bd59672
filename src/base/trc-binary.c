#include "base/trc-binary.h"

#include <elfutils/libdwfl.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

struct _TrcBinary
{
  Dwfl *session;
  Dwfl_Module *module;
};

/* The usual callback asks the debuginfod servers named in the environment. */
static int
find_no_debug_file (Dwfl_Module *module,
                    void **user_data,
                    const char *name,
                    Dwarf_Addr base,
                    const char *path,
                    const char *link,
                    GElf_Word crc,
                    char **found)
{
  return -1;
}

static gboolean
has_build_id (Dwfl_Module *module, const guint8 *build_id, gsize length)
{
  const unsigned char *bits = NULL;
  GElf_Addr unused;

  return dwfl_module_getelf (module, &unused) != NULL &&
         dwfl_module_build_id (module, &bits, &unused) == (int) length &&
         memcmp (bits, build_id, length) == 0;
}

static gboolean
may_be_binary (const struct stat *info)
{
  /* Files in /proc have no size, and reading some of them has effects. */
  return S_ISREG (info->st_mode) && info->st_size > SELFMAG;
}

/* Returns -1 for anything but a regular ELF file, which must have the @inode unless that is 0. */
static int
open_elf_file (const char *path, guint64 inode)
{
  char magic[SELFMAG];
  struct stat info;
  int fd;

  /* Merely opening a device or a pipe has effects, so it is asked before as well as after. */
  if (!g_path_is_absolute (path) || stat (path, &info) != 0 || !may_be_binary (&info))
    return -1;

  fd = open (path, O_RDONLY | O_CLOEXEC | O_NONBLOCK | O_NOCTTY);
  if (fd < 0)
    return -1;

  /* libdw would unpack a compressed file into memory, without any limit. */
  if (fstat (fd, &info) == 0 && may_be_binary (&info) && (inode == 0 || inode == info.st_ino) &&
      pread (fd, magic, SELFMAG, 0) == SELFMAG && memcmp (magic, ELFMAG, SELFMAG) == 0)
    return fd;

  close (fd);
  return -1;
}

TrcBinary *
trc_binary_open (const char *path, const guint8 *build_id, gsize build_id_length, guint64 inode)
{
  static const Dwfl_Callbacks callbacks = { .find_debuginfo = find_no_debug_file };
  int fd = open_elf_file (path, build_id_length > 0 ? 0 : inode);
  TrcBinary *self;

  if (fd < 0)
    return NULL;

  self = g_new (TrcBinary, 1);
  self->session = dwfl_begin (&callbacks);
  self->module = dwfl_report_elf (self->session, path, path, fd, 0, TRUE);
  dwfl_report_end (self->session, NULL, NULL);

  if (self->module == NULL)
    close (fd);
  if (self->module == NULL ||
      (build_id_length > 0 && !has_build_id (self->module, build_id, build_id_length)))
    g_clear_pointer (&self, trc_binary_free);

  return self;
}

void
trc_binary_free (TrcBinary *self)
{
  dwfl_end (self->session);
  g_free (self);
}

const char *
trc_binary_name_address (TrcBinary *self, guint64 address)
{
  return dwfl_module_addrname (self->module, address);
}

const char *
trc_binary_name_file_offset (TrcBinary *self, guint64 offset)
{
  GElf_Addr bias;
  Elf *elf = dwfl_module_getelf (self->module, &bias);
  GElf_Phdr segment;

  for (int i = 0; elf != NULL && gelf_getphdr (elf, i, &segment) != NULL; i++)
    if (segment.p_type == PT_LOAD && offset - segment.p_offset < segment.p_filesz)
      return trc_binary_name_address (self, offset - segment.p_offset + segment.p_vaddr + bias);

  return NULL;
}
