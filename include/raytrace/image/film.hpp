#pragma once

#include <bitset>
#include <span>

#include "raytrace/base/big_vector.hpp"
#include "raytrace/base/channel.hpp"

namespace raytrace {

using ChannelSet = std::bitset<channel_count>;

/// A render's raw result, before any exposure or file format: one plane of floats for each
/// channel in use, top row first. The planes start unset.
class Film {
 public:
  Film(int width, int height, ChannelSet channels)
      : width_(width),
        height_(height),
        channels_(channels),
        values_(room_for<float>(channels.count() * area())) {}

  int width() const { return width_; }
  int height() const { return height_; }
  ChannelSet channels() const { return channels_; }
  bool has(Channel channel) const { return channels_[static_cast<int>(channel)]; }

  /// Empty for a channel that is not in use.
  std::span<float> plane(Channel channel) { return {values_.data() + start_of(channel), size_of(channel)}; }
  std::span<const float> plane(Channel channel) const {
    return {values_.data() + start_of(channel), size_of(channel)};
  }

  /// The background is a backdrop colour, which exposure and tone mapping leave as it is.
  bool background_is_backdrop = false;
  /// In stops, as it was sampled for. The filter goes by it to tell what is brighter than white.
  float exposure = 0;
  /// `filter` or `denoise` has replaced the means of the samples.
  bool is_filtered = false;

 private:
  std::size_t area() const { return static_cast<std::size_t>(width_) * height_; }
  std::size_t size_of(Channel channel) const { return has(channel) ? area() : 0; }
  std::size_t start_of(Channel channel) const {
    return (channels_ << (channel_count - static_cast<int>(channel))).count() * area();
  }

  int width_;
  int height_;
  ChannelSet channels_;
  BigVector<float> values_;
};

}  // namespace raytrace
