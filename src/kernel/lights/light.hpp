// What every kind of light is asked, and what it answers.
#pragma once

#include "kernel/core/sampler.hpp"
#include "kernel/surfaces/surface.hpp"

namespace raytrace::RAYTRACE_ISA {

/// A direction from a point toward some light.
struct LightSample {
  Vec direction;
  Float limit;  ///< a shadow ray ends here, just short of the light
  Vec light;    ///< what a white surface that faces it would show: radiance / (pi × pdf)
  /// Weighs this sample against a bounce that finds the same light; zero if none can. Any value is unbiased
  /// if both agree on it, so the chance of picking a lamp is only estimated.
  Float inverse_pdf;
  float glint_inverse_pdf = 0;  ///< the same for a wide sun, which only glossy bounces find
};

/// The inverse pdf of a light that only bounces find.
constexpr float never_sampled = 1e30F;

/// The power heuristic's weight for a sample of a light, against one of a lobe.
RAYTRACE_INLINE Float light_mis_weight(Float light_inverse_pdf, Float lobe_pdf) {
  return 1 / (1 + square(light_inverse_pdf * lobe_pdf));
}

/// A ray that has found a light.
struct LightHit {
  const Ray& ray;
  Mask lanes;
  const Surface* surface = nullptr;  ///< of a lamp
};

/// A ray that leaves a light.
struct Emission {
  Ray ray;
  Vec power;  ///< flux / (pi × pdf): per unit of area, what a white surface would show
};

/// The random numbers of an emission, and the ball that a distant light's rays are aimed at.
struct EmissionDraw {
  Point2 place, heading;
  Vec center;
  Float radius;
};

/// `sample` takes its point as a function, since some lights need none.
template <class T>
concept Light = requires(const T light, Vec from, Point2 (*random)(), LightHit hit, EmissionDraw draw) {
  { light.sample(from, random) } -> std::same_as<LightSample>;
  { light.inverse_pdf(hit) } -> std::same_as<Float>;
  { light.emit(draw) } -> std::same_as<Emission>;
};

/// A distant light's ray, which starts on a disk that touches the ball.
RAYTRACE_INLINE Emission emission_along(const LightSample& sample, const EmissionDraw& draw) {
  const Point2 on_disk = in_disk(draw.place);
  const Vec offset = basis_around(sample.direction).combine({on_disk.x, on_disk.y, 1});
  return {{mul_add(offset, draw.radius, draw.center), -sample.direction},
          sample.light * (pi * square(draw.radius))};
}

}  // namespace raytrace::RAYTRACE_ISA
