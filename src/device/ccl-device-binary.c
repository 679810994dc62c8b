/* SPDX-License-Identifier: LGPL-3.0-or-later */

#include "device/ccl-device-binary-private.h"

#include <coracle/ccl-binary.h>

#include "device/ccl-feature-private.h"
#include "device/ccl-traits-private.h"

#define POCL_ID_MARK "HSTR: "
#define MAX_LISTED_ENTRIES 16

static char *
ask_text (gpointer handle, CCLInfo kind, cl_uint param, GError **err)
{
  g_autofree char *text = ccl_info_probe_string (handle, (CCLQuery){ kind, param, 0 }, err);

  return g_utf8_make_valid (text, -1);
}

static char *
ask_device (CCLDevice *device, cl_uint param, GError **err)
{
  return ask_text (ccl_handle (device), CCL_INFO_DEVICE, param, err);
}

static char *
ask_platform (CCLDevice *device, cl_uint param, GError **err)
{
  cl_platform_id platform =
      ccl_device_get_info_scalar (device, CL_DEVICE_PLATFORM, cl_platform_id, err);

  return platform != NULL ? ask_text (platform, CCL_INFO_PLATFORM, param, err) : g_strdup ("");
}

CCLDeviceIdentity
ccl_device_get_identity (CCLDevice *device, GError **err)
{
  return (CCLDeviceIdentity){
    .device_name = ask_device (device, CL_DEVICE_NAME, err),
    .device_vendor = ask_device (device, CL_DEVICE_VENDOR, err),
    .device_version = ask_device (device, CL_DEVICE_VERSION, err),
    .driver_version = ask_device (device, CL_DRIVER_VERSION, err),
    .platform_name = ask_platform (device, CL_PLATFORM_NAME, err),
    .platform_version = ask_platform (device, CL_PLATFORM_VERSION, err),
  };
}

CCLBundleEntry *
ccl_device_find_entry (CCLDevice *device, const CCLBundle *bundle, GError **err)
{
  g_auto (CCLDeviceIdentity) identity = ccl_device_get_identity (device, err);

  return ccl_failed (err) ? NULL : ccl_bundle_find_entry (bundle, &identity);
}

/* The check of one binary against one device. */
typedef struct
{
  CCLDevice *device;
  const CCLBinaryInfo *info;
  const CCLBinaryTraits *traits;
  GError **err;
} Check;

static gboolean refuse (const Check *self, CCLErrorCode code, const char *format, ...)
    G_GNUC_PRINTF (3, 4);

static gboolean
refuse (const Check *self, CCLErrorCode code, const char *format, ...)
{
  g_autofree char *name = ask_device (self->device, CL_DEVICE_NAME, NULL);
  va_list args;

  va_start (args, format);
  g_autofree char *reason = g_strdup_vprintf (format, args);
  va_end (args);

  ccl_set_error (self->err, code, _ ("Cannot use %s on device '%s': %s"),
                 ccl_binary_kind_describe (self->info->kind), name, reason);
  return FALSE;
}

static gboolean
refuse_target (const Check *self)
{
  return refuse (self, CCL_ERROR_INVALID_DATA, _ ("it was made for another target (%s)"),
                 self->info->target != NULL ? self->info->target : "?");
}

static gboolean
refuse_kind (const Check *self)
{
  return refuse (self, CCL_ERROR_INVALID_DATA, _ ("that is not a binary of this device's driver"));
}

static gboolean
check_address_bits (const Check *self)
{
  cl_uint bits =
      ccl_device_get_info_scalar (self->device, CL_DEVICE_ADDRESS_BITS, cl_uint, self->err);

  return self->info->address_bits == bits
         || refuse (self, CCL_ERROR_INVALID_DATA,
                    _ ("it has %u-bit addresses, and the device %u-bit ones"),
                    self->info->address_bits, bits);
}

