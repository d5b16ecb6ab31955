#include <glm/common.hpp>
#include <glm/exponential.hpp>

#include "materials.hpp"
#include "scene/extent.hpp"

namespace raytrace {
namespace {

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
    fill_if(tables_.opacities, &Material::is_cut_out, [](M m) {
      return kernel::OpacityRow<float>{m.opacity, m.opacity_cutoff};
    });
    fill_if(tables_.glows, &Material::glows,
            [](M m) { return kernel::VectorRow<float>{stored(m.glows() ? m.glow : Color(0))}; });
    compile_textures(scene_, context_.space, store_, tables_);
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
           (has_photons ? kernel::photon_lamp : 0) | (is_dense(m) ? kernel::dense_medium : 0) |
           (m.is_cut_out() ? kernel::cut_out : 0);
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
