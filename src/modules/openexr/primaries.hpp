#pragma once

#include <ImfHeader.h>

#include <span>

namespace raytrace {

/// Converts RGB triples from the header's chromaticities to those of Rec. 709, which sRGB shares.
void convert_to_rec709(const Imf::Header& header, std::span<float> triples);

}  // namespace raytrace
