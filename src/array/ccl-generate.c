/* SPDX-License-Identifier: LGPL-3.0-or-later */

/* Writing the program for a call: definitions, then the files of kernels/, then the user's prelude
 * and a function for each text. kernels/common.cl describes the definitions. */

#include "array/ccl-call-private.h"

#include <string.h>

#include "array/ccl-listing-private.h"
#include "array/ccl-text-private.h"
#include "array/kernels.h"
#include "queue/ccl-queue-private.h"

/* A pattern for an identifier, whose letters may be any of UTF-8. */
#define WORD "[A-Za-z_\\x80-\\xFF][\\w\\x80-\\xFF]*"

/* How a text knows an argument. */
typedef struct
{
  char *name;
  char *type; /* that the user has named, or NULL */
} Variable;

typedef struct
{
  const CCLCall *call;
  CCLListing listing;
  GString *out; /* its source */
  Variable variables[CCL_MAX_TEXT_ARGS];
} Generator;

static void
generator_clear (Generator *self)
{
  for (guint k = 0; k < self->call->n_args; k++)
    {
      g_free (self->variables[k].name);
      g_free (self->variables[k].type);
    }
  ccl_listing_clear (&self->listing);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Generator, generator_clear)

/* The name of a struct, if the call's prelude may define it. */
static const char *
get_struct_name (const CCLCall *call, const CCLElementType *type)
{
  if (type->width > 0 || type->name == NULL || call->prelude == NULL)
    return NULL;

  g_autofree char *word = ccl_text_dup_last_identifier (type->name);
  return word != NULL && ccl_text_mentions (call->prelude, word) ? type->name : NULL;
}

static gboolean
name_variable (Generator *self, guint index, GError **err)
{
  const CCLCall *call = self->call;
  const CCLTextArg *arg = &call->args[index];
  Variable *variable = &self->variables[index];
  g_autofree char *spelling = ccl_call_dup_spelling (call, arg);

  if (spelling == NULL)
    return ccl_call_refuse (call, err, _ ("argument %u has no name; give it one with CCL_AS ()"),
                            arg->position);

  const char *name = variable->name = ccl_text_dup_last_identifier (spelling);
  if (name == NULL)
    return ccl_call_refuse (call, err, _ ("'%s' has no name; give it one with CCL_AS ()"),
                            spelling);

  /* CCL_AS() may give a type before the name. */
  if (arg->given_name != NULL)
    {
      if (!g_regex_match_simple ("^ *(" WORD " +)*" WORD "\\z", spelling, G_REGEX_RAW, 0))
        return ccl_call_refuse (call, err, _ ("'%s' is not a name, or a type and a name"),
                                spelling);
      spelling[strlen (spelling) - strlen (name)] = '\0';
      if (*g_strstrip (spelling) != '\0')
        variable->type = g_strdup (spelling);
    }

  if (variable->type != NULL && arg->type.width > 0)
    return ccl_call_refuse (call, err, _ ("'%s' has the type %s, and cannot be given another"),
                            name, arg->type.name);
  if (variable->type == NULL)
    variable->type = g_strdup (get_struct_name (call, &arg->type));
  if (variable->type == NULL && arg->array == NULL && arg->type.width == 0)
    return ccl_call_refuse (call, err, _ ("'%s' needs a type, as in CCL_AS (\"Type %s\", ...)"),
                            name, name);

  if (ccl_text_is_reserved (name))
    return ccl_call_refuse (call, err, _ ("the name '%s' is reserved; give another with CCL_AS ()"),
                            name);
  for (guint k = 0; k < index; k++)
    if (strcmp (self->variables[k].name, name) == 0)
      return ccl_call_refuse (
          call, err, _ ("two arguments are called '%s'; give one another name with CCL_AS ()"),
          name);
  return TRUE;
}

static gboolean
check_index (const CCLCall *call, const char *text, const char *name, const char *index,
             GError **err)
{
  const char *place = text != NULL ? ccl_text_find_other_use (text, name, index) : NULL;
  if (place == NULL)
    return TRUE;

  ccl_call_refuse (call, err, _ ("'%s' is also the output, so only %s[%s] can be used"), name, name,
                   index);
  ccl_error_show_place (err, (CCLUserText){ NULL, text }, place);
  return FALSE;
}

