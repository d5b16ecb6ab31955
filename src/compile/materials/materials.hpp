#pragma once

#include "compile/tables/cache.hpp"
#include "compile/tables/space.hpp"
#include "kernel/data/materials.hpp"
#include "raytrace/scene/scene.hpp"

namespace raytrace {

/// What the rest of the scene decides about its materials.
struct MaterialContext {
  const std::vector<std::int32_t>& of_object;  ///< the material of each glass solid
  const std::vector<bool>& photon_lamps;       ///< by material; may be empty
  Space space;
  double view_size;  ///< in scene units
  void (*measure_facet_albedos)(float* table, int layers);
};

kernel::Materials compile_materials(const Scene& scene, const MaterialContext& context,
                                    const TableStore& store);

/// Wavelengths for dispersion to choose among.
std::vector<kernel::Wavelength> visible_spectrum();

/// `is_color` says that 8-bit values are sRGB.
kernel::TextureData compile_image(const Bitmap& bitmap, bool is_color, Storage& storage);

}  // namespace raytrace
