#include "analysis/frames/trc-function-kinds.h"

/* In each table, a star at one end stands for the rest of the name. */

/* clang-format off */
static const char *const loops[] = {
  "g_main_loop_run", "g_main_context_iteration", "uv_run", "sd_event_wait", "event_base_loop",
  "wl_event_loop_dispatch", "QEventLoop::exec*", "SDL_WaitEvent*", "glfwWaitEvents*", NULL,
};

static const char *const script_loops[] = {
  "*GLib.MainLoop.run", "*Gio.Application.run", "*Gtk.main", NULL,
};

static const char *const outside_scripts[] = { "(idle)", "(program)", "(root)", NULL };

static const char *const polls[] = { "*poll", "*select", "*epoll_wait", "*epoll_pwait",
                                     "*epoll_pwait2", NULL };

static const char *const glue[] = {
  TRC_UNKNOWN_FUNCTION, "[stack]", "js::RunScript", "_start", "__libc_start_*", "start_thread",
  "clone", "clone3", "__clone*", "g_thread_proxy", "g_thread_pool_thread_proxy",
  "g_main_context_*", "g_main_dispatch", "g_idle_dispatch", "g_timeout_dispatch",
  "g_application_run", "g_signal_emit*", "signal_emit_*", "g_closure_invoke",
  "_g_closure_invoke_va", "g_cclosure_marshal_*", "g_type_class_meta_marshal*", "ffi_call*",
  "gtk_widget_snapshot*", "gtk_widget_do_snapshot", "gtk_widget_allocate", "gtk_widget_size_allocate",
  "gtk_widget_measure", "gtk_layout_manager_*", "gtk_main_do_event",
  "gtk_propagate_event*", "gsk_render_node_draw", "uv__io_poll",
  "epoll_dispatch", "QEventDispatcher*", "qt_safe_poll*", NULL,
};

static const char *const primitives[] = {
  "__*", "_int_*", "_IO_*", "_dl_*", "_X*", "std::*", "core::*", "alloc::*", "operator new*",
  "operator delete*", "malloc", "calloc", "realloc", "free", "cfree", "memcpy", "memmove", "memset",
  "memcmp", "memchr", "strlen", "strcmp", "strchr", "qsort*", "msort_with_tmp*", "read", "write",
  "recv", "recvmsg", "fsync", "ioctl", "syscall", "poll", "ppoll", "select", "pselect",
  "epoll_wait", "epoll_pwait*", "nanosleep", "clock_nanosleep", "usleep", "sleep", "wait4",
  "waitpid", "clock_gettime", "pthread_*", "futex_*", "sem_wait", "g_malloc*", "g_realloc*",
  "g_free", "g_slice_*", "g_mutex_*", "g_rec_mutex_*", "g_rw_lock_*", "g_cond_*", "g_thread_join",
  "g_system_thread_*", "g_async_queue_*", "g_usleep", "g_poll", "g_get_monotonic_time",
  "g_object_ref", "g_object_unref", "g_type_check_*", "g_rc_box_*", "g_atomic_rc_box_*",
  "g_list_foreach", "g_slist_foreach", NULL,
};

static const char *const primitive_libraries[] = {
  "libc.so*", "libm.so*", "libpthread*", "ld-linux*", "ld-musl*", "libstdc++*", "libc++*",
  "libgcc_s*", "libasan*", "libxcb.so*", "[vdso]", "[kernel*", NULL,
};

/* Their unnamed functions lie between a loop, a signal and their callbacks. */
static const char *const glue_libraries[] = { "libglib-2.0*", "libgobject-2.0*", "libffi*", NULL };

/* For traces that give names alone. */
static const char *const library_functions[] = {
  "g_*", "gtk_*", "gdk_*", "gsk_*", "adw_*", "pango_*", "cairo_*", "_cairo_*", "pixman_*", "hb_*",
  "js::*", "Array.prototype*", NULL,
};
/* clang-format on */

