// What the values of an MTL file mean. Exporters bend its specification, so this follows their habits.
#include <algorithm>
#include <cmath>
#include <glm/common.hpp>

#include "formats/input/word_cursor.hpp"
#include "mtl.hpp"
#include "scene/extent.hpp"

namespace raytrace {
namespace {

float brightest(Color color) { return std::max({color.r, color.g, color.b}); }
float share(float value) { return std::min(value, 1.0F); }
Color share(Color color) { return glm::min(color, 1.0F); }

bool has_model(const MtlEntry& entry, std::initializer_list<float> models) {
  return std::ranges::find(models, entry.illumination.value_or(2)) != models.end();
}

/// The inverse of how Blender writes Ns.
float roughness_of(float shininess) { return 1 - std::sqrt(share(shininess / 1000)); }

void set_glass(const MtlEntry& entry, Material& material) {
  // Some programs write `Tr 1` for an opaque surface, and none writes it for an invisible one.
  const float transparency = entry.transparency.value_or(0);
  material.transparent = entry.opacity ? 1 - share(*entry.opacity) : (transparency < 1 ? transparency : 0);
  const bool refracts = has_model(entry, {6, 7});
  if (refracts && !entry.opacity && material.transparent == 0) {
    material.transparent = 1;
    material.color = Color(1);
  }
  if (material.transparent == 0) return;
  const float ior = entry.ior.value_or(0);
  material.ior = ior >= 1 ? std::min(ior, 10.0F) : (refracts ? 1.5F : 1);
}

void set_gloss(const MtlEntry& entry, Material& material) {
  const bool physical = entry.roughness || entry.metal || entry.roughness_map;
  const bool mirror = !physical && has_model(entry, {3, 5, 8});
  const float strength = has_model(entry, {0, 1}) ? 0 : brightest(entry.specular);
  const float fallback = entry.shininess ? roughness_of(*entry.shininess) : (mirror ? 0 : 0.5F);
  const float roughness = share(entry.roughness.value_or(fallback));

  if (material.transparent > 0) {
    material.roughness = share(entry.roughness.value_or(0));
  } else if (mirror && strength > 0) {
    material.roughness = roughness;
    if (brightest(material.color) < strength / 8) {
      material.metal = 1;
      material.color = share(entry.specular);
    } else {
      material.specular = share(strength);
    }
  } else {
    material.metal = share(entry.metal.value_or(0));
    if (material.metal > 0) material.roughness = roughness;
    // A highlight on anything but metal is a clear layer over its colour. Ks 0.5 is that of ordinary plastic.
    material.coat = (1 - material.metal) * (physical ? 1 : share(2 * strength));
    if (material.coat > 0) material.coat_roughness = roughness;
  }
  if (entry.coat.value_or(0) > 0) {
    material.coat = share(*entry.coat);
    material.coat_roughness = share(entry.coat_roughness.value_or(0));
  }
}

/// Blender writes normal maps as bump maps. Unlike heights, which are grey, normals average to a light blue.
bool holds_normals(const Bitmap& image) {
  glm::dvec3 sum{0};
  const auto add = [&](const auto& levels) {
    for (std::size_t i = 0; i < levels.size(); i += 3)
      sum += glm::dvec3(levels[i], levels[i + 1], levels[i + 2]);
  };
  add(image.bytes);
  add(image.words);
  add(image.floats);
  return sum.b > 1.4 * std::max(sum.r, sum.g);
}

class Converter {
 public:
  Converter(SideFiles& side_files, Mesh& mesh, float usual_bump)
      : side_files_(side_files), mesh_(mesh), usual_bump_(usual_bump) {}

  Material convert(MtlEntry entry) {
    const bool glows_in_places = entry.emission_map.has_value();
    for (auto* map : {&entry.diffuse_map, &entry.emission_map, &entry.roughness_map, &entry.normal_map,
                      &entry.bump_map, &entry.opacity_map, &entry.metal_map}) {
      if (*map && (mesh_.triangle_uvs.empty() || !side_files_.image((*map)->file))) map->reset();
    }
    Material material;
    // Beside a map, Kd is a leftover: black from Maya, grey from Blender.
    material.color = entry.diffuse_map ? Color(1) : share(entry.diffuse.value_or(material.color));
    material.color_texture = add(entry.diffuse_map);
    set_opacity(entry, material);

    // A lamp reflects nothing, so a faint or patchy glow must not make one.
    const float glow = brightest(entry.emission);
    if (glow > 0 && glow >= brightest(material.color) && !(glows_in_places && entry.diffuse_map)) {
      material.color = entry.emission / glow;
      material.light = glow;
      if (entry.emission_map) material.color_texture = add(entry.emission_map);
      return material;
    }
    material.glow_texture = add(entry.emission_map);
    if (entry.emission_map || !glows_in_places)
      material.glow = glow == 0 && glows_in_places ? Color(1) : entry.emission;
    if (entry.opacity_map) entry.opacity = 1;
    set_glass(entry, material);
    set_gloss(entry, material);
    set_finish_maps(entry, material);
    set_relief(entry, material);
    return material;
  }

