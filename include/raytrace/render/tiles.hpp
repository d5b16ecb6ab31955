#pragma once

#include <cstddef>
#include <vector>

namespace raytrace {

constexpr int tile_side = 32;
constexpr int tile_pixels = tile_side * tile_side;

struct Rectangle {
  int x, y, width, height;
};

/// The tiles of an image, in the order that numbers them.
std::vector<Rectangle> tiles_of(int width, int height);

/// Which shard, from 0, renders a tile. Costly regions are spread evenly.
int shard_of(std::size_t tile, int shard_count);

}  // namespace raytrace
