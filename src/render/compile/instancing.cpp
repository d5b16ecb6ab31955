#include "raytrace/render/compile/instancing.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "raytrace/base/error.hpp"
#include "raytrace/scene/extent.hpp"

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
  explicit Flattener(Scene& scene) : scene_(scene), defined_(scene.groups.size()) {}

  void run() {
    share_repeated_meshes();
    set_lamps_apart();
    std::vector<Instance> instances;
    instances.swap(scene_.world.instances);
    check_limits(instances);
    for (const Instance& instance : instances) expand(instance);
    for (Group& group : scene_.groups) group.instances.clear();
  }

 private:
  bool is_lamp(std::uint32_t material) const { return scene_.materials[material].is_lamp(); }

  bool glows(const PlacedMesh& placed) const {
    return std::any_of(placed.looks.begin(), placed.looks.end(),
                       [&](Look look) { return is_lamp(look.material); });
  }

  Group& group_or_world(std::size_t index) { return index < defined_ ? scene_.groups[index] : scene_.world; }

  void share_repeated_meshes() {
    constexpr std::size_t worth_sharing = 64;
    std::map<const Mesh*, int> uses;
    for (std::size_t i = 0; i <= defined_; ++i) {
      for (const PlacedMesh& placed : group_or_world(i).meshes) ++uses[placed.mesh.get()];
    }
    // An instance can give all of a mesh another material, but not each of its parts.
    std::map<std::pair<const Mesh*, std::vector<std::uint32_t>>, std::uint32_t> shared;
    std::vector<Group> added;
    for (std::size_t i = 0; i <= defined_; ++i) {
      Group& group = group_or_world(i);
      std::erase_if(group.meshes, [&](const PlacedMesh& placed) {
        if (uses[placed.mesh.get()] < 2 || placed.mesh->triangles.size() < worth_sharing || glows(placed))
          return false;
        Instance instance{0, placed.placement, placed.looks[0].object, std::nullopt};
        std::vector<std::uint32_t> materials;
        if (placed.looks.size() == 1) {
          instance.material = placed.looks[0].material;
        } else {
          for (const Look& look : placed.looks) materials.push_back(look.material);
        }
        const auto [known, is_new] =
            shared.try_emplace({placed.mesh.get(), materials}, defined_ + added.size());
        if (is_new) added.emplace_back().meshes.push_back({placed.mesh, Placement(1), placed.looks});
        instance.group = known->second;
        group.instances.push_back(instance);
        return true;
      });
    }
    std::move(added.begin(), added.end(), std::back_inserter(scene_.groups));
  }

  /// Group i's lamps move to group `lamps_of(i)`.
  void set_lamps_apart() {
    plain_count_ = scene_.groups.size();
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
      move_if(group.meshes, lamps.meshes, [&](const PlacedMesh& placed) { return glows(placed); });
    }
  }

  std::uint32_t lamps_of(std::size_t group) const { return static_cast<std::uint32_t>(plain_count_ + group); }

  /// Nesting multiplies, so a short scene can ask for more than any memory holds.
  void check_limits(const std::vector<Instance>& instances) const {
    struct Cost {
      double pieces = 0, lamp_pieces = 0;
    };
    std::vector<Cost> costs(plain_count_);
    const auto add = [&](Cost& sum, const std::vector<Instance>& children) {
      for (const Instance& child : children) {
        const Cost& cost = costs[child.group];
        sum.pieces += cost.pieces;
        sum.lamp_pieces += !child.material ? cost.lamp_pieces : is_lamp(*child.material) ? cost.pieces : 0;
      }
    };
    for (std::size_t i = 0; i < plain_count_; ++i) {
      costs[i].lamp_pieces = piece_count(scene_.groups[lamps_of(i)]);
      costs[i].pieces = piece_count(scene_.groups[i]) + costs[i].lamp_pieces;
    }
    for (std::size_t i = 0; i < defined_; ++i) add(costs[i], scene_.groups[i].instances);
    Cost total;
    add(total, instances);
    if (total.lamp_pieces > max_instanced_lamp_pieces) {
      throw Error(fmt::format("instances hold {:.0f} glowing shapes and triangles; the limit is {:.0f}",
                              total.lamp_pieces, max_instanced_lamp_pieces));
    }
  }

  void expand(const Instance& outermost) {
    std::vector<Instance> waiting{outermost};
    while (!waiting.empty()) {
      const Instance instance = waiting.back();
      waiting.pop_back();
      for (const Instance& inner : scene_.groups[instance.group].instances) {
        waiting.push_back({inner.group, compose(instance.placement, inner.placement), instance.object,
                           instance.material ? instance.material : inner.material});
      }
      for (const std::uint32_t part : {instance.group, lamps_of(instance.group)}) {
        if (piece_count(scene_.groups[part]) == 0) continue;
        if (instance.material ? is_lamp(*instance.material) : part != instance.group) {
          copy_to_world(scene_.groups[part], instance);
        } else {
          scene_.world.instances.push_back({part, instance.placement, instance.object, instance.material});
        }
      }
    }
  }

  void copy_to_world(const Group& group, const Instance& instance) {
    Group& world = scene_.world;
    const auto restyled = [&](Look look) {
      return instance.material ? Look{*instance.material, instance.object} : look;
    };
    const double scale = even_scale(instance.placement);
    for (const Sphere& sphere : group.spheres) {
      const Look look = restyled(sphere.look);
      const double r = sphere.radius;
      if (scale > 0 && scene_.materials[look.material].color_texture == no_texture) {
        world.spheres.push_back({place(instance.placement, sphere.center), r * scale, look});
      } else {
        const Placement upright({r, 0, 0}, {0, 0, -r}, {0, r, 0}, sphere.center);
        world.shapes.push_back({Shape::Form::ball, compose(instance.placement, upright), 1, look});
      }
    }
    for (const Shape& shape : group.shapes) {
      world.shapes.push_back(
          {shape.form, compose(instance.placement, shape.placement), shape.top_radius, restyled(shape.look)});
    }
    for (PlacedMesh placed : group.meshes) {
      placed.placement = compose(instance.placement, placed.placement);
      for (Look& look : placed.looks) look = restyled(look);
      world.meshes.push_back(std::move(placed));
    }
  }

  Scene& scene_;
  std::size_t defined_;
  std::size_t plain_count_ = 0;
};

}  // namespace

void flatten_instances(Scene& scene) { Flattener(scene).run(); }

}  // namespace raytrace
