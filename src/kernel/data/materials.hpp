// Materials and textures as the kernel reads them. The tables share their row numbers.
#pragma once

#include "table.hpp"

namespace raytrace::kernel {

// Each `of` takes the scene's Material, which the kernel itself does not know.

template <class F>
struct BaseRow {
  Vec3<F> color;
  F light, specular, transparent;

  static BaseRow of(const auto& m) {
    return {{m.color.r, m.color.g, m.color.b}, m.light, m.specular, m.is_glass() ? m.transparent : 0};
  }
};

/// The table is left empty if no material `needs` it, and all values then count as zero.
template <class F>
struct FinishRow {
  F roughness, metal, coat, coat_roughness, translucent;

  static FinishRow of(const auto& m) {
    return {m.roughness, m.metal, m.coat, m.coat_roughness, m.translucent};
  }
  static bool needs(const auto& m) {
    return m.roughness > 0 || m.metal > 0 || m.coat > 0 || m.translucent > 0;
  }
};

/// What a glass solid is filled with.
template <class F>
struct MediumRow {
  F density;  ///< collisions for each unit of distance
  Vec3<F> color;
  F anisotropy;
};

/// One wavelength. Those in the list are equally likely, and average to white.
struct Wavelength {
  Vec3<float> color;
  float shift;  ///< 1 / wavelength², less that at 587.6 nm, in micrometres
};

// The table of `facet_albedo` is a layer for mirrors, and then if needed those for glass.
constexpr int albedo_cosines = 32, albedo_roughnesses = 16, albedo_etas = 16;
constexpr int albedo_layer_size = albedo_cosines * albedo_roughnesses;

/// Indices into the textures; negative for none.
template <class F>
struct TextureSlotRow {
  IntOf<F> color, specular, roughness, normal, metal, coat, coat_roughness, transparent, bump, glow, opacity;
  IntOf<F> uses;  ///< of `TextureUse`
  F place_scale;  ///< of solid patterns
  F normal_strength;
  F bump_height;  ///< in the world's units
};

enum TextureUse : std::int32_t { shades = 1, colors_from_vertices = 2, alpha_from_vertices = 4 };

template <class F>
struct OpacityRow {
  F opacity, cutoff;
};

enum MaterialFlag : std::int32_t {
  hidden_lamp = 1,
  shadow_catcher = 2,
  photon_lamp = 4,  ///< its caustics come from photons, and paths leave them out
  /// Light in it scatters so soon that its direction on entering hardly matters. A path that has scattered
  /// there leaves as from a matte surface, where lights can be sampled.
  dense_medium = 8,
  cut_out = 16,  ///< its opacity may be below 1
};

enum class Pattern : std::int32_t { checker, grid, noise, marble, image };

enum class Wrap : std::int32_t { repeat, clamp, mirror };

struct TextureData {
  Pattern pattern = Pattern::checker;
  Vec3<float> first{}, second{};
  float scale_u = 1, scale_v = 1, offset_u = 0, offset_v = 0;
  float v_into_u = 0, u_into_v = 0;  ///< of an image that is turned
  float line_width = 0;
  Wrap wrap_u = Wrap::repeat, wrap_v = Wrap::repeat;
  bool is_blocky = false, uses_second_uvs = false;

  /// The levels of an image one after another, each half the last, rounded down; bottom row first.
  const std::int32_t* texels = nullptr;
  const std::int32_t* level_starts = nullptr;
  const std::int32_t* level_widths = nullptr;
  const std::int32_t* level_heights = nullptr;
  std::int32_t level_count = 0;
  std::int32_t floats = 0;  ///< in a texel: 1 for grey, 3, or 0 if it is a packed colour
};

struct Materials {
  Table<BaseRow> bases;
  Table<FinishRow> finishes;
  Table<IntegerRow> flags;
  Table<IntegerRow> intricate;  ///< 1 for anything but plain matte and plain lamps
  Table<TextureSlotRow> texture_slots;
  const TextureData* textures = nullptr;
  Table<OpacityRow> opacities;
  Table<VectorRow> glows;

  const float* facet_albedos = nullptr;  ///< only if something is rough
  bool has_rough_glass = false;
  bool has_dense_media = false;

  // Only with glass:
  Table<NumberRow> iors;
  Table<VectorRow> extinctions;  ///< by absorption and collisions, for each unit of distance
  Table<MediumRow> media;
  Table<NumberRow> dispersions;  ///< the index grows by this × `Wavelength::shift`
  List<Wavelength> spectrum;
  Table<IntegerRow> of_object;  ///< the material of each glass solid, by object
};

}  // namespace raytrace::kernel
