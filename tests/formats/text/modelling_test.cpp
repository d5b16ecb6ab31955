// Generated shapes against their known volumes, and the language's functions, macros and vectors.
#include <glm/matrix.hpp>
#include <numbers>

#include "formats/text/loading.hpp"
#include "support/catch.hpp"

using namespace raytrace;
using namespace raytrace::testing;

namespace {

/// Signed, so it also shows that the faces close up and look outward.
double volume_of(const std::string& statement) {
  const Scene scene = parse(statement);
  const PlacedMesh& placed = scene.world.meshes.at(0);
  double volume = 0;
  for (const auto& triangle : placed.mesh->triangles) {
    glm::dmat3 corners;
    for (int i = 0; i < 3; ++i) corners[i] = glm::dvec3(placed.mesh->positions[triangle[i]]) + 0.37;
    volume += glm::determinant(corners) / 6;
  }
  return volume * glm::determinant(glm::dmat3(placed.placement));
}

}  // namespace

TEST_CASE("generated solids have the volumes of geometry") {
  constexpr double pi = std::numbers::pi;
  const auto [statement, volume] = GENERATE_COPY(table<std::string, double>({
      {"torus center 1 2 3 normal 1 1 0 radius 2 tube_radius 0.5", 2 * pi * pi * 2 * 0.25},
      {"box center 0 0 0 size 3 3 3 round 1", 1 + 6 + 3 * pi + 4 * pi / 3},  // Steiner's formula
      {"cylinder from 0 0 0 to 0 4 0 radius 1 round 1", 2 * pi + 4 * pi / 3},
      {"lathe points 1 0  0 3", pi},
      {"lathe closed points 1 0  2 0  2 1  1 1", 3 * pi},
      {"lathe closed points 1 1  2 1  2 0  1 0", 3 * pi},
      {"extrude points 0 0  4 0  4 4  0 4 hole 1 1  2 1  2 2  1 2 hole 3 3  3.5 3  3 3.5 depth 2",
       2 * (15 - 0.125)},
      {"tube function \"[2 * cos(t), 0, 2 * sin(t)]\" t 0 (tau) radius 0.5", 2 * pi * pi * 2 * 0.25},
      {"implicit function \"x^2 + y^2 + z^2 - 1\" min -2 -2 -2 max 2 2 2", 4 * pi / 3},
      {"implicit function \"abs(x) + abs(y) + abs(z) - 1\" min -2 -2 -2 max 2 2 2", 4.0 / 3},
      {"implicit function \"y\" min -1 -1 -1 max 1 1 1", 4},
  }));
  INFO(statement);
  CHECK(volume_of(statement) == Approx(volume).epsilon(0.005));
}

TEST_CASE("a height lies on its formula, whose x is not that of a function") {
  const Scene scene = parse("set x 1\nfunction same(a) (a * x)\nsurface z \"same(x) * y\" min 0 -1 max 2 1");
  const Mesh& mesh = *scene.world.meshes.at(0).mesh;
  CHECK(std::ranges::all_of(mesh.positions, [&](const glm::vec3& position) {
    const glm::dvec3 at = mesh.origin + glm::dvec3(position);
    return std::abs(at.z - at.x * at.y) < 1e-5;
  }));
}

TEST_CASE("functions, vectors and macros mean what they spell out") {
  const auto [brief, plain] = GENERATE(table<std::string, std::string>({
      {"function f(a, b) (a - 2 * b)\nfunction g(b) (f(b, 1 + b))\nsphere center (g(3)) 0 0 radius 1",
       "sphere center -5 0 0 radius 1"},
      {"set p 1 2 3\nsphere center (2 * p + cross([1, 0, 0], [0, 1, 0])) radius (length([3, 4, 0]) + p.y)",
       "sphere center 2 4 7 radius 7"},
      {"set r 5\nmacro ball x r 1\nset y (2 * x)\nsphere center (x) (y) 0 radius (r)\nend\nset y 9\n"
       "ball x 1 translate 0 0 4\nsphere center 0 (y) 0 radius (r)",
       "sphere center 1 2 4 radius 1\nsphere center 0 9 0 radius 5"},
      {"macro row n\nif (n > 1)\nrow n (n - 1)\nend\nsphere center (n) 0 0 radius 1\nend\nrow n 2",
       "sphere center 1 0 0 radius 1\nsphere center 2 0 0 radius 1"},
  }));
  INFO(brief);
  CHECK(same_shapes(parse(brief), parse(plain)));
}

TEST_CASE("bad models are refused where they are written") {
  const std::string ball = "sphere center 0 0 0 radius 1\n";
  const auto [scene, line, cause] = GENERATE_COPY(table<std::string, std::string, std::string>({
      {"difference\n" + ball + "surface y \"0\"\nend", "3", "open surface"},
      {"union\n" + ball + "disk center 0 0 0 normal 0 1 0 radius 2\nend", "3", "is flat"},
      {"intersection\n" + ball + "sphere center 1.9 1.9 0 radius 1\nend", "", "is empty"},
      {"difference\n" + ball + "sphere center 0 0 0 radius 2\nend", "", "is empty"},
      {"extrude points 0 0  1 1  1 0  0 1 depth 1", "1", "cross"},
      {"surface y \"sqrt(x)\"", "1", "not a number"},
      {"implicit function \"1\" min 0 0 0 max 1 1 1", "1", "is empty"},
      {"text \"a\xE6\xBC\xA2\"", "1", "U+6F22"},
      {"function f(x) (f(x))\nset y (f(1))", "2", "itself"},
      {"surface y \"x * y\"", "1", "two other axes"},
      {"macro m n\nunion\nsphere center 0 0 0 radius 1\nunion\nsphere center 1 0 0 radius 1\n"
       "if (n > 0)\nm n (n - 1)\nend\nend\nend\nend\nm n 200",
       "", "solids nest deeper"},
      {"macro m\nm\nend\nm", "2", "limit of 256"},
  }));
  const std::string errors = errors_in(scene);
  INFO(scene << "\n" << errors);
  CHECK(has(errors, "scene.txt:" + line));
  CHECK(has(errors, cause));
}
