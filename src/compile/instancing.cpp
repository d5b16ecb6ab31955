#include "instancing.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <optional>

#include "raytrace/base/error.hpp"
#include "scene/extent.hpp"

namespace raytrace {
namespace {

double piece_count(const Group& group) {
  auto count = static_cast<double>(group.spheres.size() + group.shapes.size());
  for (const PlacedMesh& placed : group.meshes) count += static_cast<double>(placed.mesh->triangles.size());
  return count;
}

/// The factor by which a placement scales all lengths, or zero if it distorts them.
double even_scale(const Placement& placement) {
  const glm::dmat3 axes(placement);
  const glm::dmat3 products = glm::transpose(axes) * axes;
  const glm::dmat3 error = products - glm::dmat3(products[0][0]);
  const double distortion = glm::length(error[0]) + glm::length(error[1]) + glm::length(error[2]);
  return distortion < 1e-9 * products[0][0] ? std::sqrt(products[0][0]) : 0;
}

class Flattener {
 public:
  explicit Flattener(Scene& scene) : scene_(scene), plain_count_(scene.groups.size()), glass_(plain_count_) {}

  Copies run() {
    std::vector<Instance> instances;
    instances.swap(scene_.world.instances);
    if (instances.empty()) return {};
    set_lamps_apart();
    for (std::size_t i = 0; i < plain_count_; ++i) list_glass(i);
    check_limits(instances);

    std::vector<std::uint32_t> numbers{0};
    auto instance = instances.begin();
    copies_.statements.push_back(0);
    for (std::uint32_t object = 1; object <= scene_.object_count; ++object) {
      numbers.push_back(new_objects(object, 1));
      if (instance != instances.end() && instance->object == object) expand(*instance++, numbers.back());
    }
    scene_.object_count = static_cast<std::uint32_t>(copies_.statements.size() - 1);
    for_each_look(scene_.world, [&](Look& look) { look.object = numbers[look.object]; });
    for (Plane& plane : scene_.planes) plane.look.object = numbers[plane.look.object];
    add_lamps_to_world();
    if (numbers.size() == copies_.statements.size()) copies_.statements.clear();
    return std::move(copies_);
  }

 private:
  bool is_lamp(std::uint32_t material) const { return scene_.materials[material].is_lamp(); }

  /// Returns the first.
  std::uint32_t new_objects(std::uint32_t statement, std::size_t count) {
    copies_.statements.insert(copies_.statements.end(), count, static_cast<std::int32_t>(statement));
    return static_cast<std::uint32_t>(copies_.statements.size() - count);
  }

  void list_glass(std::size_t group) {
    for_each_look(scene_.groups[group], [&](const Look& look) {
      if (scene_.materials[look.material].is_glass()) glass_[group].push_back(look);
    });
    std::ranges::sort(glass_[group], {}, &Look::object);
  }

  std::size_t glass_span(std::size_t group) const {
    return glass_[group].empty() ? 0 : glass_[group].back().object - glass_[group].front().object + 1;
  }

  /// Group i's lamps move to group `lamps_of(i)`.
  void set_lamps_apart() {
    scene_.groups.resize(2 * plain_count_);
    const auto move_if = [](auto& from, auto& to, const auto& test) {
      std::copy_if(from.begin(), from.end(), std::back_inserter(to), test);
      std::erase_if(from, test);
    };
    const auto shape_glows = [&](const auto& shape) { return is_lamp(shape.look.material); };
    for (std::size_t i = 0; i < plain_count_; ++i) {
      Group& group = scene_.groups[i];
      Group& lamps = scene_.groups[lamps_of(i)];
      move_if(group.spheres, lamps.spheres, shape_glows);
      move_if(group.shapes, lamps.shapes, shape_glows);
      move_if(group.meshes, lamps.meshes,
              [&](const PlacedMesh& placed) { return is_lamp(placed.looks[0].material); });
    }
  }

  std::uint32_t lamps_of(std::size_t group) const { return static_cast<std::uint32_t>(plain_count_ + group); }

  struct Cost {
    double pieces = 0, lamp_pieces = 0, glass = 0;
  };

  Cost cost_of(const std::vector<Instance>& instances, std::vector<std::optional<Cost>>& known) const {
    Cost sum;
    for (const Instance& instance : instances) {
      const std::uint32_t group = instance.group;
      if (!known[group]) {
        const Cost nested = cost_of(scene_.groups[group].instances, known);
        const double lamps = piece_count(scene_.groups[lamps_of(group)]);
        known[group] = {nested.pieces + piece_count(scene_.groups[group]) + lamps, nested.lamp_pieces + lamps,
                        nested.glass + static_cast<double>(glass_span(group))};
      }
      sum.pieces += known[group]->pieces;
      if (instance.material && is_lamp(*instance.material)) sum.lamp_pieces += known[group]->pieces;
      if (instance.material) continue;
      sum.lamp_pieces += known[group]->lamp_pieces;
      sum.glass += known[group]->glass;
    }
    return sum;
  }

