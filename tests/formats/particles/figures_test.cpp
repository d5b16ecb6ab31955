// Crystals, proteins and orbitals, from structures whose geometry is known.
#include <fmt/core.h>

#include <glm/trigonometric.hpp>

#include "drawn.hpp"

using namespace raytrace;
using namespace raytrace::testing;

namespace {

const std::string perovskite =
    "title\n3.9\n1 0 0\n0 1 0\n0 0 1\nSr Ti O\n1 1 3\nDirect\n0 0 0\n.5 .5 .5\n.5 .5 0\n.5 0 .5\n0 .5 .5\n";

std::string residue_line(std::string_view name, std::string_view residue, int number, const glm::dvec3& at) {
  return fmt::format("ATOM      1  {:<3} {} A{:4}    {:8.3f}{:8.3f}{:8.3f}  1.00  0.00\n", name, residue,
                     number, at.x, at.y, at.z);
}

/// An alpha helix has a radius of 2.3 Å, and rises 1.5 Å for each 100 degrees. A water and a ligand lie
/// beside it.
std::string helix_with_guests() {
  std::string text;
  for (int i = 0; i < 24; ++i) {
    const double angle = glm::radians(100.0 * i);
    const glm::dvec3 out(std::cos(angle), std::sin(angle), 0);
    text += residue_line("CA", "ALA", i + 1, 2.3 * out + glm::dvec3(0, 0, 1.5 * i));
    text += residue_line("CB", "ALA", i + 1, 3.8 * out + glm::dvec3(0, 0, 1.5 * i));
  }
  return text + residue_line("O", "HOH", 30, {20, 0, 0}) + residue_line("C1", "LIG", 31, {6, 0, 0});
}

std::vector<glm::dvec3> vertices_of(const PlacedMesh& placed) {
  std::vector<glm::dvec3> points;
  points.reserve(placed.mesh->positions.size());
  for (const glm::vec3& position : placed.mesh->positions)
    points.push_back(placed.placement * glm::dvec4(placed.mesh->origin + glm::dvec3(position), 1));
  return points;
}

template <class Number>
std::string fortran_record(const std::vector<Number>& numbers) {
  const auto length =
      std::bit_cast<std::array<char, 4>>(static_cast<std::uint32_t>(numbers.size() * sizeof(Number)));
  const std::string frame(length.begin(), length.end());
  return frame + std::string(reinterpret_cast<const char*>(numbers.data()), numbers.size() * sizeof(Number)) +
         frame;
}

}  // namespace

TEST_CASE("a crystal's cell is filled to its faces, with no bond between cations") {
  ParticleStyle style;
  style.cell = false;
  style.polyhedra = {"Ti"};
  const Scene cell = draw("POSCAR", perovskite, style);
  CHECK(cell.world.spheres.size() == 8 + 1 + 6);
  CHECK(cell.world.shapes.size() == 2 * 6);  // in halves
  CHECK(cell.world.meshes.at(0).mesh->triangles.size() == 8);
  style.replicate = {2, 1, 1};
  CHECK(draw("POSCAR", perovskite, style).world.spheres.size() == 12 + 2 + 11);
  style.bond_rules = {{"O", "Ti", 0}};
  CHECK(draw("POSCAR", perovskite, style).world.shapes.empty());
}

TEST_CASE("a molecule across a cell's face is drawn once and whole") {
  const Scene scene =
      draw("POSCAR", "title\n8\n1 0 0\n0 1 0\n0 0 1\nN\n2\nDirect\n.1 .5 .5\n.9625 .5 .5\n", {});
  REQUIRE(scene.world.spheres.size() == 2);
  CHECK(glm::distance(scene.world.spheres[0].center, scene.world.spheres[1].center) == Approx(1.1));
}

TEST_CASE("a protein is a ribbon along its helix, with its ligand and without water") {
  const Scene scene = draw("a.pdb", helix_with_guests(), {});
  REQUIRE(scene.world.spheres.size() == 1);
  CHECK(is_at(scene, 0, {6, 0, 0}));
  double widest = 0;
  for (const glm::dvec3& point : vertices_of(scene.world.meshes.at(0))) {
    if (point.z < 8 || point.z > 26) continue;
    const double turns = (point.z / 1.5 * 100 - glm::degrees(std::atan2(point.y, point.x))) / 360;
    widest = std::max(widest, std::abs(turns - std::round(turns)) * 5.4);
    REQUIRE(std::hypot(point.x, point.y) == Approx(2.3).margin(0.6));
  }
  CHECK(widest > 1);  // a coil is far narrower
}

