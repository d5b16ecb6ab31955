// Textures, averaged over the patch that a sample stands for.
#pragma once

#include "kernel/core/shape.hpp"
#include "kernel/data/materials.hpp"
#include "noise.hpp"

namespace raytrace::RAYTRACE_ISA {

/// A place on a texture, and the patch's extent in each coordinate.
struct TexturePatch {
  Uv uv;
  Float blur_u, blur_v, blur_place;
  Paint paint = {};
};

/// The share of the interval `width` around `x` that stripes cover, if they fill 0 to `duty` of each unit.
RAYTRACE_INLINE Float stripe_cover(Float x, Float width, float duty) {
  const auto integral = [duty](Float end) { return floor(end) * duty + min(fraction(end), duty); };
  const Float middle = fraction(x);
  const Float half = clamp(width / 2, 1e-4F, 1e4F);
  return clamp((integral(middle + half) - integral(middle - half)) / (2 * half), 0, 1);
}

RAYTRACE_INLINE Vec texel_color(const TextureData& image, Int index) {
  if (image.floats == 0) return unpacked_color(gather(image.texels, index));
  const auto part = [&](int which) {
    return bits_as_float(gather(image.texels + which, index * image.floats));
  };
  return image.floats == 1 ? grey(part(0)) : Vec{part(0), part(1), part(2)};
}

/// The two texels on either side of `x`, which is from 0 to 1, along a row of `size` that repeats.
struct Straddle {
  Int before, after;
  Float share;

  RAYTRACE_INLINE Straddle(Float x, Int size) {
    const Float position = mul_sub(x, to_float(size), 0.5F);
    const Int whole = min(max(to_int(floor(position)), -1), size - 1);
    before = select(whole < 0, size - 1, whole);
    after = keep(whole + 1 < size, whole + 1);
    share = fraction(position);
  }
};

/// Takes any coordinate into the image. Unless that repeats, it stays between the outermost texels.
RAYTRACE_INLINE Float wrapped(Float x, Wrap wrap, Int size) {
  if (wrap == Wrap::repeat) return fraction(x);
  const Float half_texel = 0.5F / to_float(size);
  return clamp(wrap == Wrap::mirror ? 1 - abs(1 - 2 * fraction(x * 0.5F)) : x, half_texel, 1 - half_texel);
}

template <class Texel>
RAYTRACE_INLINE Vec bilinear(const Straddle& x, const Straddle& y, Texel texel) {
  const auto row = [&](Int at) { return mix(texel(x.before, at), texel(x.after, at), x.share); };
  return mix(row(y.before), row(y.after), y.share);
}

RAYTRACE_INLINE Vec image_level(const TextureData& image, Int level, Float u, Float v) {
  const Int width = gather(image.level_widths, level);
  const Int start = gather(image.level_starts, level);
  const Int height = gather(image.level_heights, level);
  Straddle across(wrapped(u, image.wrap_u, width), width);
  Straddle up(wrapped(v, image.wrap_v, height), height);
  if (image.is_blocky) {
    across.share = select(level > 0, across.share, floor(across.share + 0.5F));
    up.share = select(level > 0, up.share, floor(up.share + 0.5F));
  }
  return bilinear(across, up, [&](Int x, Int y) { return texel_color(image, start + y * width + x); });
}

RAYTRACE_INLINE Vec image_color(const TextureData& image, Float u, Float v, Float blur_u, Float blur_v,
                                Mask mask) {
  const Float texels =
      max(blur_u * to_float(image.level_widths[0]), blur_v * to_float(image.level_heights[0]));
  const Float level = keep(mask & (texels > 1), log2(min(texels, 1e9F)));
  const Int last = image.level_count - 1;
  const Vec fine = image_level(image, min(to_int(level), last), u, v);
  if (none(level > 0)) return fine;
  return mix(fine, image_level(image, min(to_int(level) + 1, last), u, v), fraction(level));
}

/// The share of a pattern's second colour.
RAYTRACE_INLINE Float pattern_share(const TextureData& texture, const TexturePatch& patch, Mask mask) {
  const Uv& uv = patch.uv;
  if (texture.pattern == Pattern::noise || texture.pattern == Pattern::marble) {
    const Vec place = mul_add(uv.place, texture.scale_u, {texture.offset_u, 0, texture.offset_v});
    const Float blur = patch.blur_place * abs(texture.scale_u);
    return texture.pattern == Pattern::noise ? clouds(place, blur, mask) : veins(place, blur, mask);
  }
  const Float cells_u = uv.cells_u * texture.scale_u;
  const Float cells_v = uv.cells_v * texture.scale_v;
  const auto stripes = [&](float period, float shift, float duty) -> Point2 {
    const auto along = [&](Float x, Float cells, float offset, Float blur) {
      return stripe_cover(mul_add(x, cells, offset + shift) / period, abs(blur * cells) / period, duty);
    };
    return {along(uv.u, cells_u, texture.offset_u, patch.blur_u),
            along(uv.v, cells_v, texture.offset_v, patch.blur_v)};
  };
  if (texture.pattern == Pattern::checker) {
    const Point2 cover = stripes(2, 0, 0.5F);
    return cover.x + cover.y - 2 * cover.x * cover.y;
  }
  const Point2 cover = stripes(1, texture.line_width / 2, texture.line_width);
  return cover.x + cover.y - cover.x * cover.y;
}

RAYTRACE_OUTLINE Vec texture_color(const TextureData& texture, const TexturePatch& patch, Mask mask) {
  if (texture.pattern != Pattern::image) {
    return mix(splat(texture.first), splat(texture.second), pattern_share(texture, patch, mask));
  }
  const bool second = texture.uses_second_uvs;  // which have no gradients, so samples alone average them
  const Float u = second ? patch.paint.second_u : patch.uv.u;
  const Float v = second ? patch.paint.second_v : patch.uv.v;
  const auto blur = [&](float by_u, float by_v) {
    return second ? 0 : max(patch.blur_u * abs(by_u), patch.blur_v * abs(by_v));
  };
  return image_color(texture, mul_add(u, texture.scale_u, mul_add(v, texture.v_into_u, texture.offset_u)),
                     mul_add(v, texture.scale_v, mul_add(u, texture.u_into_v, texture.offset_v)),
                     blur(texture.scale_u, texture.v_into_u), blur(texture.u_into_v, texture.scale_v), mask);
}

/// Each lane's own texture; white where the index is negative.
RAYTRACE_INLINE Vec texture_color(const TextureData* textures, Int index, const TexturePatch& patch,
                                  Mask mask) {
  Vec color = grey(1);
  for_each_value(index, mask & (index > -1), [&](int texture, Mask lanes) {
    color = select(lanes, texture_color(textures[texture], patch, lanes), color);
  });
  return color;
}

}  // namespace raytrace::RAYTRACE_ISA
