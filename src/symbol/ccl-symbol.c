/* SPDX-License-Identifier: LGPL-3.0-or-later */

#include "symbol/ccl-symbol-private.h"

#include <string.h>

#include "binary/ccl-binary-private.h"

#define N_KINDS (CCL_SYMBOL_GLOBAL_VARIABLE + 1)

/**
 * CCLSymbol:
 *
 * A kernel or a program-scope variable of a built program, which owns it.
 *
 * To reach a variable from the host, name it with ccl_loader_add_variable() before the load, and
 * then start with ccl_program_get_symbol(). ccl_program_foreach_symbol() visits all that a program
 * has. To launch a kernel, prefer ccl_program_get_kernel().
 */

typedef GObjectClass CCLSymbolClass;

G_DEFINE_FINAL_TYPE (CCLSymbol, ccl_symbol, G_TYPE_OBJECT)

static void
ccl_symbol_finalize (GObject *object)
{
  CCLSymbol *self = (CCLSymbol *) object;

  g_weak_ref_clear (&self->program);
  g_hash_table_unref (self->infos);
  g_mutex_clear (&self->lock);
  g_free (self->name);

  G_OBJECT_CLASS (ccl_symbol_parent_class)->finalize (object);
}

static void
ccl_symbol_class_init (CCLSymbolClass *klass)
{
  klass->finalize = ccl_symbol_finalize;
}

static void
ccl_symbol_init (CCLSymbol *self)
{
  g_mutex_init (&self->lock);
  self->infos = g_hash_table_new_full (NULL, NULL, NULL, g_free);
}

/* The symbols of one program, which has the table as an attachment. */
typedef struct
{
  GMutex lock;
  GHashTable *by_name[N_KINDS];
  GList *retired; /* those of earlier builds */
} SymbolTable;

static void
table_free (gpointer data)
{
  SymbolTable *table = data;

  for (int kind = 0; kind < N_KINDS; kind++)
    g_hash_table_unref (table->by_name[kind]);
  g_list_free_full (table->retired, g_object_unref);
  g_mutex_clear (&table->lock);
  g_free (table);
}

static void
forget_answers (gpointer data, gpointer unused G_GNUC_UNUSED)
{
  CCLSymbol *self = data;
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->lock);

  g_hash_table_remove_all (self->infos);
  self->listed_size = 0;
}

/* A new build can move a variable, change its size, or leave it out. */
static void
table_retire (gpointer data)
{
  SymbolTable *table = data;
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&table->lock);

  for (int kind = 0; kind < N_KINDS; kind++)
    {
      table->retired =
          g_list_concat (g_hash_table_get_values (table->by_name[kind]), table->retired);
      g_hash_table_steal_all (table->by_name[kind]);
    }
  g_list_foreach (table->retired, forget_answers, NULL);
}

static SymbolTable *
get_table (CCLProgram *program)
{
  static const CCLAttachmentType type = { table_free, NULL, table_retire };
  SymbolTable *table = ccl_program_get_attachment (program, &type);
  if (table != NULL)
    return table;

  table = g_new0 (SymbolTable, 1);
  g_mutex_init (&table->lock);
  for (int kind = 0; kind < N_KINDS; kind++)
    table->by_name[kind] = g_hash_table_new_full (g_str_hash, g_str_equal, NULL, g_object_unref);
  return ccl_program_attach (program, &type, table);
}

static CCLSymbol *
lookup (CCLProgram *program, CCLSymbolKind kind, const char *name)
{
  SymbolTable *table = get_table (program);
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&table->lock);

  return g_hash_table_lookup (table->by_name[kind], name);
}

/* Returns the program's symbol of that kind and name, and creates it if need be. @listed is what
 * the program's binary says of a variable, or NULL. */
static CCLSymbol *
intern (CCLProgram *program, CCLSymbolKind kind, const char *name, gboolean has_accessor,
        const CCLBinaryVariable *listed)
{
  SymbolTable *table = get_table (program);
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&table->lock);
  CCLSymbol *self = g_hash_table_lookup (table->by_name[kind], name);

  if (self != NULL)
    return self;

  self = g_object_new (CCL_TYPE_SYMBOL, NULL);
  g_weak_ref_set (&self->program, program);
  self->kind = kind;
  self->name = g_strdup (name);
  self->has_accessor = has_accessor;
  self->listed_size = listed != NULL ? listed->size : 0;
  self->listed_as_constant = listed != NULL && listed->is_constant;
  g_hash_table_insert (table->by_name[kind], self->name, self);
  return self;
}

/* Adds the kernels, or the variables that have an accessor. */
static gboolean
add_named (CCLProgram *program, CCLSymbolKind kind, GTree *symbols, GError **err)
{
  gboolean variables = kind == CCL_SYMBOL_GLOBAL_VARIABLE;
  g_auto (GStrv) names = ccl_program_list_names (program, variables, err);

  for (guint i = 0; names != NULL && names[i] != NULL; i++)
    {
      CCLSymbol *symbol = intern (program, kind, names[i], variables, NULL);

      g_tree_insert (symbols, symbol->name, symbol);
    }
  return names != NULL;
}

