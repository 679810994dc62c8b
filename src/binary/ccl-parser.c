/* SPDX-License-Identifier: LGPL-3.0-or-later */

#include "binary/ccl-parser-private.h"

/* No variable is this large, and below it no sum or product here overflows. */
#define MAX_LAYOUT ((guint64) 1 << 48)

gboolean
ccl_byte_view_is_blank (CCLByteView view)
{
  for (gsize i = 0; i < view.size; i++)
    if (view.data[i] != 0)
      return FALSE;
  return TRUE;
}

char *
ccl_byte_view_dup (CCLByteView view)
{
  return view.size > 0 ? g_utf8_make_valid ((const char *) view.data, (gssize) view.size)
                       : g_strdup ("");
}

static guint64
round_up (guint64 size, guint64 align)
{
  return align > 0 ? (size + align - 1) / align * align : 0;
}

CCLLayout
ccl_layout_number (guint64 bits)
{
  guint64 size = bits == 8 || bits == 16 || bits == 32 || bits == 64 ? bits / 8 : bits == 1;

  return (CCLLayout){ size, size };
}

CCLLayout
ccl_layout_vector (CCLLayout element, guint64 count)
{
  guint64 size = ccl_layout_array (element, count == 3 ? 4 : count).size;

  return (CCLLayout){ size, size };
}

CCLLayout
ccl_layout_array (CCLLayout element, guint64 count)
{
  if (element.size == 0 || count == 0 || count > MAX_LAYOUT / element.size)
    return (CCLLayout){ 0, 0 };
  return (CCLLayout){ element.size * count, element.align };
}

CCLLayout
ccl_layout_add_member (CCLLayout whole, CCLLayout member, gboolean packed)
{
  if (whole.align == 0 || member.size == 0 || whole.size > MAX_LAYOUT)
    return (CCLLayout){ 0, 0 };

  guint64 align = packed ? 1 : member.align;
  return (CCLLayout){ round_up (whole.size, align) + member.size, MAX (whole.align, align) };
}

CCLLayout
ccl_layout_close (CCLLayout whole)
{
  return ccl_layout_array ((CCLLayout){ round_up (whole.size, whole.align), whole.align }, 1);
}

gboolean
ccl_parser_fail (CCLParser *self, const char *format, ...)
{
  va_list args;

  va_start (args, format);
  g_autofree char *reason = g_strdup_vprintf (format, args);
  va_end (args);

  ccl_set_error (self->err, CCL_ERROR_INVALID_DATA, "%s", reason);
  return FALSE;
}

gboolean
ccl_parser_fail_short (CCLParser *self)
{
  return ccl_parser_fail (self, _ ("it is cut short"));
}

gboolean
ccl_parser_fail_long (CCLParser *self, gsize extra)
{
  return ccl_parser_fail (self, _ ("it has stray bytes after its end (%zu)"), extra);
}

gboolean
ccl_parser_fail_symbols (CCLParser *self)
{
  return ccl_parser_fail (self, _ ("it is past the limit of %u symbols or %u bytes of names"),
                          CCL_BINARY_MAX_SYMBOLS, CCL_BINARY_MAX_NAME_BYTES);
}

gboolean
ccl_parser_spend (CCLParser *self, guint64 steps)
{
  if (steps > self->steps)
    return ccl_parser_fail (self, _ ("it takes more work to read than its size can explain"));

  self->steps -= steps;
  return TRUE;
}

gboolean
ccl_parser_spend_symbol (CCLParser *self, gsize name_bytes)
{
  if (self->symbols == 0 || name_bytes > self->name_bytes)
    return ccl_parser_fail_symbols (self);

  self->symbols--;
  self->name_bytes -= name_bytes;
  return ccl_parser_spend (self, name_bytes + 16);
}

void
ccl_parser_begin_kernels (CCLParser *self)
{
  if (self->info->kernels == NULL)
    self->info->kernels = g_ptr_array_new_with_free_func (g_free);
}

static void
clear_variable (gpointer variable)
{
  g_free (((CCLBinaryVariable *) variable)->name);
}

void
ccl_parser_begin_variables (CCLParser *self)
{
  if (self->info->variables != NULL)
    return;

  self->info->variables = g_array_new (FALSE, FALSE, sizeof (CCLBinaryVariable));
  g_array_set_clear_func (self->info->variables, clear_variable);
}

static gboolean
is_text (CCLByteView name)
{
  return name.size > 0 && g_utf8_validate_len ((const char *) name.data, name.size, NULL);
}

gboolean
ccl_parser_add_kernel (CCLParser *self, CCLByteView name)
{
  if (!ccl_parser_spend_symbol (self, name.size))
    return FALSE;
  if (!is_text (name))
    return ccl_parser_fail (self, _ ("the name of a kernel is damaged"));

  ccl_parser_begin_kernels (self);
  g_ptr_array_add (self->info->kernels, ccl_byte_view_dup (name));
  return TRUE;
}

static gboolean
is_identifier (CCLByteView name)
{
  for (gsize i = 0; i < name.size; i++)
    if (!g_ascii_isalnum (name.data[i]) && name.data[i] != '_' && name.data[i] < 0x80)
      return FALSE;
  return is_text (name);
}

gboolean
ccl_parser_add_variable (CCLParser *self, CCLByteView name, CCLBinaryVariable variable)
{
  if (!ccl_parser_spend_symbol (self, name.size))
    return FALSE;

  if (is_identifier (name))
    {
      variable.name = ccl_byte_view_dup (name);
      ccl_parser_begin_variables (self);
      g_array_append_val (self->info->variables, variable);
    }
  return TRUE;
}

void
ccl_parser_inherit (CCLParser *self, CCLBinaryInfo *inner)
{
  CCLBinaryInfo *info = self->info;

  if (info->kernels == NULL)
    info->kernels = g_steal_pointer (&inner->kernels);
  if (info->signatures == NULL)
    info->signatures = g_steal_pointer (&inner->signatures);
  if (info->variables == NULL)
    info->variables = g_steal_pointer (&inner->variables);
  info->variables_partial |= inner->variables_partial;

  if (info->producer == NULL && info->triple == NULL)
    {
      info->triple = g_steal_pointer (&inner->triple);
      info->producer = g_steal_pointer (&inner->producer);
      info->llvm_major = inner->llvm_major;
    }
}
