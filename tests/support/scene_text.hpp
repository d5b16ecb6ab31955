#pragma once

#include <fmt/core.h>

#include <glm/common.hpp>
#include <glm/geometric.hpp>
#include <glm/trigonometric.hpp>
#include <glm/vec3.hpp>
#include <glm/vec4.hpp>
#include <random>
#include <string>

#include "raytrace/formats/text/load.hpp"

namespace raytrace::testing {

inline Scene scene_of(const std::string& text) {
  Assets assets;
  LoadReport report;
  return load_scene_text(text, "test", {}, assets, report);
}

inline std::string text_of(const glm::dvec3& a) { return fmt::format("{} {} {}", a.x, a.y, a.z); }

/// Seeded random pieces of scenes.
class Dice {
 public:
  explicit Dice(unsigned seed) : engine_(seed) {}

  double between(double low, double high) { return std::uniform_real_distribution(low, high)(engine_); }
  int below(int count) { return static_cast<int>(engine_() % count); }
  glm::dvec3 within(double reach) {
    return {between(-reach, reach), between(-reach, reach), between(-reach, reach)};
  }

  static constexpr int shape_kinds = 8;

  /// A statement for a bounded shape about `size` large, without its line end.
  std::string shape(int kind, const glm::dvec3& at, double size) {
    const std::string here = text_of(at);
    const glm::dvec3 u = within(size);
    const glm::dvec3 v = within(size);
    const double radius = size * between(0.3, 0.7);
    switch (kind) {
      case 0: return fmt::format("sphere center {} radius {}", here, radius);
      case 1:
        return fmt::format("box center 0 0 0 size {} {} {} rotate 20 {} 40 translate {}", size, radius, size,
                           between(0, 90), here);
      case 2: return fmt::format("cylinder from {} to {} radius {}", here, text_of(at + u), radius);
      case 3: return fmt::format("cone from {} to {} radius {}", here, text_of(at + u), radius);
      case 4:
        return fmt::format("sphere center 0 0 0 radius {} scale 1 2 0.5 rotate 10 {} 30 translate {}", radius,
                           between(0, 90), here);
      case 5: return fmt::format("disk center {} normal {} radius {}", here, text_of(u), radius);
      case 6: return fmt::format("quad corner {} u {} v {}", here, text_of(u), text_of(v));
      default: return fmt::format("triangle a {} b {} c {}", here, text_of(at + u), text_of(at + v));
    }
  }

 private:
  std::mt19937 engine_;
};

}  // namespace raytrace::testing
