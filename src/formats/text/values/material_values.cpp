#include "material_values.hpp"

#include "colors.hpp"

namespace raytrace::language {
namespace {

// How each kind of field is read. A Range reads a float.
struct AnyColor {};
struct SurfaceColor {};
struct AnyTexture {};
struct ImageTexture {};
struct Flag {};

constexpr Range indices_of_refraction{0.1, 10, "from 0.1 to 10"};

/// Calls `visit(bit, name, member, kind)`.
template <class Visit>
void for_each_field(const Visit& visit) {
  std::uint32_t count = 0;
  const auto field = [&](std::string_view name, auto member, const auto& kind) {
    visit(1U << count++, name, member, kind);
  };
  field("color", &Material::color, AnyColor{});
  field("light", &Material::light, lights);
  field("specular", &Material::specular, shares);
  field("transparent", &Material::transparent, shares);
  field("ior", &Material::ior, indices_of_refraction);
  field("roughness", &Material::roughness, shares);
  field("metal", &Material::metal, shares);
  field("coat", &Material::coat, shares);
  field("coat_roughness", &Material::coat_roughness, shares);
  field("attenuation", &Material::attenuation, SurfaceColor{});
  field("attenuation_distance", &Material::attenuation_distance, lengths);
  field("color_texture", &Material::color_texture, AnyTexture{});
  field("specular_texture", &Material::specular_texture, AnyTexture{});
  field("roughness_texture", &Material::roughness_texture, AnyTexture{});
  field("normal_texture", &Material::normal_texture, ImageTexture{});
  field("hidden", &Material::hidden, Flag{});
  field("catcher", &Material::catcher, Flag{});
}

constexpr std::uint32_t color_bit = 1;

float read_field(Statement& s, const MaterialLibrary&, const Range& range) { return s.number(range); }
Color read_field(Statement& s, const MaterialLibrary&, AnyColor) { return read_color(s); }
Color read_field(Statement& s, const MaterialLibrary&, SurfaceColor) { return read_surface_color(s); }
bool read_field(Statement&, const MaterialLibrary&, Flag) { return true; }

std::int32_t read_field(Statement& s, const MaterialLibrary& library, AnyTexture) {
  return library.read_texture_name(s);
}

std::int32_t read_field(Statement& s, const MaterialLibrary& library, ImageTexture) {
  const std::int32_t index = library.read_texture_name(s);
  if (library.texture(index).pattern != Texture::Pattern::image) {
    s.fail_value(quote(s.name()) + " needs a texture from a file");
  }
  return index;
}

}  // namespace

bool MaterialValues::has_color() const { return (given_ & color_bit) != 0; }

void MaterialValues::read_single(Statement& s) {
  for_each_field([&](std::uint32_t bit, std::string_view name, auto member, const auto& kind) {
    if (!(name == "color_texture" ? s.is(name, "texture") : s.is(name))) return;
    if (bit == color_bit) color_offset_ = s.name_offset();
    values_.*member = read_field(s, library_, kind);
    given_ |= bit;
  });
}

Material MaterialValues::resolve(const Material& unnamed) const {
  Material material = named_ ? library_.material(*named_) : unnamed;
  // A texture multiplies its value, so a value that is not given must let it show.
  if (values_.color_texture != no_texture) material.color = Color(1);
  if (values_.specular_texture != no_texture) material.specular = 1;
  if (values_.roughness_texture != no_texture) material.roughness = 1;
  for_each_field([&](std::uint32_t bit, std::string_view /*name*/, auto member, const auto& /*kind*/) {
    if ((given_ & bit) != 0) material.*member = values_.*member;
  });
  if (!material.is_lamp()) {
    check_surface_color(material.color, color_offset_);
    if (values_.hidden) throw Fault{0, "only a lamp can be 'hidden'; give it a 'light' above 0"};
    material.hidden = false;
  } else if (material.catcher) {
    throw Fault{0, "a lamp cannot be a 'catcher'"};
  }
  return material;
}

}  // namespace raytrace::language
