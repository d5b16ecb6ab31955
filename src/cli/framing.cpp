#include "framing.hpp"

#include <glm/geometric.hpp>

#include "raytrace/scene/defaults.hpp"

namespace raytrace::cli {

bool needs_framing(const Camera& camera) {
  return !camera.from || !camera.at || (camera.orthographic && !camera.ortho_height);
}

Framing::Framing(const Scene& scene) : given_(scene.camera), framed_(frame_subject(scene)) {}

void Framing::apply_to(Camera& camera) const {
  const glm::dvec3 at = framed_.at.value();
  const glm::dvec3 from = framed_.from.value();
  if (!camera.at) camera.at = at;
  if (!camera.ortho_height) camera.ortho_height = framed_.ortho_height;
  if (camera.from) return;

  const bool has_turned = camera.direction && camera.direction != given_.direction;
  camera.from = has_turned ? *camera.at + glm::normalize(*camera.direction) * glm::distance(from, at)
                           : from + (*camera.at - at);
  camera.direction.reset();
}

}  // namespace raytrace::cli
