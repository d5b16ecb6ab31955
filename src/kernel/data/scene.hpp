// A compiled scene.
#pragma once

#include "geometry.hpp"
#include "learned.hpp"
#include "lights.hpp"
#include "materials.hpp"
#include "photons.hpp"

namespace raytrace::kernel {

/// How many overlapping glass solids a ray remembers being in.
constexpr int max_media = 8;
/// The most surfaces that may scatter a ray.
constexpr int max_depth = 1000;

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
  float sample_share = 1;  ///< that width, over a pixel's

  std::int32_t media[max_media] = {};  ///< the glass solids around the origin, highest first, then zeros
};

struct SceneData {
  Geometry geometry;
  Materials materials;
  Lights lights;
  PhotonSources photons;
  PhotonMap photon_map;
  Learned learned;
  CameraData camera;
  std::int32_t depth = 0;
  /// A branch with a weight below this goes on by chance, at this weight.
  float least_weight = 0;
  bool tracks_cones = false;  ///< for a sun with a size that may show in something smooth, or for a lookout
};

}  // namespace raytrace::kernel
