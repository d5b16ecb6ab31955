#include "contents.hpp"

#include <algorithm>

#include "base/file_stamp.hpp"
#include "framing.hpp"
#include "raytrace/scene/defaults.hpp"

namespace raytrace::cli {
namespace {

template <class Visit>
void for_each_group(const Scene& scene, const Visit& visit) {
  visit(scene.world);
  for (const Group& group : scene.groups) visit(group);
}

std::uint64_t mesh_triangles(const Group& group) {
  std::uint64_t triangles = 0;
  for (const auto& placed : group.meshes) triangles += placed.mesh->triangles.size();
  return triangles;
}

std::uint64_t count_lamps(const Scene& scene) {
  std::uint64_t lamps = scene.point_lamps.size();
  const auto count = [&](const Look& look) { lamps += scene.materials[look.material].is_lamp() ? 1 : 0; };
  for (const Plane& plane : scene.planes) count(plane.look);
  for_each_group(scene, [&](const Group& group) {
    for (const Sphere& sphere : group.spheres) count(sphere.look);
    for (const Shape& shape : group.shapes) count(shape.look);
    for (const PlacedMesh& placed : group.meshes) std::ranges::for_each(placed.looks, count);
  });
  return lamps;
}

}  // namespace

Contents contents_of(const Scene& scene, const LoadReport& report) {
  // These fix the order. A form that is not among them comes last.
  std::vector<Count> counts{{"particle", "particles", report.particles.value_or(0)},
                            {"frame", "frames", report.frames.value_or(0)},
                            {"sphere", "spheres"},
                            {"plane", "planes", scene.planes.size()},
                            {"quad", "quads"},
                            {"disk", "disks"},
                            {"box", "boxes"},
                            {"cylinder", "cylinders"},
                            {"cone", "cones"},
                            {"mesh", "meshes"},
                            {"triangle", "triangles"},
                            {"instance", "instances"},
                            {"solid", "solids"},
                            {"texture", "textures", scene.textures.size()},
                            {"lamp", "lamps", count_lamps(scene)},
                            {"sun", "suns", scene.suns.size()},
                            {"sky", "skies", scene.sky ? 1U : 0U}};
  const auto add = [&](std::string_view name, std::uint64_t number, std::string_view plural = {}) {
    auto count = std::ranges::find(counts, name, &Count::singular);
    if (count == counts.end()) count = counts.insert(count, {name, plural});
    count->number += number;
  };
  for_each_group(scene, [&](const Group& group) {
    add("sphere", group.spheres.size());
    add("mesh", group.meshes.size());
    add("triangle", mesh_triangles(group));
    const auto solids = std::ranges::count_if(
        group.instances, [&](const Instance& copy) { return !scene.groups[copy.group].solid.empty(); });
    add("solid", solids);
    add("instance", group.instances.size() - solids);
    for (const Shape& shape : group.shapes) {
      const Shape::Traits traits = Shape::traits_of(shape.form);
      add(shape.form == Shape::Form::cone && shape.top_radius == 1 ? "cylinder" : traits.name, 1,
          traits.plural);
    }
  });
  std::erase_if(counts, [](const Count& count) { return count.number == 0; });
  auto files = report.files;
  std::erase_if(files, [](const auto& path) { return stamp_of(path).kind == FileStamp::Kind::missing; });
  return {scene.image, counts, files, has_light(scene), !needs_framing(scene.camera), report.color_range};
}

std::uint64_t bytes_to_draw(const Scene& scene) {
  constexpr std::uint64_t for_a_pixel = 64;
  constexpr std::uint64_t for_a_shape = 256;
  std::uint64_t shapes = 0;
  for_each_group(scene, [&](const Group& group) {
    shapes += group.spheres.size() + group.shapes.size() + group.instances.size() + mesh_triangles(group);
  });
  return for_a_pixel * scene.image.width * scene.image.height + for_a_shape * shapes;
}

}  // namespace raytrace::cli
