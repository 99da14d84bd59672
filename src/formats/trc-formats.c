/* The list of formats: the only place outside its own folder that names one. */

#include "formats/trc-formats.h"

#include "formats/chrome-json/trc-chrome.h"
#include "formats/cpuprofile/trc-cpuprofile.h"
#include "formats/ctf/trc-ctf.h"
#include "formats/firefox/trc-firefox.h"
#include "formats/folded/trc-folded.h"
#include "formats/ftrace/trc-ftrace.h"
#include "formats/ltt/trc-ltt.h"
#include "formats/perf/trc-perf.h"
#include "formats/perfetto/trc-perfetto.h"
#include "formats/pprof/trc-pprof.h"
#include "formats/sysprof/trc-sysprof.h"
#include "formats/trace-dat/trc-trace-dat.h"
#include "formats/trc-foreign.h"

static const TrcFormat *const formats[] = {
  &trc_sysprof_format,
  &trc_perf_format,
  &trc_trace_dat_format,
  &trc_ltt_format,
  &trc_ctf_format,
  /* Before the text formats, since their first bytes can look like those. */
  &trc_pprof_format,
  &trc_foreign_format,
  &trc_perfetto_format,
  /* Chrome's takes any JSON that is left. */
  &trc_cpuprofile_format,
  &trc_firefox_format,
  &trc_chrome_format,
  /* Last, since they have no magic. */
  &trc_perf_script_format,
  &trc_ftrace_format,
  &trc_folded_format,
};

static const TrcSinkFormat *const sinks[] = {
  &trc_ctf_sink_format,
  &trc_sysprof_sink_format,
  &trc_chrome_sink_format,
  NULL,
};

const TrcSinkFormat *const *
trc_formats_get_sinks (void)
{
  return sinks;
}

const TrcFormat *
trc_formats_recognise (const TrcInput *input)
{
  for (gsize i = 0; i < G_N_ELEMENTS (formats); i++)
    if (formats[i]->recognise (input))
      return formats[i];

  return NULL;
}

gboolean
trc_formats_is_folder_part (const TrcInput *input)
{
  const TrcFormat *format = trc_formats_recognise (input);

  return format != NULL && format->open_folders != NULL;
}

/* The streams of a CTF trace need have no magic number. */
const char *
trc_formats_get_key_file_name (void)
{
  return "metadata";
}
