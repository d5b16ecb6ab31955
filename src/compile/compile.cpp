#include "compile.hpp"

#include "instancing.hpp"
#include "steps.hpp"

namespace raytrace {
namespace {

float least_weight(const ImageSettings& image, const kernel::Lights& lights) {
  // A quarter of an 8-bit level, so that a pile of glass cannot branch without end.
  if (image.shading == Shading::classic) return 1.0F / 1024;
  // Only bounces find a sky without a map, so ending them early loses direct light, not just indirect.
  if (image.shading == Shading::path) return lights.sky.shines ? 0.11F : 0.33F;
  // More samples can afford more roulette, since its noise averages out.
  constexpr float most = 0.1F;
  if (image.samples) return std::min(most, static_cast<float>(*image.samples) / 400);
  // A weak branch is noisy only if it can find something very bright.
  return lights.emitters.size > 0 || lights.sky.map.width > 0 ? 0.04F : most;
}

/// Where the sky gives much of the light it gives most of the noise, and another ray to it costs less than
/// another sample.
int gathering_rays(const Scene& scene, const kernel::Lights& lights) {
  if (!scene.sky || scene.sky->map || lights.emitters.size > 0 || lights.need_finding) return 1;
  float sunlight = 0;
  for (const Sun& sun : scene.suns) sunlight += sun.light * sun.color.g;
  const float skylight = (scene.sky->zenith.g + scene.sky->horizon.g) / 2;
  return sunlight == 0 ? 4 : skylight > sunlight / 4 ? 2 : 1;
}

}  // namespace

CompiledScene compile(Scene scene, const kernel::Kernel& kernel, float most_caustic_radiance) {
  const ImageSettings& image = scene.image;
  const View view = view_of(scene, image.samples.value_or(16));
  CompiledScene compiled;
  compiled.data.camera = view.camera;
  compiled.data.depth = image.depth.value_or(image.shading == Shading::path ? 64 : 12);

  compiled.data.geometry.unit = static_cast<float>(1 / view.space.scale);

  share_meshes(scene);
  const Copies copies = flatten_instances(scene);
  compile_materials(scene, copies, view.space, compiled);
  compile_sky(scene, compiled);

  compile_halos(scene, view.space, most_caustic_radiance, compiled);

  const std::vector<Sphere> giants = take_giants(scene, view.space);
  Parts world = parts_of(scene.world, view.space, glm::dvec3(0), scene.materials, compiled.has_glass());
  compile_lamps(scene, world, giants, kernel.tree_width, compiled);
  compile_casters(scene, view.space, compiled);

  compiled.data.least_weight = least_weight(image, compiled.data.lights);
  compiled.data.lights.gathering_rays = gathering_rays(scene, compiled.data.lights);
  compile_geometry(scene, copies, std::move(world), giants, kernel.tree_width, compiled);
  kernel.find_camera_media(compiled.data);
  return compiled;
}

}  // namespace raytrace
