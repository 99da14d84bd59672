#include "support/trc-workload.h"

#define PERIOD_NS 16666667
#define MARKS_PER_FRAME 10

static gint64
add_frame (TrcSyscap *capture, GRand *rand, gint64 begin_ns)
{
  static const char *const phases[][2] = {
    { "Frameclock update", "Validate CSS" },
    { "Frameclock layout", "Allocate" },
    { "Frameclock paint", "Widget snapshot" },
    { "Flush events", "Dispatch event" },
  };
  int slow_phase = g_rand_int_range (rand, 0, 50 * (int) G_N_ELEMENTS (phases));
  gint64 now_ns = begin_ns + 2 * US;

  for (int i = 0; i < (int) G_N_ELEMENTS (phases); i++)
    {
      gint64 length_ns = g_rand_int_range (rand, 500, 2000) * US + (i == slow_phase ? 30 * MS : 0);

      trc_syscap_add_mark (capture, now_ns + 100 * US, length_ns - 300 * US, phases[i][1], "");
      trc_syscap_add_mark (capture, now_ns, length_ns, phases[i][0], "");
      now_ns += length_ns + 5 * US;
    }

  trc_syscap_add_mark (capture, begin_ns, now_ns - begin_ns, "Frameclock cycle", "");
  trc_syscap_add_mark (capture, now_ns + MS, 0, "Queue draw", "");
  return now_ns + MS;
}

const char *
trc_workload_save (guint n_programs, guint n_marks)
{
  g_auto (TrcSyscap) capture = trc_syscap_new (0, FALSE);
  g_autofree gint64 *busy_until_ns = g_new0 (gint64, n_programs);
  g_autoptr (GRand) rand = g_rand_new_with_seed (1);

  capture.group = "GTK";

  for (gint64 tick_ns = 0, n_left = n_marks; n_left > 0; tick_ns += PERIOD_NS)
    for (guint i = 0; i < n_programs && n_left > 0; i++)
      if (busy_until_ns[i] <= tick_ns)
        {
          capture.pid = 100 + (gint32) i;
          busy_until_ns[i] =
              add_frame (&capture, rand, tick_ns + g_rand_int_range (rand, 0, 300) * US);
          n_left -= MARKS_PER_FRAME;
        }

  return trc_syscap_save (&capture, "workload.syscap");
}
