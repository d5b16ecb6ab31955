// Where a model's own space is centred.
#pragma once

#include <span>
#include <vector>

#include "compile/tables/space.hpp"

namespace raytrace {

/// A sample of the places where a model has something.
class Landmarks {
 public:
  struct Ball {
    glm::dvec3 center;
    double radius;
  };

  /// `ball_of(i)` bounds one of `count` things. The count is not zero.
  template <class BallOf>
  Landmarks(std::size_t count, const BallOf& ball_of) {
    constexpr std::size_t most = 1024;
    std::vector<Ball> balls;
    for (std::size_t i = 0; i < count; i += count / most | 1) balls.push_back(ball_of(i));
    measure(balls);
  }

  /// Centred among them, whatever the camera does.
  Space own_space() const { return Space::around(middle_, size_); }

  /// Whether the camera is so close to a part, and so far from the middle, that `own_space` would round
  /// plainly worse than the world does. `to_world` leads into the world's space.
  bool are_too_coarse(const Placement& to_world) const { return fine_gap(to_world) > 0; }

  /// `own_space`; or if that is too coarse, one that is centred near the camera. It moves in steps, so that
  /// the next frames can use it too.
  Space space_for_view(const Placement& to_world) const;

 private:
  void measure(std::span<const Ball> balls);
  /// The camera's distance from the nearest part, or zero if `own_space` will do.
  double fine_gap(const Placement& to_world) const;

  std::vector<glm::dvec3> points_;
  glm::dvec3 middle_{0};
  double size_ = 0;
};

}  // namespace raytrace
