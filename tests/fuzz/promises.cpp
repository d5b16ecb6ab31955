#include "promises.hpp"

#include <cmath>

namespace raytrace::fuzz {
namespace {

void require_finite(double value, const char* what) { require(std::isfinite(value), what); }

/// For vectors and matrices.
template <class Values>
void require_finite(const Values& values, const char* what) requires requires {
  Values::length();
}
{
  for (int i = 0; i < Values::length(); ++i) require_finite(values[i], what);
}

void check_corners(const BigVector<glm::uvec3>& triangles, std::size_t count, bool may_miss) {
  for (const glm::uvec3& corners : triangles) {
    if (may_miss && corners == glm::uvec3(Mesh::missing)) continue;
    require(corners.x < count && corners.y < count && corners.z < count, "corners are in range");
  }
}

void check_materials(const std::vector<Material>& materials, const std::vector<Texture>& textures) {
  for (const Material& m : materials) {
    for (const float share : {m.specular, m.transparent, m.roughness, m.metal, m.coat, m.coat_roughness}) {
      require(share >= 0 && share <= 1, "shares run from 0 to 1");
    }
    for (const float value : {m.color.r, m.color.g, m.color.b, m.light}) {
      require(value >= 0 && std::isfinite(value), "colours are finite and not negative");
    }
    for (const float value : {m.ior, m.attenuation_distance, m.pattern_size}) {
      require(value > 0 && std::isfinite(value), "a material's sizes are finite and positive");
    }
    for_each_texture_index(m, [&](int index) {
      require(index >= no_texture && index < std::ssize(textures), "a material's textures exist");
    });
  }
  for (const Texture& texture : textures) {
    require_finite(texture.scale, "a texture's scale is finite");
    require_finite(texture.offset, "a texture's offset is finite");
  }
}

void check_group(const Group& group, std::size_t earlier_groups, const Scene& scene) {
  for_each_look(group, [&](const Look& look) {
    require(look.material < scene.materials.size(), "a shape's material exists");
    require(look.object >= 1 && look.object <= scene.object_count, "objects are numbered from 1");
  });
  for (const Sphere& sphere : group.spheres) {
    require_finite(sphere.center, "a centre is finite");
    require(sphere.radius > 0 && std::isfinite(sphere.radius), "a radius is finite and positive");
  }
  for (const Shape& shape : group.shapes) require_finite(shape.placement, "a shape is finite");
  for (const PlacedMesh& placed : group.meshes) {
    require_finite(placed.placement, "a mesh's place is finite");
    check(*placed.mesh);
  }
  for (const Instance& instance : group.instances) {
    require_finite(instance.placement, "an instance's place is finite");
    require(instance.group < earlier_groups, "an instance is of an earlier group");
  }
}

}  // namespace

void check(const Bitmap& bitmap) {
  const std::size_t values = std::size_t{3} * bitmap.width * bitmap.height;
  require(bitmap.width > 0 && bitmap.height > 0 &&
              bitmap.bytes.size() + bitmap.floats.size() + bitmap.words.size() == values,
          "a bitmap has all its pixels");
}

void check(const Mesh& mesh) {
  require(!mesh.positions.empty(), "a mesh has a vertex");
  for (const std::size_t count : {mesh.colors.size(), mesh.second_uvs.size()})
    require(count == 0 || count == mesh.positions.size(), "all vertices have a value, or none");
  for (const std::size_t count :
       {mesh.triangle_normals.size(), mesh.triangle_uvs.size(), mesh.triangle_parts.size()}) {
    require(count == 0 || count == mesh.triangles.size(), "all triangles have a value, or none");
  }
  check_corners(mesh.triangles, mesh.positions.size(), false);
  check_corners(mesh.triangle_normals, mesh.normals.size(), true);
  check_corners(mesh.triangle_uvs, mesh.uvs.size(), true);
  check_materials(mesh.materials, mesh.textures);
  for (const auto part : mesh.triangle_parts) require(part < mesh.materials.size(), "parts exist");
  for (const auto& position : mesh.positions) require_finite(position, "positions are finite");
  for (const auto& normal : mesh.normals) require_finite(normal, "normals are finite");
  for (const auto& uv : mesh.uvs) require_finite(uv, "UVs are finite");
}

void check(const Scene& scene) {
  check_materials(scene.materials, scene.textures);
  check_group(scene.world, scene.groups.size(), scene);
  for (std::size_t i = 0; i < scene.groups.size(); ++i) check_group(scene.groups[i], i, scene);
  for (const Plane& plane : scene.planes) {
    require_finite(Placement(plane.u, plane.v, plane.normal, plane.point), "a plane is finite");
  }
  for (const Sun& sun : scene.suns) require_finite(sun.direction, "a sun is finite");
  for (const PointLamp& lamp : scene.point_lamps)
    require_finite(lamp.position + lamp.direction, "a lamp is finite");
  for (const auto& value : {scene.camera.from, scene.camera.at, scene.camera.direction, {scene.camera.up}}) {
    if (value) require_finite(*value, "the camera is finite");
  }
}

}  // namespace raytrace::fuzz