/* Adds the variables that the program's binary names. Fetching it can take as long as a build. */
static gboolean
add_listed (CCLProgram *program, GTree *symbols, GError **err)
{
  GBytes *il = program->il;
  CCLDevice *device = ccl_program_get_device (program, 0, err);
  g_autoptr (GPtrArray) binaries =
      il == NULL && device != NULL ? ccl_program_fetch_binaries (program, 1, &device, err) : NULL;
  GBytes *binary = binaries != NULL ? binaries->pdata[0] : il;
  if (binary == NULL || device == NULL)
    return FALSE;

  g_autoptr (CCLBinaryInfo) info =
      ccl_binary_parse (g_bytes_get_data (binary, NULL), g_bytes_get_size (binary), NULL);

  for (guint i = 0; info != NULL && info->variables != NULL && i < info->variables->len; i++)
    {
      const CCLBinaryVariable *variable = &g_array_index (info->variables, CCLBinaryVariable, i);
      CCLSymbol *symbol =
          intern (program, CCL_SYMBOL_GLOBAL_VARIABLE, variable->name, FALSE, variable);

      g_tree_insert (symbols, symbol->name, symbol);
    }
  return TRUE;
}

static GTree *
symbols_new (void)
{
  return g_tree_new ((GCompareFunc) strcmp);
}

static gboolean
append_name (gpointer name, gpointer symbol G_GNUC_UNUSED, gpointer data)
{
  GString *list = data;

  g_string_append_printf (list, "%s%s", list->len > 0 ? ", " : "", (char *) name);
  return FALSE;
}

static void
explain_absence (CCLProgram *program, const char *name, CCLSymbolKind kind, GTree *symbols,
                 GError **err)
{
  g_autofree char *what = ccl_program_describe (program);
  g_autoptr (GString) known = g_string_new (NULL);

  g_tree_foreach (symbols, append_name, known);
  ccl_set_error (err, CCL_ERROR_SYMBOL_NOT_FOUND,
                 kind == CCL_SYMBOL_KERNEL
                     ? _ ("Cannot find kernel '%s' in %s, whose kernels are: %s")
                     : _ ("Cannot find variable '%s' in %s, whose known variables are: %s"),
                 name, what, known->len > 0 ? known->str : _ ("none"));
  if (kind != CCL_SYMBOL_KERNEL)
    ccl_error_append (
        err, "%s",
        _ ("Not every driver lists variables: name it with ccl_loader_add_variable ()."));
}

/**
 * ccl_program_get_symbol:
 * @program: a built program
 * @name: its name in the source
 * @kind: what it is
 * @err: return location for an error
 *
 * Finds a kernel or a variable. Equal names give the same object, until @program is built again. An
 * unknown one fails with %CCL_ERROR_SYMBOL_NOT_FOUND, and the message lists those that are known.
 *
 * Returns: (transfer none): the symbol, owned by @program, or %NULL on error
 */
CCLSymbol *
ccl_program_get_symbol (CCLProgram *program, const char *name, CCLSymbolKind kind, GError **err)
{
  if (ccl_failed (err))
    return NULL;
  g_return_val_if_fail (CCL_IS_PROGRAM (program), NULL);
  g_return_val_if_fail (name != NULL, NULL);
  g_return_val_if_fail ((guint) kind < N_KINDS, NULL);

  CCLSymbol *self = lookup (program, kind, name);
  if (self != NULL)
    return self;

  g_autoptr (GTree) symbols = symbols_new ();
  if (!add_named (program, kind, symbols, err))
    return NULL;
  if (kind == CCL_SYMBOL_GLOBAL_VARIABLE && g_tree_lookup (symbols, name) == NULL
      && !add_listed (program, symbols, err))
    return NULL;

  self = g_tree_lookup (symbols, name);
  if (self == NULL)
    explain_absence (program, name, kind, symbols, err);
  return self;
}

/**
 * ccl_program_foreach_symbol:
 * @program: a built program
 * @kind: which symbols
 * @func: (scope call): the visitor
 * @user_data: data for the callback
 * @err: return location for an error
 *
 * Visits the symbols of one kind, in `strcmp()` order. The variables are those named with
 * ccl_loader_add_variable() and those that the program's binary lists.
 *
 * Returns: whether the symbols could be listed, even if @func stopped early
 */
gboolean
ccl_program_foreach_symbol (CCLProgram *program, CCLSymbolKind kind, CCLSymbolFunc func,
                            gpointer user_data, GError **err)
{
  if (ccl_failed (err))
    return FALSE;
  g_return_val_if_fail ((guint) kind < N_KINDS, FALSE);
  g_return_val_if_fail (func != NULL, FALSE);

  g_autoptr (GTree) symbols = symbols_new ();
  if (!add_named (program, kind, symbols, err)
      || (kind == CCL_SYMBOL_GLOBAL_VARIABLE && !add_listed (program, symbols, err)))
    return FALSE;

  for (GTreeNode *node = g_tree_node_first (symbols);
       node != NULL && func (g_tree_node_value (node), user_data);)
    node = g_tree_node_next (node);
  return TRUE;
}

/**
 * ccl_symbol_get_kind:
 * @symbol: (nullable): a symbol
 *
 * Tells what @symbol stands for.
 *
 * Returns: its kind
 */
CCLSymbolKind
ccl_symbol_get_kind (CCLSymbol *symbol)
{
  return symbol != NULL ? symbol->kind : CCL_SYMBOL_KERNEL;
}

/**
 * ccl_symbol_get_name:
 * @symbol: (nullable): a symbol
 *
 * Gives the name of @symbol.
 *
 * Returns: (transfer none): the name
 */
const char *
ccl_symbol_get_name (CCLSymbol *symbol)
{
  return symbol != NULL ? symbol->name : NULL;
}
