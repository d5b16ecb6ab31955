#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <glm/vec2.hpp>
#include <glm/vec3.hpp>
#include <memory>
#include <type_traits>

#include "raytrace/base/bitmap.hpp"

namespace raytrace {

/// Linear RGB.
using Color = glm::vec3;

constexpr std::int32_t no_texture = -1;

/// A colour that varies over a surface.
///
/// An image covers a shape once, and repeats each unit on a plane. A checker or grid has cells of one unit
/// on a plane, 16 by 8 around a sphere, cylinder or cone, and 8 by 8 on anything else. Noise and marble are
/// solid, with features about one unit wide, and move with their shape.
struct Texture {
  enum class Pattern : std::uint8_t { checker, grid, noise, marble, image };

  /// What a value of one number takes from an image. Opacity takes alpha where there is one, and all else
  /// green.
  enum class Channel : std::uint8_t { usual, red, blue, alpha };
  enum class Wrap : std::uint8_t { repeat, clamp, mirror };

  Pattern pattern = Pattern::checker;
  Color first{0.8F};   ///< the grid's ground, the marble's stone
  Color second{0.1F};  ///< the grid's lines, the marble's veins
  glm::vec2 scale{1};  ///< multiplies the coordinates, as in glTF; solid patterns take x for all three
  glm::vec2 offset{0};
  float line_width = 0.05F;  ///< of a grid, as a share of a cell
  std::shared_ptr<const Bitmap> image;

  // For images:
  float rotation = 0;  ///< of the coordinates, anticlockwise in radians, between `scale` and `offset`
  std::array<Wrap, 2> wrap{};
  Channel channel = Channel::usual;
  bool is_blocky = false;        ///< enlarged pixels are squares
  bool uses_second_uvs = false;  ///< see `Mesh::second_uvs`
};

/// From the outside in: the coat, then the share `transparent` of glass; of the rest, the share `specular`
/// of untinted mirror; of the rest, the share `metal`; what remains is matte.
struct Material {
  Color color{0.8F};
  float light = 0;  ///< above zero makes a lamp, which ignores all but its colour
  float specular = 0;
  float transparent = 0;
  float ior = 1.5F;
  float roughness = 0;  ///< of mirror, metal and glass; GGX with alpha = roughness², as in glTF
  float metal = 0;
  float coat = 0;
  float coat_roughness = 0.1F;
  Color attenuation{1};  ///< what white light becomes after `attenuation_distance` inside the glass
  float attenuation_distance = 1;

  // Indices into Scene::textures. Each multiplies its value, as in glTF; shares take the green channel.
  std::int32_t color_texture = no_texture;
  std::int32_t specular_texture = no_texture;
  std::int32_t roughness_texture = no_texture;
  std::int32_t normal_texture = no_texture;  ///< tangent space, green up
  float pattern_size = 1;  ///< how much transforms have enlarged the shape, and so its solid patterns

  bool hidden = false;   ///< a lamp that the camera looks through
  bool catcher = false;  ///< the camera sees only the shadows on it, over the background

  float translucent = 0;       ///< of the matte part, the share that leaves from the far side
  float abbe = 0;              ///< the Abbe number of glass; zero for no dispersion
  float scatter_distance = 0;  ///< the mean free path inside a glass solid; zero if it is clear
  Color scatter_color{1};      ///< the share of light that a collision scatters
  float anisotropy = 0;        ///< the mean cosine of scattering

  float opacity = 1;         ///< the share of rays that a face stops
  float opacity_cutoff = 0;  ///< if above zero, opacity counts as 0 below it and as 1 from there on
  Color glow{0};             ///< radiance, beside what the surface reflects
  float bump = 0.02F;        ///< the height of white in `bump_texture`, before `pattern_size`
  float normal_strength = 1;
  std::int32_t opacity_texture = no_texture;
  std::int32_t glow_texture = no_texture;
  std::int32_t bump_texture = no_texture;
  std::int32_t metal_texture = no_texture;
  std::int32_t coat_texture = no_texture;
  std::int32_t coat_roughness_texture = no_texture;
  std::int32_t transparent_texture = no_texture;
  bool vertex_colors = false;  ///< `Mesh::colors` multiply its colour
  bool vertex_alpha = false;   ///< and its opacity
  bool thin = false;           ///< a mesh of this glass is a pane, whatever its form

