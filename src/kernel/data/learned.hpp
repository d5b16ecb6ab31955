// What trial paths have learned of a scene's light, and the lessons that they bring.
#pragma once

#include "table.hpp"

namespace raytrace::kernel {

/// Names a place. `check` is zero for none.
struct PlaceKey {
  std::int32_t hash, check;
};

/// A hash table of places, with linear probing. Its values are rows of some other table.
struct PlaceTable {
  const std::int32_t* checks = nullptr;  ///< null if it is empty
  const std::int32_t* rows = nullptr;
  std::int32_t index_mask = 0;
};

/// Directions fall into this many bins along each side of an octahedral map.
constexpr int bin_side = 16;
constexpr int bin_count = bin_side * bin_side;
/// Of the rays from a region that has a guide; the others follow the cosine, and find what it has missed.
constexpr float guided_share = 0.6F;

/// A ray from a matte lobe, and what it found.
struct Bounce {
  PlaceKey region, cell;
  Vec3<float> start;  ///< as the cell's anchor would be
  bool sees_anchor;
  std::int32_t bin;
  float cosine_pdf, pdf;  ///< by bin
  std::int32_t parent;    ///< the slot that its path had before
  Vec3<float> weight;     ///< the path's, were the ray not guided
  Vec3<float> light;      ///< by the path's weight
};

/// A branch of the light tree's root, in each lane.
template <class F>
struct RootBranch {
  IntOf<F> index;
  F importance;  ///< by the tree alone
};

/// A shadow ray toward one.
struct Sighting {
  PlaceKey region;
  RootBranch<float> branch;
  bool is_clear;
};

/// The most samples in a batch that brings lessons.
constexpr int max_trial_samples = 256;

/// Room for a batch's lessons. Those that do not fit are dropped.
struct Lessons {
  static constexpr int capacity = 3840;
  Bounce bounces[capacity];
  Sighting sightings[capacity];
  std::int32_t bounce_count = 0, sighting_count = 0;
};

/// A cell may reach under a wall, so it serves only the points that can see its anchor.
template <class F>
struct CellRow {
  Vec3<F> anchor;  ///< a little above the surface
  Vec3<F> light;   ///< what a ray from a white matte lobe finds there, on average
};

struct Learned {
  /// Regions are pieces of surface, about a tenth as wide as they are far from the camera.
  PlaceTable guided_regions = {};
  /// `bin_count` entries for each. The low byte of each is a bin, and all entries are equally likely. The
  /// rest of entry i is how many of them name bin i.
  const std::int32_t* guides = nullptr;

  PlaceTable shadowed_regions = {};
  const float* visibilities =
      nullptr;  ///< for each, what the importance of each of the root's branches is worth

  /// The cache. A cell is a piece of surface, at most `cell_share` as wide as the ray that meets it is long.
  PlaceTable cells = {};
  Table<CellRow> cell_rows = {};
  float cell_share = 0;

  Lessons* lessons = nullptr;  ///< only for trial paths
};

}  // namespace raytrace::kernel