static gboolean
check_il (const Check *self)
{
  const CCLBinaryInfo *info = self->info;
  g_autofree char *languages = ask_device (self->device, CL_DEVICE_IL_VERSION, self->err);
  cl_uint newest = 0;

  /* Some drivers list only the newest version that they read. */
  for (const char *item = languages; (item = strstr (item, "SPIR-V_")) != NULL; item++)
    newest = MAX (newest, ccl_parse_version (item));

  if (newest == 0)
    return refuse (self, CCL_ERROR_UNSUPPORTED_OCL, _ ("its driver takes no SPIR-V"));
  if (ccl_get_entry_points ()->clCreateProgramWithIL == NULL
      && ccl_device_find_il_function (self->device, self->err) == NULL)
    return refuse (self, CCL_ERROR_UNSUPPORTED_OCL,
                   _ ("the ICD loader (libOpenCL) is too old for SPIR-V: it lacks %s()"),
                   "clCreateProgramWithIL");
  if (info->version > newest)
    return refuse (self, CCL_ERROR_UNSUPPORTED_OCL,
                   _ ("it is SPIR-V %u.%u, and the driver reads up to %u.%u"), info->version / 100,
                   info->version / 10 % 10, newest / 100, newest / 10 % 10);
  if (info->address_bits == 0)
    return refuse (self, CCL_ERROR_INVALID_DATA, _ ("it holds shaders, not OpenCL kernels"));
  if (info->big_endian != (G_BYTE_ORDER == G_BIG_ENDIAN))
    return refuse (self, CCL_ERROR_INVALID_DATA, _ ("its byte order is not this machine's"));
  if (info->has_global_storage
      && (ccl_traits_get (self->device)->flags & CCL_TRAIT_ABORTS_ON_VARIABLES)
      && !ccl_device_has_variables (self->device, self->err))
    return refuse (self, CCL_ERROR_UNSUPPORTED_OCL,
                   _ ("it has `global` variables, which the driver lacks"));
  if (info->passes_special_types
      && (ccl_traits_get (self->device)->flags & CCL_TRAIT_CRASHES_ON_SPECIAL_TYPES))
    return refuse (self, CCL_ERROR_UNSUPPORTED_OCL,
                   _ ("a function in it takes or returns a type that the driver cannot read, such "
                      "as an event or an untyped pointer"));
  return check_address_bits (self);
}

/* LLVM may crash on bitcode from a later release. */
static gboolean
check_llvm (const Check *self)
{
  g_autofree char *version = ask_platform (self->device, CL_PLATFORM_VERSION, NULL);
  const char *mark = strstr (version, "LLVM ");
  guint major = mark != NULL ? g_ascii_strtoull (mark + strlen ("LLVM "), NULL, 10) : 0;

  return major == 0 || self->info->llvm_major <= major
         || refuse (self, CCL_ERROR_INVALID_DATA,
                    _ ("it was made by LLVM %u, and the driver has LLVM %u"),
                    self->info->llvm_major, major);
}

/* Whether @id is that of the last POCL_ID_MARK in @version, or there is no mark. Cuts the mark and
 * what follows it off @version. */
static gboolean
match_pocl_id (char *version, guint64 id)
{
  char *mark = g_strrstr (version, POCL_ID_MARK);
  if (mark == NULL)
    return TRUE;

  gboolean matches = ccl_pocl_device_id (mark + strlen (POCL_ID_MARK)) == id;
  *mark = '\0';
  g_strchomp (version);
  return matches;
}

static gboolean
check_pocl (const Check *self)
{
  const CCLBinaryInfo *info = self->info;
  g_autofree char *version = ask_device (self->device, CL_DEVICE_VERSION, NULL);

  if (info->device_id == 0)
    return TRUE;

  /* A remote device puts its own mark after the server's. */
  if (!match_pocl_id (version, info->device_id)
      || (info->server_device_id != 0 && !match_pocl_id (version, info->server_device_id)))
    return refuse_target (self);
  return (ccl_traits_get (self->device)->flags & CCL_TRAIT_REMOTE) || check_llvm (self);
}

