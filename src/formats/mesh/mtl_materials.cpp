// What the values of an MTL file mean. Exporters bend its specification, so this follows their habits.
#include <algorithm>
#include <cmath>
#include <glm/common.hpp>

#include "formats/input/word_cursor.hpp"
#include "mtl.hpp"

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
  for (std::size_t i = 0; i < image.bytes.size(); i += 3) {
    sum += glm::dvec3(image.bytes[i], image.bytes[i + 1], image.bytes[i + 2]);
  }
  return sum.b > 1.4 * std::max(sum.r, sum.g);
}

class Converter {
 public:
  Converter(SideFiles& side_files, Mesh& mesh) : side_files_(side_files), mesh_(mesh) {}

  Material convert(MtlEntry entry) {
    const bool glows_in_places = entry.emission_map && entry.diffuse_map;
    if (mesh_.triangle_uvs.empty()) {
      entry.diffuse_map = entry.emission_map = entry.roughness_map = entry.normal_map = entry.bump_map = {};
    }
    Material material;
    // Beside a map, Kd is a leftover: black from Maya, grey from Blender.
    material.color = entry.diffuse_map ? Color(1) : share(entry.diffuse.value_or(material.color));

    // A lamp reflects nothing, so a faint or patchy glow must not make one.
    const float glow = brightest(entry.emission);
    if (glow > 0 && glow >= brightest(material.color) && !glows_in_places) {
      return {.color = entry.emission / glow,
              .light = glow,
              .color_texture = add(entry.emission_map ? entry.emission_map : entry.diffuse_map)};
    }
    set_glass(entry, material);
    set_gloss(entry, material);
    material.color_texture = add(entry.diffuse_map);
    if (entry.roughness_map && (material.metal > 0 || material.transparent > 0)) {
      material.roughness = 1;
      material.roughness_texture = add(entry.roughness_map);
    }
    if (!entry.normal_map && entry.bump_map && holds_normals(*side_files_.image(entry.bump_map->file))) {
      entry.normal_map = entry.bump_map;
    }
    material.normal_texture = add(entry.normal_map);
    return material;
  }

 private:
  std::int32_t add(const std::optional<MtlMap>& map) {
    return map ? add_texture(mesh_, side_files_.image(map->file), map->scale, map->offset) : no_texture;
  }

  SideFiles& side_files_;
  Mesh& mesh_;
};

void read_libraries(Reference line, MtlLibrary& library, SideFiles& side_files) {
  for (std::string& name : library_names(line.name)) {
    line.name = std::move(name);
    parse_mtl(side_files.find(line), library);
  }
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
                    SideFiles& side_files, Mesh& mesh) {
  MtlLibrary library;
  for (const Reference& line : libraries) read_libraries(line, library, side_files);
  Converter converter(side_files, mesh);
  mesh.materials.clear();
  for (const Reference& name : names) {
    const MtlEntry* entry = find_entry(library, name);
    mesh.materials.push_back(entry != nullptr ? converter.convert(*entry) : Material{});
  }
}

}  // namespace raytrace
