/* While libclang poses as a recent GCC, glibc must still take it for GCC 4.2, as Clang says by
   default. It would otherwise use types and attributes that only GCC has. */
#if __has_include_next(<features.h>)
#pragma push_macro("__GNUC__")
#undef __GNUC__
#define __GNUC__ 4
#pragma push_macro("__GNUC_MINOR__")
#undef __GNUC_MINOR__
#define __GNUC_MINOR__ 2
#include_next <features.h>
#pragma pop_macro("__GNUC__")
#pragma pop_macro("__GNUC_MINOR__")
#undef __GNUC_PREREQ
#define __GNUC_PREREQ(major, minor) ((major) * 100 + (minor) <= 402)
#endif
