// The material libraries of OBJ files.
#pragma once

#include <optional>
#include <span>

#include "draft.hpp"
#include "formats/input/word_cursor.hpp"

namespace raytrace {

struct MtlMap {
  Reference file;
  glm::vec2 scale{1};
  glm::vec2 offset{0};
  float bump = 1;  ///< -bm
  bool clamps = false;
};

/// One `newmtl` as the file states it.
struct MtlEntry {
  std::optional<Color> diffuse;                                              ///< Kd
  Color specular{0};                                                         ///< Ks
  Color emission{0};                                                         ///< Ke
  std::optional<float> shininess, opacity, transparency, ior, illumination;  ///< Ns, d, Tr, Ni, illum
  std::optional<float> roughness, metal, coat, coat_roughness;               ///< Pr, Pm, Pc, Pcr
  std::optional<MtlMap> diffuse_map, emission_map, roughness_map, normal_map, bump_map, opacity_map,
      metal_map;
};

using MtlLibrary = std::map<std::string, MtlEntry>;

/// The names after `mtllib`. There may be several, and they may hold spaces.
std::vector<std::string> library_names(std::string_view text);

/// Whether a keyword in lower case names a map, be it of a kind that is passed over.
bool is_map_keyword(std::string_view keyword);

/// Reads what follows such a keyword. Unset for an empty slot.
std::optional<MtlMap> read_map(const Input& input, WordCursor& words);

/// Adds a file's materials to the library. A later one replaces an earlier one of the same name.
void parse_mtl(const std::filesystem::path& path, MtlLibrary& library);

/// Sets the mesh's materials to those that are named, from the files that `mtllib` lines list.
void read_materials(std::span<const Reference> libraries, std::span<const Reference> names,
                    SideFiles& side_files, Draft& draft);

}  // namespace raytrace
