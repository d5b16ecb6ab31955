#pragma once

#include <cstdint>

namespace raytrace {

/// What the kernel measures and the film keeps. Unless noted, a value is the mean over all of a pixel's
/// samples, so a layer's colour is premultiplied by its cover. The true radiance is lit + lamp + background,
/// less what a shadow catcher takes. Checkpoints and shards store these numbers: add new ones at the end.
enum class Channel : std::uint8_t {
  red,  ///< All light that no layer below holds. Every film has these three.
  green,
  blue,
  lamp_red,  ///< Lamps that the camera sees directly, kept apart so that 8-bit output can clamp them first.
  lamp_green,
  lamp_blue,
  lamp_cover,
  background_red,  ///< The sky or backdrop that the camera sees directly, or behind a shadow catcher.
  background_green,
  background_blue,
  background_cover,
  catcher_cover,    ///< The part of `background_cover` that a shadow catcher fills.
  catcher_open,     ///< The light that would reach the catcher with nothing in the way.
  catcher_blocked,  ///< The part of `catcher_open` that is in shadow.
  intensity,        ///< I of `classic` shading.
  albedo_red,
  albedo_green,
  albedo_blue,
  normal_x,  ///< In scene space, facing the camera; zero where nothing is hit.
  normal_y,
  normal_z,
  depth,     ///< At the pixel's centre: scene units along the view axis; zero where nothing is hit.
  object,    ///< At the pixel's centre: `Look::object`; zero where nothing is hit.
  samples,   ///< How many the pixel has had. Only in adaptive renders.
  variance,  ///< Of one sample, in sRGB. Only in adaptive renders.
  // The rest are for the filters, and hold packed bits instead of numbers. Zero means that nothing is known.
  indirect_share,  ///< Of red, green and blue. Only in adaptive renders.
  signal_noise,    ///< The variances of what the filter smooths. Only in adaptive renders.
  guide_albedo,    ///< Of the first rough surface, beyond any mirrors and glass.
  guide_normal,
  overlay,  ///< Packed too: the scene's marks as bytes of sRGB and alpha, red lowest. No sample changes it.
};

/// A layer's channels follow each other: red, green, blue, cover.
constexpr Channel after(Channel channel, int steps) {
  return static_cast<Channel>(static_cast<int>(channel) + steps);
}

constexpr int channel_count = static_cast<int>(Channel::overlay) + 1;

}  // namespace raytrace
