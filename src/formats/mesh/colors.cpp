#include <algorithm>
#include <glm/common.hpp>
#include <unordered_map>

#include "base/parallel.hpp"
#include "draft.hpp"
#include "formats/srgb_colors.hpp"

namespace raytrace {
namespace {

/// Colours run to 1 in most files, and to 255 in some.
void scale_to_one(BigVector<glm::vec3>& colors) {
  if (std::ranges::none_of(colors, [](glm::vec3 color) {
        return std::max({color.r, color.g, color.b}) >= 2;
      }))
    return;
  for (glm::vec3& color : colors) color = color == unpainted ? color : color / 255.0F;
}

/// Rounds each channel to one of `steps` + 1 levels. Gives up if that leaves more than `most` colours.
bool make_palette(Draft& draft, float steps, std::size_t most) {
  Mesh& mesh = draft.mesh;
  mesh.materials.clear();
  std::unordered_map<std::uint32_t, std::uint32_t> parts;
  for (std::size_t i = 0; i < mesh.triangles.size(); ++i) {
    const glm::uvec3 level = glm::round(glm::clamp(draft.triangle_colors[i], 0.0F, 1.0F) * steps);
    const auto [part, is_new] = parts.try_emplace(level.r << 16 | level.g << 8 | level.b, parts.size());
    mesh.triangle_parts[i] = part->second;
    if (!is_new) continue;
    if (parts.size() > most) return false;
    mesh.materials.push_back({.color = from_srgb(glm::vec3(level) / steps)});
  }
  return true;
}

void color_vertices(Draft& draft) {
  Mesh& mesh = draft.mesh;
  scale_to_one(draft.point_colors);
  draft.point_colors.resize(draft.points.size(), unpainted);
  mesh.colors.resize(draft.points.size());
  in_parallel(mesh.colors.size(), [&](std::size_t first, std::size_t last) {
    for (std::size_t i = first; i < last; ++i)
      mesh.colors[i] = {from_srgb(glm::clamp(draft.point_colors[i], 0.0F, 1.0F)), 1};
  });
  // Exporters give a mesh with vertex colours a white or grey material, which says nothing.
  for (Material& material : mesh.materials) {
    const Color& color = material.color;
    if (material.color_texture != no_texture || color.r != color.g || color.g != color.b ||
        material.is_lamp())
      continue;
    material.color = Color(1);
    material.vertex_colors = true;
  }
}

}  // namespace

void apply_colors(Draft& draft) {
  if (draft.triangle_colors.empty()) {
    if (!draft.point_colors.empty()) color_vertices(draft);
    return;
  }
  scale_to_one(draft.triangle_colors);
  draft.mesh.triangle_parts.resize(draft.mesh.triangles.size());
  constexpr std::size_t most_parts = std::size_t{1} << 18;  // all the colours of six bits a channel
  if (!make_palette(draft, 255, most_parts)) make_palette(draft, 63, most_parts);
}

}  // namespace raytrace
