// One run of an OBJ file's lines, parsed without knowing what came before it.
#pragma once

#include <array>

#include "draft.hpp"
#include "formats/input/input.hpp"
#include "raytrace/base/error.hpp"

namespace raytrace {

/// A word or name, and the line that holds it. It is valid as long as the block's text.
struct Mention {
  Line line;
  std::string_view text;
};

/// The indices that faces give into one list: the positions, the UVs or the normals.
struct ObjIndices {
  /// Negative indices count back from their own line. They are stored as this, plus their distance from the
  /// block's first entry in the list.
  static constexpr std::uint32_t block_start = 0xC0000000;
  static constexpr std::uint32_t lowest_relative = 0x80000000;

  std::vector<glm::uvec3> triangles;  ///< from 0; it stops after the last face that has such indices
  std::int64_t needed = 0;            ///< how long the whole list has to be
  Mention highest;
  std::int64_t needed_before = 0;  ///< how many of its entries have to precede the block
  Mention furthest_back;
  bool has_relative = false;
};

struct ObjBlock {
  enum List : std::uint8_t { of_points, of_uvs, of_normals };  // in the order of a corner's indices

  struct MaterialUse {
    Mention name;
    std::size_t first_triangle;
  };

  std::vector<glm::dvec3> points;
  std::vector<glm::vec3> colors;  ///< it stops after the last point that has one
  std::vector<glm::vec2> uvs;
  std::vector<glm::vec3> normals;
  std::array<ObjIndices, 3> indices;
  std::vector<Polygon> polygons;
  ObjIndices strokes;  ///< of `l` and `p`, each as a triangle whose last two corners are the same
  std::vector<Mention> libraries;
  std::vector<MaterialUse> material_uses;
};

ObjBlock parse_obj_block(const Input& input, Lines lines);

}  // namespace raytrace
