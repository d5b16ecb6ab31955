// The steps of `compile`, in their order.
#pragma once

#include "compile.hpp"
#include "instancing.hpp"
#include "parts.hpp"

namespace raytrace {

/// Takes the spheres that serve as ground out of the world.
std::vector<Sphere> take_giants(Scene& scene, const Space& space);

void compile_materials(const Scene& scene, const Copies& copies, const Space& space, CompiledScene& compiled);
void compile_sky(const Scene& scene, CompiledScene& compiled);
void compile_lamps(const Scene& scene, const Parts& world, const std::vector<Sphere>& giants, int tree_width,
                   CompiledScene& compiled);
void compile_casters(const Scene& scene, const Space& space, CompiledScene& compiled);
void compile_halos(const Scene& scene, const Space& space, float most_radiance, CompiledScene& compiled);
void compile_geometry(const Scene& scene, const Copies& copies, Parts world,
                      const std::vector<Sphere>& giants, int tree_width, CompiledScene& compiled);

/// `is_color` says that 8-bit values are sRGB.
kernel::TextureData compile_image(const Bitmap& bitmap, bool is_color, Storage& storage);

/// An emitter as the light tree sees it.
struct Glow {
  glm::vec3 low, high;
  double power;  ///< for a spot, as if it shone all around
  glm::vec3 beam;
  float cos_edge;
};

/// Returns the order in which the tree wants the emitters.
BigVector<std::uint32_t> compile_light_tree(const std::vector<Glow>& glows, int tree_width,
                                            CompiledScene& compiled);

}  // namespace raytrace
