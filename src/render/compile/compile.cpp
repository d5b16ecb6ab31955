#include "raytrace/render/compile/compile.hpp"

#include "raytrace/render/compile/instancing.hpp"
#include "raytrace/render/compile/steps.hpp"

namespace raytrace {
namespace {

/// More samples can afford more roulette: its noise averages out, and weak branches cost less.
float least_weight(Shading shading, int samples) {
  constexpr float for_paths = 0.4F;
  return shading == Shading::path ? for_paths : std::min(0.1F, static_cast<float>(samples) / 400);
}

}  // namespace

CompiledScene compile(Scene scene, const kernel::Kernel& kernel) {
  const ImageSettings& image = scene.image;
  const int samples = image.samples.value_or(16);
  const View view = view_of(scene, samples);
  CompiledScene compiled;
  compiled.data.camera = view.camera;
  compiled.data.depth = image.depth.value_or(image.shading == Shading::path ? 64 : 12);
  compiled.data.least_weight = least_weight(image.shading, samples);
  compiled.data.geometry.unit = static_cast<float>(1 / view.space.scale);

  flatten_instances(scene);
  compile_materials(scene, view.space, compiled);
  compile_sky(scene, compiled);
  const std::vector<Sphere> giants = take_giants(scene.world, view.space);
  Parts world = parts_of(scene.world, view.space, scene.materials);
  compile_lamps(scene, world, giants, kernel.tree_width, compiled);
  compile_geometry(scene, std::move(world), giants, kernel.tree_width, compiled);
  kernel.find_camera_media(compiled.data);
  return compiled;
}

}  // namespace raytrace
