// Photons: where they start, what they leave behind, and the map that paths read it from.
#pragma once

#include "table.hpp"

namespace raytrace::kernel {

/// Lobes that are smoother than this, and all passage through glass, are sharp: they carry photons on.
constexpr float sharp_roughness = 0.4F;
constexpr float sharp_coat_roughness = 0.15F;

struct PhotonSource {
  enum Kind : std::int32_t { sun, sky, lamps };

  Kind kind;
  std::int32_t first, count;  ///< the sun's index, or a run of `PhotonSources::lamps`
  Vec3<float> axis;           ///< toward a distant light
};

template <class F>
struct PhotonLampRow {
  IntOf<F> emitter;
  F chance, chance_before;  ///< within its source
};

struct PhotonSources {
  List<PhotonSource> sources;
  Table<PhotonLampRow> lamps;
  const std::int32_t* lamp_media = nullptr;  ///< `max_media` for each of those
  Vec3<float> pivot{};                       ///< where the camera looks
  Vec3<float> low{}, high{};                 ///< around all bounded shapes
  /// Every source is so wide that a glossy lobe's own rays find its caustics; see `glossy_reads_photons`.
  bool are_wide = false;
};

/// Photons aimed through a parallelogram. For lamps its points are directions. For a distant light they are
/// offsets from the pivot, across the light's axis.
struct PhotonRun {
  std::int32_t source;
  Vec3<float> corner, u, v;
  std::uint32_t seed;
  std::int32_t first, count;  ///< of its Sobol points; the count is a multiple of `max_lanes`
  float share;                ///< of the light through it, that each photon carries
};

/// Caustics are kept in bricks: squares on surfaces, or cubes in fog, about this many pixels wide. A brick
/// that the camera sees is divided into texels.
constexpr float brick_pixels = 12;
constexpr int max_brick_level = 5;  ///< 2 to this power texels along each side
constexpr int brick_level_bits = 3;
/// A brick also notes which of its cells photons have reached, with this many to a side.
constexpr int cover_side = 5, volume_cover_side = 3;

/// Flags in `DepositRow::check`, which is never zero.
enum BrickFlag : std::int32_t { volume_brick = 1, any_brick = 2 };

/// What a photon leaves in a brick. Or, from a survey, that a path would read the brick: `light.x` is then
/// the path's weight, `light.y` the brick's width in pixels, and `light.z` the albedo there.
template <class F>
struct DepositRow {
  IntOf<F> hash, check;  ///< name the brick
  IntOf<F> place;        ///< within it: `max_brick_level` bits for each axis, the first lowest
  IntOf<F> slot;         ///< the photon's number in its batch
  Vec3<F> light;         ///< what it adds to the brick's mean
  Vec3<F> heading;       ///< toward where it came from
};

/// Room for the kernel to write deposits. It drops those that do not fit.
struct Deposits {
  float* cells = nullptr;  ///< by column, as in a Table
  std::size_t stride = 0;
  std::int32_t size = 0;
  bool overflowed = false;
};

/// A hash table of bricks, with linear probing.
struct PhotonMap {
  /// A brick at the point p is between half and all of this wide:
  /// size + growth |p| + outside_growth × (the distance of p outside the view).
  float size = 0, growth = 0, outside_growth = 0;
  float view_radius = 0, view_slope = 0;  ///< of a cone around the view

  const std::int32_t* checks = nullptr;  ///< null if there are no caustics
  /// first texel << brick_level_bits | level. The first is the mean over the cover, and 2^level to a side
  /// follow.
  const std::int32_t* entries = nullptr;
  /// A bit for each cell that has light. A surface may end within a brick, and a mean over all of it would
  /// lose some.
  const std::int32_t* covers = nullptr;
  std::int32_t index_mask = 0;
  /// What a white surface would show. In fog, what a brick's width of it would, were it white and even.
  Table<VectorRow> light = {};
  Table<VectorRow> headings =
      {};  ///< the mean toward the light, by power; short where it comes from all sides
};

}  // namespace raytrace::kernel
