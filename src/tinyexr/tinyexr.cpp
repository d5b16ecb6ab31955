#include <zlib.h>  // tinyexr expects it to come first

#define TINYEXR_IMPLEMENTATION
#include <tinyexr.h>
