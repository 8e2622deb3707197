/* On macOS the 64-bit types are `long long`, and on Linux `long`. The guards are those of glibc's headers. */
#define _BITS_STDINT_INTN_H 1
#define _BITS_STDINT_UINTN_H 1
typedef signed char int8_t;
typedef short int16_t;
typedef int int32_t;
typedef long long int64_t;
typedef unsigned char uint8_t;
typedef unsigned short uint16_t;
typedef unsigned uint32_t;
typedef unsigned long long uint64_t;
#include <stdint.h>
#undef INT64_C
#undef UINT64_C
#define INT64_C(value) value##LL
#define UINT64_C(value) value##ULL
