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

/// Tilts the normal by a tangent-space map's value.
RAYTRACE_INLINE Vec tilted(const Vec& normal, const Uv& uv, const Vec& value) {
  const auto flattened = [&](const Vec& a) { return normalize(neg_mul_add(normal, dot(a, normal), a)); };
  const Vec tilt = mul_add(value, 2, grey(-1));
  return normalize(
      Basis{flattened(uv.du), flattened(uv.dv), normal}.combine({tilt.x, tilt.y, max(tilt.z, 0.05F)}));
}

RAYTRACE_OUTLINE void apply_textures(const SceneData& scene, const Ray& ray, const Hit& hit, Float width,
                                     Mask mask, Surface& surface, MaterialValues& material) {
  const auto slots = fetch(scene.materials.texture_slots, surface.material, mask);
  mask &= max(max(slots.color, slots.specular), max(slots.roughness, slots.normal)) > -1;
  if (none(mask)) return;
  TexturePatch patch = patch_under(ask<UvQuery>(scene.geometry, ray, hit, mask), ray.direction,
                                   surface.normal, width, scene.geometry.world.unit);
  patch.uv.place = patch.uv.place * slots.place_scale;
  patch.blur_place *= slots.place_scale;
  const auto value = [&](Int slot) { return texture_color(scene.materials.textures, slot, patch, mask); };
  material.base.color = material.base.color * value(slots.color);
  material.base.specular *= value(slots.specular).y;
  material.finish.roughness *= value(slots.roughness).y;
  const Mask mapped = mask & (slots.normal > -1);
  if (any(mapped)) {
    surface.shading = select(mapped, tilted(surface.shading, patch.uv, value(slots.normal)), surface.shading);
  }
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
