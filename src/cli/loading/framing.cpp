#include "framing.hpp"

#include <algorithm>
#include <cmath>
#include <glm/geometric.hpp>
#include <glm/gtc/quaternion.hpp>
#include <numbers>

#include "raytrace/scene/defaults.hpp"
#include "scene/extent.hpp"

namespace raytrace::cli {

bool needs_framing(const Camera& camera) {
  return !camera.from || !camera.at || (camera.orthographic && !camera.ortho_height);
}

Framing::Framing(Scene& scene, bool may_turn) : given_(scene.camera), framed_(frame_subject(scene)) {
  if (!may_turn || given_.from) return;
  // Between two of these views the subject grows by 8% at most, which the picture's margin holds.
  constexpr int views = 8;
  const glm::dvec3 up = glm::normalize(given_.up);
  const glm::dvec3 side = glm::normalize(framed_.from.value() - framed_.at.value());
  const glm::dvec3 rise = up * glm::dot(up, side);
  scene.camera.from = framed_.from;  // a camera that is placed looks at the subject's middle
  const glm::dvec3 at = frame_subject(scene).at.value();
  scene.camera.from.reset();
  scene.camera.at = framed_.at = at;
  double distance = 0;
  for (int view = 0; view < views; ++view) {
    const double angle = 2 * std::numbers::pi * view / views;
    scene.camera.direction = rise + (side - rise) * std::cos(angle) + glm::cross(up, side) * std::sin(angle);
    const Camera fitted = frame_subject(scene);
    distance = std::max(distance, glm::distance(fitted.from.value(), at));
    framed_.ortho_height = std::max(framed_.ortho_height, fitted.ortho_height);
  }
  framed_.from = at + side * distance;
  scene.camera = given_;
}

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

Journey::Journey(Scene& first) : first_(first, true) {
  marks_.image = first.image;
  marks_.camera = first.camera;
  marks_.materials.emplace_back();
  add(first);
  leaves_ = false;
}

void Journey::add(const Scene& later) {
  camera_turns_ |= later.camera.direction != marks_.camera.direction;
  const auto box = subject_box(later);
  if (!box) return;
  const auto& [low, high] = *box;
  for (int corner = 0; corner < 8; ++corner)
    marks_.world.spheres.push_back(
        {glm::mix(low, high, glm::bvec3(corner & 1, corner & 2, corner & 4)), 0, {0, 0}});
  Camera camera = later.camera;
  first_.apply_to(camera);
  const double aspect = static_cast<double>(later.image.width) / later.image.height;
  // A subject does not reach the corners of its box.
  for (int corner = 0; corner < 8; ++corner) {
    const glm::dvec3 point =
        glm::mix(low, high, 0.1 + 0.8 * glm::dvec3(glm::bvec3(corner & 1, corner & 2, corner & 4)));
    const glm::dvec3 seen = seen_from(camera, point);
    leaves_ |= seen.z <= 0 || std::abs(seen.y) > 0.5 || std::abs(seen.x) > aspect / 2;
  }
}

Framing Journey::framing() { return leaves_ ? Framing(marks_, camera_turns_) : first_; }

void orbit(Camera& camera, double turns) {
  const glm::dvec3 at = camera.at.value();
  camera.from = at + glm::angleAxis(2 * std::numbers::pi * turns, glm::normalize(camera.up)) *
                         (camera.from.value() - at);
}

}  // namespace raytrace::cli
