#pragma once

#include <array>
#include <bitset>
#include <span>

#include "raytrace/base/big_vector.hpp"
#include "raytrace/base/channel.hpp"

namespace raytrace {

using ChannelSet = std::bitset<channel_count>;

/// A render's raw result, which knows nothing of exposure or file formats: one plane of floats for each
/// channel in use, top row first. The planes start unset.
class Film {
 public:
  Film(int width, int height, ChannelSet channels) : width_(width), height_(height), channels_(channels) {
    for (int i = 0; i < channel_count; ++i) {
      if (channels[i]) planes_[i] = room_for<float>(static_cast<std::size_t>(width) * height);
    }
  }

  int width() const { return width_; }
  int height() const { return height_; }
  ChannelSet channels() const { return channels_; }
  bool has(Channel channel) const { return channels_[static_cast<int>(channel)]; }

  /// Empty for a channel that is not in use.
  std::span<float> plane(Channel channel) { return planes_[static_cast<int>(channel)]; }
  std::span<const float> plane(Channel channel) const { return planes_[static_cast<int>(channel)]; }

  /// The background is a backdrop colour, which exposure and tone mapping leave as it is.
  bool background_is_backdrop = false;

 private:
  int width_;
  int height_;
  ChannelSet channels_;
  std::array<BigVector<float>, channel_count> planes_;
};

}  // namespace raytrace
