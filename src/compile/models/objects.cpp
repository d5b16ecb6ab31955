#include "objects.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "raytrace/base/error.hpp"

namespace raytrace {
namespace {

/// A mesh's parts of the same glass enclose one solid together.
void join_glass_parts(Group& group, const std::vector<Material>& materials) {
  if (!group.solid.empty()) return;  // whose glass is one object already
  for (PlacedMesh& placed : group.meshes) {
    std::map<float, std::uint32_t> object_of_ior;
    for (Look& look : placed.looks) {
      const Material& material = materials[look.material];
      if (material.is_glass())
        look.object = object_of_ior.try_emplace(material.ior, look.object).first->second;
    }
  }
}

class Numbering {
 public:
  explicit Numbering(Scene& scene) : scene_(scene) {}

  Objects run() {
    for (Group& group : scene_.groups) number_definition(group);
    number_world();
    if (std::ranges::none_of(scene_.materials, &Material::is_glass)) return std::move(objects_);
    objects_.materials.resize(scene_.object_count + 1);
    for (const Plane& plane : scene_.planes) note_material(plane.look, 0);
    for_each_look(scene_.world, [&](const Look& look) { note_material(look, 0); });
    for (const Instance& instance : scene_.world.instances) note_materials(instance, 0);
    return std::move(objects_);
  }

 private:
  /// The numbered things of a definition.
  struct Numbered {
    double count = 0;  ///< nesting multiplies, so a short scene can ask for more than any integer holds
    std::vector<Look> looks;
    std::vector<const Instance*> instances;
  };

  bool needs_number(std::uint32_t material) const {
    return scene_.materials[material].is_glass() || scene_.materials[material].is_lamp();
  }

  double count_of(const Instance& instance) const {
    if (!instance.material) return groups_[instance.group].count;
    return needs_number(*instance.material) ? 1 : 0;
  }

  void number_definition(Group& group) {
    struct Entry {
      std::uint32_t statement;
      std::uint32_t* number;
      double count;  ///< zero for a look, which may share its number
    };
    std::vector<Entry> entries;
    Numbered numbered;
    bool has_rest = false;
    for_each_look(group, [&](Look& look) {
      if (needs_number(look.material)) entries.push_back({look.object, &look.object, 0});
      has_rest |= !needs_number(look.material);
      look.object = 0;
    });
    for (Instance& instance : group.instances) {
      if (count_of(instance) > 0) {
        entries.push_back({instance.object, &instance.object, count_of(instance)});
        numbered.instances.push_back(&instance);
      }
      has_rest |= count_of(instance) == 0;
      instance.object = 0;
    }
    if (has_rest && !entries.empty()) numbered.count = 1;
    std::ranges::stable_sort(entries, {}, &Entry::statement);
    const Entry* last = nullptr;
    for (const Entry& entry : entries) {
      const bool shares =
          last != nullptr && last->statement == entry.statement && last->count + entry.count == 0;
      *entry.number = shares ? *last->number
                             : static_cast<std::uint32_t>(std::min(numbered.count, max_instanced_objects));
      if (!shares) numbered.count += std::max(entry.count, 1.0);
      last = &entry;
    }
    for_each_look(group, [&](const Look& look) {
      if (needs_number(look.material)) numbered.looks.push_back(look);
    });
    groups_.push_back(std::move(numbered));
  }

  /// An instance's numbers follow that of its statement.
  void number_world() {
    std::vector<Instance>& instances = scene_.world.instances;
    double added = 0;
    for (const Instance& instance : instances) {
      added += count_of(instance);
      scene_.object_count = std::max(scene_.object_count, instance.object);
    }
    if (added == 0) return;
    if (added > max_instanced_objects) {
      throw Error(fmt::format("instances hold {:.0f} glass and glowing shapes; the limit is {:.0f}", added,
                              max_instanced_objects));
    }
    std::ranges::stable_sort(instances, {}, &Instance::object);
    std::vector<std::int32_t>& statements = objects_.statements;
    statements.reserve(scene_.object_count + 1 + static_cast<std::size_t>(added));
    std::vector<std::uint32_t> numbers;
    auto instance = instances.begin();
    for (std::uint32_t object = 0; object <= scene_.object_count; ++object) {
      numbers.push_back(statements.size());
      statements.push_back(static_cast<std::int32_t>(object));
      for (; instance != instances.end() && instance->object == object; ++instance) {
        const auto count = static_cast<std::size_t>(count_of(*instance));
        instance->object = count > 0 ? statements.size() : numbers.back();
        statements.insert(statements.end(), count, static_cast<std::int32_t>(object));
      }
    }
    scene_.object_count = statements.size() - 1;
    for_each_look(scene_.world, [&](Look& look) { look.object = numbers[look.object]; });
    for (Plane& plane : scene_.planes) plane.look.object = numbers[plane.look.object];
  }

  void note_material(const Look& look, std::uint32_t first) {
    if (needs_number(look.material))
      objects_.materials[first + look.object] = static_cast<std::int32_t>(look.material);
  }

  void note_materials(const Instance& instance, std::uint32_t first) {
    if (instance.material) return note_material({*instance.material, instance.object}, first);
    for (const Look& look : groups_[instance.group].looks) note_material(look, first + instance.object);
    for (const Instance* inner : groups_[instance.group].instances)
      note_materials(*inner, first + instance.object);
  }

  Scene& scene_;
  std::vector<Numbered> groups_;
  Objects objects_;
};

}  // namespace

Objects number_objects(Scene& scene) {
  join_glass_parts(scene.world, scene.materials);
  for (Group& group : scene.groups) join_glass_parts(group, scene.materials);
  return Numbering(scene).run();
}

}  // namespace raytrace