/* No query tells which instructions Intel's CPU runtime may use, but it runs on this processor. */
static gboolean
processor_has_level (guint level G_GNUC_UNUSED)
{
#if defined __x86_64__ && defined __GNUC__
  return level == 4   ? __builtin_cpu_supports ("avx512f")
         : level == 3 ? __builtin_cpu_supports ("avx2")
         : level == 2 ? __builtin_cpu_supports ("avx")
                      : TRUE;
#else
  return TRUE;
#endif
}

static gboolean
check_bitcode (const Check *self)
{
  const char *triple = self->info->triple != NULL ? self->info->triple : "";
  g_autofree char *version = ask_device (self->device, CL_DEVICE_VERSION, NULL);

  if (self->traits->bitcode_extension != NULL
      && !ccl_device_has_extension (self->device, self->traits->bitcode_extension, NULL))
    return refuse_kind (self);

  /* A device that names a triple in its version takes that one too. */
  if (strchr (triple, '-') != NULL && strstr (version, triple) != NULL)
    return check_llvm (self);
  if (!g_pattern_match_simple (self->traits->bitcode_triple, triple))
    return refuse_target (self);
  return check_address_bits (self) && check_llvm (self);
}

static gboolean
check_ptx (const Check *self)
{
  const CCLBinaryInfo *info = self->info;
  CCLDevice *device = self->device;
  guint level =
      ccl_device_get_info_scalar (device, CL_DEVICE_COMPUTE_CAPABILITY_MAJOR_NV, cl_uint, NULL) * 10
      + ccl_device_get_info_scalar (device, CL_DEVICE_COMPUTE_CAPABILITY_MINOR_NV, cl_uint, NULL);

  /* "sm_90" runs on all later devices, "sm_90f" on those of its family, and "sm_90a" on no other. */
  if (level > 0
      && (info->level > level || (info->level_suffix == 'a' && info->level != level)
          || (info->level_suffix == 'f' && info->level / 10 != level / 10)))
    return refuse (self, CCL_ERROR_INVALID_DATA, _ ("it was made for %s, and the device is sm_%u"),
                   info->target, level);
  return check_address_bits (self);
}

static gboolean
check_version (const Check *self, const CCLDriverReleases *release)
{
  guint version = self->info->version;

  if (release == NULL || release->newest_format == 0 || version == 0
      || (version >= release->oldest_format && version <= release->newest_format))
    return TRUE;

  guint newest = release->newest_format;
  if (self->info->kind == CCL_BINARY_PTX)
    return refuse (self, CCL_ERROR_INVALID_DATA,
                   _ ("it is PTX %u.%u, and the driver reads up to %u.%u"), version / 100,
                   version / 10 % 10, newest / 100, newest / 10 % 10);
  return refuse (self, CCL_ERROR_INVALID_DATA,
                 _ ("it has format version %u, and the driver writes version %u"), version, newest);
}

static gboolean
check_rusticl (const Check *self, const CCLDriverReleases *release)
{
  const char *made_for = self->info->device_name;
  g_autofree char *name = ask_device (self->device, CL_DEVICE_NAME, NULL);

  /* A later release may have two names for a device. */
  if (release != NULL && made_for != NULL && !g_str_equal (made_for, name))
    return refuse_target (self);
  return self->info->address_bits == 0 || check_address_bits (self);
}

/* Whether it is a container that any driver might come to use. */
static gboolean
is_generic (CCLBinaryKind kind)
{
  return kind == CCL_BINARY_UNKNOWN || kind == CCL_BINARY_ELF || kind == CCL_BINARY_BITCODE;
}

