#pragma once

#include <ImfMultiPartInputFile.h>

#include <array>
#include <string>

namespace raytrace {

/// Where a file keeps its picture.
struct ExrLayer {
  int part = 0;
  std::string name;                     ///< of its channels, before the last dot
  std::array<std::string, 3> channels;  ///< for red, green and blue; empty for one that it lacks
  bool has_chroma = false;              ///< it holds Y, RY and BY instead

  bool is_grey() const { return !has_chroma && channels[0] == channels[1] && channels[1] == channels[2]; }
};

/// Throws Error if the file has no picture, or several and nothing to tell which is the main one.
ExrLayer main_layer(const Imf::MultiPartInputFile& file);

}  // namespace raytrace
