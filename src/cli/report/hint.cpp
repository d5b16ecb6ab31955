#include "hint.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "raytrace/image/exposure.hpp"
#include "raytrace/scene/defaults.hpp"
#include "scene/extent.hpp"

namespace raytrace::cli {
namespace {

constexpr const char* rule_of_suns = "A sun's `direction` points toward the sun, so `0 1 0` is overhead.";

/// To two digits.
double rounded(double value) {
  const double unit = std::pow(10.0, std::floor(std::log10(value)) - 1);
  return std::round(value / unit) * unit;
}

/// How `light` turns into brightness here.
std::string_view rule_of_light(const SceneFacts& facts) {
  if (facts.shading == Shading::classic) return "In classic shading a lamp wants a `light` near 1";
  if (facts.has_lamp_shapes) return "A lamp of radius r at distance d gives `light` x (r/d)^2";
  if (facts.has_point_lamps) return "A point lamp at distance d gives `light` / d^2";
  return "A white surface shows a sun's `light`, or the sky's colour";
}

std::string why_nothing_is_lit(const SceneFacts& facts) {
  if (facts.is_empty) return "The scene has no shapes.";
  const bool has_lamps = facts.has_lamp_shapes || facts.has_point_lamps || facts.has_suns;
  if (facts.shading == Shading::classic && !has_lamps && facts.has_sky) {
    return "The sky lights nothing in classic shading: add a sun, or give a shape `light 1`.";
  }
  std::string cause = "No lit surface is in view. ";
  if (facts.has_own_camera) cause += "The camera may look past the shapes or sit inside one. ";
  if (facts.has_suns) cause += fmt::format("{} ", rule_of_suns);
  if (has_lamps)
    return cause + "The lamps may be inside or behind other shapes, where more `light` does not help.";
  return cause + (facts.has_sky ? "The sky may be black or shut out: add a sun, or give a shape `light 50`."
                                : "The shapes may be black.");
}

std::string brightness_hint(const Film& film, const Output& output, const SceneFacts& facts) {
  const Brightness brightness = judge_brightness(film, output);
  if (brightness == Brightness::fine) return "";
  const bool is_black = brightness == Brightness::nearly_black;
  const std::string finding = fmt::format("is nearly all {}. ", is_black ? "black" : "white");

  if (is_black && facts.suns_are_under_floor && !facts.has_lamp_shapes && !facts.has_point_lamps) {
    return finding + "The sun is under the floor, or behind a plane. " + rule_of_suns;
  }
  if (is_black && facts.is_all_glossy && !facts.has_sky && output.exposure >= -1) {
    return finding +
           "Glass and mirrors have nothing to reflect, since a light of your own turns off the studio's sky: "
           "add a line such as `sky zenith 0.4 0.5 0.8 horizon 1 1 1`.";
  }

  const float wanted = automatic_exposure(film);
  if (wanted != 0 && (is_black ? wanted > 1 : wanted < -1)) {
    return finding + fmt::format("{}: multiply each `light`{} by about {:g}, or use --exposure auto.",
                                 rule_of_light(facts), facts.has_sky ? " and the sky's colour" : "",
                                 rounded(std::exp2(wanted - output.exposure)));
  }
  if (is_black ? output.exposure < -1 : output.exposure > 1) return finding + "Try --exposure auto.";
  if (is_black || facts.is_empty) return finding + why_nothing_is_lit(facts);
  return finding +
         "The camera may see only the background, or face or sit inside a lamp, which shows its `light`.";
}

bool camera_is_behind(const Plane& plane, const Scene& scene) {
  const Camera& camera = scene.camera;
  // Automatic framing looks from above unless told otherwise.
  if (!camera.from && !(camera.direction && glm::dot(*camera.direction, plane.normal) < 0)) return false;
  const glm::dvec3 from = camera.from ? *camera.from : frame_subject(scene).from.value();
  return glm::dot(from - plane.point, plane.normal) < 0;
}

bool is_opaque(const Plane& plane, const Scene& scene) {
  const Material& material = scene.materials[plane.look.material];
  return !material.is_glass() && !material.hidden && !material.catcher;
}

bool hides_every_sun(const Plane& plane, const Scene& scene) {
  if (scene.suns.empty() || !is_opaque(plane, scene)) return false;
  const glm::dvec3 to_camera = camera_is_behind(plane, scene) ? -plane.normal : plane.normal;
  return std::ranges::all_of(scene.suns,
                             [&](const Sun& sun) { return glm::dot(sun.direction, to_camera) < 0; });
}

bool has_only_gloss(const Scene& scene) {
  const auto is_glossy = [](const Material& material) { return material.gloss() > 0.9F; };
  const auto is_matte = [&](const Material& material) { return !material.is_lamp() && !is_glossy(material); };
  return std::ranges::any_of(scene.materials, is_glossy) && std::ranges::none_of(scene.materials, is_matte);
}

bool hides_every_shape(const Plane& plane, const Scene& scene) {
  if (!is_opaque(plane, scene) || !camera_is_behind(plane, scene)) return false;
  bool any_hidden = false;
  bool any_shown = false;
  Extents(scene).for_each([&](const Extent& extent) {
    // A shape that rests on the floor may sink in a little.
    const bool is_hidden =
        glm::dot(extent.center - plane.point, plane.normal) > 0.9 * extent.reach(plane.normal);
    any_hidden |= is_hidden && !extent.is_lamp;
    any_shown |= !is_hidden;
  });
  return any_hidden && !any_shown;
}

/// A surface sends out more rays, unless it is a lamp or stays black. The film shows those.
bool shows_only_background(const Film& film, const RenderCounts& counts) {
  if (counts.rays - counts.preparing_rays != counts.samples) return false;
  const auto is_positive = [](float value) { return value > 0; };
  if (std::ranges::any_of(film.plane(Channel::lamp_cover), is_positive)) return false;
  if (film.has(Channel::background_cover)) {
    return std::ranges::all_of(film.plane(Channel::background_cover),
                               [](float cover) { return cover > 0.999F; });
  }
  const auto red = film.plane(Channel::red);
  const auto green = film.plane(Channel::green);
  const auto blue = film.plane(Channel::blue);
  for (std::size_t i = 0; i < red.size(); ++i) {
    if (red[i] + green[i] + blue[i] <= 0) return false;
  }
  return true;
}

}  // namespace

SceneFacts::SceneFacts(const Scene& scene)
    : shading(scene.image.shading),
      is_empty(scene.object_count == 0),
      has_own_camera(scene.camera.from.has_value()),
      has_lamp_shapes(std::ranges::any_of(scene.materials, &Material::is_lamp)),
      has_point_lamps(!scene.point_lamps.empty()),
      has_suns(!scene.suns.empty()),
      has_sky(scene.sky.has_value()),
      is_under_floor(std::ranges::any_of(
          scene.planes, [&](const Plane& plane) { return hides_every_shape(plane, scene); })),
      suns_are_under_floor(std::ranges::any_of(
          scene.planes, [&](const Plane& plane) { return hides_every_sun(plane, scene); })),
      is_all_glossy(has_light(scene) && has_only_gloss(scene)) {}

std::string hint_for(const Film& film, const Output& output, const SceneFacts& facts,
                     const std::optional<RenderCounts>& counts) {
  if (facts.is_under_floor) {
    return "cannot show the shapes: the camera is under a plane, or behind it. Move the camera to the side "
           "that "
           "the plane's `normal` points to.";
  }
  if (!facts.is_empty && counts && shows_only_background(film, *counts)) {
    return "shows only the background. The camera looks past the shapes; without `from` and `at` it frames "
           "them.";
  }
  return brightness_hint(film, output, facts);
}

}  // namespace raytrace::cli
