#include <glm/common.hpp>
#include <glm/exponential.hpp>
#include <map>

#include "materials.hpp"

namespace raytrace {
namespace {

/// Compiles each texture when it is first used. An image that serves as colour and as data becomes two.
class TextureList {
 public:
  TextureList(const Scene& scene, const TableStore& store) : scene_(scene), store_(store) {}

  std::int32_t index_of(std::int32_t texture, bool is_color) {
    if (texture == no_texture) return -1;
    const auto [known, is_new] =
        indices_.try_emplace({texture, is_color}, static_cast<std::int32_t>(list_.size()));
    if (is_new) list_.push_back(compiled(scene_.textures[texture], is_color));
    return known->second;
  }

  const kernel::TextureData* finish() { return store_.storage.keep(std::move(list_)); }

 private:
  kernel::TextureData compiled(const Texture& texture, bool is_color) {
    kernel::TextureData data;
    if (texture.pattern == Texture::Pattern::image) {
      const auto [known, is_new] = images_.try_emplace({texture.image.get(), is_color});
      const auto describe = [&](CacheKey& key) {
        key.add_source(texture.image);
        key.add(is_color);
      };
      if (is_new)
        known->second = store_.reuse(describe, [&](const TableStore& own) {
          return compile_image(*texture.image, is_color, own.storage);
        });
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
  const TableStore& store_;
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

}  // namespace

kernel::Materials compile_materials(const Scene& scene, const std::vector<std::int32_t>& of_object,
                                    const Space& space, const TableStore& store) {
  const std::vector<Material>& all = scene.materials;
  kernel::Materials tables;
  const auto some = [&](const auto& test) { return std::any_of(all.begin(), all.end(), test); };
  // A table that no material needs stays empty, and the kernel skips its feature.
  const auto fill_if = [&]<template <class> class Row>(kernel::Table<Row>& table, const auto& needs,
                                                       const auto& row_of) {
    if (some(needs))
      store.storage.fill(table, all.size(), [&](std::size_t i) -> Row<float> { return row_of(all[i]); });
  };
  using M = const Material&;

  fill_if(
      tables.bases, [](M) { return true; }, kernel::BaseRow<float>::of<Material>);
  fill_if(tables.finishes, kernel::FinishRow<float>::needs<Material>, kernel::FinishRow<float>::of<Material>);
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
      [&](M m) -> kernel::VectorRow<float> {
        return {stored(-glm::log(glm::max(glm::dvec3(m.attenuation), 1e-9)) /
                       (m.attenuation_distance * space.scale))};
      });
  fill_if(
      tables.sorts, [](M m) { return sort_of(m) == kernel::intricate_material; },
      [](M m) -> kernel::IntegerRow<float> { return {sort_of(m)}; });
  TextureList textures(scene, store);
  fill_if(
      tables.texture_slots, [](M m) { return m.is_textured(); },
      [&](M m) -> kernel::TextureSlotRow<float> {
        return {textures.index_of(m.color_texture, true), textures.index_of(m.specular_texture, false),
                textures.index_of(m.roughness_texture, false), textures.index_of(m.normal_texture, false),
                1 / m.pattern_size};
      });
  tables.textures = textures.finish();

  store.storage.fill(tables.of_object, of_object.size(),
                     [&](std::size_t i) { return kernel::IntegerRow<float>{of_object[i]}; });
  return tables;
}

}  // namespace raytrace
