#include <fmt/core.h>

#include <numbers>

#include "mesh_support.hpp"

using namespace raytrace;
using namespace raytrace::testing;

namespace {

/// A closed prism around z. Like an STL file, it repeats its vertices for each face.
std::string prism(int sides) {
  const auto vertex = [&](int side, int z) {
    const double angle = 2 * std::numbers::pi * (side % sides) / sides;
    return fmt::format("v {} {} {}\n", std::cos(angle), std::sin(angle), z);
  };
  std::string obj;
  for (int i = 0; i < sides; ++i) {
    obj += vertex(i, 0) + vertex(i + 1, 0) + vertex(i + 1, 1) + vertex(i, 1) + "f -4 -3 -2 -1\n";
    obj += vertex(i, 1) + vertex(i + 1, 1) + "v 0 0 1\nf -3 -2 -1\n";
    obj += vertex(i + 1, 0) + vertex(i, 0) + "v 0 0 0\nf -3 -2 -1\n";
  }
  return obj;
}

/// The most by which a corner's normal differs from `expected(position, the triangle's own normal)`.
template <class Expected>
double worst_normal(const std::string& obj, double crease_angle, const Expected& expected) {
  const ScratchFolder folder;
  const Mesh mesh = read_mesh(folder.write("a.obj", obj), {.crease_angle = crease_angle});
  REQUIRE(mesh.triangle_normals.size() == mesh.triangles.size());
  double worst = 0;
  for (std::size_t i = 0; i < mesh.triangles.size(); ++i) {
    const glm::dvec3 own = glm::normalize(area_vector(mesh, mesh.triangles[i]));
    for (int corner = 0; corner < 3; ++corner) {
      const glm::dvec3 normal = mesh.normals.at(mesh.triangle_normals[i][corner]);
      worst =
          std::max(worst, glm::distance(normal, expected(mesh.positions[mesh.triangles[i][corner]], own)));
    }
  }
  return worst;
}

}  // namespace

TEST_CASE("A smoothed prism has the normals of a cylinder with flat ends") {
  const auto cylinder = [](glm::dvec3 at, glm::dvec3 own) {
    return std::abs(own.z) > 0.5 ? own : glm::dvec3(at.x, at.y, 0);
  };
  CHECK(worst_normal(prism(7), 60, cylinder) < 1e-5);
  CHECK(worst_normal(prism(6), 61, cylinder) < 1e-5);
  CHECK(worst_normal(prism(2000), 60, cylinder) < 1e-4);  // on several threads
}

TEST_CASE("Edges at or past the crease angle stay sharp") {
  const auto flat = [](glm::dvec3 /*at*/, glm::dvec3 own) { return own; };
  CHECK(worst_normal(prism(6), 60, flat) < 1e-5);
  CHECK(worst_normal(prism(20), 10, flat) < 1e-5);
}
