// Light that one facet sends into another is lost to the microfacet model. A table holds the share that is
// left, and rough lobes are divided by it (Turquin 2019).
#pragma once

#include "kernel/core/rows.hpp"
#include "kernel/data/materials.hpp"
#include "optics.hpp"

namespace raytrace::RAYTRACE_ISA {

/// The table's layers for glass span this much of (1 - eta) / (1 + eta), either way.
constexpr float albedo_contrast = 0.45F;

/// Rows run along the root of the cosine, which gives grazing views more of them.
RAYTRACE_OUTLINE void measure_facet_albedos(float* table, int layers) {
  constexpr int samples = 128;
  const Vec normal{0, 0, 1};
  for (int cell = 0; cell < layers * albedo_layer_size; cell += lane_count) {
    const int layer = cell / albedo_layer_size;
    const Float cosine =
        max(square(to_float(lane_index() + cell % albedo_cosines) / (albedo_cosines - 1)), 1e-3F);
    const Float roughness = static_cast<float>(cell % albedo_layer_size - cell % albedo_cosines) /
                            (albedo_layer_size - albedo_cosines);
    const float contrast = albedo_contrast * (2 * static_cast<float>(layer - 1) / (albedo_etas - 1) - 1);
    const Float eta = (1 - contrast) / (1 + contrast);
    const Vec view{safe_sqrt(1 - square(cosine)), 0, cosine};
    const Microfacets facets(normal, view, roughness);
    Float sum = 0;
    for (int i = 0; i < samples; ++i) {
      const Float place = static_cast<float>(i) + 0.5F;
      const Vec facet = facets.sample({place / samples, fraction(place * 0.618034F)});
      const Float reflected = facets.unshadowed(reflect(-view, facet).z);
      sum += layer == 0 ? reflected
                        : mix(facets.unshadowed(-refract(-view, facet, eta).z), reflected,
                              fresnel(dot(view, facet), eta));
    }
    store(sum / samples, table + cell);
  }
}

/// Mixes `value_at` the two whole numbers around a place from 0 to 1 along `size` of them.
template <class ValueAt>
RAYTRACE_INLINE Float between(Float place, int size, ValueAt value_at) {
  const Float position = clamp(place, 0, 1) * static_cast<float>(size - 1);
  const Int before = max(min(to_int(position), size - 2), 0);
  return mix(value_at(before), value_at(before + 1), position - to_float(before));
}

RAYTRACE_OUTLINE Float facet_albedo(const float* table, Int layer, Float cosine, Float roughness) {
  return between(roughness, albedo_roughnesses, [&](Int row) {
    return between(safe_sqrt(cosine), albedo_cosines, [&](Int column) {
      return gather(table, layer * albedo_layer_size + row * albedo_cosines + column);
    });
  });
}

RAYTRACE_INLINE Float glass_albedo(const float* table, Float cosine, Float roughness, Float eta) {
  return between(mul_add((1 - eta) / (1 + eta), 0.5F / albedo_contrast, 0.5F), albedo_etas,
                 [&](Int layer) { return facet_albedo(table, layer + 1, cosine, roughness); });
}

}  // namespace raytrace::RAYTRACE_ISA