/* Work-items would read elements that others are replacing. */
static gboolean
check_scan_in_place (const Generator *self, GError **err)
{
  const CCLCall *call = self->call;

  for (guint k = 0; call->operation == CCL_OPERATION_SCAN && k < call->n_args; k++)
    if (call->args[k].array != NULL && ccl_arrays_overlap (call->args[k].array, call->out)
        && !(check_index (call, call->text, self->variables[k].name, "i", err)
             && check_index (call, call->initial, self->variables[k].name, "0", err)))
      return FALSE;
  return TRUE;
}

static gboolean
check_indices_are_given (const Generator *self, CCLUserText user, GError **err)
{
  for (guint k = 0; k < self->call->n_args; k++)
    {
      const char *name = self->variables[k].name;
      const char *place =
          self->call->args[k].array != NULL ? ccl_text_find_missing_index (user.text, name) : NULL;

      if (place != NULL)
        {
          g_autofree char *problem =
              g_strdup_printf (_ ("'%s' is an array; write %s[i] for its element, or &%s[0] for "
                                  "its address"),
                               name, name, name);

          ccl_user_text_refuse (user, place, problem, err);
          return FALSE;
        }
    }
  return TRUE;
}

static void
define_number (Generator *self, const char *name, guint64 value)
{
  g_string_append_printf (self->out, "#define CCL_%s %" G_GUINT64_FORMAT "\n", name, value);
}

/* Kernels see a struct as an array of the widest words that fit it, which can be copied. */
static void
define_type (Generator *self, const char *macro, const CCLElementType *type)
{
  if (type->width > 0)
    {
      g_string_append_printf (self->out, "#define %s %s\n", macro, type->name);
      return;
    }

  size_t word = MIN (type->size & -type->size, sizeof (cl_ulong));
  g_string_append_printf (self->out,
                          "#ifndef CCL_STRUCT_%zu\n"
                          "#define CCL_STRUCT_%zu\n"
                          "struct ccl_%zu_bytes { %s ccl_words[%zu]; };\n"
                          "#endif\n"
                          "#define %s struct ccl_%zu_bytes\n",
                          type->size, type->size, type->size,
                          ccl_element_type_get_integer (word, FALSE)->name, type->size / word,
                          macro, type->size);
}

/* A parameter has the user's name in its own, because CCL_DEBUG shows it in errors. */
static void
define_params (Generator *self)
{
  const CCLCall *call = self->call;
  g_autoptr (GString) params = g_string_new ("uint ccl_n");
  g_autoptr (GString) text_params = g_string_new ("uint ccl_n");
  g_autoptr (GString) args = g_string_new ("ccl_n");

  for (guint k = 0; k < call->n_args; k++)
    {
      const CCLArray *array = call->args[k].array;
      const char *name = self->variables[k].name;
      g_autofree char *type = g_strdup_printf ("CCL_TYPE_%u", k);

      define_type (self, type, &call->args[k].type);
      g_string_append_printf (args, ", ccl_arg_%s", name);
      if (array == NULL)
        {
          g_string_append_printf (params, ", %s ccl_arg_%s", type, name);
          g_string_append_printf (text_params, ", %s ccl_arg_%s", type, name);
          continue;
        }

      /* `restrict` lets a compiler load the next elements before it has stored the last. */
      g_string_append_printf (params, ", global %s *%s ccl_arg_%s, ulong ccl_%u_first", type,
                              call->has_overlap ? "" : "restrict", name, k);
      g_string_append_printf (text_params, ", global %s *ccl_arg_%s, ulong ccl_%u_first", type,
                              name, k);
      g_string_append_printf (args, ", ccl_%u_first", k);
    }

  g_string_append_printf (
      self->out, "#define CCL_PARAMS %s\n#define CCL_TEXT_PARAMS %s\n#define CCL_ARGS %s\n",
      params->str, text_params->str, args->str);
}

