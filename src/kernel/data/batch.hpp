// A piece of work for the kernel.
#pragma once

#include <cstdint>

#include "photons.hpp"
#include "raytrace/base/channel.hpp"

namespace raytrace::kernel {

enum class Integrator : std::int32_t {
  recursive,
  path,
  classic,
  guides,
  lookout,  ///< see `shade_lookout`
  survey,   ///< lists the bricks of the photon map that the camera sees
  photons
};

// A batch returns the film's channels, and these in place of the packed ones. Each is the first of three.
/// Light that has come by way of a rough lobe or fog. If it is asked for, `Channel::red` leaves it out.
constexpr Channel indirect_red = Channel::indirect_share;
constexpr Channel rough_albedo_red = after(indirect_red, 3);
constexpr Channel rough_normal_x = after(rough_albedo_red, 3);
constexpr int output_count = static_cast<int>(rough_normal_x) + 3;

/// The most samples that a batch may ask of a pixel.
constexpr int max_batch_samples = 256;
constexpr int max_batch_groups = 4;
constexpr int max_batch_photons = 2048;

constexpr std::int32_t pixel_code(int x, int y) {
  return static_cast<std::int32_t>(x | static_cast<std::uint32_t>(y) << 16);
}
constexpr int pixel_x(std::int32_t code) { return code & 0xFFFF; }
constexpr int pixel_y(std::int32_t code) { return code >> 16 & 0xFFFF; }

/// Samples `first_sample` to `first_sample + samples - 1` of some pixels.
struct Batch {
  Integrator integrator = Integrator::recursive;
  const std::int32_t* pixels = nullptr;  ///< their codes, then `max_lanes` spare values
  std::int32_t pixel_count = 0;
  std::int32_t first_sample = 0;
  std::int32_t samples = 1;
  std::int32_t groups = 1;  ///< each pixel's samples are averaged in this many equal runs
  bool centered = false;    ///< look through the middle of the pixel and of the lens
  std::uint32_t seed = 0;

  /// For each wanted channel, room for the means of `pixel_count × groups` runs, and `max_lanes` more.
  float* means[output_count] = {};
  float* scratch = nullptr;  ///< `Kernel::scratch_size` floats

  /// In place of pixels, for photons: at most `max_batch_photons` in all.
  List<PhotonRun> runs = {};
  Deposits* deposits = nullptr;  ///< for a survey and for photons

  /// Asked often; the batch is abandoned if it says so.
  bool (*should_stop)(const void* context) = nullptr;
  const void* context = nullptr;
};

}  // namespace raytrace::kernel
