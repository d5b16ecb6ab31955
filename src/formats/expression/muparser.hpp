// muparser's C interface.
#pragma once

#include <muParserDLL.h>

#include "base/shared_library.hpp"

namespace raytrace {

inline const SharedLibrary& muparser_library() {
  static const SharedLibrary library(RAYTRACE_MUPARSER_LIBRARY, "expressions need the muparser library");
  return library;
}

#define MUPARSER(function) RAYTRACE_LOADED(muparser_library(), function)

}  // namespace raytrace
