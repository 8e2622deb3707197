#!/bin/sh
# Stands in for cc, gcc, clang and their C++ twins, and lets GCC take what an older Apple clang took.

case ${0##*/} in
  *++) compiler=$LUDUS_CXX dialect= ;;
  *) compiler=$LUDUS_CC dialect='-std=gnu17 -fcommon' ;;
esac

links=yes inputs= previous= frameworks=
for word do
  shift
  case $previous in
    -framework) frameworks="$frameworks $word" previous=; continue ;;
    -arch | -isysroot) previous=; continue ;;
  esac
  previous=$word
  case $word in
    -framework | -arch | -isysroot | -stdlib=* | -mmacosx-* | -Qunused-arguments) continue ;;
    -ferror-limit* | -f*color-diagnostics | -Wl,-dead_strip | -Wl,-stack_size*) continue ;;
    # Sanitizers reserve more memory than a bot may have.
    -fsanitize*) continue ;;
    -W[lap],*) ;;
    -W* | -pedantic* | --pedantic*) continue ;;
    -c | -E | -S | -M | -MM | -fsyntax-only) links= ;;
    -*) ;;
    *) inputs=yes ;;
  esac
  set -- "$@" "$word"
done
[ -n "$inputs" ] || exec "$compiler" "$@"

# Apple's linker finds a library wherever it stands, and its C library has mathematics and threads.
[ -z "$links" ] || [ "$(uname)" = Darwin ] || set -- -Wl,--start-group "$@" -lm -pthread -Wl,--end-group
# -fpermissive takes back the errors that were warnings until GCC 14.
set -- -w -fpermissive -D_DEFAULT_SOURCE $dialect -idirafter "${0%/*}/../include" "$@"

# The header comes second, as it could clash with what a sound program defines itself.
"$compiler" "$@" 2>/dev/null && exit
"$compiler" -include macos.h "$@" && exit
[ -z "$frameworks" ] || echo "left out the macOS frameworks:$frameworks" >&2
exit 1
