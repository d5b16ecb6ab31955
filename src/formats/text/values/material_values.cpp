#include "material_values.hpp"

#include "colors.hpp"

namespace raytrace::language {
namespace {

/// Stands for a value of any type, to count a struct's members by.
struct Anything {
  template <class T>
  operator T() const;
};

template <class... Members>
constexpr int count_members() {
  if constexpr (requires { Material{Members{}..., Anything{}}; })
    return count_members<Members..., Anything>();
  return sizeof...(Members);
}

constexpr int field_count = [] {
  int count = 0;
  for_each_field([&](auto... /*field*/) { ++count; });
  return count;
}();
static_assert(field_count == count_members<>(), "for_each_field must list every member of Material");
static_assert(field_count <= 64);

/// Calls `visit(bit, name, member, kind)` for the fields that a scene may give.
template <class Visit>
void for_each_value(const Visit& visit) {
  int count = 0;
  for_each_field([&]<class Kind>(std::string_view name, auto member, const Kind& kind) {
    if constexpr (!std::is_same_v<Kind, field::Derived>)
      visit(std::uint64_t{1} << count++, name, member, kind);
  });
}

using namespace field;

constexpr std::uint64_t color_bit = 1;

float read_field(Statement& s, const MaterialLibrary&, Share) { return s.number(shares); }
float read_field(Statement& s, const MaterialLibrary&, Light) { return s.number(lights); }
float read_field(Statement& s, const MaterialLibrary&, Length) { return s.number(lengths); }
float read_field(Statement& s, const MaterialLibrary&, const Number& range) {
  return s.number({range.least, range.most, range.words});
}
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
  for_each_value([&](std::uint64_t bit, std::string_view name, auto member, const auto& kind) {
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
  if (values_.metal_texture != no_texture) material.metal = 1;
  if (values_.coat_texture != no_texture) material.coat = 1;
  if (values_.coat_roughness_texture != no_texture) material.coat_roughness = 1;
  if (values_.transparent_texture != no_texture) material.transparent = 1;
  if (values_.glow_texture != no_texture) material.glow = Color(1);
  if (values_.color_texture != no_texture) {
    const auto& image = library_.texture(values_.color_texture).image;
    if (image && !image->alpha.empty()) material.opacity_texture = values_.color_texture;
  }
  if (has_color() || values_.color_texture != no_texture) material.vertex_colors = false;
  for_each_value([&](std::uint64_t bit, std::string_view /*name*/, auto member, const auto& /*kind*/) {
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
