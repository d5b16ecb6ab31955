// All that the rest of the program sees of the kernel.
#pragma once

#include <cstddef>
#include <cstdint>

#include "kernel/data/geometry.hpp"
#include "kernel/data/lights.hpp"
#include "kernel/data/materials.hpp"
#include "raytrace/base/channel.hpp"

namespace raytrace::kernel {

/// How many overlapping glass solids a ray remembers being in.
constexpr int max_media = 8;

/// A ray through the point (x, y), in pixels right of and below the picture's centre, starts at
/// x start_x + y start_y and heads along forward + x heading_x + y heading_y.
struct CameraData {
  float half_width = 0, half_height = 0;
  Vec3<float> start_x{}, start_y{};
  Vec3<float> forward{}, heading_x{}, heading_y{};
  float start_depth = 0;  ///< from the eye to the origin, along `forward`

  bool has_lens = false;
  Vec3<float> lens_x{}, lens_y{};  ///< radii of the lens
  float focus = 1;

  /// The patch that a sample stands for is `footprint + spread × distance` wide.
  float footprint = 0, spread = 0;

  std::int32_t media[max_media] = {};  ///< the glass solids around the origin, highest first, then zeros
};

struct SceneData {
  Geometry geometry;
  Materials materials;
  Lights lights;
  CameraData camera;
  std::int32_t depth = 0;
  /// A branch with a weight below this goes on by chance, at this weight.
  float least_weight = 0;
};

enum class Integrator : std::int32_t { recursive, path, classic, guides };

/// The most samples that a batch may ask of a pixel.
constexpr int max_batch_samples = 256;

/// Samples `first_sample` to `first_sample + samples - 1` of some pixels.
struct Batch {
  Integrator integrator = Integrator::recursive;
  const std::int32_t* pixels = nullptr;  ///< x + 65536 y, then `max_lanes` spare values
  std::int32_t pixel_count = 0;
  std::int32_t first_sample = 0;
  std::int32_t samples = 1;
  std::int32_t groups = 1;  ///< each pixel's samples are averaged in this many equal runs
  bool centered = false;    ///< look through the middle of the pixel and of the lens
  std::uint32_t seed = 0;

  /// For each wanted channel, room for the means of `pixel_count × groups` runs, and `max_lanes` more.
  float* means[channel_count] = {};
  float* scratch = nullptr;  ///< `Kernel::scratch_size` floats

  /// Asked often; the batch is abandoned if it says so.
  bool (*should_stop)(const void* context) = nullptr;
  const void* context = nullptr;
};

struct BatchResult {
  bool complete;
  std::uint64_t rays;
};

/// The kernel for one instruction set. It neither allocates nor throws.
struct Kernel {
  const char* name;
  int tree_width;
  std::size_t (*scratch_size)(const SceneData& scene);
  BatchResult (*trace)(const SceneData& scene, const Batch& batch);
  /// Fills `scene.camera.media`.
  void (*find_camera_media)(SceneData& scene);
};

}  // namespace raytrace::kernel