/* Refuses only what is known to be wrong. */
static gboolean
check_driver_binary (const Check *self)
{
  const CCLBinaryInfo *info = self->info;

  if (info->kind == CCL_BINARY_BUNDLE)
    return refuse_kind (self);
  if (self->traits->kinds == 0)
    return TRUE;

  const CCLDriverReleases *release = ccl_traits_find_release (self->device);

  if (!(self->traits->kinds & CCL_KIND_BIT (info->kind)))
    return (release == NULL && is_generic (info->kind)) || refuse_kind (self);

  switch (info->kind)
    {
    case CCL_BINARY_POCL:
      return check_version (self, release) && check_pocl (self);
    case CCL_BINARY_INTEL:
      return (processor_has_level (info->level) || refuse_target (self))
             && check_version (self, release);
    case CCL_BINARY_ELF:
      return info->machine == self->traits->elf_machine || refuse_target (self);
    case CCL_BINARY_BITCODE:
      return check_bitcode (self);
    case CCL_BINARY_PTX:
      return check_ptx (self) && check_version (self, release);
    case CCL_BINARY_RUSTICL:
      return check_version (self, release) && check_rusticl (self, release);
    default:
      return TRUE;
    }
}

static Check
begin_check (CCLDevice *device, const CCLBinaryInfo *info, GError **err)
{
  return (Check){ device, info, &ccl_traits_get (device)->binaries, err };
}

gboolean
ccl_device_check_driver_binary (CCLDevice *device, const CCLBinaryInfo *info, GError **err)
{
  Check check = begin_check (device, info, err);

  return check_driver_binary (&check);
}

static gboolean
check_entry (CCLDevice *device, const CCLBundleEntry *entry, GError **err)
{
  g_autoptr (CCLBinaryInfo) info = ccl_binary_parse (g_bytes_get_data (entry->binary, NULL),
                                                     g_bytes_get_size (entry->binary), err);

  return info != NULL && ccl_device_check_driver_binary (device, info, err);
}

static gboolean
check_fallback (CCLDevice *device, const CCLBundleFallback *fallback, GError **err)
{
  if (fallback->kind == CCL_FALLBACK_NONE)
    {
      ccl_set_error (err, CCL_ERROR_INVALID_DATA, _ ("It has no sources"));
      return FALSE;
    }
  if (!ccl_device_get_info_scalar (device, CL_DEVICE_COMPILER_AVAILABLE, cl_bool, err))
    {
      ccl_set_error (err, CCL_ERROR_INVALID_DATA,
                     _ ("It has sources, but the device has no compiler"));
      return FALSE;
    }
  if (fallback->kind != CCL_FALLBACK_SPIRV)
    return TRUE;

  g_autoptr (CCLBinaryInfo) info = ccl_binary_parse (g_bytes_get_data (fallback->contents, NULL),
                                                     g_bytes_get_size (fallback->contents), err);
  if (info == NULL)
    return FALSE;

  Check check = begin_check (device, info, err);
  return info->kind == CCL_BINARY_SPIRV
             ? check_il (&check)
             : refuse (&check, CCL_ERROR_INVALID_DATA, _ ("it should be SPIR-V"));
}

gboolean
ccl_device_check_bundle (CCLDevice *device, const CCLBundle *bundle, GError **err)
{
  CCL_HANDLES_ERRORS (err);

  if (ccl_failed (err))
    return FALSE;

  g_auto (CCLDeviceIdentity) identity = ccl_device_get_identity (device, err);
  if (ccl_failed (err))
    return FALSE;

  const CCLBundleEntry *own = ccl_bundle_find_entry (bundle, &identity);
  g_autoptr (GError) entry_error = NULL;
  g_autoptr (GError) fallback_error = NULL;

  if (check_fallback (device, &bundle->fallback, &fallback_error)
      || (own != NULL && check_entry (device, own, &entry_error)))
    return TRUE;

  g_autofree char *wanted = ccl_device_identity_describe (&identity);
  ccl_set_error (err, CCL_ERROR_INVALID_DATA,
                 _ ("Cannot use the bundle: it has no usable binary for device %s"), wanted);
  if (entry_error != NULL)
    ccl_error_append (err, "%s", entry_error->message);
  ccl_error_append (err, "%s", fallback_error->message);

  for (guint i = 0; i < MIN (bundle->entries->len, MAX_LISTED_ENTRIES); i++)
    {
      const CCLBundleEntry *entry = bundle->entries->pdata[i];
      g_autofree char *other = ccl_device_identity_describe (&entry->identity);

      ccl_error_append (err, _ ("It has a binary for %s"), other);
    }
  if (bundle->entries->len > MAX_LISTED_ENTRIES)
    ccl_error_append (err, _ ("It has %u binaries in all"), bundle->entries->len);
  return FALSE;
}

