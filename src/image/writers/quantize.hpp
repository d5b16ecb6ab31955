#pragma once

#include <cstdint>

#include "image/develop/rows.hpp"
#include "raytrace/base/big_vector.hpp"

namespace raytrace {

/// Interleaved 8-bit pixels. Colour is coded as sRGB, and dithered where it would show bands. Everything else
/// goes to the nearest level.
BigVector<std::uint8_t> quantize(const RowSource& source);

}  // namespace raytrace
