// All automatic choices rest on the first frame, before any filter. So they hold still through a film, and a
// frame looks the same whether it is drawn alone, in a batch or on another machine.
#pragma once

#include <limits>
#include <span>
#include <vector>

#include "formats/particles/frame/elements.hpp"
#include "formats/particles/frame/frame.hpp"
#include "raytrace/scene/scene.hpp"

namespace raytrace::particles {

struct Range {
  double low = std::numeric_limits<double>::infinity();
  double high = -std::numeric_limits<double>::infinity();
};

struct Survey {
  std::size_t count = 0;
  Subject subject = Subject::table;
  std::optional<Cell> cell;
  bool fills_cell = false;  ///< so that drawing the cell does not shrink the particles to a speck
  double spacing = 1;       ///< the usual distance to the nearest neighbour
  glm::dvec3 extent{0};     ///< of the box around a sample
  glm::dmat3 spread{0};     ///< the covariance of that sample

  bool has_elements = false;        ///< the kinds name elements
  bool in_angstroms = false;        ///< and the spacing suits their radii
  std::vector<double> kinds;        ///< sorted
  std::vector<double> shade_words;  ///< sorted
  Range shades;
  double longest_arrow = 0;
  std::optional<float> color_scale;  ///< if it has colours
};

Survey survey_frame(const Frame& frame);

/// One for each of the frame's kinds; all are 0 unless the kinds name elements.
std::vector<Element> elements_of_kinds(const Frame& frame, const Survey& survey);

/// Of the finite numbers.
Range range_of(std::span<const double> values);

/// Some thousands of centres at most, from all over the list.
std::vector<glm::dvec3> sample_centers(std::span<const Sphere> spheres);

/// The median distance from a particle to the nearest one that is elsewhere, estimated in a single pass.
/// `sample` is from `sample_centers`. Nothing if all are in one place.
std::optional<double> typical_spacing(std::span<const Sphere> spheres, std::span<const glm::dvec3> sample);

/// Sets the lens and the side that it looks from.
void aim_camera(const Survey& survey, Camera& camera);
/// Looks back along a direction of the lattice, with parallel rays. Throws Error.
void aim_along(const Survey& survey, const glm::dvec3& uvw, Camera& camera);

}  // namespace raytrace::particles
