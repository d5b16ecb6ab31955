#include "small_lamps.hpp"

#include <algorithm>
#include <glm/common.hpp>
#include <glm/geometric.hpp>
#include <span>

#include "compile/tables/storage.hpp"

namespace raytrace {
namespace {

using kernel::LampBall;

/// Appends a ball around them all, and then the trees of their two halves.
void append_tree(std::span<LampBall> balls, std::vector<LampBall>& tree) {
  if (balls.size() == 1) return tree.push_back(balls[0]);
  LampBall whole{.center = {},
                 .radius = 0,
                 .area = 0,
                 .intensity = 0,
                 .descendants = 2 * static_cast<std::int32_t>(balls.size()) - 2};
  glm::vec3 low = loaded(balls[0].center);
  glm::vec3 high = low;
  for (const LampBall& ball : balls) {
    low = glm::min(low, loaded(ball.center) - ball.radius);
    high = glm::max(high, loaded(ball.center) + ball.radius);
    whole.area += ball.area;
    whole.intensity += ball.intensity;
  }
  const glm::vec3 size = high - low;
  whole.center = stored((low + high) / 2.0F);
  whole.radius = glm::length(size) / 2;
  tree.push_back(whole);
  const int axis = size.x > std::max(size.y, size.z) ? 0 : size.y > size.z ? 1 : 2;
  const std::size_t half = balls.size() / 2;
  std::ranges::nth_element(balls, balls.begin() + std::ssize(balls) / 2, {},
                           [&](const LampBall& ball) { return loaded(ball.center)[axis]; });
  append_tree(balls.first(half), tree);
  append_tree(balls.subspan(half), tree);
}

}  // namespace

std::vector<LampBall> small_lamp_tree(std::vector<LampBall> balls, const kernel::CameraData& camera,
                                      bool has_mirrors) {
  // A curved mirror, or the lens's blur, can shrink the chance of meeting a lamp by about this much.
  const float shrinking = has_mirrors || camera.has_lens ? 256 : 1;
  const auto is_small = [&](const LampBall& ball) {
    const float pixel = glm::length(loaded(camera.start_x)) +
                        glm::length(loaded(camera.heading_x)) * glm::length(loaded(ball.center));
    return ball.area < pixel * std::max(pixel * shrinking, 2 * ball.radius);
  };
  std::erase_if(balls, [&](const LampBall& ball) { return !is_small(ball); });
  std::vector<LampBall> tree;
  if (!balls.empty()) append_tree(balls, tree);
  return tree;
}

}  // namespace raytrace
