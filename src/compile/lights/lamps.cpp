// Suns and lamps: emitters for `recursive` and `path`, and centres for `classic`.
#include <glm/gtc/constants.hpp>
#include <glm/trigonometric.hpp>
#include <numeric>

#include "glowing_patches.hpp"
#include "light_tree.hpp"
#include "lights.hpp"

namespace raytrace {
namespace {

constexpr double pi = glm::pi<double>();

/// Up to this many emitters, each gets a shadow ray from every surface.
constexpr std::size_t few_emitters = 6;

double brightness(const Color& color) {
  return glm::dot(glm::dvec3(color), glm::dvec3(loaded(kernel::brightness_weights)));
}

class LampList {
 public:
  LampList(const Scene& scene, kernel::Lights& lights) : scene_(scene), lights_(lights) {}

  void add_sun(const Sun& sun) {
    if (sun.light <= 0) return;
    const double half_sine = std::sin(glm::radians(sun.angle / 4));
    suns_.push_back({stored(sun.direction), stored(sun.color * sun.light),
                     static_cast<float>(2 * half_sine * half_sine)});
    lights_.has_sun_discs |= suns_.back().cone > 0;
    classic_.push_back({stored(sun.direction), stored(sun.color), sun.light, 0, true});
  }

  void add_point(const PointLamp& lamp, const Space& space) {
    const glm::vec3 position = space(lamp.position);
    const Color radiance = lamp.color * static_cast<float>(lamp.light * space.scale * space.scale);
    kernel::EmitterShapeRow<float> beam{{}, {}, stored(lamp.direction), 0, 0, -2, 1};
    if (lamp.angle < 360) {
      const double edge = std::cos(glm::radians(lamp.angle / 2));
      beam.cos_edge = static_cast<float>(edge);
      beam.sharpness = static_cast<float>(
          1 / std::max(std::cos(glm::radians(lamp.angle / 2 * (1 - lamp.blend))) - edge, 1e-7));
    }
    add({{stored(position), 0, 0, stored(radiance), kernel::point_emitter}, beam, 0, std::nullopt},
        {position, position}, 4 * pi * brightness(radiance));
    classic_.push_back({stored(position), stored(lamp.color), lamp.light, 0, false, 0, beam.z, beam.cos_edge,
                        beam.sharpness});
  }

  /// `reach` is as `for_each_glowing_patch` gives it.
  void add_patch(const Patch& patch, double reach) {
    const bool is_sphere = patch.form == kernel::sphere_emitter;
    const Bounds bounds = bounds_of(patch);
    const double radius = is_sphere ? glm::length(patch.placement[0]) : glm::length(bounds.half());
    const double margin = (glm::length(bounds.center()) + reach + (is_sphere ? 0 : radius)) *
                              (is_sphere ? 2 : 4) * kernel::surface_margin +
                          (is_sphere ? radius * 2e-4 : 0);
    if (patch.center && is_classic())
      add_center(*patch.center, patch.look, is_sphere ? radius * 1.001 + 2 * margin : 0);
    lights_.need_finding |= !is_sphere || glm::length(bounds.center()) < radius;
    if (patch.form == kernel::unbounded_emitter) lamps_.unbounded_materials.push_back(patch.look.material);
    if (patch.form == kernel::unbounded_emitter || is_classic()) return;

    const Placement& axes = patch.placement;
    const Color radiance = radiance_of(patch.look);
    const double area = area_of(patch);
    add({{stored(axes[3]), static_cast<float>(radius), static_cast<float>(margin), stored(radiance),
          patch.form},
         {stored(axes[0]), stored(axes[1]), stored(axes[2]), static_cast<float>(patch.top_radius), 0, 0, 0},
         is_sphere ? 0 : patch.look.object,
         patch.look.material},
        is_sphere ? Bounds{axes[3] - radius, axes[3] + radius} : bounds, area * brightness(radiance));
    if (!scene_.image.samples)
      lamps_.balls.push_back({stored(bounds.center()), static_cast<float>(radius),
                              static_cast<float>(area / 4),
                              static_cast<float>(area / 4 * brightness(radiance))});
    if (is_sphere) return;
    areas_.resize(scene_.object_count + 1);
    areas_[patch.look.object] += static_cast<float>(area);
  }