static void
define_sort (Generator *self)
{
  const CCLCall *call = self->call;
  guint64 infinity = call->key.size == 4 ? 0x7F800000 : G_GUINT64_CONSTANT (0x7FF0000000000000);
  gboolean has_values = call->value.size > 0;

  define_type (self, "CCL_KEY", ccl_element_type_get_integer (call->key.size, FALSE));
  define_number (self, "KEY_INFINITY", ccl_element_type_is_floating (&call->key) ? infinity : 0);
  define_number (self, "DIGIT_BITS", ccl_workspace_get_digit_bits (call->workspace));
  define_number (self, "HAS_VALUES", has_values);
  define_number (self, "VALUE_IS_SMALL", call->value.width > 0 || !has_values);
  if (!has_values)
    g_string_append (self->out, "#define CCL_VALUE CCL_KEY\n");
}

static void
define_all (Generator *self)
{
  const CCLCall *call = self->call;
  const CCLWorkspace *workspace = call->workspace;

  if (workspace->has_double)
    g_string_append (self->out, "#pragma OPENCL EXTENSION cl_khr_fp64 : enable\n");

  define_number (self, "CPU", workspace->family == CCL_FAMILY_CPU);
  define_number (self, "NVIDIA", workspace->family == CCL_FAMILY_NVIDIA);
  define_number (self, "HAS_DOUBLE", workspace->has_double);
  define_number (self, "GROUP", call->shape.group);
  define_number (self, "ITEMS", call->shape.items);
  define_number (self, "ONE_PASS", call->is_one_pass);
  define_number (self, "FLOATING", ccl_element_type_is_floating (&call->type));
  define_number (self, "IS_SUM", call->combine == NULL);
  define_number (self, "REDUCES", call->operation == CCL_OPERATION_REDUCE);
  define_number (self, "HAS_INITIAL", call->initial != NULL);
  define_number (self, "LOCAL_BINS", ccl_workspace_get_local_bins (workspace));
  define_type (self, "CCL_T", &call->type);
  define_params (self);

  if (call->value.size > 0)
    {
      define_type (self, "CCL_VALUE", &call->value);
      g_string_append_printf (self->out, "#define CCL_VALUE_ZERO %s\n",
                              call->value.width > 0 ? "0" : "{ { 0 } }");
    }
  if (call->operation == CCL_OPERATION_SORT)
    define_sort (self);
}

/* The files that an operation needs after the common ones, and the kernels that they have. No
 * kernel's name starts with another's, as Oclgrind would then give it the local memory of both. */
typedef struct
{
  const char *files[3], *kernels[CCL_MAX_KERNELS];
} Contents;

static Contents
get_contents (const CCLCall *call)
{
  switch (call->operation)
    {
    case CCL_OPERATION_EACH:
      return (Contents){ { each_cl }, { "ccl_each" } };
    case CCL_OPERATION_SUM:
      return (Contents){ { sum_cl },
                         { "ccl_sum_runs", call->is_one_pass ? NULL : "ccl_sum_partials" } };
    case CCL_OPERATION_REDUCE:
      return (Contents){ { totals_cl, scan_cl }, { "ccl_reduce", "ccl_scan_totals" } };
    case CCL_OPERATION_SCAN:
      return (Contents){ { totals_cl, scan_cl },
                         { "ccl_scan_tiles", call->is_one_pass ? NULL : "ccl_scan_totals",
                           "ccl_scan_carry" } };
    case CCL_OPERATION_SELECT:
      if (call->is_one_pass)
        return (Contents){ { select_cl }, { "ccl_select_tiles" } };
      return (Contents){ { totals_cl, select_cl },
                         { "ccl_select_tiles", "ccl_scan_totals", "ccl_select_gather" } };
    case CCL_OPERATION_HISTOGRAM:
      return (Contents){ { histogram_cl }, { "ccl_histogram" } };
    default:
      if (call->is_one_pass)
        return (Contents){ { sort_key_cl, sort_onesweep_cl },
                           { "ccl_sort_histogram", "ccl_sort_pass" } };
      return (Contents){ { totals_cl, sort_key_cl, sort_cl },
                         { "ccl_sort_count", "ccl_scan_totals", "ccl_sort_scatter" } };
    }
}

/* Makes the build fail unless the device's @type has @size bytes. */
static void
check_struct (Generator *self, const char *type, size_t size)
{
  const char *name = ccl_call_get_name (self->call);
  gsize id = self->out->len;

  ccl_listing_add_check (
      &self->listing,
      g_strdup_printf (_ ("Cannot run %s: no CCL_PRELUDE () defines the type '%s'"), name, type),
      "typedef %s ccl_defined_%zu[1];", type, id);
  ccl_listing_add_check (
      &self->listing,
      g_strdup_printf (_ ("Cannot run %s: '%s' has %zu bytes on the host, but not on the device"),
                       name, type, size),
      "typedef char ccl_sized_%zu[sizeof (%s) == %zu ? 1 : -1];", id, type, size);
}

