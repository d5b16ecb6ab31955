#include <glm/common.hpp>
#include <glm/exponential.hpp>
#include <map>

#include "materials.hpp"
#include "scene/extent.hpp"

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

/// For each cloudy material, that of its thickest shape. A plane has none, and takes half the view's size.
std::vector<double> cloudy_thicknesses(const Scene& scene, double view_size) {
  if (std::ranges::none_of(scene.materials, is_cloudy)) return {};
  std::vector<double> thicknesses(scene.materials.size());
  Extents(scene).for_each([&](const Extent& extent) {
    if (!extent.cloudy) return;
    const glm::dmat3& axes = extent.half_axes;
    const double half =
        extent.radius + std::min({glm::length(axes[0]), glm::length(axes[1]), glm::length(axes[2])});
    thicknesses[*extent.cloudy] = std::max(thicknesses[*extent.cloudy], 2 * half);
  });
  std::ranges::replace(thicknesses, 0.0, view_size / 2);
  return thicknesses;
}

/// A table that no material needs stays empty, and the kernel skips its feature.
class MaterialTables {
 public:
  MaterialTables(const Scene& scene, const MaterialContext& context, const TableStore& store)
      : scene_(scene),
        context_(context),
        store_(store),
        thicknesses_(cloudy_thicknesses(scene, context.view_size)) {}

  kernel::Materials compile() {
    fill_if(
        tables_.bases, [](M) { return true; }, kernel::BaseRow<float>::of<Material>);
    fill_if(tables_.finishes, kernel::FinishRow<float>::needs<Material>,
            kernel::FinishRow<float>::of<Material>);
    fill_if(
        tables_.flags, [&](M m) { return flags_of(m) != 0; },
        [&](M m) { return kernel::IntegerRow<float>{flags_of(m)}; });
    fill_if(tables_.intricate, is_intricate, [](M m) { return kernel::IntegerRow<float>{is_intricate(m)}; });
    add_textures();
    add_glass();
    if (scene_.image.shading == Shading::classic) return tables_;
    add_media();
    add_facet_albedos();
    return tables_;
  }

 private:
  using M = const Material&;

  bool some(const auto& test) const { return std::ranges::any_of(scene_.materials, test); }

  void fill_if(auto& table, const auto& needs, const auto& row_of) {
    if (some(needs))
      store_.storage.fill(table, scene_.materials.size(),
                          [&](std::size_t i) { return row_of(scene_.materials[i]); });
  }

  static bool is_intricate(M m) {
    return m.is_textured() ||
           (!m.is_lamp() && m.specular + m.transparent + m.metal + m.coat + m.translucent > 0);
  }
  static bool scatters(M m) { return m.is_glass() && m.scatter_distance > 0; }
  static bool disperses(M m) { return m.is_glass() && m.abbe > 0; }
  bool is_dense(M m) const {
    return is_cloudy(m) && m.scatter_distance < thicknesses_[&m - scene_.materials.data()] / 4;
  }

  std::int32_t flags_of(M m) const {
    const bool has_photons =
        !context_.photon_lamps.empty() && context_.photon_lamps[&m - scene_.materials.data()];
    return (m.hidden ? kernel::hidden_lamp : 0) | (m.catcher && !m.is_lamp() ? kernel::shadow_catcher : 0) |
           (has_photons ? kernel::photon_lamp : 0) | (is_dense(m) ? kernel::dense_medium : 0);
  }

  void add_textures() {
    TextureList textures(scene_, store_);
    fill_if(tables_.texture_slots, &Material::is_textured, [&](M m) -> kernel::TextureSlotRow<float> {
      return {textures.index_of(m.color_texture, true), textures.index_of(m.specular_texture, false),
              textures.index_of(m.roughness_texture, false), textures.index_of(m.normal_texture, false),
              1 / m.pattern_size};
    });
    tables_.textures = textures.finish();
  }

  void add_glass() {
    fill_if(tables_.iors, &Material::is_glass, [](M m) { return kernel::NumberRow<float>{m.ior}; });
    store_.storage.fill(tables_.of_object, context_.of_object.size(),
                        [&](std::size_t i) { return kernel::IntegerRow<float>{context_.of_object[i]}; });
  }

  void add_media() {
    const auto density_of = [&](M m) {
      return scatters(m) ? 1 / (m.scatter_distance * context_.space.scale) : 0;
    };
    fill_if(
        tables_.extinctions, [](M m) { return scatters(m) || (m.is_glass() && m.attenuation != Color(1)); },
        [&](M m) -> kernel::VectorRow<float> {
          return {stored(density_of(m) - glm::log(glm::max(glm::dvec3(m.attenuation), 1e-9)) /
                                             (m.attenuation_distance * context_.space.scale))};
        });
    fill_if(tables_.media, scatters, [&](M m) -> kernel::MediumRow<float> {
      return {static_cast<float>(density_of(m)), stored(m.scatter_color), m.anisotropy};
    });
    tables_.has_dense_media = some([&](M m) { return is_dense(m); });

    // Cauchy's law, with the Abbe number taken between the F and C lines of hydrogen.
    constexpr float shift_between_lines = 1 / (0.4861F * 0.4861F) - 1 / (0.6563F * 0.6563F);
    fill_if(tables_.dispersions, disperses, [](M m) {
      return kernel::NumberRow<float>{disperses(m) ? (m.ior - 1) / m.abbe / shift_between_lines : 0};
    });
    if (tables_.dispersions.size > 0) tables_.spectrum = store_.storage.keep_list(visible_spectrum());
  }

  void add_facet_albedos() {
    if (!some([](M m) { return m.roughness > 0 || m.coat > 0; })) return;
    tables_.has_rough_glass = some([](M m) { return m.roughness > 0 && m.is_glass(); });
    const int layers = tables_.has_rough_glass ? 1 + kernel::albedo_etas : 1;
    const auto describe = [&](CacheKey& key) {
      key.add(layers, reinterpret_cast<std::uintptr_t>(context_.measure_facet_albedos));
    };
    tables_.facet_albedos = store_.reuse(describe, [&](const TableStore& own) {
      float* table = own.storage.keep(BigVector<float>(layers * kernel::albedo_layer_size));
      context_.measure_facet_albedos(table, layers);
      return table;
    });
  }

  const Scene& scene_;
  const MaterialContext& context_;
  const TableStore& store_;
  std::vector<double> thicknesses_;
  kernel::Materials tables_;
};

}  // namespace

kernel::Materials compile_materials(const Scene& scene, const MaterialContext& context,
                                    const TableStore& store) {
  return MaterialTables(scene, context, store).compile();
}

}  // namespace raytrace
