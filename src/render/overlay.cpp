#include "overlay.hpp"

#include <algorithm>
#include <bit>
#include <glm/mat2x2.hpp>
#include <glm/packing.hpp>

#include "base/lettering.hpp"
#include "base/module.hpp"
#include "base/srgb.hpp"
#include "scene/extent.hpp"

namespace raytrace {
namespace {

using Outlines = std::vector<std::vector<glm::dvec2>>;

/// In pixels from the bottom left. None if the mark's point is behind the camera.
Outlines placed(const Mark& mark, const Camera& camera, glm::dvec2 size) {
  glm::dvec2 origin = mark.anchor * size;
  if (mark.point) {
    const glm::dvec3 seen = seen_from(camera, *mark.point);
    if (seen.z <= 0) return {};
    origin = size / 2.0 + glm::dvec2(seen) * size.y;
  }
  const glm::dvec3 heading = camera.at.value() - camera.from.value();
  const ViewAxes view(heading, camera.up);
  const glm::dvec2 arm(glm::dot(mark.arm, view.right), glm::dot(mark.arm, view.up));
  glm::dmat2 axes(1);
  if (mark.grip == Mark::Grip::stretched)
    axes = {arm, glm::dvec2(-arm.y, arm.x) / std::max(glm::length(arm), 1e-9)};
  if (mark.grip == Mark::Grip::measured)
    axes[0].x = glm::length(mark.arm) / view_height_at(camera, glm::length(heading));
  const glm::dvec2 shift = mark.offset + (mark.grip == Mark::Grip::shifted ? arm : glm::dvec2(0));
  Outlines outlines = mark.outlines;
  for (auto& outline : outlines) {
    for (glm::dvec2& point : outline) point = origin + (axes * point + shift) * size.y;
  }
  return outlines;
}

/// Lays a colour on the overlay, as far as the outlines cover each pixel.
void fill(Outlines outlines, const Color& color, float opacity, Film& film) {
  Bounds bounds;
  for (const auto& outline : outlines) {
    for (const glm::dvec2& point : outline) bounds.add(glm::dvec3(point, 0));
  }
  bounds = bounds.within({glm::dvec3(0), {film.width(), film.height(), 0}});
  if (bounds.empty()) return;
  const glm::ivec2 low = glm::floor(bounds.low);
  const glm::ivec2 size = glm::ivec2(glm::ceil(bounds.high)) - low;
  for (auto& outline : outlines) {
    for (glm::dvec2& point : outline) point -= glm::dvec2(low);
  }
  const std::vector<std::uint8_t> cover = RAYTRACE_IMPORT(freetype, cover_of)(outlines, size);
  const glm::vec3 coded(linear_to_srgb(color.r), linear_to_srgb(color.g), linear_to_srgb(color.b));
  const std::span<float> plane = film.plane(Channel::overlay);
  for (std::size_t i = 0; i < cover.size(); ++i) {
    if (cover[i] == 0) continue;
    float& pixel = plane[(film.height() - low.y - size.y + i / size.x) * film.width() + low.x + i % size.x];
    const glm::vec4 under = glm::unpackUnorm4x8(std::bit_cast<std::uint32_t>(pixel));
    const float alpha = opacity * static_cast<float>(cover[i]) / 255;
    const float total = alpha + under.a * (1 - alpha);
    pixel =
        std::bit_cast<float>(glm::packUnorm4x8({glm::mix(glm::vec3(under), coded, alpha / total), total}));
  }
}

/// Copies that are shifted all round make a rim.
void fill_rim(const Outlines& outlines, const Color& color, Film& film) {
  const double width = std::max(1.0, film.height() / 500.0);
  for (const glm::dvec2 step :
       {glm::dvec2(1, 0), {-1, 0}, {0, 1}, {0, -1}, {0.7, 0.7}, {-0.7, 0.7}, {0.7, -0.7}, {-0.7, -0.7}}) {
    Outlines shifted = outlines;
    for (auto& outline : shifted) {
      for (glm::dvec2& point : outline) point += step * width;
    }
    fill(std::move(shifted), color, 0.4F, film);
  }
}

}  // namespace

Overlay::Overlay(const Scene& scene) : marks_(scene.marks), camera_(scene.camera) {
  const Color ground = scene.backdrop.value_or(scene.sky && !scene.sky->map ? scene.sky->horizon : Color(0));
  ink_ = Color(luminance(ground.r, ground.g, ground.b) > 0.4F ? 0 : 1);
}

void Overlay::paint(Film& film) const {
  std::ranges::fill(film.plane(Channel::overlay), 0.0F);
  const glm::dvec2 size(film.width(), film.height());
  for (const Mark& mark : marks_) {
    if (!mark.color) fill_rim(placed(mark, camera_, size), 1.0F - ink_, film);
  }
  for (const Mark& mark : marks_) fill(placed(mark, camera_, size), mark.color.value_or(ink_), 1, film);
}

}  // namespace raytrace
