#pragma once

#include "compile/tables/cache.hpp"
#include "compile/tables/space.hpp"
#include "kernel/data/materials.hpp"
#include "raytrace/scene/scene.hpp"

namespace raytrace {

/// `of_object` gives the material of each glass solid.
kernel::Materials compile_materials(const Scene& scene, const std::vector<std::int32_t>& of_object,
                                    const Space& space, const TableStore& store);

/// `is_color` says that 8-bit values are sRGB.
kernel::TextureData compile_image(const Bitmap& bitmap, bool is_color, Storage& storage);

}  // namespace raytrace
