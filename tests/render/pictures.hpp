#pragma once

#include <glm/geometric.hpp>
#include <vector>

#include "raytrace/image/filter.hpp"
#include "raytrace/render/render.hpp"
#include "support/catch.hpp"
#include "support/scene_text.hpp"

namespace raytrace::testing {

/// Sees only what lies straight ahead, at the origin.
inline const std::string ahead = "camera from 0 0 5 at 0 0 0 fov 0.05\n";

/// A finished render, as it is delivered.
class Picture {
 public:
  explicit Picture(const std::string& text, const RenderOptions& options = {})
      : render_(scene_of(text), options) {
    render_.run();
    filter(render_.film());
  }

  std::vector<float> plane(Channel channel) {
    const auto values = render_.film().plane(channel);
    return {values.begin(), values.end()};
  }

  /// The radiance of each pixel: all the film's layers together.
  std::vector<glm::dvec3> pixels() {
    const Film& film = render_.film();
    std::vector<glm::dvec3> all(static_cast<std::size_t>(film.width()) * film.height(), glm::dvec3(0));
    for (const Channel red : {Channel::red, Channel::lamp_red, Channel::background_red}) {
      for (int color = 0; color < 3; ++color) {
        const auto values = film.plane(after(red, color));
        for (std::size_t i = 0; i < values.size(); ++i) all[i][color] += values[i];
      }
    }
    return all;
  }

  glm::dvec3 mean() { return mean_of(pixels()); }
  double mean(Channel channel) { return mean_of(plane(channel)); }
  RenderCounts counts() const { return render_.counts(); }

 private:
  template <class T>
  static T mean_of(const std::vector<T>& values) {
    T sum{0};
    for (const T& value : values) sum += value;
    return sum * T(1.0 / static_cast<double>(values.size()));
  }

  Render render_;
};

/// Shards add up to this.
inline std::vector<float> unfiltered_red(const std::string& text, const RenderOptions& options) {
  Render render(scene_of(text), options);
  render.run();
  const auto red = render.film().plane(Channel::red);
  return {red.begin(), red.end()};
}

inline RenderOptions on(std::string_view instruction_set) {
  RenderOptions options;
  options.instruction_set = instruction_set;
  return options;
}

/// The mean gap between two pictures' clamped pixels.
inline double difference(const std::vector<glm::dvec3>& a, const std::vector<glm::dvec3>& b) {
  double sum = 0;
  for (std::size_t i = 0; i < a.size(); ++i) sum += glm::distance(glm::min(a[i], 1.0), glm::min(b[i], 1.0));
  return sum / static_cast<double>(a.size());
}

inline void check_near(const glm::dvec3& got, const glm::dvec3& expected, double share = 0.01) {
  for (int color = 0; color < 3; ++color)
    CHECK(got[color] == Approx(expected[color]).epsilon(share).margin(1e-3));
}

}  // namespace raytrace::testing
