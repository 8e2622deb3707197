/* What the headers of macOS declare unasked. */
#include <limits.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
#include <sys/types.h>
#include <wchar.h>
#ifndef OPEN_MAX
#define OPEN_MAX 10240
#endif
