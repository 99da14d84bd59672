#include "config.h"

#include <errno.h>
#include <stdio.h>

#include "base/trc-i18n.h"
#include "cli/trc-command.h"

static const TrcCommand *const commands[] = {
  &trc_info_command,     &trc_report_command,  &trc_events_command,  &trc_marks_command,
  &trc_counters_command, &trc_samples_command, &trc_threads_command, &trc_path_command,
  &trc_frames_command,   &trc_stats_command,   &trc_flame_command,   &trc_compare_command,
  &trc_query_command,    &trc_convert_command, &trc_record_command,
};

static void
print_usage (FILE *out)
{
  fprintf (out, "%s\n\n%s\n", _ ("Usage: tracery-cli COMMAND [OPTION…] TRACE…"), _ ("Commands:"));
  for (gsize i = 0; i < G_N_ELEMENTS (commands); i++)
    fprintf (out, "  %-10s %s\n", commands[i]->name, _ (commands[i]->summary));
  fprintf (out, "\n%s\n", _ ("“tracery-cli COMMAND --help” lists the options."));
}

static TrcExitStatus
dispatch (int argc, char **argv)
{
  if (argc < 2)
    {
      print_usage (stderr);
      return TRC_EXIT_USAGE;
    }

  for (gsize i = 0; i < G_N_ELEMENTS (commands); i++)
    if (g_str_equal (argv[1], commands[i]->name))
      return commands[i]->execute != NULL ? commands[i]->execute (argc - 1, argv + 1)
                                          : trc_command_execute (commands[i], argc - 1, argv + 1);

  if (g_str_equal (argv[1], "--help") || g_str_equal (argv[1], "-h"))
    print_usage (stdout);
  else if (g_str_equal (argv[1], "--version"))
    puts ("tracery-cli " PACKAGE_VERSION);
  else
    {
      trc_complain (_ ("There is no command “%s”; see “tracery-cli --help”"), argv[1]);
      return TRC_EXIT_USAGE;
    }

  return TRC_EXIT_DONE;
}

int
main (int argc, char **argv)
{
  TrcExitStatus status;

  trc_i18n_init ();

  status = dispatch (argc, argv);

  if (fflush (stdout) != 0 || ferror (stdout))
    {
      trc_complain (_ ("The output could not be written: %s"), g_strerror (errno));
      return TRC_EXIT_FAILED;
    }

  return (int) status;
}
