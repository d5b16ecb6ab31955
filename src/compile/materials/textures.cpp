// Which texture each value of a material has.
#include <cmath>
#include <map>

#include "materials.hpp"

namespace raytrace {
namespace {

/// Compiles each texture when it is first used. An image that serves in two ways becomes two.
class TextureList {
 public:
  TextureList(const Scene& scene, const TableStore& store) : scene_(scene), store_(store) {}

  std::int32_t index_of(std::int32_t texture, ImageUse use) {
    if (texture == no_texture) return -1;
    const auto [known, is_new] =
        indices_.try_emplace({texture, use}, static_cast<std::int32_t>(list_.size()));
    if (is_new) list_.push_back(compiled(scene_.textures[texture], use));
    return known->second;
  }

  std::int32_t color(std::int32_t texture, std::int32_t opacity) {
    const auto image_of = [&](std::int32_t index) {
      return index == no_texture ? nullptr : scene_.textures[index].image.get();
    };
    const Bitmap* image = image_of(texture);
    return index_of(texture, image != nullptr && image == image_of(opacity) && !image->alpha.empty()
                                 ? ImageUse::cut_color
                                 : ImageUse::color);
  }

  /// For a value of one number.
  std::int32_t share(std::int32_t texture, bool prefers_alpha = false) {
    if (texture == no_texture) return -1;
    const Texture& source = scene_.textures[texture];
    const bool takes_alpha = prefers_alpha && source.image && !source.image->alpha.empty();
    const ImageUse by_channel[] = {takes_alpha ? ImageUse::alpha : ImageUse::green, ImageUse::red,
                                   ImageUse::blue, ImageUse::alpha};
    return index_of(texture, by_channel[static_cast<int>(source.channel)]);
  }

  const kernel::TextureData* finish() { return store_.storage.keep(std::move(list_)); }

 private:
  const kernel::TextureData& texels_of(const std::shared_ptr<const Bitmap>& image, ImageUse use) {
    const auto [known, is_new] = images_.try_emplace({image.get(), use});
    const auto describe = [&](CacheKey& key) {
      key.add_source(image);
      key.add(use);
    };
    if (is_new)
      known->second = store_.reuse(
          describe, [&](const TableStore& own) { return compile_image(*image, use, own.storage); });
    return known->second;
  }

  kernel::TextureData compiled(const Texture& texture, ImageUse use) {
    kernel::TextureData data;
    if (texture.pattern == Texture::Pattern::image) data = texels_of(texture.image, use);
    static_assert(static_cast<int>(Texture::Pattern::image) == static_cast<int>(kernel::Pattern::image));
    static_assert(static_cast<int>(Texture::Wrap::mirror) == static_cast<int>(kernel::Wrap::mirror));
    data.pattern = static_cast<kernel::Pattern>(texture.pattern);
    data.first = stored(texture.first);
    data.second = stored(texture.second);
    data.scale_u = texture.scale.x * std::cos(texture.rotation);
    data.scale_v = texture.scale.y * std::cos(texture.rotation);
    data.v_into_u = -texture.scale.y * std::sin(texture.rotation);
    data.u_into_v = texture.scale.x * std::sin(texture.rotation);
    data.offset_u = texture.offset.x;
    data.offset_v = texture.offset.y;
    data.line_width = texture.line_width;
    data.wrap_u = static_cast<kernel::Wrap>(texture.wrap[0]);
    data.wrap_v = static_cast<kernel::Wrap>(texture.wrap[1]);
    data.is_blocky = texture.is_blocky;
    data.uses_second_uvs = texture.uses_second_uvs;
    return data;
  }

  const Scene& scene_;
  const TableStore& store_;
  std::vector<kernel::TextureData> list_;
  std::map<std::pair<std::int32_t, ImageUse>, std::int32_t> indices_;
  std::map<std::pair<const Bitmap*, ImageUse>, kernel::TextureData> images_;
};

std::int32_t uses_of(const Material& material) {
  Material shading = material;  // glow and opacity are looked up apart
  shading.glow_texture = shading.opacity_texture = no_texture;
  shading.vertex_alpha = false;
  return (shading.is_textured() ? kernel::shades : 0) |
         (material.vertex_colors ? kernel::colors_from_vertices : 0) |
         (material.vertex_alpha ? kernel::alpha_from_vertices : 0);
}

}  // namespace

void compile_textures(const Scene& scene, const Space& space, const TableStore& store,
                      kernel::Materials& tables) {
  if (std::ranges::none_of(scene.materials, &Material::is_textured)) return;
  TextureList list(scene, store);
  store.storage.fill(tables.texture_slots, scene.materials.size(),
                     [&](std::size_t i) -> kernel::TextureSlotRow<float> {
                       const Material& m = scene.materials[i];
                       return {.color = list.color(m.color_texture, m.opacity_texture),
                               .specular = list.share(m.specular_texture),
                               .roughness = list.share(m.roughness_texture),
                               .normal = list.index_of(m.normal_texture, ImageUse::vector),
                               .metal = list.share(m.metal_texture),
                               .coat = list.share(m.coat_texture),
                               .coat_roughness = list.share(m.coat_roughness_texture),
                               .transparent = list.share(m.transparent_texture),
                               .bump = list.share(m.bump_texture),
                               .glow = list.color(m.glow_texture, m.opacity_texture),
                               .opacity = list.share(m.opacity_texture, true),
                               .uses = uses_of(m),
                               .place_scale = 1 / m.pattern_size,
                               .normal_strength = m.normal_strength,
                               .bump_height = static_cast<float>(m.bump * m.pattern_size * space.scale)};
                     });
  tables.textures = list.finish();
}

}  // namespace raytrace
