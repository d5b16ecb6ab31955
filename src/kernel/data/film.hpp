// The film, as the kernel sees it.
#pragma once

#include <cstddef>
#include <cstdint>

#include "batch.hpp"

namespace raytrace::kernel {

struct FilmPlanes {
  float* planes[channel_count] = {};  ///< null for a channel that is not in use
  std::int32_t width = 0, height = 0;
  float gain = 1;  ///< the exposure, as a factor
};

struct Area {
  std::int32_t x, y, width, height;
};

constexpr int max_judged_side = 32;

/// What the filter would leave of the pixels' errors: squared, in sRGB, and in rows of `max_judged_side`.
struct TileErrors {
  using Values = float[max_judged_side * max_judged_side];
  Values grain;   ///< noise
  Values smear;   ///< detail that is lost with the noise
  Values sliver;  ///< from a bright neighbour that no sample has met
};

/// The filter works on squares of at most this many pixels a side.
constexpr int max_filter_side = 160;

/// Where filtered pixels go, from the area's top left one on.
struct FilteredRows {
  float* color[3];
  float* catcher_blocked;  ///< if the film has that channel
  std::size_t stride;
};

}  // namespace raytrace::kernel
