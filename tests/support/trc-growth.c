#include "support/trc-growth.h"

#include <fcntl.h>
#include <unistd.h>

#include "document/trc-follower.h"

TrcGrowth
trc_growth_begin (const TrcSyscap *capture, const char *name, gsize size)
{
  TrcGrowth self = { trc_test_save (name, "", 0) };

  self.fd = open (self.path, O_WRONLY | O_CLOEXEC);
  trc_growth_write (&self, capture, size);
  return self;
}

void
trc_growth_write (TrcGrowth *self, const TrcSyscap *capture, gsize size)
{
  size = MIN (size, capture->bytes->len);
  assert_int_equal (write (self->fd, capture->bytes->data + self->size, size - self->size),
                    size - self->size);
  self->size = size;
}

void
trc_growth_end (TrcGrowth *self)
{
  if (self->fd >= 0)
    close (self->fd);
  self->fd = -1;
}

TrcDocument *
trc_growth_load (const TrcGrowth *self, TrcRules *rules)
{
  g_autoptr (GFile) file = g_file_new_for_path (self->path);
  g_autoptr (TrcLoader) loader = trc_loader_new (&file, 1);
  TrcDocument *document;

  trc_loader_allow_following (loader);
  if (rules != NULL)
    trc_loader_set_rules (loader, rules);
  document = trc_loader_load (loader, NULL, NULL);
  assert_non_null (document);
  return document;
}

void
trc_growth_update (TrcDocument **document)
{
  g_autoptr (TrcDocument) earlier = *document;

  *document = trc_document_update (earlier, NULL, NULL);
  assert_non_null (*document);
}

static void
assert_same_lanes (const TrcModel *grown,
                   const TrcRow *row,
                   const TrcModel *fresh,
                   const TrcRow *expected)
{
  assert_int_equal (row->length, expected->length);
  assert_int_equal (row->n_lanes, expected->n_lanes);

  for (guint depth = 0; depth < row->n_lanes; depth++)
    {
      assert_int_equal (row->lanes[depth].length, expected->lanes[depth].length);

      for (guint i = 0; i < row->lanes[depth].length; i++)
        {
          TrcMark a = trc_model_get_mark_at (grown, row, depth, i);
          TrcMark b = trc_model_get_mark_at (fresh, expected, depth, i);

          assert_int_equal (trc_store_get_locator (grown->marks.store, a.event),
                            trc_store_get_locator (fresh->marks.store, b.event));
          assert_true (trc_range_equal (a.time, b.time));
          assert_string_equal (a.signature->name->text, b.signature->name->text);
        }
    }
}

static void
assert_same_counter (const TrcCounter *grown, const TrcCounter *fresh)
{
  assert_int_equal (grown->length, fresh->length);
  assert_memory_equal (&grown->whole, &fresh->whole, sizeof grown->whole);

  for (guint i = 0; i < grown->length; i++)
    {
      assert_int_equal (trc_counter_get_sample (grown, i)->time_ns,
                        trc_counter_get_sample (fresh, i)->time_ns);
      assert_int_equal (trc_counter_get_sample (grown, i)->integer,
                        trc_counter_get_sample (fresh, i)->integer);
    }
}

void
trc_assert_same_model (const TrcModel *grown, const TrcModel *fresh)
{
  assert_int_equal (grown->marks.store->n_events, fresh->marks.store->n_events);
  assert_int_equal (grown->n_marks, fresh->n_marks);
  assert_int_equal (grown->n_samples, fresh->n_samples);
  assert_true (trc_range_equal (grown->time, fresh->time));
  assert_memory_equal (grown->activity, fresh->activity, sizeof grown->activity);
  assert_int_equal (grown->rows->len, fresh->rows->len);

  for (guint i = 0; i < grown->rows->len; i++)
    {
      const TrcRow *row = grown->rows->pdata[i], *expected = fresh->rows->pdata[i];
      g_autofree char *process = trc_process_dup_name (expected->process);

      assert_made_string (trc_process_dup_name (row->process), process);
      assert_string_equal (row->name, expected->name);
      assert_int_equal (row->type, expected->type);

      if (row->type == TRC_ROW_COUNTER)
        assert_same_counter (row->counter, expected->counter);
      else
        assert_same_lanes (grown, row, fresh, expected);
    }
}
