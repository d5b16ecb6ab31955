#pragma once

#include <algorithm>
#include <glm/geometric.hpp>
#include <string>

#include "raytrace/base/error.hpp"
#include "raytrace/formats/text/load.hpp"

namespace raytrace::testing {

inline Scene parse(std::string_view text, const LoadOptions& options = {}) {
  Assets assets;
  LoadReport report;
  return load_scene_text(text, "scene.txt", options, assets, report);
}

/// What `load` reports, or "" if it succeeds.
template <class Load>
std::string errors_from(const Load& load) {
  try {
    load();
  } catch (const InputError& error) {
    return error.what();
  }
  return "";
}

inline std::string errors_in(std::string_view text, const LoadOptions& options = {}) {
  return errors_from([&] { parse(text, options); });
}

inline bool has(const std::string& text, std::string_view part) {
  return text.find(part) != std::string::npos;
}

inline bool near(const glm::dvec3& a, const glm::dvec3& b) { return glm::distance(a, b) < 1e-6; }

inline const Material& material_of(const Scene& scene, std::size_t sphere) {
  return scene.materials.at(scene.world.spheres.at(sphere).look.material);
}

/// Compares the world's spheres and shapes, and the materials.
inline bool same_shapes(const Scene& a, const Scene& b) {
  const auto same_look = [](const auto& x, const auto& y) {
    return x.look.material == y.look.material && x.look.object == y.look.object;
  };
  const auto same_sphere = [&](const Sphere& x, const Sphere& y) {
    return x.center == y.center && x.radius == y.radius && same_look(x, y);
  };
  const auto same_shape = [&](const Shape& x, const Shape& y) {
    return x.form == y.form && x.placement == y.placement && same_look(x, y);
  };
  return a.materials == b.materials && a.object_count == b.object_count &&
         std::ranges::equal(a.world.spheres, b.world.spheres, same_sphere) &&
         std::ranges::equal(a.world.shapes, b.world.shapes, same_shape);
}

}  // namespace raytrace::testing