 private:
  std::int32_t add(const std::optional<MtlMap>& map) {
    if (!map) return no_texture;
    const std::int32_t index = add_texture(mesh_, side_files_.image(map->file), map->scale, map->offset);
    if (map->clamps) mesh_.textures[index].wrap.fill(Texture::Wrap::clamp);
    return index;
  }

  void set_opacity(const MtlEntry& entry, Material& material) {
    const auto has_alpha = [&](const MtlMap& map) { return !side_files_.image(map.file)->alpha.empty(); };
    // Exporters name the colour map here too, also if it has no alpha.
    const bool is_own = entry.opacity_map &&
                        !(entry.diffuse_map && entry.diffuse_map->file.name == entry.opacity_map->file.name);
    if (is_own) {
      material.opacity_texture = add(entry.opacity_map);
    } else if (entry.diffuse_map && has_alpha(*entry.diffuse_map)) {
      material.opacity_texture = material.color_texture;
    }
  }

  void set_finish_maps(const MtlEntry& entry, Material& material) {
    if (entry.metal_map) {
      material.roughness = std::max(material.roughness, material.coat_roughness);
      material.metal = material.coat = 1;
      material.coat_roughness = material.roughness;
      material.metal_texture = add(entry.metal_map);
    }
    if (!entry.roughness_map) return;
    material.roughness = 1;
    material.roughness_texture = add(entry.roughness_map);
    if (entry.coat.value_or(0) > 0) return;
    material.coat_roughness = 1;
    material.coat_roughness_texture = material.roughness_texture;
  }

  void set_relief(const MtlEntry& entry, Material& material) {
    const bool is_height = entry.bump_map && !holds_normals(*side_files_.image(entry.bump_map->file));
    material.normal_texture = add(entry.normal_map || is_height ? entry.normal_map : entry.bump_map);
    if (!is_height) return;
    material.bump_texture = add(entry.bump_map);
    material.bump = entry.bump_map->bump / std::max(std::abs(entry.bump_map->scale.x), 1e-6F) * usual_bump_;
  }

  SideFiles& side_files_;
  Mesh& mesh_;
  float usual_bump_;
};

/// Returns whether all were read.
bool read_libraries(Reference line, MtlLibrary& library, SideFiles& side_files) {
  bool all_read = true;
  for (std::string& name : library_names(line.name)) {
    line.name = std::move(name);
    all_read &= side_files.attempt([&] { parse_mtl(side_files.find(line), library); });
  }
  return all_read;
}

/// MTL gives a height map no unit, so white is a small share of the model's size.
float usual_bump(const Draft& draft) {
  Bounds bounds;
  for (const glm::dvec3& point : draft.points) bounds.add(point);
  return static_cast<float>(glm::length(bounds.half()) / 150);
}

/// What exporters write for faces that have no material.
bool means_none(const std::string& name) {
  return is_among(lower_case(name), {"", "(null)", "none", "default"});
}

const MtlEntry* find_entry(const MtlLibrary& library, const Reference& use) {
  if (const auto exact = library.find(use.name); exact != library.end()) return &exact->second;
  std::vector<std::string_view> names;
  for (const auto& [name, entry] : library) {
    if (lower_case(name) == lower_case(use.name)) return &entry;
    names.push_back(name);
  }
  if (means_none(use.name)) return nullptr;
  use.fail("no MTL file of this mesh defines the material " + quote(use.name) +
           did_you_mean(use.name, names));
}

}  // namespace

void read_materials(std::span<const Reference> libraries, std::span<const Reference> names,
                    SideFiles& side_files, Draft& draft) {
  MtlLibrary library;
  bool all_read = true;
  for (const Reference& line : libraries) all_read &= read_libraries(line, library, side_files);
  Converter converter(side_files, draft.mesh, usual_bump(draft));
  draft.mesh.materials.clear();
  for (const Reference& name : names) {
    const MtlEntry* entry = nullptr;
    if (all_read || library.contains(name.name))
      side_files.attempt([&] { entry = find_entry(library, name); });
    draft.mesh.materials.push_back(entry != nullptr ? converter.convert(*entry) : Material{});
  }
}

}  // namespace raytrace
