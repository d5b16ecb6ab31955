#pragma once

#include <cstdint>

#include "raytrace/base/big_vector.hpp"
#include "rows.hpp"

namespace raytrace {

/// Interleaved 8-bit pixels, top row first. Colour is coded as sRGB, and dithered where it would show
/// bands. Everything else goes to the nearest level.
BigVector<std::uint8_t> quantize(const RowSource& source);

}  // namespace raytrace
