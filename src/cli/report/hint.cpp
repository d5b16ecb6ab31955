#include "hint.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "raytrace/image/exposure.hpp"

namespace raytrace::cli {
namespace {

/// To two digits.
double rounded(double value) {
  const double unit = std::pow(10.0, std::floor(std::log10(value)) - 1);
  return std::round(value / unit) * unit;
}

/// How `light` turns into brightness here.
std::string_view rule_of_light(const Lighting& lighting) {
  if (lighting.shading == Shading::classic) return "In classic shading a lamp wants a `light` near 1";
  if (lighting.has_lamp_shapes) return "A lamp of radius r at distance d gives `light` x (r/d)^2";
  if (lighting.has_point_lamps) return "A point lamp at distance d gives `light` / d^2";
  return "A white surface shows a sun's `light`, or the sky's colour";
}

std::string why_nothing_is_lit(const Lighting& lighting) {
  if (lighting.is_empty) return "The scene has no shapes.";
  const bool has_lamps = lighting.has_lamp_shapes || lighting.has_point_lamps || lighting.has_suns;
  if (lighting.shading == Shading::classic && !has_lamps && lighting.has_sky) {
    return "The sky lights nothing in classic shading: add a sun, or give a shape `light 1`.";
  }
  std::string cause = "No lit surface is in view. ";
  if (lighting.has_own_camera) cause += "The camera may look past the shapes or sit inside one. ";
  if (has_lamps)
    return cause + "The lamps may be inside or behind other shapes, where more `light` does not help.";
  return cause + (lighting.has_sky
                      ? "The sky may be black or shut out: add a sun, or give a shape `light 50`."
                      : "The shapes may be black.");
}

}  // namespace

Lighting::Lighting(const Scene& scene)
    : shading(scene.image.shading),
      is_empty(scene.object_count == 0),
      has_own_camera(scene.camera.from.has_value()),
      has_lamp_shapes(std::ranges::any_of(scene.materials, &Material::is_lamp)),
      has_point_lamps(!scene.point_lamps.empty()),
      has_suns(!scene.suns.empty()),
      has_sky(scene.sky.has_value()) {}

std::string brightness_hint(const Film& film, const Output& output, const Lighting& lighting) {
  const Brightness brightness = judge_brightness(film, output);
  if (brightness == Brightness::fine) return "";
  const bool is_black = brightness == Brightness::nearly_black;
  const std::string finding = fmt::format("is nearly all {}. ", is_black ? "black" : "white");

  const float wanted = automatic_exposure(film);
  if (wanted != 0 && (is_black ? wanted > 1 : wanted < -1)) {
    return finding + fmt::format("{}: multiply each `light`{} by about {:g}, or use --exposure auto.",
                                 rule_of_light(lighting), lighting.has_sky ? " and the sky's colour" : "",
                                 rounded(std::exp2(wanted - output.exposure)));
  }
  if (is_black ? output.exposure < -1 : output.exposure > 1) return finding + "Try --exposure auto.";
  if (is_black || lighting.is_empty) return finding + why_nothing_is_lit(lighting);
  return finding +
         "The camera may see only the background, or face or sit inside a lamp, which shows its `light`.";
}

}  // namespace raytrace::cli
