// Lights as the kernel reads them.
#pragma once

#include "geometry.hpp"
#include "materials.hpp"

namespace raytrace::kernel {

/// How much each primary counts in a lamp's brightness: about as the eye has it, but none for nothing.
constexpr Vec3<float> brightness_weights{0.3F, 0.5F, 0.2F};

enum EmitterForm : std::int32_t {
  unbounded_emitter = -1,  ///< too large to sample, so it has no row: rays find it
  sphere_emitter,
  point_emitter,
  // The rest are unit surfaces under a placement.
  triangle_emitter,
  quad_emitter,
  disk_emitter,
  cone_emitter,
  ball_emitter
};

/// A piece of a lamp that can be sampled.
template <class F>
struct EmitterRow {
  Vec3<F> position;
  F radius;          ///< of a sphere
  F margin;          ///< a shadow ray that ends this far off cannot hit it
  Vec3<F> radiance;  ///< of a point, what a white surface shows at distance 1
  IntOf<F> form;
};

template <class F>
struct EmitterShapeRow {
  Vec3<F> x, y, z;  ///< the axes; z is a spot's direction
  F top_radius;     ///< of a cone
  F lamp_area;      ///< `Lights::areas` of the lamp
  F cos_edge;       ///< a spot's strength is a smooth step of (cosine - cos_edge) × sharpness
  F sharpness;
};

/// A node of the light tree is these arrays, each `Kernel::tree_width` long. Its leaves are single emitters.
enum LightNodeArray {
  center_x,
  center_y,
  center_z,
  reach_x,
  reach_y,
  reach_z,
  nearest_squared,  ///< distances count as at least this
  power,
  beam_x,  ///< a single spot's direction
  beam_y,
  beam_z,
  beam_cos_edge,  ///< below -1 for anything else
  light_links,
  light_array_count
};

struct SunData {
  Vec3<float> direction;
  Vec3<float> light;
  float cone;  ///< 1 - cos(half its angle)
};

/// An equirectangular picture, and a coarser grid of chances for sampling it.
struct SkyMap {
  const float* planes[3] = {};
  std::int32_t width = 0, height = 0;
  float turn = 0;
  std::int32_t grid_width = 0, grid_height = 0;  ///< powers of two
  const float* row_sums = nullptr;               ///< grid_height + 1 rising values from 0 to 1
  const float* column_sums = nullptr;            ///< grid_width + 1 such values for each row
};

struct SkyData {
  bool shines = false;
  bool graded = false;
  Vec3<float> up{}, zenith{}, horizon{}, nadir{};
  SkyMap map;
  /// The caustics of what is brighter than this come from photons.
  float ceiling = __builtin_huge_valf();
  bool is_studio = false;
  Vec3<float> heading{};  ///< of a studio's camera, level
  bool has_backdrop = false;
  Vec3<float> backdrop{};
};

/// A whole lamp or sun, for `classic` shading.
struct ClassicLamp {
  Vec3<float> place;  ///< its centre, or a sun's direction
  Vec3<float> color;
  float light;
  std::int32_t object;  ///< zero for a sun or a point
  bool is_sun;
  float radius = 0;  ///< of a sphere, rounded up; zero for other lamps
  Vec3<float> axis = {};
  float cos_edge = -2;
  float sharpness = 1;
};

/// Around a piece of a lamp, or around the balls that follow it in a list.
struct LampBall {
  Vec3<float> center;
  float radius;
  float area;       ///< that it shows from an average side
  float intensity;  ///< that area × its brightness
  std::int32_t descendants = 0;
};

struct Lights {
  List<SunData> suns;
  SkyData sky;

  Table<EmitterRow> emitters;
  Table<EmitterShapeRow> emitter_shapes;
  const float* tree = nullptr;  ///< null if the emitters are so few that each gets a shadow ray
  Link tree_root = no_link;
  float power_unit = 0;  ///< of the tree's powers, which are area × brightness
  bool has_spots = false;
  Table<NumberRow> areas;  ///< by object, of lamps that are sampled by their area

  bool has_sun_discs = false;   ///< some sun has a size
  bool in_dense_media = false;  ///< some lamp may be inside a dense medium
  bool textured = false;        ///< some lamp has a texture
  /// Some lamp is flat, infinite or encloses the view, so `recursive` also sends a ray that looks for lamps.
  bool trimmed = false;  ///< some are faces of solids, which may be cut away where they are sampled
  bool need_finding = false;
  /// How many rays `recursive` sends to the sky from the surface that the camera sees.
  std::int32_t gathering_rays = 1;

  List<ClassicLamp> classic;
  List<LampBall> small_lamps;  ///< empty if none can slip between a pixel's first samples
};

}  // namespace raytrace::kernel