TEST_CASE("filters know residues") {
  const auto count = [](const std::string& filter, const std::string& seeds = "") {
    ParticleStyle style = plain_style();
    style.filter = filter;
    style.seeds = seeds;
    style.seed_distance = 2.5;
    return draw("a.pdb", helix_with_guests(), style).world.spheres.size();
  };
  CHECK(count("protein") == 48);
  CHECK(count("backbone") == 24);
  CHECK(count("ligand") == 1);
  CHECK(count("protein", "ligand") == 2);  // the first CB is near, and brings its CA
}

TEST_CASE("the surface of a lone atom is its sphere") {
  ParticleStyle style = plain_style();
  style.surface = true;
  style.radius = 2;
  for (const glm::dvec3& point : vertices_of(draw("a.xyz", "1\n\nC 1 2 3\n", style).world.meshes.at(0)))
    REQUIRE(glm::distance(point, {1, 2, 3}) == Approx(2).margin(0.1));  // an eighth of the grid's step
}

TEST_CASE("isosurfaces lie at both signs of their level") {
  std::string cube = "\n\n1 -4 -4 -4\n-9 1 0 0\n9 0 1 0\n9 0 0 1\n6 0 0 0 0\n";
  for (int i = 0; i < 9 * 9 * 9; ++i) cube += fmt::format("{}\n", i / 81 - 4);  // the field is x
  ParticleStyle style;
  style.level = 1.5;
  const Scene scene = draw("a.cube", cube, style);
  REQUIRE(scene.world.meshes.size() == 2);
  const auto x = [](const glm::dvec3& point) { return point.x; };
  CHECK(std::ranges::min(vertices_of(scene.world.meshes[0]), {}, x).x == Approx(1.5).margin(0.01));
  CHECK(std::ranges::max(vertices_of(scene.world.meshes[1]), {}, x).x == Approx(-1.5).margin(0.01));
  CHECK(error_of("a.cube", cube.substr(0, cube.size() - 4), style).find("last of the grid") !=
        std::string::npos);
}

TEST_CASE("a DCD file moves the atoms of its topology") {
  std::vector<std::uint32_t> header(21);
  header[0] = std::bit_cast<std::uint32_t>(std::array{'C', 'O', 'R', 'D'});
  std::string dcd = fortran_record(header) + fortran_record<int>({0}) + fortran_record<int>({2});
  for (int record = 0; record < 6; ++record) dcd += fortran_record<float>({0, static_cast<float>(record)});
  const ScratchFolder folder;
  const std::string first = residue_line("O", "HOH", 1, {9, 9, 9});
  const auto topology = folder.write("a.pdb", first + residue_line("C1", "LIG", 2, {9, 9, 7}));
  ParticleStyle style = plain_style();
  style.filter = "ligand && z > 4";
  const auto path = folder.write("a.dcd", dcd);
  CHECK(is_at(draw(ParticleFile(path, "", "", topology), style, 1), 0, {3, 4, 5}));
  CHECK_THROWS_WITH(draw(ParticleFile(path, "", "", folder.write("b.pdb", first))),
                    "the topology has 1 atoms, but the trajectory has 2");
  CHECK(error_of("a.dcd", dcd.substr(0, dcd.size() - 1), plain_style(), 1).find("cut off") !=
        std::string::npos);
}

TEST_CASE("a range can cover all frames, and types can be elements") {
  const ScratchFolder folder;
  const ParticleFile file(folder.write("a.xyz", "2\n\n1 0 0 0 1\n2 3 0 0 2\n2\n\n1 0 0 0 -3\n2 3 0 0 7\n"));
  ParticleStyle style = plain_style();
  style.color_by = "column5";
  style.whole_range = true;
  style.elements = {{"1", "O"}, {"2", "H"}};
  style.filter = "element == 'H'";
  Scene scene;
  CHECK(file.add_frame(0, style, scene, scene.world).range == glm::dvec2(-3, 7));
  REQUIRE(scene.world.spheres.size() == 1);
  CHECK(scene.world.spheres[0].radius == Approx(1.2));  // Bondi's
}
