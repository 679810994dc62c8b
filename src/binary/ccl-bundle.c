/* SPDX-License-Identifier: LGPL-3.0-or-later */

#include "binary/ccl-parser-private.h"

#define MAGIC "\211Coracle\r\n\032\n"
#define MAGIC_SIZE 12
#define MAGIC_NAME_SIZE 8
#define VERSION_OFFSET 12
#define LENGTH_OFFSET 16
#define DIGEST_OFFSET 24
#define DIGEST_SIZE 32

#define ENTRY_TYPE "(ssssssay" CCL_SIGNATURES_VARIANT "aya{sv})"
#define FALLBACK_TYPE "(uayay" CCL_LINES_TYPE ")"
#define PAYLOAD_TYPE "(a" ENTRY_TYPE FALLBACK_TYPE "a{sv})"

/* The same, as formats that pass the containers as GVariant pointers. */
#define ENTRY_FORMAT "(ssssss^ay@" CCL_SIGNATURES_VARIANT "@ay@a{sv})"
#define FALLBACK_FORMAT "(u@ay^ay@" CCL_LINES_TYPE ")"

void
ccl_device_identity_clear (CCLDeviceIdentity *self)
{
  g_free (self->device_name);
  g_free (self->device_vendor);
  g_free (self->device_version);
  g_free (self->driver_version);
  g_free (self->platform_name);
  g_free (self->platform_version);
  *self = (CCLDeviceIdentity){ 0 };
}

char *
ccl_device_identity_describe (const CCLDeviceIdentity *self)
{
  return g_strdup_printf (_ ("'%s' (%s; %s), driver %s, on %s (%s)"), self->device_name,
                          self->device_vendor, self->device_version, self->driver_version,
                          self->platform_name, self->platform_version);
}

static void
free_entry (gpointer data)
{
  CCLBundleEntry *entry = data;

  ccl_device_identity_clear (&entry->identity);
  g_free (entry->options);
  g_clear_pointer (&entry->signatures, g_variant_unref);
  g_bytes_unref (entry->binary);
  g_clear_pointer (&entry->extras, g_variant_unref);
  g_free (entry);
}

static void
clear_fallback (CCLBundleFallback *fallback)
{
  fallback->kind = CCL_FALLBACK_NONE;
  g_clear_pointer (&fallback->contents, g_bytes_unref);
  g_clear_pointer (&fallback->options, g_free);
  g_clear_pointer (&fallback->lines, g_variant_unref);
}

CCLBundle *
ccl_bundle_new (void)
{
  CCLBundle *self = g_new0 (CCLBundle, 1);

  self->entries = g_ptr_array_new_with_free_func (free_entry);
  return self;
}

void
ccl_bundle_free (CCLBundle *self)
{
  if (self == NULL)
    return;

  g_ptr_array_unref (self->entries);
  clear_fallback (&self->fallback);
  g_clear_pointer (&self->extras, g_variant_unref);
  g_free (self);
}

static gboolean
has_identity (gconstpointer entry, gconstpointer identity)
{
  const CCLDeviceIdentity *a = &((const CCLBundleEntry *) entry)->identity, *b = identity;

  return g_str_equal (a->device_name, b->device_name)
         && g_str_equal (a->device_vendor, b->device_vendor)
         && g_str_equal (a->device_version, b->device_version)
         && g_str_equal (a->driver_version, b->driver_version)
         && g_str_equal (a->platform_name, b->platform_name)
         && g_str_equal (a->platform_version, b->platform_version);
}

CCLBundleEntry *
ccl_bundle_find_entry (const CCLBundle *self, const CCLDeviceIdentity *identity)
{
  guint index;

  return g_ptr_array_find_with_equal_func (self->entries, identity, has_identity, &index)
             ? self->entries->pdata[index]
             : NULL;
}

static GVariant *
lookup_types (const CCLBundleEntry *entry)
{
  return g_variant_lookup_value (entry->extras, "types", G_VARIANT_TYPE (CCL_RESOLVED_VARIANT));
}

CCLSignatureTable *
ccl_bundle_entries_dup_signatures (CCLBundleEntry *const *entries, guint n_entries)
{
  g_autoptr (GVariant) types = lookup_types (entries[0]);
  gboolean from_spirv = FALSE;

  for (guint i = 1; i < n_entries && types != NULL; i++)
    {
      g_autoptr (GVariant) others = lookup_types (entries[i]);

      if (others == NULL || !g_variant_equal (types, others))
        g_clear_pointer (&types, g_variant_unref);
    }

  g_variant_lookup (entries[0]->extras, "signless", "b", &from_spirv);
  return ccl_signature_table_unpack (entries[0]->signatures, types, from_spirv);
}

