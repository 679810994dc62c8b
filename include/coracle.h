/* SPDX-License-Identifier: LGPL-3.0-or-later */

#pragma once

#include <coracle/ccl-version.h>

#include <coracle/ccl-address.h>
#include <coracle/ccl-arg.h>
#include <coracle/ccl-array.h>
#include <coracle/ccl-binary.h>
#include <coracle/ccl-async.h>
#include <coracle/ccl-buffer-pool.h>
#include <coracle/ccl-buffer.h>
#include <coracle/ccl-context.h>
#include <coracle/ccl-device-query.h>
#include <coracle/ccl-device-selector.h>
#include <coracle/ccl-device.h>
#include <coracle/ccl-diagnostic.h>
#include <coracle/ccl-enum-types.h>
#include <coracle/ccl-error.h>
#include <coracle/ccl-event.h>
#include <coracle/ccl-gvalue.h>
#include <coracle/ccl-image.h>
#include <coracle/ccl-kernel.h>
#include <coracle/ccl-launch.h>
#include <coracle/ccl-loader.h>
#include <coracle/ccl-mapping.h>
#include <coracle/ccl-memobj.h>
#include <coracle/ccl-pipe.h>
#include <coracle/ccl-pinned.h>
#include <coracle/ccl-platform.h>
#include <coracle/ccl-platforms.h>
#include <coracle/ccl-profiler.h>
#include <coracle/ccl-program.h>
#include <coracle/ccl-queue.h>
#include <coracle/ccl-sampler.h>
#include <coracle/ccl-svm.h>
#include <coracle/ccl-symbol.h>
#include <coracle/ccl-tune.h>
#include <coracle/ccl-team.h>
#include <coracle/ccl-wrapper.h>
