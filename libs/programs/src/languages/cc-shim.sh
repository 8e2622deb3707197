#!/bin/sh
# Stands in for cc, gcc, clang and their C++ twins, and lets GCC take what an older Apple clang took.
# LUDUS_FLAGS has the flags that the bot's own "build" asks for, which are passed on.

case ${0##*/} in
  *++) compiler=$LUDUS_CXX language=c++ dialect= ;;
  *) compiler=$LUDUS_CC language=c dialect='-std=gnu17 -fcommon' ;;
esac

knows() { [ -z "$("$compiler" "$1" -fsyntax-only -x $language /dev/null 2>&1 | grep -F -e "$1")" ]; }

# Once for each flag in a build.
note_left_out() {
  grep -qsxF -e "$1" "${0%/*}/left-out" && return
  echo "$1" >> "${0%/*}/left-out"
  echo "ludus: left out $1$2" >&2
}

links=yes inputs= previous= frameworks= quiet=-w
for word do
  shift
  case $previous in
    -framework) frameworks="$frameworks $word" previous=; continue ;;
    -arch | -isysroot) previous=; continue ;;
  esac
  previous=$word
  case " $LUDUS_FLAGS " in *" $word "*) asked=yes ;; *) asked= ;; esac
  case $word in
    -framework | -arch | -isysroot | -stdlib=* | -mmacosx-* | -Qunused-arguments) continue ;;
    -ferror-limit* | -f*color-diagnostics | -Wl,-dead_strip | -Wl,-stack_size*) continue ;;
    # In a Makefile it is left over from debugging, and would cost the bot time and memory.
    -fsanitize*) [ -n "$asked" ] || { note_left_out "$word" '; to keep it, write it in "build"'; continue; } ;;
    -W[lap],*) ;;
    -W* | -pedantic* | --pedantic*)
      [ -n "$asked" ] || continue
      knows "$word" || { note_left_out "$word" ', which this compiler does not have'; continue; }
      quiet= ;;
    -c | -E | -S | -M | -MM | -fsyntax-only) links= ;;
    -*) ;;
    *) inputs=yes ;;
  esac
  set -- "$@" "$word"
done
[ -n "$inputs" ] || exec "$compiler" "$@"

# Apple's linker finds a library wherever it stands, and its C library has mathematics and threads.
[ -z "$links" ] || [ "$(uname)" = Darwin ] || set -- -Wl,--start-group "$@" -lm -pthread -Wl,--end-group
# -fpermissive takes back the errors that were warnings until GCC 14. Until then, it drew a warning in C.
if [ -n "$quiet" ] || knows -fpermissive; then set -- -fpermissive "$@"; fi
# Under Apple's linker, equal string literals in different files have one address, optimized or not.
if [ -n "$quiet" ] || knows -fmerge-constants; then set -- -fmerge-constants "$@"; fi
set -- $quiet -D_DEFAULT_SOURCE $dialect -idirafter "${0%/*}/../include" "$@"

# The headers come later, as they could clash with what a sound program defines itself.
words=${0%/*}/words.$$
attempt() { "$compiler" "$@" 2> "$words"; }
attempt "$@" || attempt -include macos.h "$@" ||
  { grep -qE 'int64_t|long long' "$words" && attempt -include macos-types.h -include macos.h "$@"; }
status=$?
cat "$words" >&2
rm -f "$words"
[ $status = 0 ] || [ -z "$frameworks" ] || echo "left out the macOS frameworks:$frameworks" >&2
exit $status
