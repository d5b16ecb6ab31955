// tinyexr trusts the lengths and places that a file states. These throw Error where they are wrong.
#pragma once

#include <tinyexr.h>

#include <string_view>

namespace raytrace {

void check_exr_attributes(std::string_view file);

/// Each block of the full-size picture must be in its place and whole. That size must be within the limits.
void check_exr_blocks(std::string_view file, const EXRHeader& header);

}  // namespace raytrace