/* Starts the body of a function that has CCL_TEXT_PARAMS. */
static void
declare_variables (Generator *self)
{
  const CCLCall *call = self->call;

  for (guint k = 0; k < call->n_args; k++)
    {
      const CCLArray *array = call->args[k].array;
      const Variable *variable = &self->variables[k];
      g_autofree char *plain = g_strdup_printf ("CCL_TYPE_%u", k);
      const char *type = variable->type != NULL ? variable->type : plain;

      /* The name of a macro, such as NAN, would not compile. */
      char *message = g_strdup_printf (
          _ ("Cannot run %s: the name '%s' is taken by a macro or a type; give another with "
             "CCL_AS ()"),
          ccl_call_get_name (call), variable->name);

      /* A compiler takes it that elements of different types do not share memory. */
      g_autofree char *aliasing = g_strdup_printf ("ccl_%u_aliasing", k);

      if (array != NULL && call->has_overlap)
        {
          g_string_append_printf (self->out, "typedef %s __attribute__ ((may_alias)) %s;\n", type,
                                  aliasing);
          type = aliasing;
        }

      if (array != NULL)
        ccl_listing_add_check (
            &self->listing, message,
            "global %s %s *const %s = (global %s *) (ccl_arg_%s + ccl_%u_first);",
            array->is_read_only ? "const" : "", type, variable->name, type, variable->name, k);
      else if (variable->type == NULL)
        ccl_listing_add_check (&self->listing, message, "const %s %s = ccl_arg_%s;", type,
                               variable->name, variable->name);
      else
        ccl_listing_add_check (
            &self->listing, message,
            "union { %s ccl_given; %s ccl_named; } ccl_%u_both = { ccl_arg_%s }; "
            "const %s %s = ccl_%u_both.ccl_named;",
            plain, type, k, variable->name, type, variable->name, k);
    }
}

/* Adds the statements of @user, and then its value between @before and @after. With no @before, it
 * is all statements. */
static gboolean
add_text (Generator *self, CCLUserText user, const char *before, const char *after, GError **err)
{
  CCLTextOutline outline = ccl_text_outline (user.text, before != NULL);

  if (outline.problem != NULL)
    {
      ccl_user_text_refuse (user, outline.place, outline.problem, err);
      return FALSE;
    }

  /* Of all texts, only the combination does not see the arguments. */
  if (user.text != self->call->combine && !check_indices_are_given (self, user, err))
    return FALSE;

  if (before != NULL)
    {
      ccl_listing_quote (&self->listing, user, user.text, outline.value);
      ccl_listing_add_for (&self->listing, user, outline.value, before);
      ccl_listing_quote (&self->listing, user, outline.value, outline.end);
    }
  else
    ccl_listing_quote (&self->listing, user, user.text, user.text + strlen (user.text));

  ccl_listing_add_for (&self->listing, user, outline.end, after);
  return TRUE;
}

static void
start_function (Generator *self, const char *declaration)
{
  g_string_append_printf (self->out, "CCL_INLINE %s\n{\n", declaration);
  declare_variables (self);
}

/* The value's text sees the variables that the condition's statements declare. */
static gboolean
add_selection (Generator *self, GError **err)
{
  const CCLCall *call = self->call;
  const char *type = get_struct_name (call, &call->value);

  /* An output that was made from a pointer has no name for its struct, but an argument may. */
  for (guint k = 0; type == NULL && call->value.name == NULL && k < call->n_args; k++)
    if (call->args[k].type.size == call->value.size)
      type = self->variables[k].type;

  g_autofree char *before = g_strdup_printf (
      "union { CCL_VALUE ccl_given; %s ccl_named; } ccl_both; ccl_both.ccl_named = (",
      type != NULL ? type : "CCL_VALUE");

  if (type != NULL)
    check_struct (self, type, call->value.size);

  start_function (self, "bool ccl_text (CCL_TEXT_PARAMS, const long i, CCL_VALUE *ccl_value)");
  if (!add_text (self, (CCLUserText){ _ ("the condition"), call->condition }, "if (!(",
                 ")) return false; {", err))
    return FALSE;

  const CCLUserText value = { _ ("the value"), call->text };
  return type != NULL ? add_text (self, value, before,
                                  "); *ccl_value = ccl_both.ccl_given; } return true; }", err)
                      : add_text (self, value, "*ccl_value = (", "); } return true; }", err);
}