/* Returns @array, or a floating empty array of @type if it is NULL. */
static GVariant *
or_empty (GVariant *array, const char *type)
{
  return array != NULL ? array : g_variant_new_array (G_VARIANT_TYPE (type + 1), NULL, 0);
}

void
ccl_bundle_add_entry (CCLBundle *self, const CCLDeviceIdentity *identity, const char *options,
                      GVariant *signatures, GBytes *binary, GVariant *extras)
{
  CCLBundleEntry *entry = g_new (CCLBundleEntry, 1);
  guint index;

  *entry = (CCLBundleEntry){
    { g_strdup (identity->device_name), g_strdup (identity->device_vendor),
      g_strdup (identity->device_version), g_strdup (identity->driver_version),
      g_strdup (identity->platform_name), g_strdup (identity->platform_version) },
    g_strdup (options != NULL ? options : ""),
    g_variant_ref_sink (or_empty (signatures, CCL_SIGNATURES_VARIANT)),
    g_bytes_ref (binary),
    g_variant_ref_sink (or_empty (extras, "a{sv}")),
  };

  if (g_ptr_array_find_with_equal_func (self->entries, identity, has_identity, &index))
    {
      free_entry (self->entries->pdata[index]);
      self->entries->pdata[index] = entry;
    }
  else
    g_ptr_array_add (self->entries, entry);
}

void
ccl_bundle_set_fallback (CCLBundle *self, CCLFallbackKind kind, GBytes *contents,
                         const char *options, GVariant *lines)
{
  CCLBundleFallback fallback = {
    kind,
    contents != NULL ? g_bytes_ref (contents) : NULL,
    g_strdup (options != NULL ? options : ""),
    g_variant_ref_sink (or_empty (lines, CCL_LINES_TYPE)),
  };

  clear_fallback (&self->fallback);
  self->fallback = fallback;
}

static GVariant *
pack_bytes (GBytes *bytes)
{
  return bytes != NULL ? g_variant_new_from_bytes (G_VARIANT_TYPE_BYTESTRING, bytes, TRUE)
                       : or_empty (NULL, "ay");
}

static GVariant *
pack_entry (const CCLBundleEntry *entry)
{
  const CCLDeviceIdentity *id = &entry->identity;

  return g_variant_new (ENTRY_FORMAT, id->device_name, id->device_vendor, id->device_version,
                        id->driver_version, id->platform_name, id->platform_version,
                        entry->options != NULL ? entry->options : "",
                        or_empty (entry->signatures, CCL_SIGNATURES_VARIANT),
                        pack_bytes (entry->binary), or_empty (entry->extras, "a{sv}"));
}

static GVariant *
pack_bundle (const CCLBundle *self)
{
  const CCLBundleFallback *fallback = &self->fallback;
  GVariantBuilder entries = G_VARIANT_BUILDER_INIT (G_VARIANT_TYPE ("a" ENTRY_TYPE));

  for (guint i = 0; i < self->entries->len; i++)
    g_variant_builder_add_value (&entries, pack_entry (self->entries->pdata[i]));

  return g_variant_new (
      "(a" ENTRY_TYPE FALLBACK_FORMAT "@a{sv})", &entries, fallback->kind,
      pack_bytes (fallback->contents), fallback->options != NULL ? fallback->options : "",
      or_empty (fallback->lines, CCL_LINES_TYPE), or_empty (self->extras, "a{sv}"));
}

/* Turns the machine's byte order into the file's, or back. */
static GVariant *
swap_to_little_endian (GVariant *value)
{
  return G_BYTE_ORDER == G_LITTLE_ENDIAN ? g_variant_ref (value) : g_variant_byteswap (value);
}

static void
compute_digest (const guint8 *file, gsize size, guint8 digest[DIGEST_SIZE])
{
  g_autoptr (GChecksum) checksum = g_checksum_new (G_CHECKSUM_SHA256);

  g_checksum_update (checksum, file, DIGEST_OFFSET);
  g_checksum_update (checksum, file + CCL_BUNDLE_HEADER_SIZE,
                     (gssize) (size - CCL_BUNDLE_HEADER_SIZE));
  g_checksum_get_digest (checksum, digest, &(gsize){ DIGEST_SIZE });
}

void
ccl_bundle_seal (guint8 *file, gsize size)
{
  static const guint8 magic[] = MAGIC;
  guint32 version = GUINT32_TO_LE (CCL_BUNDLE_VERSION);
  guint64 length = GUINT64_TO_LE (size - CCL_BUNDLE_HEADER_SIZE);

  memcpy (file, magic, sizeof magic - 1);
  memcpy (file + VERSION_OFFSET, &version, sizeof version);
  memcpy (file + LENGTH_OFFSET, &length, sizeof length);
  compute_digest (file, size, file + DIGEST_OFFSET);
}

