// A material's values at a point of a surface.
#pragma once

#include "kernel/surfaces/surface.hpp"
#include "texture.hpp"

namespace raytrace::RAYTRACE_ISA {

struct MaterialValues {
  BaseRow<Float> base;
  FinishRow<Float> finish;

  RAYTRACE_INLINE Mask is_lamp() const { return base.light > 0; }
  RAYTRACE_INLINE Mask is_glass() const { return base.transparent > 0; }
  RAYTRACE_INLINE Vec glow() const { return base.color * base.light; }
};

/// The patch that a beam of the given width covers where it meets the surface at a slant.
RAYTRACE_INLINE TexturePatch patch_under(const Uv& uv, const Vec& direction, const Vec& normal, Float width,
                                         float unit) {
  const Float slant = min(dot(direction, normal), -1e-6F);
  const auto blur = [&](const Vec& gradient) {
    return width * length(neg_mul_add(normal, dot(gradient, direction) / slant, gradient));
  };
  return {uv, blur(uv.du), blur(uv.dv), width * unit / sqrt(-slant)};
}

/// Where the hits lie in their materials' textures.
RAYTRACE_OUTLINE TexturePatch patch_at(const SceneData& scene, const Ray& ray, const Hit& hit,
                                       const Surface& surface, Float width, Mask mask) {
  const Geometry& geometry = scene.geometry;
  TexturePatch patch = patch_under(ask<UvQuery>(geometry, ray, hit, mask), ray.direction, surface.normal,
                                   width, geometry.world.unit);
  const Float place_scale = fetch(scene.materials.texture_slots, surface.material, mask).place_scale;
  patch.uv.place = patch.uv.place * place_scale;
  patch.blur_place *= place_scale;
  if (geometry.has_painted_shapes)
    patch.paint = ask_model<PaintQuery>(geometry, geometry.world, ray, hit, mask);
  return patch;
}

/// Tilts the normal by a tangent-space map's value.
RAYTRACE_INLINE Vec tilted(const Vec& normal, const Uv& uv, const Vec& value, Float strength) {
  const auto flattened = [&](const Vec& a) { return normalize(neg_mul_add(normal, dot(a, normal), a)); };
  const Vec tilt = mul_add(value, 2, grey(-1));
  return normalize(Basis{flattened(uv.du), flattened(uv.dv), normal}.combine(
      {tilt.x * strength, tilt.y * strength, max(tilt.z, 0.05F)}));
}

/// Tilts the normal by the slope of a height map, measured across the beam.
RAYTRACE_OUTLINE Vec bumped(const SceneData& scene, const Ray& ray, const Hit& hit, const Surface& surface,
                            Float width, Mask mask) {
  const auto slots = fetch(scene.materials.texture_slots, surface.material, mask);
  const Float step = max(width, 64 * surface.margin);
  const auto height = [&](const Vec& offset) {
    const TexturePatch patch = patch_at(scene, {mul_add(offset, step, surface.point), ray.direction},
                                        {0, 0, hit.shape, hit.copy}, surface, width, mask);
    return texture_color(scene.materials.textures, slots.bump, patch, mask).y;
  };
  const Basis around = basis_around(surface.normal);
  const Float here = height(grey(0));
  const Vec slope = around.combine({height(around.x) - here, height(around.y) - here, 0});
  return normalize(neg_mul_add(slope, slots.bump_height / step, surface.shading));
}

RAYTRACE_OUTLINE void apply_textures(const SceneData& scene, const Ray& ray, const Hit& hit, Float width,
                                     Mask mask, Surface& surface, MaterialValues& material) {
  const Table<TextureSlotRow>& table = scene.materials.texture_slots;
  mask &= has_bits(fetch(table, surface.material, mask).uses, static_cast<int>(shades));
  if (none(mask)) return;
  const auto slots = fetch(table, surface.material, mask);
  const TexturePatch patch = patch_at(scene, ray, hit, surface, width, mask);
  const auto value = [&](Int slot) { return texture_color(scene.materials.textures, slot, patch, mask); };
  auto& [base, finish] = material;
  const Mask painted = mask & has_bits(slots.uses, static_cast<int>(colors_from_vertices));
  base.color = base.color * value(slots.color) * select(painted, patch.paint.color, grey(1));
  base.specular *= value(slots.specular).y;
  base.transparent *= value(slots.transparent).y;
  const Float roughness = value(slots.roughness).y;
  finish.roughness *= roughness;
  finish.metal *= value(slots.metal).y;
  base.transparent *=
      1 - keep(mask & (slots.metal > -1), finish.metal);  // where a map has metal, it has no glass
  finish.coat *= value(slots.coat).y;
  const Mask shared = equal(slots.coat_roughness, slots.roughness);
  finish.coat_roughness *= select(shared, roughness, value(select(shared, -1, slots.coat_roughness)).y);
  if (const Mask mapped = mask & (slots.normal > -1); any(mapped)) {
    surface.shading =
        select(mapped, tilted(surface.shading, patch.uv, value(slots.normal), slots.normal_strength),
               surface.shading);
  }
  if (const Mask mapped = mask & (slots.bump > -1) & (width > 0); any(mapped))
    surface.shading = select(mapped, bumped(scene, ray, hit, surface, width, mapped), surface.shading);
}

/// What a surface that is no lamp gives off by itself. No light is sampled there, so rays have to find it.
RAYTRACE_OUTLINE Vec glow_at(const SceneData& scene, const Ray& ray, const Hit& hit, const Surface& surface,
                             Float width, Mask mask) {
  const Materials& materials = scene.materials;
  const Vec glow = keep(mask, fetch(materials.glows, surface.material, mask).value);
  if (materials.texture_slots.size == 0) return glow;
  const auto slots = fetch(materials.texture_slots, surface.material, mask);
  mask &= largest(glow) > 0;
  // A surface that reflects nothing has only its glow to show vertex colours by.
  const Mask painted = mask & has_bits(slots.uses, static_cast<int>(colors_from_vertices)) &
                       equal(largest(fetch(materials.bases, surface.material, all_lanes()).color), 0);
  mask &= painted | (slots.glow > -1);
  if (none(mask)) return glow;
  const TexturePatch patch = patch_at(scene, ray, hit, surface, width, mask);
  return glow * texture_color(materials.textures, slots.glow, patch, mask) *
         select(painted, patch.paint.color, grey(1));
}

/// `width` is that of the beam that the ray stands for. A normal map changes the surface.
RAYTRACE_INLINE MaterialValues material_at(const SceneData& scene, const Ray& ray, const Hit& hit,
                                           Float width, Mask mask, Surface& surface) {
  const Materials& materials = scene.materials;
  MaterialValues material{fetch(materials.bases, surface.material, mask), {0, 0, 0, 0, 0}};
  if (materials.finishes.size > 0) material.finish = fetch(materials.finishes, surface.material, mask);
  if (materials.texture_slots.size > 0) {
    // A copy, so that without textures the values need never leave the registers.
    MaterialValues textured = material;
    apply_textures(scene, ray, hit, width, mask, surface, textured);
    material = textured;
  }
  return {material.base, material.finish};
}

struct Encounter {
  Surface surface;
  MaterialValues material;
};

/// For the rarer callers, which need not each have a copy of the code.
RAYTRACE_OUTLINE Encounter encounter(const SceneData& scene, const Ray& ray, Hit hit, Int layers_passed,
                                     Float width, Mask mask) {
  Surface surface = surface_at(scene, ray, hit, layers_passed, mask);
  const MaterialValues material = material_at(scene, ray, hit, width, mask, surface);
  return {surface, material};
}

}  // namespace raytrace::RAYTRACE_ISA
