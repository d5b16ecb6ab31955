#include <fmt/core.h>

#include <random>

#include "formats/ply/reader.hpp"
#include "mesh_support.hpp"

using namespace raytrace;
using namespace raytrace::testing;

namespace {

std::string square_header(std::string_view format, std::string_view more = "") {
  return fmt::format(
      "ply\nformat {} 1.0\nelement vertex 4\nproperty float x\nproperty double y\nproperty short z\n"
      "element face 1\nproperty list uchar int vertex_indices\n{}end_header\n",
      format, more);
}

const std::string square_points = "0 0 -3\n2 0 -3\n2 2 -3\n0 2 -3\n";
const std::string text_square = square_header("ascii") + square_points + "4 0 1 2 3\n";

std::string binary_square(std::endian order) {
  std::string file = square_header(order == std::endian::big ? "binary_big_endian" : "binary_little_endian");
  for (const auto& [x, y] : {std::pair{0.0F, 0.0}, {2, 0}, {2, 2}, {0, 2}}) {
    file += bytes_of({x}, order) + bytes_of({y}, order) + bytes_of<std::int16_t>({-3}, order);
  }
  return file + "\4" + bytes_of({0, 1, 2, 3}, order);
}

const std::string text_stl =
    "solid a part\nfacet normal 0 0 0\n outer loop\n  vertex 0 0 0\n  vertex 2 0 0\n  VERTEX 0 1 0\n"
    " endloop\nendfacet\nendsolid";

std::string binary_stl(std::uint32_t count = 1) {
  return fmt::format("{:80}", "solid from a CAD program") + bytes_of({count}) +
         bytes_of<float>({0, 0, 1, 0, 0, 0, 2, 0, 0, 0, 1, 0}) + bytes_of<std::uint16_t>({0});
}

}  // namespace

TEST_CASE("PLY gives the same mesh in all three encodings") {
  for (const auto& file :
       {text_square, binary_square(std::endian::little), binary_square(std::endian::big)}) {
    const Mesh mesh = mesh_of("a.ply", file);
    CHECK(mesh.triangles.size() == 2);
    CHECK(area(mesh) == 4);
    CHECK(mesh.origin + glm::dvec3(mesh.positions[2]) == glm::dvec3(2, 2, -3));
  }
}

TEST_CASE("PLY rows stream in order, past empty lines and long lists") {
  constexpr int count = 60'000;
  const std::string elements = fmt::format(
      " 1.0\r\nelement Vertex {}\r\nproperty int a\r\nelement b 1\r\nproperty list int int "
      "c\r\nend_header\r\n",
      count);
  std::string rows_as_text;
  std::string list_as_text;
  std::string numbers;
  for (int i = 0; i < count; ++i) {
    rows_as_text += fmt::format("{}\r\n{}", i, i % 7 == 0 ? "\r\n" : "");
    list_as_text += fmt::format(" {}", i);
    numbers += bytes_of({i});
  }
  const ScratchFolder folder;
  for (const auto& file :
       {fmt::format("ply\r\nformat ascii{}{}{}{}", elements, rows_as_text, count, list_as_text),
        fmt::format("ply\r\nformat binary_little_endian{0}{1}{2}{1}", elements, numbers,
                    bytes_of({count}))}) {
    const auto path = folder.write("a.ply", file);
    CHECK_FALSE(ply_has_faces(path));
    int right = 0;
    Input input(path);
    ply::Reader(input).read([&](const ply::Rows& rows) {
      if (rows.element->name == "b") {
        right += rows.list(0, 0).size() == count && rows.list(0, 0).back() == count - 1;
        return;
      }
      for (std::size_t row = 0; row < rows.size; ++row) right += rows.value(row, 0) == rows.first + row;
    });
    CHECK(right == count + 1);
  }
}

TEST_CASE("PLY vertices bring normals, UVs and colours") {
  std::string file = "ply\nformat ascii 1.0\nelement vertex 3\n";
  for (const char* name : {"x", "y", "z", "nx", "ny", "nz", "s", "t"})
    file += fmt::format("property float {}\n", name);
  file +=
      "property uchar red\nproperty uchar green\nproperty uchar blue\n"
      "element face 1\nproperty list uchar uint vertex_index\nend_header\n"
      "0 0 0 0 0 1 0 0 255 178 0\n1 0 0 0 3 4 1 0.5 255 188 0\n0 1 0 0 0 1 0 1 255 198 0\n3 0 1 2\n";
  const Mesh mesh = mesh_of("a.ply", file);
  CHECK((mesh.triangle_normals == mesh.triangles && mesh.triangle_uvs == mesh.triangles));
  CHECK(mesh.normals[1] == glm::vec3(0, 0.6, 0.8));
  CHECK(mesh.uvs[1] == glm::vec2(1, 0.5));
  CHECK(mesh.colors.at(1).g == Approx(0.5).margin(0.004));
}

