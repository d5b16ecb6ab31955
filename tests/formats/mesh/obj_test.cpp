#include <fmt/core.h>

#include <numbers>
#include <random>

#include "mesh_support.hpp"

using namespace raytrace;
using namespace raytrace::testing;

namespace {

const std::string corners = "v 0 0 0\nv 1 0 0\nv 0 1 0\n";

/// One face through the points, in a plane that faces (-0.6, 0, 0.8).
Mesh polygon(const std::vector<glm::dvec2>& outline) {
  std::string text;
  std::string face = "f";
  for (std::size_t i = 0; i < outline.size(); ++i) {
    const glm::dvec2 p = outline[i];
    text += fmt::format("v {} {} {}\nvt {} 0\n", 0.8 * p.x, p.y, 0.6 * p.x, i);
    face += fmt::format(" {0}/{0}", i + 1);
  }
  return mesh_of("a.obj", text + face);
}

/// Triangles that overlap or stick out would add to the area that the shoelace formula gives.
void check_covered(const std::vector<glm::dvec2>& outline) {
  double expected = 0;
  for (std::size_t i = 0; i < outline.size(); ++i) {
    const glm::dvec2 next = outline[(i + 1) % outline.size()];
    expected += (outline[i].x * next.y - next.x * outline[i].y) / 2;
  }
  const Mesh mesh = polygon(outline);
  REQUIRE(mesh.triangles.size() == outline.size() - 2);
  CHECK(area(mesh) == Approx(std::abs(expected)).epsilon(1e-5));
  glm::dvec3 sum{0};
  for (const glm::uvec3 triangle : mesh.triangles) sum += area_vector(mesh, triangle);
  CHECK(sum.z == Approx(0.8 * expected).epsilon(1e-5));
  CHECK((mesh.triangle_uvs == mesh.triangles));
}

void check_covered_from_each_corner(std::vector<glm::dvec2> outline) {
  for (std::size_t turn = 0; turn < 2 * outline.size(); ++turn) {
    check_covered(outline);
    std::rotate(outline.begin(), outline.begin() + 1, outline.end());
    if (turn + 1 == outline.size()) std::reverse(outline.begin(), outline.end());
  }
}

Material material_of(const std::string& statements) {
  const ScratchFolder folder;
  folder.write("a.mtl", "newmtl m\n" + statements);
  folder.write("normals.tga", tga_row("\xFF\x80\x80"));
  folder.write("grey.tga", tga_row("\x80\x80\x80"));
  const auto path = folder.write("a.obj", corners + "vt 0 0\nmtllib a.mtl\nusemtl m\nf 1/1 2/1 3/1\n");
  return read_mesh(path).materials.at(0);
}

}  // namespace

TEST_CASE("OBJ faces may differ in what their corners have") {
  const Mesh mesh =
      mesh_of("a.obj", corners +
                           "vt 0.25 0.5\nvt 1\nvn 0 0 2\nvn 0 0 0\n"
                           "f 1 2 3\nf 1/2 2/1 3/1\nf -3//1 -2//-2 -1//1\nf 1/1/1 2/1/2 3/1/1\nf 3 2 1");
  const glm::uvec3 none(Mesh::missing);
  REQUIRE(mesh.triangles.size() == 5);
  CHECK(mesh.triangles[2] == glm::uvec3(0, 1, 2));
  CHECK((mesh.triangle_uvs == BigVector<glm::uvec3>{none, {1, 0, 0}, none, {0, 0, 0}, none}));
  CHECK((mesh.triangle_normals == BigVector<glm::uvec3>{none, none, {0, 0, 0}, none, none}));
  CHECK(mesh.normals[0] == glm::vec3(0, 0, 1));
  CHECK(mesh.uvs[0] == glm::vec2(0.25, 0.5));
}

TEST_CASE("OBJ reads the same however it was saved") {
  for (const char* text : {
           "\xEF\xBB\xBFv 0 0 0\r\nv 2 0 0\r\nv 0 1 0\r\nf 1 2 3\r\n",
           "v 0 0 0\rv 2 0 0\rv 0 1 0\rf 1 2 3\r",
           "# C:\\models\\\n\n  V\t0 0 0 1\nv +2e0 0. .0 # x\nv 0 1 0\nF 1 2 3 \n\n",
           "v 0 0 0\nv 2 0 0\nv 0 1 0\ng a \\\n b\ns off\nl 1 2\nf 1 2 3\n",
           "v 0 0 \\\n0\nv 2 0 0\nv 0 1 0\nf 1\\\n2 \\ \r\n\\\n 3\n",
           "f 1// 2// 3//\nv 0 0 0\nv 2 0 0\nv 0 1 0\nusemtl unheard of\n",
       }) {
    CAPTURE(text);
    const Mesh mesh = mesh_of("A.OBJ", text);
    CHECK(area(mesh) == 1);
    CHECK(mesh.origin == glm::dvec3(0));
  }
}

