#pragma once

#include <string>

#include "raytrace/image/output.hpp"

namespace raytrace::cli {

/// How a film is turned into pictures. A part carries it, so that `--merge` does as one run would.
struct Finish {
  float exposure = 0;
  ToneMap tone_map = ToneMap::none;
  bool alpha = false;
  bool denoise = false;
  std::string instruction_set = {};  ///< of the filter; no part carries this
};

}  // namespace raytrace::cli