static gboolean
add_main_text (Generator *self, GError **err)
{
  const CCLUserText text = { _ ("the text"), self->call->text };

  switch (self->call->operation)
    {
    case CCL_OPERATION_EACH:
      start_function (self, "void ccl_text (CCL_TEXT_PARAMS, const long i)");
      return add_text (self, text, NULL, "; }", err);
    case CCL_OPERATION_SELECT:
      return add_selection (self, err);
    case CCL_OPERATION_HISTOGRAM:
      start_function (self, "ulong ccl_text (CCL_TEXT_PARAMS, const long i)");
      return add_text (self, text, "return ccl_bin ((", ")); }", err);
    default:
      start_function (self, "CCL_T ccl_text (CCL_TEXT_PARAMS, const long i)");
      return add_text (self, text, "return (", "); }", err);
    }
}

static gboolean
add_user_code (Generator *self, GError **err)
{
  const CCLCall *call = self->call;

  g_string_append (self->out, random_cl);

  /* With an array of another type, a function would read its bits as numbers of its own. */
  g_string_append (self->out, "#pragma clang diagnostic error \"-Wincompatible-pointer-types\"\n"
                              "#pragma clang diagnostic ignored "
                              "\"-Wincompatible-pointer-types-discards-qualifiers\"\n");
  if (call->prelude != NULL)
    {
      const char *text = call->prelude + (g_str_has_prefix (call->prelude, "\xEF\xBB\xBF") ? 3 : 0);
      const CCLUserText prelude = { _ ("the prelude"), text };

      /* A declaration that the prelude leaves unfinished fails here. */
      ccl_listing_quote (&self->listing, prelude, text, text + strlen (text));
      ccl_listing_add_for (&self->listing, prelude, text + strlen (text),
                           "void ccl_after_prelude (void) {}");
    }

  for (guint k = 0; k < call->n_args; k++)
    if (self->variables[k].type != NULL)
      check_struct (self, self->variables[k].type, call->args[k].type.size);

  if (!add_main_text (self, err))
    return FALSE;

  if (call->combine != NULL)
    {
      g_string_append (self->out, "CCL_INLINE CCL_T ccl_combine (CCL_T a, CCL_T b)\n{\n");
      if (!add_text (self, (CCLUserText){ _ ("the combination of a and b"), call->combine },
                     "return (", "); }", err))
        return FALSE;
    }

  if (call->initial == NULL)
    return TRUE;
  start_function (self, "CCL_T ccl_initial (CCL_TEXT_PARAMS)");
  return add_text (self, (CCLUserText){ _ ("the initial value"), call->initial }, "return (",
                   "); }", err);
}

const CCLKernelSet *
ccl_call_generate (const CCLCall *call, GError **err)
{
  g_auto (Generator) self = { .call = call };
  const Contents contents = get_contents (call);

  ccl_listing_init (&self.listing);
  self.out = self.listing.source;

  for (guint k = 0; k < call->n_args; k++)
    if (!name_variable (&self, k, err))
      return NULL;
  if (!check_scan_in_place (&self, err))
    return NULL;

  define_all (&self);
  g_string_append (self.out, common_cl);
  g_string_append (self.out, call->workspace->family == CCL_FAMILY_NVIDIA ? warp_cl : group_cl);
  for (guint k = 0; k < G_N_ELEMENTS (contents.files) && contents.files[k] != NULL; k++)
    g_string_append (self.out, contents.files[k]);
  if (call->text != NULL && !add_user_code (&self, err))
    return NULL;

  CCLContext *ctx = ccl_queue_get_context (call->workspace->queue, err);
  g_autoptr (CCLProgram) program = ctx != NULL ? ccl_listing_build (&self.listing, ctx, err) : NULL;

  return program != NULL
             ? ccl_workspace_add_kernels (call->workspace, program, contents.kernels, err)
             : NULL;
}
