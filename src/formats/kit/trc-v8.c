#include "formats/kit/trc-v8.h"

TrcStackNode *
trc_v8_get_node (const TrcV8Profile *self, TrcJsonValue id)
{
  return trc_json_is_missing (id)
             ? NULL
             : trc_stack_tree_get_node (self->stacks,
                                        trc_key_add_text (self->tree, id.text, id.length));
}

const char *
trc_v8_keep_function (const TrcV8Profile *self, TrcJsonValue name)
{
  if (trc_json_is_missing (name) || name.length == 0)
    return "(anonymous)";
  if (trc_json_is (&name, "(root)"))
    return "";

  name.kind = TRC_JSON_STRING;
  return trc_stack_tree_keep_name (
      self->stacks, trc_json_to_chars (name, TRC_STACK_TREE_MAX_NAME, self->scratch));
}

void
trc_v8_read_nodes (const TrcV8Profile *self, TrcJsonValue nodes)
{
  enum
  {
    ID,
    PARENT,
    CHILDREN,
    CALL_FRAME,
    N_MEMBERS
  };
  static const char *const names[] = { "id", "parent", "children", "callFrame", NULL };
  TrcJsonValue stated, members[N_MEMBERS], id;

  for (TrcJsonReader list = trc_json_enter_kind (nodes, TRC_JSON_ARRAY);
       trc_json_next_part (&list, NULL, &stated);)
    {
      TrcStackNode *node;

      trc_json_pick (stated, names, members);
      node = trc_v8_get_node (self, members[ID]);
      if (node == NULL)
        continue;

      node->function =
          trc_v8_keep_function (self, trc_json_get_part (members[CALL_FRAME], "functionName"));
      if (!trc_json_is_missing (members[PARENT]))
        node->parent = trc_v8_get_node (self, members[PARENT]);
      for (TrcJsonReader children = trc_json_enter_kind (members[CHILDREN], TRC_JSON_ARRAY);
           trc_json_next_part (&children, NULL, &id);)
        if (!trc_json_is_missing (id))
          trc_v8_get_node (self, id)->parent = node;
    }
}

void
trc_v8_read_samples (TrcV8Profile *self,
                     TrcJsonValue samples,
                     TrcJsonValue times,
                     gboolean are_deltas)
{
  TrcJsonReader ids = trc_json_enter_kind (samples, TRC_JSON_ARRAY);
  TrcJsonReader steps = trc_json_enter_kind (times, TRC_JSON_ARRAY);
  TrcTreeSample last = { 0 };
  TrcJsonValue id, time;

  while (trc_json_next_part (&ids, NULL, &id))
    {
      gint64 time_ns = trc_json_next_part (&steps, NULL, &time)
                           ? trc_json_to_time (time, TRC_V8_TIME_SCALE)
                           : TRC_TIME_NONE;

      if (are_deltas && time_ns != TRC_TIME_NONE)
        time_ns = self->time_ns =
            self->time_ns != TRC_TIME_NONE ? trc_time_add (self->time_ns, time_ns) : TRC_TIME_NONE;

      /* The final sample keeps the period of the one before. */
      if (self->is_unbroken && time_ns != TRC_TIME_NONE && last.time_ns != TRC_TIME_NONE)
        last.period_ns = (guint32) CLAMP (time_ns - last.time_ns, 1, G_MAXUINT32);
      if (last.weight > 0)
        trc_stack_tree_add_sample (self->stacks, &last);
      last = (TrcTreeSample){ (guint64) (id.text - self->text),
                              trc_v8_get_node (self, id),
                              self->signature,
                              time_ns,
                              1,
                              last.period_ns };
    }

  if (last.weight > 0)
    trc_stack_tree_add_sample (self->stacks, &last);
}
