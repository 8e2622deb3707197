#!/bin/sh
# Stands in for a compiler, and has it keep symbols and source lines. The code that it makes stays the same.

name=${0##*/}
for word do
  shift
  case $name:$word in
    *cc:-s | *++:-s | 'go:-ldflags=-s -w') continue ;;
  esac
  set -- "$@" "$word"
done
case $name in
  *cc | *++) set -- "$@" -g ;;
  rustc) set -- "$@" -C debuginfo=2 -C strip=none ;;
  javac) set -- -g "$@" ;;
esac
exec "$(cat "${0%/*}/.$name")" "$@"
