#include "compile.hpp"

#include "compile/lights/small_lamps.hpp"
#include "compile/materials/materials.hpp"
#include "compile/models/assembly.hpp"
#include "compile/models/geometry.hpp"
#include "compile/models/grounds.hpp"
#include "compile/models/objects.hpp"
#include "view.hpp"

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

/// No path can find these lamps.
std::vector<Vec3<float>> places_of_points(const Lamps& lamps) {
  std::vector<Vec3<float>> places;
  for (const LampPiece& piece : lamps.pieces) {
    if (!piece.material) places.push_back(stored(piece.center));
  }
  return places;
}

void find_starting_media(const kernel::Kernel& kernel, const std::vector<Vec3<float>>& lamps,
                         CompiledScene& compiled) {
  kernel::SceneData& data = compiled.data;
  const Vec3<float> origin{0, 0, 0};
  kernel.find_media(data, {&origin, 1}, data.camera.media);
  std::vector<std::int32_t> media(lamps.size() * kernel::max_media);
  const auto find = [&](std::size_t first, std::size_t last) {
    kernel.find_media(data, {lamps.data() + first, static_cast<std::int32_t>(last - first)},
                      media.data() + first * kernel::max_media);
  };
  constexpr std::size_t at_once = 1024;  // fixed, since rays in one packet may change each other's rounding
  in_parallel((lamps.size() + at_once - 1) / at_once,
              [&](std::size_t first, std::size_t last) {
                for (std::size_t i = first; i < last; ++i)
                  find(i * at_once, std::min((i + 1) * at_once, lamps.size()));
              },
              1);
  data.lights.in_dense_media = data.materials.has_dense_media &&
                               std::ranges::any_of(media, [](std::int32_t object) { return object > 0; });
  data.photons.lamp_media = compiled.storage.keep(std::move(media));
}

}  // namespace

static_assert(ImageSettings::max_depth <= kernel::max_depth);

CompiledScene compile(Scene scene, const kernel::Kernel& kernel, TableCache* cache) {
  const ImageSettings& image = scene.image;
  const View view = view_of(scene, image.samples.value_or(16));
  CompiledScene compiled;
  compiled.has_lamps = std::ranges::any_of(scene.materials, &Material::is_lamp);
  compiled.has_catcher = std::ranges::any_of(scene.materials, &Material::catcher);
  if (cache != nullptr) cache->start_scene();
  const TableStore store{compiled.storage, cache, kernel.tree_width};
  kernel::SceneData& data = compiled.data;
  data.camera = view.camera;
  data.depth = image.depth.value_or(image.shading == Shading::path ? 64 : 12);

  const Objects objects = number_objects(scene);
  const std::vector<Ground> grounds = take_grounds(scene, view.space);
  const World world = assemble(scene, grounds, view.space, store);

  const CompiledSky sky = compile_sky(scene, store);
  data.lights.sky = sky.data;
  Lamps lamps = compile_lamps(scene, world, store, data.lights);
  data.lights.small_lamps = store.storage.keep_list(
      small_lamp_tree(std::move(lamps.balls), view.camera, std::ranges::any_of(scene.materials, is_caster)));
  PhotonPlan photons = plan_photons(scene, world, lamps, sky, view.size, store.storage);
  data.photons = photons.sources;
  compiled.photon_targets = std::move(photons.targets);
  data.materials = compile_materials(
      scene, {objects.materials, photons.lamp_materials, view.space, view.size, kernel.measure_facet_albedos},
      store);
  data.tracks_cones = data.lights.has_sun_discs && image.shading != Shading::classic &&
                      std::ranges::any_of(scene.materials, is_caster);
  data.lights.gathering_rays = gathering_rays(scene, data.lights);
  data.least_weight = least_weight(image, data.lights);

  data.geometry = compile_geometry(world, data.materials.texture_slots.size > 0, store);
  store.storage.fill(data.geometry.statements, objects.statements.size(),
                     [&](std::size_t i) { return kernel::IntegerRow<float>{objects.statements[i]}; });
  find_starting_media(kernel, image.shading == Shading::path ? photons.lamp_places : places_of_points(lamps),
                      compiled);
  return compiled;
}

}  // namespace raytrace