gboolean
ccl_device_check_binary (CCLDevice *device, const CCLBinaryInfo *info, GError **err)
{
  if (ccl_failed (err))
    return FALSE;
  if (info->kind == CCL_BINARY_BUNDLE)
    return ccl_device_check_bundle (device, info->bundle, err);

  Check check = begin_check (device, info, err);
  return info->kind == CCL_BINARY_SPIRV ? check_il (&check) : check_driver_binary (&check);
}

/**
 * ccl_device_accepts_binary:
 * @device: a device
 * @data: (array length=size) (element-type guint8): a driver's binary, SPIR-V or a bundle
 * @size: its size in bytes, at most 1 GiB
 * @why_not: return location for the reason, if the answer is no
 *
 * Tells whether @device can use a binary, from its bytes alone: nothing is loaded.
 *
 * - A driver's binary must be intact, in a format of that driver, and made for that device. For a
 *   driver that Coracle does not know, only damage is refused and the rest is left to the driver.
 *   So is a new format, or a new version of one, on a release that is newer than Coracle.
 * - SPIR-V must be intact, of a version that the device reads, and of its address width.
 * - A bundle must be intact, and contain either a binary made by this very device and driver version,
 *   or sources that the device can build. They are not built to find out.
 *
 * The reason is %CCL_ERROR_UNSUPPORTED_OCL if the device lacks SPIR-V, that version of it, or the
 * `global` variables or a type that a module has, and otherwise %CCL_ERROR_INVALID_DATA.
 *
 * No driver's format has a checksum, so a changed byte within the code cannot be seen, nor can PTX
 * from an offline compiler that is cut between two kernels. Ship bundles, where any change shows.
 *
 * Returns: whether @device accepts the binary
 */
gboolean
ccl_device_accepts_binary (CCLDevice *device, const void *data, size_t size, GError **why_not)
{
  if (ccl_failed (why_not))
    return FALSE;
  g_return_val_if_fail (CCL_IS_DEVICE (device), FALSE);
  g_return_val_if_fail (data != NULL || size == 0, FALSE);

  g_autoptr (CCLBinaryInfo) info = ccl_binary_parse (data, size, why_not);
  return info != NULL && ccl_device_check_binary (device, info, why_not);
}

/**
 * ccl_binary_foreach_device:
 * @data: (array length=size) (element-type guint8): a driver's binary, SPIR-V or a bundle
 * @size: its size in bytes, at most 1 GiB
 * @func: (scope call) (closure user_data): called for each device, until it returns %FALSE
 * @user_data: passed to @func
 * @err: return location for an error
 *
 * Visits, in the system's order, the devices of all platforms for which
 * ccl_device_accepts_binary() says yes. It creates no context.
 *
 * A damaged binary fails with %CCL_ERROR_INVALID_DATA before any visit. That no device fits is no
 * error, and neither is stopping early.
 *
 * Returns: whether the call succeeded
 */
gboolean
ccl_binary_foreach_device (const void *data, size_t size, CCLDeviceFunc func, gpointer user_data,
                           GError **err)
{
  if (ccl_failed (err))
    return FALSE;
  g_return_val_if_fail (data != NULL || size == 0, FALSE);
  g_return_val_if_fail (func != NULL, FALSE);

  g_autoptr (CCLBinaryInfo) info = ccl_binary_parse (data, size, err);
  if (info == NULL)
    return FALSE;

  g_autoptr (GPtrArray) devices = ccl_devsel_devices_new (err);
  if (devices == NULL)
    return FALSE;

  for (guint i = 0; i < devices->len; i++)
    if (ccl_device_check_binary (devices->pdata[i], info, NULL)
        && !func (devices->pdata[i], user_data))
      break;
  return TRUE;
}
