/* The functions that the stack samples found at work. It needs no times. */

#include <glib/gi18n.h>

#include "analysis/calls/trc-flame.h"
#include "analysis/findings/trc-findings-private.h"
#include "analysis/frames/trc-function-kinds.h"

/* Fewer could be anywhere by chance. */
#define MIN_SAMPLES 20

#define DOMINANT_SHARE 0.1
#define MIN_SHARE 0.03

/* What a function did itself, or through calls that nobody would look into, such as memcpy(). */
typedef struct
{
  const char *key;
  gint64 weight;
  guint node; /* Where it did most. */
  guint leaf;
  gint64 leaf_weight;
} Account;

static gboolean
is_idle (const TrcFlameNode *node)
{
  static const char *const names[] = { "(idle)",        "do_idle",  "cpu_startup_entry",
                                       "cpu_idle_loop", "cpu_idle", NULL };

  return g_strv_contains (names, node->name);
}

static gboolean
is_worth_naming (const TrcCallSite *site)
{
  return site != NULL && trc_call_site_get_kind (site) < TRC_FUNCTION_PRIMITIVE;
}

static int
compare_accounts (gconstpointer data_a, gconstpointer data_b)
{
  const Account *a = *(Account *const *) data_a, *b = *(Account *const *) data_b;

  return a->weight != b->weight ? (a->weight < b->weight) - (a->weight > b->weight)
                                : strcmp (a->key, b->key);
}

/* The unnamed functions of a library cannot be told apart by a reader, so they are one. */
static const char *
get_key (const TrcFlameNode *node)
{
  return node->site != NULL && !node->site->is_named && node->site->library != NULL
             ? node->site->library
             : node->name;
}

static GPtrArray *
list_accounts (const TrcFlame *flame, gint64 *total, GCancellable *cancellable)
{
  GPtrArray *accounts = g_ptr_array_new_with_free_func (g_free);
  g_autoptr (GHashTable) by_key = g_hash_table_new (g_str_hash, g_str_equal);
  g_autofree guint *owners = g_new0 (guint, flame->n_nodes);

  for (guint i = 1; i < flame->n_nodes && !g_cancellable_is_cancelled (cancellable); i++)
    {
      const TrcFlameNode *node = &flame->nodes[i];
      Account *account;
      guint owner;

      if (is_idle (node))
        {
          i = node->end - 1;
          continue;
        }

      owners[i] = is_worth_naming (node->site) ? i : owners[node->parent];
      if (node->site != NULL && trc_call_site_get_kind (node->site) == TRC_FUNCTION_LOOP)
        owners[i] = 0;

      *total += node->self;
      if (node->self == 0 || node->site == NULL)
        continue;

      owner = owners[i] != 0 ? owners[i] : i;
      account = g_hash_table_lookup (by_key, get_key (&flame->nodes[owner]));
      if (account == NULL)
        {
          account = g_new0 (Account, 1);
          account->key = get_key (&flame->nodes[owner]);
          g_hash_table_insert (by_key, (gpointer) account->key, account);
          g_ptr_array_add (accounts, account);
        }

      account->weight += node->self;
      if (node->self > account->leaf_weight)
        *account = (Account){ account->key, account->weight, owner, i, node->self };
    }

  g_ptr_array_sort (accounts, compare_accounts);
  return accounts;
}

/* The nearest caller that the program's authors wrote, or else the nearest that has a name. */
static const char *
find_caller (const TrcFlame *flame, guint index)
{
  const char *named = NULL;

  for (guint i = flame->nodes[index].parent; i != 0; i = flame->nodes[i].parent)
    {
      const TrcCallSite *site = flame->nodes[i].site;

      if (!is_worth_naming (site) || !site->is_named ||
          g_str_equal (site->function, flame->nodes[index].name))
        continue;
      if (trc_call_site_get_kind (site) == TRC_FUNCTION_OWN)
        return site->function;
      if (named == NULL)
        named = site->function;
    }

  return named;
}

static const char *
get_words (TrcInquiry *self, const TrcFlameNode *node)
{
  if (g_str_equal (node->name, TRC_UNKNOWN_FUNCTION) && get_key (node) == node->name)
    return _ ("Unknown code");
  if (get_key (node) == node->name)
    return trc_inquiry_shorten (self, node->name);

  /* Translators: %s is a program or library whose functions have no names. */
  return trc_inquiry_keep (
      self, g_strdup_printf (_ ("Unnamed code in %s"), trc_inquiry_shorten (self, get_key (node))));
}

/* Only the functions: a tree also has nodes for processes and threads. */
static char **
dup_stack (const TrcFlame *flame, guint index)
{
  guint length = 0;
  char **stack;

  for (guint i = index; flame->nodes[i].site != NULL; i = flame->nodes[i].parent)
    length++;

  stack = g_new0 (char *, length + 1);
  for (guint i = index; length > 0; i = flame->nodes[i].parent)
    stack[--length] = g_strdup (flame->nodes[i].name);

  return stack;
}

