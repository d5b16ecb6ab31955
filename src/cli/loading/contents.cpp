#include "contents.hpp"

#include <algorithm>
#include <array>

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
  Count spheres{"sphere", "spheres"};
  Count cylinders{"cylinder", "cylinders"};
  Count meshes{"mesh", "meshes"};
  Count triangles{"triangle", "triangles"};
  Count instances{"instance", "instances"};
  Count quads{"quad", "quads"};
  Count disks{"disk", "disks"};
  Count boxes{"box", "boxes"};
  Count cones{"cone", "cones"};
  const std::array by_form{&triangles, &quads, &disks, &boxes, &cones, &spheres};
  for_each_group(scene, [&](const Group& group) {
    spheres.number += group.spheres.size();
    meshes.number += group.meshes.size();
    triangles.number += mesh_triangles(group);
    instances.number += group.instances.size();
    for (const Shape& shape : group.shapes) {
      const bool is_cylinder = shape.form == Shape::Form::cone && shape.top_radius == 1;
      ++(is_cylinder ? cylinders : *by_form.at(static_cast<std::size_t>(shape.form))).number;
    }
  });

  std::vector<Count> counts{{"particle", "particles", report.particles.value_or(0)},
                            {"frame", "frames", report.frames.value_or(0)},
                            spheres,
                            {"plane", "planes", scene.planes.size()},
                            quads,
                            disks,
                            boxes,
                            cylinders,
                            cones,
                            meshes,
                            triangles,
                            instances,
                            {"texture", "textures", scene.textures.size()},
                            {"lamp", "lamps", count_lamps(scene)},
                            {"sun", "suns", scene.suns.size()},
                            {"sky", "skies", scene.sky ? 1U : 0U}};
  std::erase_if(counts, [](const Count& count) { return count.number == 0; });
  auto files = report.files;
  std::erase_if(files, [](const auto& path) { return stamp_of(path).kind == FileStamp::Kind::missing; });
  return {scene.image, counts, files, has_light(scene), !needs_framing(scene.camera)};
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
