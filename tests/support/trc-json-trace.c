#include "support/trc-json-trace.h"

const char *
trc_json_trace_save (const char *text)
{
  static guint n_saved;
  g_autofree char *json = g_strdelimit (g_strdup (text), "'", '"');
  g_autofree char *name = g_strdup_printf ("trace-%u.json", n_saved++);

  return trc_test_save (name, json, strlen (json));
}

TrcDocument *
trc_json_trace_load (const char *text)
{
  return trc_test_load (trc_json_trace_save (text), NULL);
}

void
trc_json_trace_check (const char *text, const char *marks, const char *problem)
{
  g_autoptr (TrcDocument) document = trc_json_trace_load (text);
  g_autofree char *problems = trc_test_describe_problems (document);

  assert_made_string (trc_test_describe_marks (trc_document_get_model (document)), marks);
  if (*problem == '\0')
    assert_string_equal (problems, "");
  else
    assert_contains (problems, problem);
}
