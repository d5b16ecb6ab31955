#pragma once

#include "compile/models/model.hpp"
#include "kernel/data/lights.hpp"
#include "raytrace/scene/scene.hpp"

namespace raytrace {

/// An emitter, as photons need to know it.
struct LampPiece {
  glm::vec3 center;
  float radius;
  float lamp_area;  ///< of the whole lamp
  double power;
  std::optional<std::uint32_t> material;  ///< none for a point
  glm::vec3 beam;
  float cos_edge;  ///< below -1 unless it is a spot
};

struct Lamps {
  std::vector<kernel::LampBall> balls;  ///< only if sampling is adaptive
  std::vector<LampPiece> pieces;        ///< only in `path` or with cloudy glass; by the emitters' rows
  std::vector<std::uint32_t> unbounded_materials;
};

struct CompiledSky {
  kernel::SkyData data;
  /// Of the part of a map that is above its ceiling: its mean direction, by power, or none if it is slight.
  std::optional<glm::vec3> glare;
};

CompiledSky compile_sky(const Scene& scene, const TableStore& store);

/// Suns and lamps.
Lamps compile_lamps(const Scene& scene, const World& world, const TableStore& store, kernel::Lights& lights);

}  // namespace raytrace
