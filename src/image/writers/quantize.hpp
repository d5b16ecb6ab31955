#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "image/develop/rows.hpp"

namespace raytrace {

/// Makes interleaved 8-bit pixels. Colour is coded as sRGB, and dithered where it would show bands.
/// Everything else goes to the nearest level.
class Quantizer {
 public:
  /// The source must outlive it.
  explicit Quantizer(const RowSource& source);

  std::size_t row_bytes() const { return static_cast<std::size_t>(source_.width) * source_.channels(); }

  /// Writes the rows from `first` up to `last`, for which it works out one more. Threads may share it.
  void fill(int first, int last, std::uint8_t* pixels) const;

 private:
  static constexpr int dither_period = 4;

  const RowSource& source_;
  std::array<std::vector<float>, dither_period> dither_;  ///< what to add to a level before rounding it down
};

}  // namespace raytrace
