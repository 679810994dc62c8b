/* SPDX-License-Identifier: LGPL-3.0-or-later */

#pragma once

#include "binary/ccl-binary-private.h"

/* Reads a binary, if it is of @kind, and aborts if the answers do not agree with each other. A bundle
 * is also read with its header made right, so that the checksum does not hide the decoder. Returns
 * whether the binary was intact. */
gboolean exercise (CCLBinaryKind kind, const guint8 *data, gsize size);
