#pragma once

#include <cstdint>
#include <span>
#include <vector>

namespace raytrace {

/// A zlib stream (RFC 1950) of `data`, which is not empty, as pieces to be joined in order.
/// Bands of a fixed size are compressed in parallel, so the bytes do not depend on the threads.
std::vector<std::vector<std::uint8_t>> deflate_in_pieces(std::span<const std::uint8_t> data);

}  // namespace raytrace
