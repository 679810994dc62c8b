#!/bin/sh
# SPDX-License-Identifier: LGPL-3.0-or-later
# Usage: check.sh SOURCE_ROOT BUILD_ROOT compile COMPILER c|c++
#        check.sh SOURCE_ROOT BUILD_ROOT names|versions|exports|soname COMPILER [SANITIZERS]
# Checks the headers and the libraries as a program written for cf4ocl meets them.
set -eu

here=$1/tests/headers
build=$2
check=$3
compiler=$4
flags=$(pkg-config --cflags gio-2.0 OpenCL)
include=$1/include
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

compile() {
  # shellcheck disable=SC2086 # The flags are several words.
  "$compiler" -I"$include" -I"$build/include" $flags "$@"
}

preprocess() {
  echo '#include <cf4ocl2.h>' | compile -E -P "$@" -x c -
}

case $check in
  compile)
    if [ "$5" = c ]; then standards='c99 c11'; else standards=c++17; fi
    for standard in $standards; do
      for target in '' 120 200 220 300; do
        for order in GLIB_FIRST GLIB_LAST; do
          echo "$standard, target '$target', $order"
          compile -x "$5" -std="$standard" -D$order ${target:+"-DCL_TARGET_OPENCL_VERSION=$target"} \
            -Wall -Wextra -Wpedantic -Werror -fsyntax-only "$here/dialects.c" > "$scratch/log" 2>&1 ||
            echo failed >> "$scratch/log"
          # Even a note, which -Werror lets pass, is a failure.
          if [ -s "$scratch/log" ]; then
            cat "$scratch/log"
            exit 1
          fi
        done
      done
    done
    ;;
  names)
    # Programs written for cf4ocl define these themselves.
    taken='CCL_STRD|(g|ccl)_if_err_\w*|CCL_(BEGIN|END)_IGNORE_DEPRECATIONS|ccl_info_(scalar|array)'
    taken="$taken|ccl_print_to_debug|ccl_devsel_indep_test_true|(ccl_ex_|CCL_EX_|ccl_test|CCL_TEST_)\w*"
    preprocess -dD > "$scratch/text"
    if grep -Ew "$taken" "$scratch/text"; then exit 1; fi
    ;;
  versions)
    # try_limit MAJOR,MINOR FUNCTION: compiles a call, for a program that allows only that version.
    try_limit() {
      printf '#include <coracle.h>\nGType get (void);\nGType get (void) { return %s (); }\n' "$2" |
        compile "-DCCL_VERSION_MAX_ALLOWED=G_ENCODE_VERSION($1)" -Wall -Wextra -Werror \
          -fsyntax-only -x c -
    }
    try_limit 3,0 ccl_buffer_get_type
    try_limit 3,1 ccl_origin_get_type
    if try_limit 3,0 ccl_origin_get_type 2> "$scratch/log"; then exit 1; fi
    grep 'ccl_origin_get_type.*Not available before 3\.1' "$scratch/log"
    ;;
  exports)
    # Exactly what the headers declare is exported.
    preprocess | tr '\n;' ' \n' | grep -F 'visibility ("default")' | sed 's/.*"default")))//' |
      grep -Eo 'ccl_\w+ *(\(.*|\[.*)?$' | grep -Eo '^\w+' | sort -u > "$scratch/declared"
    nm -D --defined-only "$build/src/libcoracle.so" | awk '{ print $3 }' | grep -v '^_' |
      sort -u > "$scratch/exported"
    grep -qx ccl_arg_skip "$scratch/declared"
    diff "$scratch/declared" "$scratch/exported"
    ;;
  soname)
    library=$scratch/libcf4ocl2.so.2
    compile -DSTAND_IN -shared -fPIC -Wl,-soname,libcf4ocl2.so.2 -o "$library" "$here/old-program.c"
    compile ${5:+"-fsanitize=$5"} -o "$scratch/program" "$here/old-program.c" "$library"
    [ "$(LD_LIBRARY_PATH=$scratch "$scratch/program")" = 'stand-in, unset' ]
    [ "$(LD_LIBRARY_PATH=$build/src/cf4ocl "$scratch/program")" = 'Invalid value, set' ]
    ;;
  *)
    exit 2
    ;;
esac
