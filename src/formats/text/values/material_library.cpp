#include "material_library.hpp"

#include <algorithm>
#include <bit>

namespace raytrace::language {
namespace {

struct BuiltIn {
  std::string_view name;
  Material material;
};

/// `color` is the reflectance when seen face on.
constexpr Material metal(Color color, float roughness) {
  return {.color = color, .roughness = roughness, .metal = 1};
}

constexpr Material clear(float ior, float roughness = 0, float abbe = 0) {
  return {.color = Color(1), .transparent = 1, .ior = ior, .roughness = roughness, .abbe = abbe};
}

constexpr Material cloudy(Material glass, float distance, Color color, float anisotropy = 0) {
  glass.scatter_distance = distance;
  glass.scatter_color = color;
  glass.anisotropy = anisotropy;
  return glass;
}

const auto& built_ins() {
  static const BuiltIn all[] = {
      {"matte", {}},
      {"glass", clear(1.5F)},
      {"frosted", clear(1.5F, 0.3F)},
      {"water", clear(1.333F)},
      {"ice", clear(1.31F, 0.1F)},
      {"diamond", clear(2.417F, 0, 55.3F)},
      {"flint", clear(1.728F, 0, 28.4F)},
      {"fog", cloudy(clear(1), 30, Color(0.95F), 0.5F)},
      {"milk", cloudy(clear(1.35F), 0.04F, {0.9995F, 0.999F, 0.994F})},
      {"jade", cloudy(clear(1.66F, 0.08F), 0.15F, {0.75F, 0.975F, 0.85F})},
      {"wax", cloudy(clear(1.44F, 0.3F), 0.08F, {0.998F, 0.98F, 0.88F})},
      {"mirror", {.color = Color(0), .specular = 0.95F}},
      {"chrome", metal({0.55F, 0.556F, 0.554F}, 0.05F)},
      {"gold", metal({1, 0.766F, 0.336F}, 0.15F)},
      {"silver", metal({0.972F, 0.96F, 0.915F}, 0.1F)},
      {"copper", metal({0.955F, 0.638F, 0.538F}, 0.2F)},
      {"brass", metal({0.91F, 0.778F, 0.423F}, 0.2F)},
      {"aluminium", metal({0.913F, 0.922F, 0.924F}, 0.3F)},
      {"aluminum", metal({0.913F, 0.922F, 0.924F}, 0.3F)},
      {"steel", metal({0.562F, 0.565F, 0.578F}, 0.3F)},
      {"plastic", {.coat = 1, .coat_roughness = 0.2F}},
      {"paint", {.coat = 1, .coat_roughness = 0.06F}},
      {"rubber", {.color = Color(0.04F), .coat = 0.5F, .coat_roughness = 0.6F}},
  };
  return all;
}

constexpr int recent_bits = 13;
constexpr std::size_t recent_slots = std::size_t{1} << recent_bits;

std::uint64_t bits_of(float value) { return std::bit_cast<std::uint32_t>(value); }
std::uint64_t bits_of(std::int32_t value) { return value; }
std::uint64_t bits_of(const Color& color) {
  return bits_of(color.r) ^ bits_of(color.g) << 16 ^ bits_of(color.b) << 32;
}

std::size_t first_slot(const Material& material) {
  std::uint64_t hash = 0;
  for_each_field([&](const char* /*name*/, auto member, const auto& /*kind*/) {
    hash = (std::rotl(hash, 23) ^ bits_of(material.*member)) * 0x9E3779B97F4A7C15;
  });
  return hash >> (64 - recent_bits);
}

}  // namespace

MaterialLibrary::MaterialLibrary(Scene& scene) : scene_(scene), recent_(recent_slots, unused) {
  for (const auto& built_in : built_ins()) named_.push_back(built_in.material);
  indices_.resize(named_.size(), unused);
}

bool MaterialLibrary::has_material(std::string_view name) const {
  const auto is_named = [&](const BuiltIn& built_in) { return same_word(name, built_in.name); };
  return material_ids_.contains(name) || std::ranges::any_of(built_ins(), is_named);
}

MaterialLibrary::Id MaterialLibrary::read_material_name(Statement& s) const {
  const std::string_view name = s.word("a name");
  if (const auto found = material_ids_.find(name); found != material_ids_.end()) return found->second;
  for (const auto& built_in : built_ins()) {
    if (same_word(name, built_in.name)) return &built_in - built_ins();
  }
  std::vector<std::string_view> names;
  for (const auto& built_in : built_ins()) names.push_back(built_in.name);
  std::string hint = did_you_mean_key(name, material_ids_, names);
  if (hint.empty()) hint = "; a material must be defined before its first use";
  s.fail_value("unknown material " + quote(name) + hint);
}

std::int32_t MaterialLibrary::read_texture_name(Statement& s) const {
  const std::string_view name = s.word("a texture's name");
  if (const auto found = texture_indices_.find(name); found != texture_indices_.end()) return found->second;
  std::string hint = did_you_mean_key(name, texture_indices_);
  if (hint.empty()) hint = "; define it first, as in: texture NAME checker, or: texture NAME file \"PATH\"";
  s.fail_value("unknown texture " + quote(name) + hint);
}

void MaterialLibrary::define(std::string_view name, const Material& material) {
  const auto [entry, added] = material_ids_.try_emplace(std::string(name), named_.size());
  if (added) {
    named_.push_back(material);
    indices_.push_back(unused);
  } else {
    named_[entry->second] = material;
    indices_[entry->second] = unused;
  }
}

void MaterialLibrary::define(std::string_view name, Texture texture) {
  texture_indices_.insert_or_assign(std::string(name), scene_.textures.size());
  scene_.textures.push_back(std::move(texture));
}

std::uint32_t MaterialLibrary::use(const Material& material) {
  if (recent_count_ == recent_slots / 2) {
    std::fill(recent_.begin(), recent_.end(), unused);
    recent_count_ = 0;
  }
  std::size_t slot = first_slot(material);
  for (; recent_[slot] != unused; slot = (slot + 1) % recent_slots) {
    if (scene_.materials[recent_[slot]] == material) return recent_[slot];
  }
  ++recent_count_;
  scene_.materials.push_back(material);
  return recent_[slot] = scene_.materials.size() - 1;
}

}  // namespace raytrace::language
