#pragma once

#include <cstdint>
#include <vector>

#include "formats/text/values/material_values.hpp"
#include "formats/text/values/transform.hpp"
#include "tailor.hpp"

namespace raytrace::language {

/// Shapes from a run of statements, before they have their places in the scene. Any thread can fill one.
/// In each Look, `object` counts from 0 within the batch, and `material` is not set.
struct Batch {
  static constexpr std::uint32_t own_material = 1U << 31;

  std::vector<Sphere> spheres;
  std::vector<Shape> shapes;
  /// Shapes whose recipes cannot fail.
  std::vector<std::tuple<Recipe, Placement, Look>> recipes;
  /// For each object: the id of a named material, or `own_material` plus an index into `materials`.
  std::vector<std::uint32_t> paints;
  std::vector<Material> materials;

  /// Starts an object. If it throws, the batch is as it was.
  Look add_look(const MaterialValues& values, const Transform& transform) {
    if (values.has_single_values() || (transform.even_scale != 1 && values.resolve().is_textured())) {
      materials.push_back(enlarged(values.resolve(), transform.placement));
      paints.push_back(own_material + materials.size() - 1);
    } else {
      paints.push_back(values.id());
    }
    return {0, static_cast<std::uint32_t>(paints.size() - 1)};
  }
};

}  // namespace raytrace::language
