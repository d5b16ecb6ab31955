#include <glm/common.hpp>
#include <unordered_map>

#include "draft.hpp"
#include "formats/srgb_colors.hpp"

namespace raytrace {
namespace {

glm::vec3 color_of_triangle(const Draft& draft, std::size_t triangle) {
  if (!draft.triangle_colors.empty()) return draft.triangle_colors[triangle];
  const glm::uvec3 corners = draft.mesh.triangles[triangle];
  return (draft.point_colors[corners[0]] + draft.point_colors[corners[1]] + draft.point_colors[corners[2]]) /
         3.0F;
}

/// Rounds each channel to one of `steps` + 1 levels. Gives up if that leaves more than `most` colours.
bool make_palette(Draft& draft, float steps, std::size_t most) {
  Mesh& mesh = draft.mesh;
  mesh.materials.clear();
  std::unordered_map<std::uint32_t, std::uint32_t> parts;
  for (std::size_t i = 0; i < mesh.triangles.size(); ++i) {
    const glm::uvec3 level = glm::round(glm::clamp(color_of_triangle(draft, i), 0.0F, 1.0F) * steps);
    const auto [part, is_new] = parts.try_emplace(level.r << 16 | level.g << 8 | level.b, parts.size());
    mesh.triangle_parts[i] = part->second;
    if (!is_new) continue;
    if (parts.size() > most) return false;
    mesh.materials.push_back({.color = from_srgb(glm::vec3(level) / steps)});
  }
  return true;
}

}  // namespace

void make_parts_of_colors(Draft& draft) {
  if (draft.point_colors.empty() && draft.triangle_colors.empty()) return;
  draft.mesh.triangle_parts.resize(draft.mesh.triangles.size());
  constexpr std::size_t most_parts = std::size_t{1} << 18;  // all the colours of six bits a channel
  if (!make_palette(draft, 255, most_parts)) make_palette(draft, 63, most_parts);
}

}  // namespace raytrace
