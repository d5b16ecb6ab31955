// Its assertions fire on damaged files, which must be errors in every kind of build.
#undef NDEBUG
#define NDEBUG

#include <zlib.h>  // tinyexr expects it to come first

#define TINYEXR_IMPLEMENTATION
#include <tinyexr.h>