TEST_CASE("OBJ statements and negative indices reach across blocks") {
  constexpr unsigned count = 40'000;
  std::string text = "v 0 0 0\nv 0 1 0\n";
  for (unsigned i = 2; i < count; ++i)
    text += fmt::format("v {} \\\n0 \\\n0\nf \\\n-{} \\\n-2 \\\n-1\n", i, i + 1);
  const Mesh mesh = mesh_of("a.obj", text);
  REQUIRE(mesh.triangles.size() == count - 2);
  unsigned wrong = 0;
  for (unsigned i = 2; i < count; ++i) {
    wrong += mesh.triangles[i - 2] != glm::uvec3(0, i - 1, i) || mesh.positions[i] != glm::vec3(i, 0, 0);
  }
  CHECK(wrong == 0);
  check_holds(mesh_error("a.obj", text + "f 1 2 x\n"), fmt::format("a.obj:{}:7: error", 7 * (count - 2) + 3));
}

TEST_CASE("Far-off coordinates keep their digits") {
  const Mesh mesh = mesh_of("a.obj", "v 5000000.001 0 0\nv 5000000.003 0 0\nv 5000000.001 1 0\nf 1 2 3\n");
  CHECK(area(mesh) == Approx(0.001).epsilon(1e-5));
  CHECK(mesh.origin.x + mesh.positions[1].x == Approx(5000000.003).epsilon(1e-15));
}

TEST_CASE("A faulty OBJ is refused at the fault") {
  const std::pair<const char*, const char*> cases[] = {
      {"v 1 oops 0", ":4:5: error: expected a number, found 'oops'"},
      {"v 1,5 0 0", "decimal point"},
      {"v 1 nan 0", ":4:5:"},
      {"v 1 2", ":4:6: error: expected a number, found the end of the line"},
      {"v 1e40 0 0\nf 1 2 4", "past the limit"},
      {"f 1 2", "at least three corners"},
      {"f 1 2 4", ":4:7: error: this index is 4, but the file has 3 vertices"},
      {"f 1 2 -4", ":4:7: error: -4 counts back"},
      {"f 0 1 2", "counting from 1"},
      {"f 1 2 3.5", ":4:7:"},
      {"f 1 2 99999999999999999999", "limit"},
      {"f 1//1 2//1 3//1", "has 0 normals"},
      {"vt 0 0\nf 1/1 2/1 3", "only some corners"},
      {"f 1 2 3 \\", "middle of a continued line"},
      {"surf 0 1 0 1 1 2 3", "free-form"},
      {"<html>", "not a statement"},
      {"", "no faces"},
  };
  for (const auto& [line, message] : cases) check_holds(mesh_error("a.obj", corners + line), message);
  check_holds(error_of([] { read_mesh("not/there.obj"); }), "not/there.obj");
}

TEST_CASE("Concave polygons are covered exactly") {
  check_covered_from_each_corner({{0, 0}, {2, 1}, {0, 2}, {1, 1}});
  check_covered_from_each_corner({{0, 0}, {1, 0}, {2, 0}, {2, 1}, {1, 1}, {1, 1}, {1, 2}, {0, 2}, {0, 1}});
  // A square that reaches its hole along a slit.
  check_covered_from_each_corner(
      {{0, 0}, {3, 0}, {3, 3}, {0, 3}, {0, 0}, {1, 1}, {1, 2}, {2, 2}, {2, 1}, {1, 1}});

  std::vector<glm::dvec2> spiral;
  for (int i = -199; i < 200; ++i) {
    const double angle = std::abs(i) * 0.2;
    spiral.push_back((angle + (i < 0 ? 3 : 1)) * glm::dvec2(std::cos(angle), std::sin(angle)));
  }
  check_covered(spiral);

  std::mt19937 random(1);
  for (int count = 5; count < 60; ++count) {
    std::vector<glm::dvec2> star;
    for (int i = 0; i < count; ++i) {
      const double angle = 2 * std::numbers::pi * i / count;
      star.push_back((1.0 + random() % 9) * glm::dvec2(std::cos(angle), std::sin(angle)));
    }
    check_covered(star);
  }
}

