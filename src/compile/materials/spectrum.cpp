// The colours of single wavelengths.
#include <glm/common.hpp>
#include <glm/mat3x3.hpp>

#include "materials.hpp"

namespace raytrace {
namespace {

/// The CIE 1931 observer, as fitted by Wyman, Sloan and Shirley (2013).
glm::dvec3 xyz_of(double nanometres) {
  const auto bump = [&](double peak, double below, double above) {
    const double offset = (nanometres - peak) / (nanometres < peak ? below : above);
    return std::exp(-offset * offset / 2);
  };
  return {1.056 * bump(599.8, 37.9, 31.0) + 0.362 * bump(442.0, 16.0, 26.7) - 0.065 * bump(501.1, 20.4, 26.2),
          0.821 * bump(568.8, 46.9, 40.5) + 0.286 * bump(530.9, 16.3, 31.1),
          1.217 * bump(437.0, 11.8, 36.0) + 0.681 * bump(459.0, 26.0, 13.8)};
}

/// No pure colour is within sRGB, so what is negative is dropped.
glm::dvec3 rgb_of(double nanometres) {
  const glm::dmat3 from_xyz(3.2406, -0.9689, 0.0557, -1.5372, 1.8758, -0.2040, -0.4986, 0.0415, 1.0570);
  return glm::max(from_xyz * xyz_of(nanometres), 0.0);
}

}  // namespace

/// They lie as densely as they are bright, so each carries the same light.
std::vector<kernel::Wavelength> visible_spectrum() {
  constexpr int count = 512;
  constexpr int steps = 3200;
  const auto nanometres_at = [](int step) { return 390 + 0.1 * step; };
  std::vector<glm::dvec3> colors;
  glm::dvec3 white(0);
  for (int step = 0; step < steps; ++step) white += colors.emplace_back(rgb_of(nanometres_at(step)));

  std::vector<kernel::Wavelength> spectrum;
  glm::vec3 mean(0);
  double reached = 0;
  for (int step = 0; step < steps; ++step) {
    const glm::dvec3 share = colors[step] / white;
    const double brightness = (share.r + share.g + share.b) / 3;
    reached += brightness;
    while (static_cast<double>(spectrum.size()) + 0.5 < reached * count) {
      const double micrometres = nanometres_at(step) / 1000;
      spectrum.push_back({stored(share / brightness),
                          static_cast<float>(1 / (micrometres * micrometres) - 1 / (0.5876 * 0.5876))});
      mean += loaded(spectrum.back().color) / static_cast<float>(count);
    }
  }
  for (kernel::Wavelength& wavelength : spectrum) wavelength.color = stored(loaded(wavelength.color) / mean);
  return spectrum;
}

}  // namespace raytrace