GBytes *
ccl_bundle_encode (const CCLBundle *self, GError **err)
{
  if (ccl_failed (err))
    return NULL;

  g_autoptr (GVariant) value = g_variant_ref_sink (pack_bundle (self));
  gsize size = CCL_BUNDLE_HEADER_SIZE + g_variant_get_size (value);

  if (size > CCL_BINARY_MAX_SIZE || self->entries->len > CCL_BUNDLE_MAX_ENTRIES)
    {
      ccl_set_error (
          err, CCL_ERROR_INVALID_DATA,
          _ ("Cannot make a bundle of %zu bytes and %u binaries: the limits are %zu and %u"), size,
          self->entries->len, CCL_BINARY_MAX_SIZE, CCL_BUNDLE_MAX_ENTRIES);
      return NULL;
    }

  g_autoptr (GVariant) normal = g_variant_get_normal_form (value);
  g_autoptr (GVariant) payload = swap_to_little_endian (normal);

  size = CCL_BUNDLE_HEADER_SIZE + g_variant_get_size (payload);
  guint8 *file = g_malloc (size);

  g_variant_store (payload, file + CCL_BUNDLE_HEADER_SIZE);
  ccl_bundle_seal (file, size);
  return g_bytes_new_take (file, size);
}

/* A bundle whose magic is cut, or has a byte changed, must not pass for some driver's binary. */
gboolean
ccl_is_bundle (CCLByteView binary)
{
  guint n_equal = 0;

  for (gsize i = 0; i < MIN (binary.size, MAGIC_SIZE); i++)
    n_equal += binary.data[i] == (guint8) MAGIC[i];
  return n_equal >= MAGIC_SIZE - 1
         || (binary.size > 0
             && memcmp (binary.data, MAGIC, MIN (binary.size, MAGIC_NAME_SIZE)) == 0);
}

static gboolean
check_header (CCLParser *parser, CCLByteView file)
{
  guint8 digest[DIGEST_SIZE];

  if (file.size > 0 && !ccl_is_bundle (file))
    return ccl_parser_fail (parser, _ ("it does not start as a bundle does"));
  if (file.size < CCL_BUNDLE_HEADER_SIZE)
    return ccl_parser_fail_short (parser);
  if (file.size > CCL_BINARY_MAX_SIZE)
    return ccl_parser_fail (parser, _ ("the limit is %zu"), CCL_BINARY_MAX_SIZE);

  guint32 version = ccl_byte_view_get (file, VERSION_OFFSET, 4);
  guint64 length = ccl_byte_view_get (file, LENGTH_OFFSET, 8);
  gsize present = file.size - CCL_BUNDLE_HEADER_SIZE;

  if (memcmp (file.data, MAGIC, MAGIC_SIZE) != 0 || version == 0)
    return ccl_parser_fail (parser, _ ("its header is damaged"));
  if (version > CCL_BUNDLE_VERSION)
    return ccl_parser_fail (parser,
                            _ ("it has format version %u, and this Coracle reads up to version %u; "
                               "it needs a newer Coracle"),
                            version, CCL_BUNDLE_VERSION);
  if (length != present)
    return length > present ? ccl_parser_fail_short (parser)
                            : ccl_parser_fail_long (parser, present - length);

  compute_digest (file.data, file.size, digest);
  return memcmp (digest, file.data + DIGEST_OFFSET, DIGEST_SIZE) == 0
         || ccl_parser_fail (parser, _ ("it is damaged, as its checksum does not match"));
}

static CCLBundleEntry *
unpack_entry (GVariant *entries, gsize index)
{
  CCLBundleEntry *entry = g_new (CCLBundleEntry, 1);
  CCLDeviceIdentity *id = &entry->identity;
  g_autoptr (GVariant) binary = NULL;

  g_variant_get_child (entries, index, ENTRY_FORMAT, &id->device_name, &id->device_vendor,
                       &id->device_version, &id->driver_version, &id->platform_name,
                       &id->platform_version, &entry->options, &entry->signatures, &binary,
                       &entry->extras);
  entry->binary = g_variant_get_data_as_bytes (binary);
  return entry;
}

/* Whether @bytes, from which @self was unpacked, are in normal form. Packing @self again and
 * comparing is several times faster than GLib's check, which visits each byte of the binaries. */
static gboolean
is_normal (const CCLBundle *self, GBytes *bytes)
{
  for (guint i = 0; i < self->entries->len; i++)
    {
      const CCLBundleEntry *entry = self->entries->pdata[i];

      if (!g_variant_is_normal_form (entry->signatures)
          || !g_variant_is_normal_form (entry->extras))
        return FALSE;
    }
  if (!g_variant_is_normal_form (self->fallback.lines) || !g_variant_is_normal_form (self->extras))
    return FALSE;

  g_autoptr (GVariant) value = g_variant_ref_sink (pack_bundle (self));
  g_autoptr (GVariant) payload = swap_to_little_endian (value);
  g_autoptr (GBytes) again = g_variant_get_data_as_bytes (payload);
  return g_bytes_equal (again, bytes);
}

