// All that the rest of the program sees of the kernel.
#pragma once

#include "kernel/data/film.hpp"
#include "kernel/data/scene.hpp"

namespace raytrace::kernel {

struct BatchResult {
  bool complete;
  std::uint64_t rays;
};

/// The kernel's work on the film.
struct FilmKernel {
  /// Adds a traced batch to its pixels, each of which has had `batch.first_sample` samples unless the film
  /// counts them. A batch that starts at 0 replaces what they hold.
  void (*absorb)(const FilmPlanes& film, const Batch& batch);
  /// In floats, for an area with no longer side.
  std::size_t (*scratch_size)(int side);
  /// Goes by the area alone. If no pixel's squared error is above `negligible`, the filter is left out.
  void (*estimate_errors)(const FilmPlanes& film, const Area& area, float negligible, float* scratch,
                          TileErrors& errors);
  void (*filter)(const FilmPlanes& film, const Area& area, float* scratch, const FilteredRows& rows);
  /// Replaces the triples of the pixels in row `y` that have guides.
  void (*read_guides)(const FilmPlanes& film, int y, float* albedos, float* normals);
};

/// The kernel for one instruction set. It neither allocates nor throws.
struct Kernel {
  const char* name;
  int tree_width;
  std::size_t (*scratch_size)(const SceneData& scene);
  BatchResult (*trace)(const SceneData& scene, const Batch& batch);
  /// Writes `max_media` numbers for each point: the glass solids around it, highest first, then zeros.
  void (*find_media)(const SceneData& scene, List<Vec3<float>> points, std::int32_t* media);
  /// Fills `layers` × `albedo_layer_size` floats.
  void (*measure_facet_albedos)(float* table, int layers);
  const FilmKernel& film;
};

}  // namespace raytrace::kernel