  bool is_cut_out() const { return opacity < 1 || opacity_texture != no_texture || vertex_alpha; }
  bool glows() const { return !is_lamp() && glow != Color(0); }
  bool is_lamp() const { return light > 0; }
  bool is_glass() const { return !is_lamp() && transparent > 0; }
  float peak_radiance() const { return light * std::max({color.r, color.g, color.b}); }
  /// The share of light that it mirrors or lets through without much blur, but for its coat.
  float gloss() const {
    return is_lamp() || roughness > 0.3F ? 0 : 1 - (1 - transparent) * (1 - specular) * (1 - metal);
  }
  bool is_textured() const;
  bool operator==(const Material&) const = default;
};

/// What a material's field holds, and so how a scene file gives it.
namespace field {
struct Share {};
struct Light {};
struct Length {};
struct Number {
  double least, most;
  const char* words;
};
struct AnyColor {};
struct SurfaceColor {};  ///< no part above 1
struct AnyTexture {};
struct ImageTexture {};
struct Flag {};
struct Derived {};  ///< no scene file gives it
}  // namespace field

/// Calls `visit(name, member, kind)` for each field of a material. Reading, hashing and copying go by this.
template <class Visit>
constexpr void for_each_field(const Visit& visit) {
  visit("color", &Material::color, field::AnyColor{});
  visit("light", &Material::light, field::Light{});
  visit("specular", &Material::specular, field::Share{});
  visit("transparent", &Material::transparent, field::Share{});
  visit("ior", &Material::ior, field::Number{0.1, 10, "from 0.1 to 10"});
  visit("roughness", &Material::roughness, field::Share{});
  visit("metal", &Material::metal, field::Share{});
  visit("coat", &Material::coat, field::Share{});
  visit("coat_roughness", &Material::coat_roughness, field::Share{});
  visit("attenuation", &Material::attenuation, field::SurfaceColor{});
  visit("attenuation_distance", &Material::attenuation_distance, field::Length{});
  visit("color_texture", &Material::color_texture, field::AnyTexture{});
  visit("specular_texture", &Material::specular_texture, field::AnyTexture{});
  visit("roughness_texture", &Material::roughness_texture, field::AnyTexture{});
  visit("normal_texture", &Material::normal_texture, field::ImageTexture{});
  visit("pattern_size", &Material::pattern_size, field::Derived{});
  visit("hidden", &Material::hidden, field::Flag{});
  visit("catcher", &Material::catcher, field::Flag{});
  visit("translucent", &Material::translucent, field::Share{});
  visit("abbe", &Material::abbe, field::Number{1, 1e6, "from 1 to 1e6"});
  visit("scatter_distance", &Material::scatter_distance, field::Length{});
  visit("scatter_color", &Material::scatter_color, field::SurfaceColor{});
  visit("anisotropy", &Material::anisotropy, field::Number{-0.99, 0.99, "from -0.99 to 0.99"});
  visit("opacity", &Material::opacity, field::Share{});
  visit("opacity_cutoff", &Material::opacity_cutoff, field::Share{});
  visit("glow", &Material::glow, field::AnyColor{});
  visit("bump", &Material::bump, field::Number{-1e15, 1e15, "from -1e15 to 1e15"});
  visit("normal_strength", &Material::normal_strength, field::Derived{});
  visit("opacity_texture", &Material::opacity_texture, field::AnyTexture{});
  visit("glow_texture", &Material::glow_texture, field::AnyTexture{});
  visit("bump_texture", &Material::bump_texture, field::AnyTexture{});
  visit("metal_texture", &Material::metal_texture, field::AnyTexture{});
  visit("coat_texture", &Material::coat_texture, field::AnyTexture{});
  visit("coat_roughness_texture", &Material::coat_roughness_texture, field::AnyTexture{});
  visit("transparent_texture", &Material::transparent_texture, field::AnyTexture{});
  visit("vertex_colors", &Material::vertex_colors, field::Derived{});
  visit("vertex_alpha", &Material::vertex_alpha, field::Derived{});
  visit("thin", &Material::thin, field::Derived{});
}

/// Calls `visit(index)` for each of a material's texture indices, set or not.
template <class AnyMaterial, class Visit>
void for_each_texture_index(AnyMaterial& material, const Visit& visit) {
  for_each_field([&]<class Kind>(const char* /*name*/, auto member, Kind /*kind*/) {
    if constexpr (std::is_same_v<Kind, field::AnyTexture> || std::is_same_v<Kind, field::ImageTexture>)
      visit(material.*member);
  });
}

inline bool Material::is_textured() const {
  bool found = vertex_colors || vertex_alpha;
  for_each_texture_index(*this, [&](std::int32_t index) { found |= index != no_texture; });
  return found;
}

}  // namespace raytrace