TEST_CASE("Outlines that touch themselves are covered exactly") {
  // Squares are added to random edges, which leaves straight corners, slits and holes.
  std::mt19937 random(3);
  for (int trial = 0; trial < 100; ++trial) {
    std::vector<glm::dvec2> outline{{0, 0}, {1, 0}, {1, 1}, {0, 1}};
    std::vector<glm::dvec2> centres{{0.5, 0.5}};
    for (int step = 0; step < 80; ++step) {
      const std::size_t edge = random() % outline.size();
      const glm::dvec2 a = outline[edge];
      const glm::dvec2 b = outline[(edge + 1) % outline.size()];
      const glm::dvec2 outward{b.y - a.y, a.x - b.x};
      const glm::dvec2 centre = (a + b + outward) / 2.0;
      if (std::ranges::find(centres, centre) != centres.end()) continue;
      centres.push_back(centre);
      outline.insert(outline.begin() + edge + 1, {a + outward, b + outward});
    }
    check_covered(outline);
  }
}

TEST_CASE("Each material that faces use is a part") {
  const ScratchFolder folder;
  const auto library =
      folder.write("my model.mtl",
                   "newmtl Material #1\nKd 0.5 0.25 0\nnewmtl unused\nmap_Kd gone.png\n"
                   "newmtl wood\nKd 0 0 0\nmap_Kd -clamp off -s 2 3 1 -o 0.5 C:\\work\\Maps\\Oak 1.TGA\n");
  const auto image = folder.write("maps/oak 1.tga", tga_row("\x01\x02\x03"));
  const auto path =
      folder.write("a.obj", "mtllib my model.mtl\nvt 0 0\n" + corners +
                                "f 1 2 3\nusemtl unused\nusemtl wood\nf 1/1 2/1 3/1\n"
                                "usemtl Material #1\nf 1 2 3\nusemtl wood\nf 1 2 3\nusemtl unused\n");
  std::vector<std::filesystem::path> side_files;
  SideFileReport report{side_files};
  const Mesh mesh = read_mesh(path, {}, report);
  const auto beside = path.parent_path();
  CHECK(side_files ==
        std::vector{library, beside / "C:/work/Maps/Oak 1.TGA", beside / "work/Maps/Oak 1.TGA", image});
  CHECK((mesh.triangle_parts == BigVector<std::uint32_t>{0, 1, 2, 1}));
  REQUIRE(mesh.materials.size() == 3);
  CHECK(mesh.materials[0] == Material{});
  CHECK(mesh.materials[1] == Material{.color = Color(1), .color_texture = 0});
  CHECK(mesh.materials[2] == Material{.color = {0.5, 0.25, 0}});
  CHECK(mesh.textures.at(0).scale == glm::vec2(2, 3));
  CHECK(mesh.textures[0].offset == glm::vec2(0.5, 0));
  CHECK(mesh.textures[0].image->bytes == std::vector<std::uint8_t>{3, 2, 1});

  std::filesystem::remove(library);
  check_holds(error_of([&] { read_mesh(path); }), "a.obj:1:8: error: cannot read '" + library.string());
  CHECK(read_mesh(path, {.with_materials = false}).materials.size() == 1);
}

TEST_CASE("MTL values become materials") {
  CHECK(material_of("Ke 4 2 0") == Material{.color = {1, 0.5, 0}, .light = 4});
  CHECK_FALSE(material_of("Kd 0.8\nKe 0.05").is_lamp());
  CHECK(material_of("d 0.25\nNi 1.33\nKs 1\nNs 10") == Material{.transparent = 0.75, .ior = 1.33F});
  CHECK(material_of("Tr 0.25").transparent == 0.25);
  CHECK(material_of("Tr 1\nNi 0") == Material{});
  CHECK(material_of("illum 7\nKd 0") == Material{.color = Color(1), .transparent = 1});
  CHECK(material_of("Ks 0.5\nNs 250") == Material{.coat = 1, .coat_roughness = 0.5});
  CHECK(material_of("Ks 0.5\nillum 1") == Material{});
  CHECK(material_of("Kd 0\nKs 0.75\nillum 5") == Material{.color = Color(0.75), .metal = 1});
  CHECK(material_of("Pm 1\nPr 0.25\nillum 3\nKs 0.5") == Material{.roughness = 0.25, .metal = 1});
  CHECK(material_of("map_Bump -bm 1 normals.tga").normal_texture == 0);
  CHECK(material_of("bump grey.tga").normal_texture == no_texture);

  check_holds(error_of([] { material_of("Kd 1 red 0"); }), "a.mtl:2:6: error: expected a number");
  check_holds(error_of([] { material_of("map_Kd gone.png"); }), "a.mtl:2:8: error: cannot read");
  check_holds(error_of([] { material_of("map_Kd a.obj"); }), "not a PNG");
}

TEST_CASE("OBJ vertex colours run to 1 or to 255") {
  for (const char* red : {" 1 0 0\n", " 255 0 0\n"}) {
    const Mesh mesh = mesh_of("a.obj", fmt::format("v 0 0 0{0}v 1 0 0{0}v 0 1 0{0}f 1 2 3\n", red));
    CHECK(mesh.colors.at(0) == glm::vec4(1, 0, 0, 1));
  }
}
