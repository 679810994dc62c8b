/* SPDX-License-Identifier: LGPL-3.0-or-later */

/* Bundles, as doc/bundle-format.md describes them. */

#pragma once

#include "binary/ccl-signature-private.h"

/* The limit for any binary, bundles included. */
#define CCL_BINARY_MAX_SIZE ((gsize) 1 << 30)

#define CCL_BUNDLE_VERSION 1
#define CCL_BUNDLE_HEADER_SIZE 56
#define CCL_BUNDLE_MAX_ENTRIES 65536

/* Maps a joined source back to its files. Each item is a line of the joined text, the number of
 * that line in its file, and the file's name. */
#define CCL_LINES_TYPE "a(uus)"

/* The device and driver that made a binary. The texts are valid UTF-8, and never NULL. */
typedef struct
{
  char *device_name, *device_vendor, *device_version;
  char *driver_version;
  char *platform_name, *platform_version;
} CCLDeviceIdentity;

/* A bundle owns all that the members of these structs point to. Variants are not floating. Decoding
 * sets every member, except those of an absent fallback. Encoding treats NULL as empty. */

/* The binary for one device. */
typedef struct
{
  CCLDeviceIdentity identity;
  char *options;        /* in any encoding */
  GVariant *signatures; /* packed, since most entries are never used */
  GBytes *binary;
  GVariant *extras; /* a{sv} */
} CCLBundleEntry;

typedef enum
{
  CCL_FALLBACK_NONE,
  CCL_FALLBACK_SOURCE, /* OpenCL C, as one text */
  CCL_FALLBACK_SPIRV,
  CCL_FALLBACK_FILES, /* OpenCL C with its headers, as ccl_source_tree_pack() gives it */
} CCLFallbackKind;

/* What to build on a device that has no entry. */
typedef struct
{
  CCLFallbackKind kind;
  GBytes *contents; /* not terminated by a NUL */
  char *options;    /* in any encoding */
  GVariant *lines;  /* CCL_LINES_TYPE */
} CCLBundleFallback;

typedef struct
{
  GPtrArray *entries; /* of CCLBundleEntry */
  CCLBundleFallback fallback;
  GVariant *extras; /* a{sv} */
} CCLBundle;

void ccl_device_identity_clear (CCLDeviceIdentity *self);

/* All six strings on one line, for a message. */
char *ccl_device_identity_describe (const CCLDeviceIdentity *self);

CCLBundle *ccl_bundle_new (void);
void ccl_bundle_free (CCLBundle *self);

/* Both copy or reference their arguments, sinking floating variants. @options and the variants may
 * be NULL. A new entry replaces one with the same identity. */
void ccl_bundle_add_entry (CCLBundle *self, const CCLDeviceIdentity *identity, const char *options,
                           GVariant *signatures, GBytes *binary, GVariant *extras);
void ccl_bundle_set_fallback (CCLBundle *self, CCLFallbackKind kind, GBytes *contents,
                              const char *options, GVariant *lines);

/* Unpacks the signatures of the kernels of one program's entries. If those disagree on what the
 * types stand for, that is left unknown. */
CCLSignatureTable *ccl_bundle_entries_dup_signatures (CCLBundleEntry *const *entries,
                                                      guint n_entries);

/* NULL if there is none. */
CCLBundleEntry *ccl_bundle_find_entry (const CCLBundle *self, const CCLDeviceIdentity *identity);

/* Equal bundles give equal bytes. Fails with CCL_ERROR_INVALID_DATA if @self is past the limits. */
GBytes *ccl_bundle_encode (const CCLBundle *self, GError **err);

/* Fails with CCL_ERROR_INVALID_DATA. It does not look inside the binaries, and the result keeps no
 * pointer into @data. */
CCLBundle *ccl_bundle_decode (const void *data, gsize size, GError **err);

/* Fills in the header of @file, whose @size counts the header and the payload after it. */
void ccl_bundle_seal (guint8 *file, gsize size);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (CCLDeviceIdentity, ccl_device_identity_clear)
G_DEFINE_AUTOPTR_CLEANUP_FUNC (CCLBundle, ccl_bundle_free)
