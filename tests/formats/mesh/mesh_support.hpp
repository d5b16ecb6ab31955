#pragma once

#include <algorithm>
#include <bit>
#include <glm/geometric.hpp>
#include <string>

#include "formats/mesh/read_mesh.hpp"
#include "raytrace/base/error.hpp"
#include "support/catch.hpp"
#include "support/scratch_folder.hpp"

namespace raytrace::testing {

inline Mesh mesh_of(const char* name, std::string_view bytes) {
  const ScratchFolder folder;
  return read_mesh(folder.write(name, bytes));
}

/// The message of the Error that `action` throws.
template <class Action>
std::string error_of(const Action& action) {
  try {
    action();
  } catch (const Error& error) {
    return error.what();
  }
  return "no error";
}

inline std::string mesh_error(const char* name, std::string_view bytes) {
  return error_of([&] { mesh_of(name, bytes); });
}

inline void check_holds(const std::string& message, std::string_view part) {
  CAPTURE(message, part);
  CHECK(message.find(part) != std::string::npos);
}

/// The triangle's area times its normal.
inline glm::dvec3 area_vector(const Mesh& mesh, glm::uvec3 corners) {
  const glm::dvec3 a = mesh.positions[corners.x];
  return glm::cross(glm::dvec3(mesh.positions[corners.y]) - a, glm::dvec3(mesh.positions[corners.z]) - a) /
         2.0;
}

inline double area(const Mesh& mesh) {
  double sum = 0;
  for (const glm::uvec3 corners : mesh.triangles) sum += glm::length(area_vector(mesh, corners));
  return sum;
}

template <class Number>
std::string bytes_of(std::initializer_list<Number> numbers, std::endian order = std::endian::little) {
  std::string bytes;
  for (const Number& number : numbers) {
    bytes.append(reinterpret_cast<const char*>(&number), sizeof number);
    if (order != std::endian::native) std::reverse(bytes.end() - sizeof number, bytes.end());
  }
  return bytes;
}

/// An uncompressed TGA file of one row, whose pixels are blue, green, red.
inline std::string tga_row(std::string_view pixels) {
  const auto width = static_cast<std::uint16_t>(pixels.size() / 3);
  return bytes_of<std::uint16_t>({0, 2, 0, 0, 0, 0, width, 1, 24}) + std::string(pixels);
}

}  // namespace raytrace::testing