  Lamps finish(const TableStore& store) {
    kernel::Lights& lights = lights_;
    Storage& storage = store.storage;

    lights.suns = storage.keep_list(std::move(suns_));
    if (is_classic()) {
      lights.classic = storage.keep_list(std::move(classic_));
      return {};
    }
    BigVector<std::uint32_t> order(emitters_.size());
    std::iota(order.begin(), order.end(), 0);
    if (emitters_.size() > few_emitters) order = compile_light_tree(bounds_, store, lights);
    storage.fill(lights.emitters, order.size(), [&](std::size_t row) { return emitters_[order[row]].row; });
    storage.fill(lights.emitter_shapes, order.size(), [&](std::size_t row) {
      Emitter& emitter = emitters_[order[row]];
      if (emitter.object != 0) emitter.shape.lamp_area = areas_[emitter.object];
      return emitter.shape;
    });
    storage.fill(lights.areas, areas_.size(),
                 [&](std::size_t object) { return kernel::NumberRow<float>{areas_[object]}; });
    if (scene_.image.shading == Shading::path || std::ranges::any_of(scene_.materials, is_cloudy)) {
      for (const std::uint32_t index : order)
        lamps_.pieces.push_back(piece_of(emitters_[index], bounds_[index]));
    }
    return std::move(lamps_);
  }

 private:
  struct Emitter {
    kernel::EmitterRow<float> row;
    kernel::EmitterShapeRow<float> shape;
    std::uint32_t object;  ///< zero if it needs no area
    std::optional<std::uint32_t> material;
  };

  static LampPiece piece_of(const Emitter& emitter, const LightBounds& bounds) {
    const float radius = emitter.row.radius;
    return {(bounds.low + bounds.high) / 2.0F,
            radius,
            emitter.object != 0 ? emitter.shape.lamp_area : static_cast<float>(4 * pi * radius * radius),
            bounds.power * std::min((1 - bounds.cos_edge) / 2, 1.0F),
            emitter.material,
            bounds.beam,
            bounds.cos_edge};
  }

  bool is_classic() const { return scene_.image.shading == Shading::classic; }
  const Material& material(const Look& look) const { return scene_.materials[look.material]; }
  Color radiance_of(const Look& look) const { return material(look).color * material(look).light; }

  void add(const Emitter& emitter, const Bounds& bounds, double power) {
    if (is_classic() || !(power > 0)) return;
    emitters_.push_back(emitter);
    bounds_.push_back({bounds.low, bounds.high, power, loaded(emitter.shape.z),
                       emitter.row.form == kernel::point_emitter ? emitter.shape.cos_edge : -2});
  }

  void add_center(const glm::dvec3& center, const Look& look, double radius) {
    classic_.push_back({stored(center), stored(material(look).color), material(look).light,
                        static_cast<std::int32_t>(look.object), false, static_cast<float>(radius)});
  }

  const Scene& scene_;
  kernel::Lights& lights_;
  std::vector<kernel::SunData> suns_;
  std::vector<kernel::ClassicLamp> classic_;
  std::vector<Emitter> emitters_;
  std::vector<LightBounds> bounds_;
  Lamps lamps_;
  std::vector<float> areas_;
};

/// Whether an instance in it turns its copy into a lamp.
bool makes_lamps(const Group& group, const Scene& scene) {
  return std::ranges::any_of(group.instances, [&](const Instance& instance) {
    return instance.material && scene.materials[*instance.material].is_lamp();
  });
}

}  // namespace

Lamps compile_lamps(const Scene& scene, const World& world, const TableStore& store, kernel::Lights& lights) {
  LampList list(scene, lights);
  for (const Sun& sun : scene.suns) list.add_sun(sun);
  for (const PointLamp& lamp : scene.point_lamps) list.add_point(lamp, world.top.contents.space);
  for_each_glowing_patch(world, scene.materials,
                         [&](const Patch& patch, double reach) { list.add_patch(patch, reach); });
  lights.textured = std::ranges::any_of(scene.materials, [](const Material& material) {
    return material.is_lamp() &&
           (material.color_texture != no_texture || material.vertex_colors || material.is_cut_out());
  });
  const auto glows = [&](const kernel::LookRow<float>& part) {
    return scene.materials[part.material].is_lamp();
  };
  const bool instances_glow =
      std::ranges::any_of(scene.groups, [&](const Group& group) { return makes_lamps(group, scene); }) ||
      makes_lamps(scene.world, scene);
  lights.trimmed = std::ranges::any_of(world.models, [&](const Model& model) {
    return model.solid.nodes != nullptr && (instances_glow || std::ranges::any_of(model.parts, glows));
  });
  lights.textured |= lights.trimmed;
  lights.need_finding |= std::ranges::any_of(scene.materials, &Material::glows);
  return list.finish(store);
}

}  // namespace raytrace
