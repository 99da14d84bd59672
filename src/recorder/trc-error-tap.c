#include "recorder/trc-error-tap-private.h"

#include <fcntl.h>
#include <poll.h>
#include <pty.h>
#include <signal.h>
#include <spawn.h>
#include <unistd.h>

#include "base/trc-text.h"

#define KEPT_SIZE 4096
#define PIPE_SIZE (1 << 20)
#define MAX_DRAINED (1 << 18)
#define MAX_LINES 8
#define MAX_LINE_CHARS 200

/* A child that outlives the program keeps the stream open, so its end is not awaited for long. */
#define PATIENCE_MS 500
#define LONGEST_WAIT_US (2 * G_TIME_SPAN_SECOND)

#define COPY_FD 3

struct _TrcErrorTap
{
  GPid tee;
  int fd;          /* Negative after the end of the stream. */
  int terminal_fd; /* The far end of the program's terminal, or negative if it has a pipe. */
  GString *tail;
};

/* Opens two ends, as pipe() does. Programs choose their colours and progress bars by isatty(). */
static gboolean
open_channel (int fds[2])
{
  struct termios modes;
  struct winsize size;

  if (tcgetattr (STDERR_FILENO, &modes) != 0 || ioctl (STDERR_FILENO, TIOCGWINSZ, &size) != 0)
    return pipe2 (fds, O_CLOEXEC) == 0;

  /* The real terminal translates line ends, and once is enough. */
  modes.c_oflag &= ~(tcflag_t) OPOST;
  if (openpty (&fds[0], &fds[1], NULL, &modes, &size) != 0)
    return FALSE;

  fcntl (fds[0], F_SETFD, FD_CLOEXEC);
  fcntl (fds[1], F_SETFD, FD_CLOEXEC);
  return TRUE;
}

/* With all signals blocked and /dev/null to write to, tee reads on whichever output goes away. */
static gboolean
spawn_tee (GPid *pid, int input_fd, int copy_fd)
{
  static const char *const argv[] = { "tee", "/dev/fd/" G_STRINGIFY (COPY_FD), "/dev/null", NULL };
  posix_spawn_file_actions_t files;
  posix_spawnattr_t attributes;
  sigset_t signals;
  int error;

  sigfillset (&signals);
  posix_spawnattr_init (&attributes);
  posix_spawnattr_setsigmask (&attributes, &signals);
  posix_spawnattr_setflags (&attributes, POSIX_SPAWN_SETPGROUP | POSIX_SPAWN_SETSIGMASK);

  posix_spawn_file_actions_init (&files);
  posix_spawn_file_actions_adddup2 (&files, input_fd, STDIN_FILENO);
  posix_spawn_file_actions_adddup2 (&files, STDERR_FILENO, STDOUT_FILENO);
  posix_spawn_file_actions_adddup2 (&files, copy_fd, COPY_FD);
  posix_spawn_file_actions_addopen (&files, STDERR_FILENO, "/dev/null", O_WRONLY, 0);

  error = posix_spawnp (pid, argv[0], &files, &attributes, (char **) argv, environ);

  posix_spawn_file_actions_destroy (&files);
  posix_spawnattr_destroy (&attributes);
  return error == 0;
}

TrcErrorTap *
trc_error_tap_new (int *program_fd)
{
  TrcErrorTap *self = NULL;
  int input[2] = { -1, -1 }, copy[2] = { -1, -1 };
  GPid tee;

  /* If the caller was started without standard error, a file of its own may have that number. */
  if (fcntl (STDERR_FILENO, F_GETFD) == 0 && open_channel (input) && pipe2 (copy, O_CLOEXEC) == 0 &&
      spawn_tee (&tee, input[0], copy[1]))
    {
      fcntl (copy[0], F_SETFL, O_NONBLOCK);
      fcntl (copy[0], F_SETPIPE_SZ, PIPE_SIZE);
      self = g_new (TrcErrorTap, 1);
      *self = (TrcErrorTap){ tee, g_steal_fd (&copy[0]),
                             isatty (input[1]) ? g_steal_fd (&input[0]) : -1, g_string_new (NULL) };
      *program_fd = g_steal_fd (&input[1]);
    }

  for (int i = 0; i < 2; i++)
    {
      if (input[i] >= 0)
        close (input[i]);
      if (copy[i] >= 0)
        close (copy[i]);
    }

  return self;
}

static void
reaped_cb (GPid pid, int wait_status, gpointer user_data)
{
}

void
trc_error_tap_free (TrcErrorTap *self)
{
  if (self->fd >= 0)
    close (self->fd);
  if (self->terminal_fd >= 0)
    close (self->terminal_fd);
  g_child_watch_add (self->tee, reaped_cb, NULL);
  g_string_free (self->tail, TRUE);
  g_free (self);
}

void
trc_error_tap_drain (TrcErrorTap *self, TrcWarnings *warnings)
{
  char buffer[KEPT_SIZE];
  struct winsize size;

  if (self->terminal_fd >= 0 && ioctl (STDERR_FILENO, TIOCGWINSZ, &size) == 0)
    ioctl (self->terminal_fd, TIOCSWINSZ, &size);

  /* Only so much at a time, so that a flood does not keep the recorder from the marks. */
  for (int i = 0; i < MAX_DRAINED / KEPT_SIZE && self->fd >= 0; i++)
    {
      gssize length = read (self->fd, buffer, sizeof buffer);

      if (length == 0)
        close (g_steal_fd (&self->fd));
      if (length <= 0)
        return;

      trc_warnings_take (warnings, buffer, (gsize) length);
      g_string_append_len (self->tail, buffer, length);
      if (self->tail->len > KEPT_SIZE)
        g_string_erase (self->tail, 0, (gssize) (self->tail->len - KEPT_SIZE));
    }
}

void
trc_error_tap_finish (TrcErrorTap *self, TrcWarnings *warnings)
{
  gint64 limit_us = g_get_monotonic_time () + LONGEST_WAIT_US;

  while (self->fd >= 0 && g_get_monotonic_time () < limit_us &&
         poll (&(struct pollfd){ self->fd, POLLIN }, 1, PATIENCE_MS) != 0)
    trc_error_tap_drain (self, warnings);

  trc_warnings_finish (warnings);
}

char *
trc_error_tap_dup_last_lines (const TrcErrorTap *self)
{
  g_autoptr (GRegex) colours = g_regex_new ("\\e\\[[0-9;?]*[A-Za-z]", 0, 0, NULL);
  g_autoptr (GString) result = g_string_new (NULL);
  g_autofree char *valid = NULL;
  g_autofree char *plain = NULL;
  g_auto (GStrv) lines = NULL;

  valid = g_utf8_make_valid (self->tail->str, (gssize) self->tail->len);
  plain = g_regex_replace_literal (colours, valid, -1, 0, "", 0, NULL);
  lines = g_strsplit_set (g_strdelimit (plain, "\t", ' '), "\r\n", -1);

  for (guint i = g_strv_length (lines), n_kept = 0; i-- > 0 && n_kept < MAX_LINES;)
    {
      g_autofree char *line = trc_text_to_line (g_strchomp (lines[i]), MAX_LINE_CHARS);

      if (*line == '\0')
        continue;

      g_string_prepend (result, n_kept++ > 0 ? "\n" : "");
      g_string_prepend (result, line);
    }

  return result->len > 0 ? g_strdup (result->str) : NULL;
}