static CCLBundle *
read_bundle (CCLParser *parser, CCLByteView file)
{
  if (!check_header (parser, file))
    return NULL;

  g_autoptr (GBytes) bytes =
      g_bytes_new (file.data + CCL_BUNDLE_HEADER_SIZE, file.size - CCL_BUNDLE_HEADER_SIZE);
  g_autoptr (GVariant) payload =
      g_variant_ref_sink (g_variant_new_from_bytes (G_VARIANT_TYPE (PAYLOAD_TYPE), bytes, FALSE));
  g_autoptr (GVariant) value = swap_to_little_endian (payload);
  g_autoptr (CCLBundle) self = ccl_bundle_new ();
  g_autoptr (GVariant) entries = NULL;
  g_autoptr (GVariant) contents = NULL;
  guint32 kind;

  g_variant_get (value, "(@a" ENTRY_TYPE FALLBACK_FORMAT "@a{sv})", &entries, &kind, &contents,
                 &self->fallback.options, &self->fallback.lines, &self->extras);
  self->fallback.kind = (CCLFallbackKind) kind;
  self->fallback.contents = g_variant_get_data_as_bytes (contents);

  gsize n_entries = g_variant_n_children (entries);
  if (n_entries > CCL_BUNDLE_MAX_ENTRIES)
    {
      ccl_parser_fail (parser, _ ("it has %zu binaries, and the limit is %u"), n_entries,
                       CCL_BUNDLE_MAX_ENTRIES);
      return NULL;
    }
  for (gsize i = 0; i < n_entries; i++)
    g_ptr_array_add (self->entries, unpack_entry (entries, i));

  if (!is_normal (self, bytes))
    {
      ccl_parser_fail (parser, _ ("its contents are malformed"));
      return NULL;
    }

  /* Ignore a kind of fallback that a later release added. */
  if (kind == CCL_FALLBACK_NONE || kind > CCL_FALLBACK_FILES)
    clear_fallback (&self->fallback);
  return g_steal_pointer (&self);
}

CCLBundle *
ccl_bundle_decode (const void *data, gsize size, GError **err)
{
  CCL_HANDLES_ERRORS (err);

  if (ccl_failed (err))
    return NULL;

  g_autoptr (GError) reason = NULL;
  CCLBundle *self = read_bundle (&(CCLParser){ .err = &reason }, (CCLByteView){ data, size });

  if (self == NULL)
    ccl_set_error (err, CCL_ERROR_INVALID_DATA, _ ("Cannot read %s of %zu bytes: %s"),
                   ccl_binary_kind_describe (CCL_BINARY_BUNDLE), size, reason->message);
  return self;
}

/* Takes the symbols of @part. If it is damaged, that is no error: another part may suit the device. */
static void
inherit_from (CCLParser *parser, GBytes *part)
{
  GError **err = g_steal_pointer (&parser->err);
  CCLByteView binary = { g_bytes_get_data (part, NULL), g_bytes_get_size (part) };
  g_autoptr (CCLBinaryInfo) inner = ccl_parser_read_inner (parser, binary, "");

  parser->err = err;
  if (inner != NULL)
    ccl_parser_inherit (parser, inner);
}

gboolean
ccl_parse_bundle (CCLParser *parser, CCLByteView binary)
{
  CCLBinaryInfo *info = parser->info;
  const CCLBundle *bundle = info->bundle = read_bundle (parser, binary);

  if (bundle == NULL)
    return FALSE;
  info->version = CCL_BUNDLE_VERSION;

  if (bundle->entries->len > 0)
    {
      CCLBundleEntry *entry = bundle->entries->pdata[0];
      g_autoptr (CCLSignatureTable) signatures = ccl_bundle_entries_dup_signatures (&entry, 1);
      guint n_kernels = ccl_signature_table_get_size (signatures);

      for (guint i = 0; i < n_kernels; i++)
        if (!ccl_parser_add_kernel (
                parser, ccl_byte_view_of_string (ccl_signature_table_get_kernel (signatures, i))))
          return FALSE;
      if (n_kernels > 0)
        info->signatures = g_steal_pointer (&signatures);
      inherit_from (parser, entry->binary);
    }
  else if (bundle->fallback.kind == CCL_FALLBACK_SPIRV)
    inherit_from (parser, bundle->fallback.contents);

  /* These belong to one binary, not to the bundle. */
  g_clear_pointer (&info->triple, g_free);
  g_clear_pointer (&info->producer, g_free);
  info->llvm_major = 0;
  return TRUE;
}
