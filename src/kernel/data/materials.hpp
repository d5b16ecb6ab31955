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
  F roughness, metal, coat, coat_roughness;

  static FinishRow of(const auto& m) { return {m.roughness, m.metal, m.coat, m.coat_roughness}; }
  static bool needs(const auto& m) { return m.roughness > 0 || m.metal > 0 || m.coat > 0; }
};

/// Indices into the textures; negative for none.
template <class F>
struct TextureSlotRow {
  IntOf<F> color, specular, roughness, normal;
  F place_scale;  ///< of solid patterns
};

enum MaterialFlag : std::int32_t { hidden_lamp = 1, shadow_catcher = 2 };

/// Anything with gloss, glass or a texture is intricate.
enum MaterialSort : std::int32_t { plain_matte, plain_lamp, intricate_material };

enum class Pattern : std::int32_t { checker, grid, noise, marble, image };

/// A texel holds the square roots of red, green and blue in ten bits each, red lowest.
constexpr int texel_bits = 10;

struct TextureData {
  Pattern pattern = Pattern::checker;
  Vec3<float> first{}, second{};  ///< `first` scales an image
  float scale_u = 1, scale_v = 1, offset_u = 0, offset_v = 0;
  float line_width = 0;

  /// The levels of an image one after another, each half the last, rounded down; bottom row first.
  const std::int32_t* texels = nullptr;
  const std::int32_t* level_starts = nullptr;
  const std::int32_t* level_widths = nullptr;
  const std::int32_t* level_heights = nullptr;
  std::int32_t level_count = 0;
};

struct Materials {
  Table<BaseRow> bases;
  Table<FinishRow> finishes;
  Table<IntegerRow> flags;
  Table<IntegerRow> sorts;  ///< a `MaterialSort`; empty if none is intricate
  Table<TextureSlotRow> texture_slots;
  const TextureData* textures = nullptr;

  // Only with glass:
  Table<NumberRow> iors;
  Table<VectorRow> absorptions;  ///< for each unit of distance
  Table<IntegerRow> of_object;   ///< the material of each glass solid, by object
};

}  // namespace raytrace::kernel
