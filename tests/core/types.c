/* SPDX-License-Identifier: LGPL-3.0-or-later */

/* What GObject expects of every public type. The types are read from the headers, so a new one is
 * tested without a change here. */

#include "ccl-test.h"
#include "type-list.h"

static guint n_checked;

static void
check_enumerator (const Enumerator *enumerator)
{
  GType type = g_type_from_name (enumerator->type_name);

  if (type == G_TYPE_INVALID)
    g_error ("%s is not registered, or has no CCL_TYPE_ macro", enumerator->type_name);
  g_assert_cmpstr (g_type_name (G_TYPE_FUNDAMENTAL (type)), ==,
                   enumerator->is_flag ? "GFlags" : "GEnum");

  g_autoptr (GTypeClass) klass = g_type_class_ref (type);
  const GFlagsValue *flag = NULL;
  const GEnumValue *value = NULL;

  if (enumerator->is_flag)
    flag = g_flags_get_value_by_name (G_FLAGS_CLASS (klass), enumerator->name);
  else
    value = g_enum_get_value_by_name (G_ENUM_CLASS (klass), enumerator->name);
  if (flag == NULL && value == NULL)
    g_error ("The type %s lacks %s", enumerator->type_name, enumerator->name);

  g_autofree char *nick = g_ascii_strup (flag != NULL ? flag->value_nick : value->value_nick, -1);

  g_assert_true (g_str_has_suffix (enumerator->name, g_strdelimit (nick, "-", '_')));
  g_assert_cmpint (flag != NULL ? (gint64) flag->value : value->value, ==, enumerator->value);
  g_assert_cmpuint (flag != NULL ? G_FLAGS_CLASS (klass)->n_values : G_ENUM_CLASS (klass)->n_values,
                    ==, enumerator->n_in_type);
  n_checked++;
}

static void
test_enums (void)
{
  n_checked = 0;
  foreach_type (g_type_ensure);
  foreach_enumerator (check_enumerator);
  g_assert_cmpuint (n_checked, >=, 92);
}

static void
make_and_drop (GType type)
{
  if (!G_TYPE_IS_OBJECT (type) || G_TYPE_IS_ABSTRACT (type))
    return;

  g_test_message ("Making a %s", g_type_name (type));
  gpointer object = g_object_new (type, NULL);

  g_object_add_weak_pointer (object, &object);
  g_object_unref (object);
  g_assert_null (object);

  /* An object must survive being disposed of before its last reference goes. */
  object = g_object_new (type, NULL);
  g_object_run_dispose (object);
  g_object_unref (object);
  n_checked++;
}

static void
test_object_new (void)
{
  n_checked = 0;
  foreach_type (make_and_drop);
  g_assert_cmpuint (n_checked, >=, 19);
}

int
main (int argc, char **argv)
{
  test_init (&argc, &argv);
  test_add_bare ("/types/enums", test_enums);
  test_add_bare ("/types/object-new", test_object_new);
  return g_test_run ();
}
