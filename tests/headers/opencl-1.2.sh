#!/bin/sh
# SPDX-License-Identifier: LGPL-3.0-or-later
# Usage: opencl-1.2.sh SOURCE_ROOT BUILD_ROOT COMPILER
# Compiles the library against headers that have only the core of OpenCL 1.2, as Apple's do. A
# newer function must be in ccl-entry-points-private.h, and a newer constant in ccl-opencl-private.h.
set -eu

top=$1
build=$2
compiler=$3
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

mkdir "$scratch/CL"
cat > "$scratch/CL/opencl.h" <<'END'
#undef CL_TARGET_OPENCL_VERSION
#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>
#pragma GCC poison cl_properties cl_half2 cl_half3 cl_half4 cl_half8 cl_half16
END
for header in cl_ext.h cl_half.h cl_icd.h; do
  echo '#error "OpenCL 1.2 does not have this header"' > "$scratch/CL/$header"
done

flags="-std=c11 -D_GNU_SOURCE -DCL_USE_DEPRECATED_OPENCL_1_1_APIS $(pkg-config --cflags gio-2.0 OpenCL)"
compile() {
  # shellcheck disable=SC2086 # The flags are several words.
  "$compiler" -I"$scratch" -I"$top/include" -I"$build/include" -I"$top/src" -I"$build/src" $flags "$@"
}

# Each constant that Coracle supplies has the value that the full headers give it.
{
  printf '#include <CL/%s.h>\n' cl cl_ext
  sed -nE 's/^#define (CL_\w+) (.*)/_Static_assert (\1 == \2, "\1");/p' \
    "$top/src/core/ccl-opencl-private.h"
} > "$scratch/values.c"
# shellcheck disable=SC2086
"$compiler" $flags -DCL_TARGET_OPENCL_VERSION=300 -fsyntax-only "$scratch/values.c"

# The vector instructions' headers are most of what there is to read.
compile -Werror -fsyntax-only -U__MMX__ -U__SSE__ -U__SSE2__ -DCCL_COMPILATION \
  -DGETTEXT_PACKAGE='""' -DLOCALEDIR='""' "$top"/src/*/ccl-*.c
