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

/// Fills `texture_slots` and `textures`, if any material has a texture.
void compile_textures(const Scene& scene, const Space& space, const TableStore& store,
                      kernel::Materials& tables);

/// One channel as a plain value, all three as such, or all three as a colour, which its alpha may cut out.
enum class ImageUse : std::uint8_t { red, green, blue, alpha, vector, color, cut_color };

kernel::TextureData compile_image(const Bitmap& bitmap, ImageUse use, Storage& storage);

}  // namespace raytrace
