#include "noise.hpp"

#include <algorithm>
#include <cmath>

namespace raytrace {
namespace {

const float* row_of(const Film& film, Channel channel, const Rectangle& tile, int y) {
  return film.plane(channel).data() + static_cast<std::size_t>(tile.y + y) * film.width() + tile.x;
}

/// Follows the slope of sRGB to within a tenth, in a form that vectorises.
float about_srgb(float linear) {
  const float root = std::sqrt(std::min(linear, 1.0F) + 0.0016F);
  return root * (1.25F - 0.2F * root);
}

/// The mean of the values within `radius` along one axis, whose neighbours are `step` apart.
void blur(const TileValues& from, TileValues& to, int radius, int step, int length, int across_step,
          int breadth) {
  for (int along = 0; along < length; ++along) {
    const int first = std::max(along - radius, 0);
    const int last = std::min(along + radius + 1, length);
    const float share = 1 / static_cast<float>(last - first);
    for (int across = 0; across < breadth; ++across) {
      float sum = 0;
      for (int i = first; i < last; ++i) sum += from[i * step + across * across_step];
      to[along * step + across * across_step] = sum * share;
    }
  }
}

}  // namespace

void display_tile(const Film& film, const Rectangle& tile, float gain, TileDisplay& display) {
  for (int color = 0; color < 3; ++color) {
    for (int y = 0; y < tile.height; ++y) {
      float* shown = display[color].data() + y * tile_side;
      std::copy_n(row_of(film, after(Channel::red, color), tile, y), tile.width, shown);
      for (const Channel layer : {Channel::lamp_red, Channel::background_red}) {
        if (!film.has(layer)) continue;
        const float* row = row_of(film, after(layer, color), tile, y);
        for (int x = 0; x < tile.width; ++x) shown[x] += row[x];
      }
      if (film.has(Channel::catcher_cover)) {
        // The shadow shows over whatever the picture is laid on, which may be white.
        const float* cover = row_of(film, Channel::catcher_cover, tile, y);
        const float* open = row_of(film, Channel::catcher_open, tile, y);
        const float* blocked = row_of(film, Channel::catcher_blocked, tile, y);
        for (int x = 0; x < tile.width; ++x) {
          if (open[x] > 0)
            shown[x] = shown[x] * (1 - cover[x]) + cover[x] * std::max(0.0F, 1 - blocked[x] / open[x]) / gain;
        }
      }
      for (int x = 0; x < tile.width; ++x) shown[x] = about_srgb(shown[x] * gain);
    }
  }
}

float updated_variance(float variance, float squared_step, float before, float added) {
  const float measured = squared_step * before * (before + added) / added;
  // Later, larger rounds tell more about the noise that is left.
  return variance + (measured - variance) * std::max(0.25F, added / before);
}

void samples_needed(const Film& film, const Rectangle& tile, const SamplingPlan& plan, TileValues& needed) {
  TileValues own;
  TileValues pooled;
  for (int y = 0; y < tile.height; ++y)
    std::copy_n(row_of(film, Channel::variance, tile, y), tile.width, &own[y * tile_side]);
  blur(own, needed, plan.pooling(), 1, tile.width, tile_side, tile.height);
  blur(needed, pooled, plan.pooling(), tile_side, tile.height, 1, tile.width);

  const float per_variance = 1 / (plan.noise() * plan.noise());
  for (int y = 0; y < tile.height; ++y) {
    const float* samples = row_of(film, Channel::samples, tile, y);
    for (int x = 0; x < tile.width; ++x) {
      const int i = y * tile_side + x;
      const float wanted = std::max(std::max(own[i] / 2, pooled[i]) * per_variance,
                                    static_cast<float>(plan.least(tile.x + x, tile.y + y)));
      needed[i] = std::max(0.0F, std::min(wanted, static_cast<float>(plan.most())) - samples[x]);
    }
  }
}

}  // namespace raytrace
