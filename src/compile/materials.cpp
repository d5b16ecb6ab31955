#include <glm/exponential.hpp>
#include <map>

#include "steps.hpp"

namespace raytrace {
namespace {

/// Compiles each texture when it is first used. An image that serves as colour and as data becomes two.
class TextureList {
 public:
  TextureList(const Scene& scene, Storage& storage) : scene_(scene), storage_(storage) {}

  std::int32_t index_of(std::int32_t texture, bool is_color) {
    if (texture == no_texture) return -1;
    const auto [known, is_new] =
        indices_.try_emplace({texture, is_color}, static_cast<std::int32_t>(list_.size()));
    if (is_new) list_.push_back(compiled(scene_.textures[texture], is_color));
    return known->second;
  }

  const kernel::TextureData* finish() { return storage_.keep(std::move(list_)); }

 private:
  kernel::TextureData compiled(const Texture& texture, bool is_color) {
    kernel::TextureData data;
    if (texture.pattern == Texture::Pattern::image) {
      const auto [known, is_new] = images_.try_emplace({texture.image.get(), is_color});
      if (is_new) known->second = compile_image(*texture.image, is_color, storage_);
      data = known->second;
    } else {
      data.first = stored(texture.first);
      data.second = stored(texture.second);
    }
    static_assert(static_cast<int>(Texture::Pattern::image) == static_cast<int>(kernel::Pattern::image));
    data.pattern = static_cast<kernel::Pattern>(texture.pattern);
    data.scale_u = texture.scale.x;
    data.scale_v = texture.scale.y;
    data.offset_u = texture.offset.x;
    data.offset_v = texture.offset.y;
    data.line_width = texture.line_width;
    return data;
  }

  const Scene& scene_;
  Storage& storage_;
  std::vector<kernel::TextureData> list_;
  std::map<std::pair<std::int32_t, bool>, std::int32_t> indices_;
  std::map<std::pair<const Bitmap*, bool>, kernel::TextureData> images_;
};

kernel::MaterialSort sort_of(const Material& material) {
  if (material.is_textured()) return kernel::intricate_material;
  if (material.is_lamp()) return kernel::plain_lamp;
  const bool is_matte = material.specular + material.transparent + material.metal + material.coat == 0;
  return is_matte ? kernel::plain_matte : kernel::intricate_material;
}

std::vector<std::int32_t> materials_by_object(const Scene& scene, const Copies& copies) {
  std::vector<std::int32_t> materials(scene.object_count + 1);
  const auto note = [&](const Look& look) {
    materials[look.object] = static_cast<std::int32_t>(look.material);
  };
  for (const Plane& plane : scene.planes) note(plane.look);
  for_each_look(scene.world, note);
  std::ranges::for_each(copies.glass, note);
  return materials;
}

}  // namespace

void compile_materials(const Scene& scene, const Copies& copies, const Space& space,
                       CompiledScene& compiled) {
  const std::vector<Material>& all = scene.materials;
  kernel::Materials& tables = compiled.data.materials;
  const auto some = [&](const auto& test) { return std::any_of(all.begin(), all.end(), test); };
  // A table that no material needs stays empty, and the kernel skips its feature.
  const auto fill_if = [&]<template <class> class Row>(kernel::Table<Row>& table, const auto& needs,
                                                       const auto& row_of) {
    if (some(needs))
      compiled.storage.fill(table, all.size(), [&](std::size_t i) -> Row<float> { return row_of(all[i]); });
  };
  using M = const Material&;

  fill_if(
      tables.bases, [](M) { return true; },
      [](M m) -> kernel::BaseRow<float> {
        return {stored(m.color), m.light, m.specular, m.is_glass() ? m.transparent : 0};
      });
  fill_if(
      tables.finishes, [](M m) { return m.roughness > 0 || m.metal > 0 || m.coat > 0; },
      [](M m) -> kernel::FinishRow<float> {
        return {m.roughness, m.metal, m.coat, m.coat_roughness};
      });
  fill_if(
      tables.flags, [](M m) { return m.hidden || m.catcher; },
      [](M m) -> kernel::IntegerRow<float> {
        return {(m.hidden ? kernel::hidden_lamp : 0) |
                (m.catcher && !m.is_lamp() ? kernel::shadow_catcher : 0)};
      });
  fill_if(
      tables.iors, [](M m) { return m.is_glass(); }, [](M m) -> kernel::NumberRow<float> { return {m.ior}; });
  fill_if(
      tables.absorptions,
      [&](M m) {
        return scene.image.shading != Shading::classic && m.is_glass() && m.attenuation != Color(1);
      },
      [&](M m) -> kernel::ColorRow<float> {
        return {stored(-glm::log(glm::max(glm::dvec3(m.attenuation), 1e-9)) /
                       (m.attenuation_distance * space.scale))};
      });
  fill_if(
      tables.sorts, [](M m) { return sort_of(m) == kernel::intricate_material; },
      [](M m) -> kernel::IntegerRow<float> { return {sort_of(m)}; });
  TextureList textures(scene, compiled.storage);
  fill_if(
      tables.texture_slots, [](M m) { return m.is_textured(); },
      [&](M m) -> kernel::TextureSlotRow<float> {
        return {textures.index_of(m.color_texture, true), textures.index_of(m.specular_texture, false),
                textures.index_of(m.roughness_texture, false), textures.index_of(m.normal_texture, false),
                1 / m.pattern_size};
      });
  tables.textures = textures.finish();

  if (tables.iors.size > 0) {
    const std::vector<std::int32_t> by_object = materials_by_object(scene, copies);
    compiled.storage.fill(tables.of_object, by_object.size(),
                          [&](std::size_t i) { return kernel::IntegerRow<float>{by_object[i]}; });
  }
  compiled.has_lamps = some([](M m) { return m.is_lamp(); });
  compiled.has_catcher = some([](M m) { return m.catcher; });
  compiled.data.lights.textured = some([](M m) { return m.is_lamp() && m.color_texture != no_texture; });
}

}  // namespace raytrace
