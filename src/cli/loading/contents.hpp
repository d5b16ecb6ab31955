#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "raytrace/formats/text/load.hpp"

namespace raytrace::cli {

/// How many a scene has of one kind of thing.
struct Count {
  std::string_view singular;
  std::string_view plural;
  std::uint64_t number = 0;
};

/// What `--check` prints.
struct Contents {
  ImageSettings image;
  std::vector<Count> counts;  ///< none is zero; what instances share counts once
  std::vector<std::filesystem::path> files;
  bool has_light = false;
  bool has_camera = false;
  std::optional<glm::dvec2> color_range;
};

Contents contents_of(const Scene& scene, const LoadReport& report);

/// Roughly the most memory that drawing it takes.
std::uint64_t bytes_to_draw(const Scene& scene);

}  // namespace raytrace::cli
