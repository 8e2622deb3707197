/* What the headers of macOS declare unasked. */
#include <limits.h>
#include <stddef.h>
#include <stdint.h>
#include <sys/types.h>
#ifndef OPEN_MAX
#define OPEN_MAX 10240
#endif