static gboolean
is_among (const char *name, const char *const *patterns)
{
  for (; name != NULL && *patterns != NULL; patterns++)
    {
      const char *pattern = *patterns;
      gsize length = strcspn (pattern, "*");

      if (length == 0 ? g_str_has_suffix (name, pattern + 1)
                      : strncmp (name, pattern, length + (pattern[length] != '*')) == 0)
        return TRUE;
    }

  return FALSE;
}

TrcFunctionKind
trc_call_site_get_kind (const TrcCallSite *self)
{
  /* The names in the tables are common enough for a program to use some of them too. */
  gboolean is_own = self->library != NULL && !self->is_system;

  if (is_among (self->function, loops) || is_among (self->function, script_loops))
    return TRC_FUNCTION_LOOP;
  if (is_among (self->function, glue) ||
      (!self->is_named && is_among (self->library, glue_libraries)))
    return TRC_FUNCTION_GLUE;
  if (is_among (self->function, primitives) || is_among (self->library, primitive_libraries))
    return self->is_named ? TRC_FUNCTION_PRIMITIVE : TRC_FUNCTION_GLUE;
  if (!self->is_named)
    return is_own ? TRC_FUNCTION_OWN_UNNAMED : TRC_FUNCTION_LIBRARY_UNNAMED;

  return self->is_system || (!is_own && is_among (self->function, library_functions))
             ? TRC_FUNCTION_LIBRARY
             : TRC_FUNCTION_OWN;
}

/* Returns the innermost call that is neither a primitive nor glue. */
static const TrcCallSite *
skip_primitives (const TrcCallSite *stack, gboolean *has_poll)
{
  for (*has_poll = FALSE; stack != NULL; stack = stack->caller)
    {
      TrcFunctionKind kind = trc_call_site_get_kind (stack);

      if (kind != TRC_FUNCTION_PRIMITIVE && kind != TRC_FUNCTION_GLUE)
        break;

      *has_poll |= is_among (stack->function, polls);
    }

  return stack;
}

static gboolean
is_dispatch (const TrcCallSite *site)
{
  return g_str_has_prefix (site->function, "g_main_context_dispatch");
}

const TrcCallSite *
trc_stack_find_waiting_loop (const TrcCallSite *stack)
{
  gboolean has_poll;
  const TrcCallSite *site = skip_primitives (stack, &has_poll);
  const char *library = site != NULL ? site->library : NULL;

  /* A loop that is not GLib's polls in helpers of its own library. */
  while (site != NULL && !site->is_named && library != NULL &&
         g_strcmp0 (site->library, library) == 0)
    site = site->caller;

  if (!has_poll || site == NULL || !is_among (site->function, loops))
    return NULL;

  /* A callback that ends in a call to poll leaves no function of its own on the stack. */
  for (; stack != site; stack = stack->caller)
    if (is_dispatch (stack))
      return NULL;

  return site;
}

gboolean
trc_loop_is_nested (const TrcCallSite *loop)
{
  for (const TrcCallSite *site = loop->caller; site != NULL; site = site->caller)
    if (is_dispatch (site) || g_str_has_suffix (site->function, "_sync") ||
        site->function == loop->function ||
        (g_str_has_prefix (site->function, "g_main_") && is_among (site->function, loops)))
      return TRUE;

  return FALSE;
}

gboolean
trc_stack_is_bare_poll (const TrcCallSite *stack)
{
  gboolean has_poll;

  for (const TrcCallSite *site = stack; site != NULL; site = site->caller)
    if (is_dispatch (site))
      return FALSE;

  return skip_primitives (stack, &has_poll) == NULL && has_poll;
}

gboolean
trc_stack_is_outside_script (const TrcCallSite *stack)
{
  return stack != NULL &&
         (is_among (stack->function, outside_scripts) || is_among (stack->function, script_loops));
}