  /// Nesting multiplies, so a short scene can ask for more than any memory holds.
  void check_limits(const std::vector<Instance>& instances) const {
    std::vector<std::optional<Cost>> known(plain_count_);
    const Cost cost = cost_of(instances, known);
    const auto check = [](double count, double limit, const char* what) {
      if (count > limit)
        throw Error(fmt::format("instances hold {:.0f} {}; the limit is {:.0f}", count, what, limit));
    };
    check(cost.lamp_pieces, max_instanced_lamp_pieces, "glowing shapes and triangles");
    check(cost.glass, max_instanced_glass, "glass shapes and shapes written between them");
  }

  /// `instance.object` is the number of the outermost statement, and `number` its new one.
  void expand(const Instance& instance, std::uint32_t number) {
    const std::vector<Look>& glass = glass_[instance.group];
    bool own_added = false;
    for (const Instance& inner : scene_.groups[instance.group].instances) {
      if (!own_added && !glass.empty() && glass.front().object < inner.object) {
        add_own_shapes(instance, number);
        own_added = true;
      }
      expand({inner.group, compose(instance.placement, inner.placement), instance.object,
              instance.material ? instance.material : inner.material},
             number);
    }
    if (!own_added) add_own_shapes(instance, number);
  }

  void add_own_shapes(const Instance& instance, std::uint32_t number) {
    for (const std::uint32_t part : {instance.group, lamps_of(instance.group)}) {
      if (piece_count(scene_.groups[part]) == 0) continue;
      if (instance.material ? is_lamp(*instance.material) : part != instance.group) {
        copy_lamps(scene_.groups[part], instance);
        continue;
      }
      std::int32_t shift = 0;
      if (instance.material && scene_.materials[*instance.material].is_glass()) {
        number = new_objects(instance.object, 1);
        copies_.glass.push_back({*instance.material, number});
      } else if (!instance.material && !glass_[part].empty()) {
        shift = static_cast<std::int32_t>(new_objects(instance.object, glass_span(part)) -
                                          glass_[part].front().object);
        for (const Look& look : glass_[part]) copies_.glass.push_back({look.material, look.object + shift});
      }
      scene_.world.instances.push_back({part, instance.placement, number, instance.material});
      copies_.shifts.push_back(shift);
    }
  }

  void add_lamps_to_world() {
    const auto append = [](auto& to, const auto& from) { to.insert(to.end(), from.begin(), from.end()); };
    append(scene_.world.spheres, lamps_.spheres);
    append(scene_.world.shapes, lamps_.shapes);
    append(scene_.world.meshes, lamps_.meshes);
  }

  void copy_lamps(const Group& group, const Instance& instance) {
    const auto restyled = [&](Look look) {
      return Look{instance.material.value_or(look.material), new_objects(instance.object, 1)};
    };
    const double scale = even_scale(instance.placement);
    for (const Sphere& sphere : group.spheres) {
      const Look look = restyled(sphere.look);
      const double r = sphere.radius;
      if (scale > 0 && scene_.materials[look.material].color_texture == no_texture) {
        lamps_.spheres.push_back({place(instance.placement, sphere.center), r * scale, look});
      } else {
        const Placement upright({r, 0, 0}, {0, 0, -r}, {0, r, 0}, sphere.center);
        lamps_.shapes.push_back({Shape::Form::ball, compose(instance.placement, upright), 1, look});
      }
    }
    for (const Shape& shape : group.shapes) {
      lamps_.shapes.push_back(
          {shape.form, compose(instance.placement, shape.placement), shape.top_radius, restyled(shape.look)});
    }
    for (PlacedMesh placed : group.meshes) {
      placed.placement = compose(instance.placement, placed.placement);
      for (Look& look : placed.looks) look = restyled(look);
      lamps_.meshes.push_back(std::move(placed));
    }
  }

  Scene& scene_;
  std::size_t plain_count_;
  std::vector<std::vector<Look>> glass_;  ///< of each group, in order
  Group lamps_;
  Copies copies_;
};

}  // namespace

Copies flatten_instances(Scene& scene) { return Flattener(scene).run(); }

}  // namespace raytrace