TEST_CASE("PLY faces bring colours or a texture") {
  const auto coloured =
      square_header("ascii", "property float red\nproperty float green\nproperty float blue\n");
  CHECK(mesh_of("a.ply", coloured + square_points + "3 0 1 2 0 0 1").materials.at(0).color == Color(0, 0, 1));

  const ScratchFolder folder;
  const auto image = folder.write("skin.tga", tga_row("abc"));
  const auto textured =
      square_header("ascii", "property list uchar float texcoord\ncomment TextureFile skin.tga\n");
  std::vector<std::filesystem::path> side_files;
  SideFileReport report{side_files};
  const Mesh mesh =
      read_mesh(folder.write("a.ply", textured + square_points + "3 0 1 2 6 0 0 1 0 1 0.5"), {}, report);
  CHECK(side_files == std::vector{image});
  CHECK(mesh.materials.at(0).color_texture == 0);
  CHECK(mesh.uvs.at(mesh.triangle_uvs.at(0).z) == glm::vec2(1, 0.5));
}

TEST_CASE("PLY triangle strips keep one winding") {
  std::string file = square_header("ascii") + square_points + "8 0 1 3 2 -1 0 1 2\n";
  file.replace(file.find("face"), 4, "tristrips");
  const Mesh mesh = mesh_of("a.ply", file);
  REQUIRE(mesh.triangles.size() == 3);
  for (const glm::uvec3 triangle : mesh.triangles) CHECK(area_vector(mesh, triangle).z == 2);
}

TEST_CASE("A faulty PLY is refused at the fault") {
  const std::string start = square_header("ascii") + square_points;
  check_holds(mesh_error("a.ply", start), "ends after 0 of the 1 rows of 'face'");
  check_holds(mesh_error("a.ply", start + "3 0 1 4"), "a.ply:14:1: error: 4 is no index of the 4 vertices");
  check_holds(mesh_error("a.ply", start + "3 0 1 1.5"), "1.5 is no index");
  check_holds(mesh_error("a.ply", start + "4 0 1 2"), "a.ply:14:8: error: expected a number");
  check_holds(mesh_error("a.ply", start + "3 0 1 2 3"), "the end of a row");
  check_holds(mesh_error("a.ply", text_square + "3 0 1 2"), "a.ply:15:1: error: the file holds more");
  check_holds(mesh_error("a.ply", square_header("ascii") + "nan 0 0\n"), "the position holds nan");
  check_holds(mesh_error("a.ply", square_header("ascii", "element edge 4000000000\nproperty int a\n")),
              "limit");
  check_holds(mesh_error("a.ply", square_header("ascii", "property real a\n")),
              "a.ply:9:10: error: expected a type");
  check_holds(mesh_error("a.ply", "solid\n"), "expected 'ply'");
}

TEST_CASE("STL is flat, as text and as binary that starts like text") {
  for (const auto& file : {text_stl, binary_stl()}) {
    const Mesh mesh = mesh_of("a.stl", file);
    CHECK(area(mesh) == 1);
    CHECK(mesh.triangle_normals.empty());
  }
  CHECK(area(mesh_of("a.stl", text_stl + "\n" + text_stl)) == 2);
  check_holds(mesh_error("a.stl", binary_stl(0)), "more than the 0 triangles");
  check_holds(mesh_error("a.stl", binary_stl(4'000'000'000)), "limit");
  check_holds(mesh_error("a.stl", "solid\nfacet\nouter loop\nvertex 0 0 0\nendloop\n"),
              ":5:1: error: expected 'vertex'");
}

TEST_CASE("PLY and STL files are refused wherever they are cut off, and damage leaves indices in range") {
  std::mt19937 random(2);
  const std::pair<const char*, std::string> files[] = {
      {"a.ply", text_square.substr(0, text_square.size() - 1)},
      {"a.ply", binary_square(std::endian::big)},
      {"a.stl", text_stl},
      {"a.stl", binary_stl()}};
  for (const auto& file : files) {
    for (std::size_t at = 0; at < file.second.size(); ++at) {
      CAPTURE(file.second, at);
      CHECK(mesh_error(file.first, file.second.substr(0, at)) != "no error");
      std::string damaged = file.second;
      damaged[at] = static_cast<char>(random());
      error_of([&] {
        const Mesh mesh = mesh_of(file.first, damaged);
        for (const glm::uvec3 corners : mesh.triangles)
          CHECK(std::max({corners.x, corners.y, corners.z}) < mesh.positions.size());
      });
    }
  }
}
