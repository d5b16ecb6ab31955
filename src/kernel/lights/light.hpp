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

/// Whoever asks for an emission steers it.
struct EmissionDraw {
  Vec aim;        ///< for a lamp, the ray's direction; for a distant light, its offset across `axis`
  Float measure;  ///< the solid angle or the area that it stands for
  Point2 random;  ///< for the place on a lamp, or the direction from a distant light
  Vec axis = {};  ///< about toward a distant light
};

/// `sample` takes its point as a function, since some lights need none.
template <class T>
concept Light = requires(const T light, Vec from, Point2 (*random)(), LightHit hit, EmissionDraw draw) {
  { light.sample(from, random) } -> std::same_as<LightSample>;
  { light.inverse_pdf(hit) } -> std::same_as<Float>;
  { light.emit(draw) } -> std::same_as<Emission>;
};

/// A distant light's ray, by way of the offset. That turns with the direction, to stay across it.
RAYTRACE_INLINE Emission emission_along(const LightSample& sample, const EmissionDraw& draw) {
  return {{reflect(draw.aim, normalize(draw.axis + sample.direction)), -sample.direction},
          sample.light * draw.measure};
}

}  // namespace raytrace::RAYTRACE_ISA