static void
add_function (TrcInquiry *self, const TrcFlame *flame, const Account *account, gint64 total)
{
  const TrcStore *store = self->model->marks.store;
  const TrcFlameNode *node = &flame->nodes[account->node];
  const char *words = get_words (self, node), *caller = find_caller (flame, account->node);
  const char *share = trc_inquiry_format_share (self, (double) account->weight, (double) total);
  const char *amount = trc_inquiry_keep (self, trc_weight_format (flame->weight, account->weight));
  gboolean is_time = flame->weight == TRC_WEIGHT_CPU || flame->weight == TRC_WEIGHT_BLOCKED;
  TrcEventId event = flame->nodes[account->leaf].example;
  const TrcRow *row = self->model->rows_by_signature[trc_store_get_signature_id (store, event)];
  g_autofree char *place = node->site->is_named ? trc_flame_node_dup_place (node) : NULL;
  gboolean is_dominant = (double) account->weight >= DOMINANT_SHARE * (double) total;
  gint64 cost_ns = is_time ? account->weight : TRC_TIME_NONE;
  TrcFinding *finding;

  if (is_dominant && !node->site->is_named && node->site->library == NULL)
    trc_inquiry_offer_headline (self, TRC_CONCLUSION_UNKNOWN, "%s",
                                _ ("The stacks lack function names"));

  /* Translators: a headline; a function or a library's unnamed code, and a percentage. */
  if (is_dominant && trc_inquiry_offer_headline (self, TRC_CONCLUSION_TIME,
                                                 _ ("%s accounts for %s"), words, share))
    finding = trc_inquiry_add (
        self, TRC_FINDING_FUNCTION, account->key, cost_ns,
        /* Translators: in these four, "it" is a function; its amount, and that of all functions. */
        flame->weight == TRC_WEIGHT_CPU       ? _ ("It ran for %s, out of %s of CPU time.")
        : flame->weight == TRC_WEIGHT_SAMPLES ? _ ("It was running in %s, out of %s.")
        : flame->weight == TRC_WEIGHT_BLOCKED ? _ ("It waited for %s, out of %s of waiting.")
                                              : _ ("It allocated %s, out of %s."),
        amount, trc_inquiry_keep (self, trc_weight_format (flame->weight, total)));
  else
    finding = trc_inquiry_add (
        self, TRC_FINDING_FUNCTION, account->key, cost_ns,
        /* Translators: in these four, a function, an amount such as "80 ms", and a percentage. */
        flame->weight == TRC_WEIGHT_CPU       ? _ ("%s ran for %s, %s of the CPU time.")
        : flame->weight == TRC_WEIGHT_SAMPLES ? _ ("%s was running in %s, %s of all.")
        : flame->weight == TRC_WEIGHT_BLOCKED ? _ ("%s waited for %s, %s of all waiting.")
                                              : _ ("%s allocated %s, %s of all."),
        words, amount, share);

  finding->stack = dup_stack (flame, account->node);
  finding->weight = trc_weight_get_word (flame->weight);
  finding->row = row;
  if (caller != NULL)
    /* Translators: %s is a function. */
    caller = trc_inquiry_keep (
        self, g_strdup_printf (_ ("Under %s"), trc_inquiry_shorten (self, caller)));
  finding->where =
      caller != NULL ? g_strjoin (" · ", caller, place, NULL) : g_steal_pointer (&place);
}

gboolean
trc_inquire_into_samples (TrcInquiry *self, guint max_findings)
{
  guint offered =
      trc_find_weights (self->model) & ~(1u << TRC_WEIGHT_MARKS | 1u << TRC_WEIGHT_UNFREED);
  g_autoptr (TrcFlame) flame = NULL;
  g_autoptr (GPtrArray) accounts = NULL;
  guint n_before = self->result->findings->len;
  gint64 total = 0;

  if (offered != 0)
    flame =
        trc_flame_new (self->model, &self->selection,
                       (TrcFlameOptions){ trc_choose_weight (offered) }, NULL, self->cancellable);

  /* One line of a profile without times may stand for many samples. */
  if (flame == NULL ||
      (trc_model_has_time (self->model) && flame->nodes[0].count < MIN_SAMPLES &&
       trc_weight_get_unit (flame->weight) == trc_weight_get_unit (TRC_WEIGHT_CPU)))
    return FALSE;

  accounts = list_accounts (flame, &total, self->cancellable);
  for (guint i = 0; i < MIN (accounts->len, max_findings); i++)
    {
      const Account *account = accounts->pdata[i];

      if (i == 0 || (double) account->weight >= MIN_SHARE * (double) total)
        add_function (self, flame, account, total);
    }

  return self->result->findings->len > n_before;
}
