#include "raytrace/render/tiles.hpp"

#include <algorithm>
#include <cstdint>

namespace raytrace {

std::vector<Rectangle> tiles_of(int width, int height) {
  std::vector<Rectangle> tiles;
  for (int y = 0; y < height; y += tile_side) {
    for (int x = 0; x < width; x += tile_side) {
      tiles.push_back({x, y, std::min(tile_side, width - x), std::min(tile_side, height - y)});
    }
  }
  return tiles;
}

int shard_of(std::size_t tile, int shard_count) {
  // Each deal of one tile to every shard starts elsewhere, so that no shard is left with whole columns.
  const std::uint32_t start = static_cast<std::uint32_t>(tile / shard_count) * 0x9E3779B9U;
  return static_cast<int>((tile + (std::uint64_t{start} * shard_count >> 32)) % shard_count);
}

}  // namespace raytrace
