// The sky and backdrop, and the lamps that have no shape.
#include <cmath>
#include <glm/geometric.hpp>

#include "formats/text/state/file_value.hpp"
#include "formats/text/values/colors.hpp"
#include "statements.hpp"

namespace raytrace::language {
namespace {

template <class Lamp>
void read_glow(Statement& s, Lamp& lamp) {
  if (s.is("color")) lamp.color = read_color(s);
  if (s.is("light")) lamp.light = s.number(lights);
}

void add_point_lamp(PointLamp lamp, const Statement& s, Builder& builder) {
  builder.require_world(s);
  lamp.position = builder.transform().point(lamp.position);
  lamp.direction = builder.transform().direction(lamp.direction);
  check_position(lamp.position, s);
  builder.scene.point_lamps.push_back(lamp);
}

}  // namespace

void read_sky(Statement& s, Context& context) {
  Sky sky;
  std::optional<Color> color, zenith, horizon, nadir;
  std::optional<double> rotation;
  float light = 1;
  while (s.next_name()) {
    if (s.is("color")) color = read_color(s);
    if (s.is("zenith")) zenith = read_color(s);
    if (s.is("horizon")) horizon = read_color(s);
    if (s.is("nadir")) nadir = read_color(s);
    if (s.is("file")) sky.map = read_bitmap_file(s, context);
    if (s.is("rotate")) rotation = s.number(coordinates);
    if (s.is("light")) light = s.number(lights);
  }
  const bool gradient = zenith || horizon || nadir;
  if (color && gradient) s.fail("a sky has either one 'color', or a 'zenith' and a 'horizon'");
  if (!color && !gradient && !sky.map) s.fail("a sky needs 'color', 'zenith' and 'horizon', or 'file'");
  if (rotation && !sky.map) s.fail("only a sky from a 'file' takes 'rotate'");
  if (!gradient) zenith = horizon = color.value_or(Color(1));
  sky.zenith = s.required(zenith, "zenith") * light;
  sky.horizon = s.required(horizon, "horizon") * light;
  sky.nadir = nadir.value_or(*horizon) * light;
  sky.rotation = std::fmod(rotation.value_or(0), 360);
  context.builder.scene.sky = sky;
}

void read_backdrop(Statement& s, Context& context) {
  std::optional<Color> color;
  while (s.next_name()) {
    if (s.is("color")) color = read_surface_color(s);
  }
  context.builder.scene.backdrop = s.required(color, "color");
}

void read_sun(Statement& s, Context& context) {
  context.builder.require_world(s);
  Sun sun;
  std::optional<glm::dvec3> direction;
  while (s.next_name()) {
    if (s.is("direction")) direction = s.direction();
    if (s.is("angle")) sun.angle = s.number({0, 179.999, "at least 0 and below 180"});
    read_glow(s, sun);
  }
  sun.direction = context.builder.transform().direction(s.required(direction, "direction"));
  context.builder.scene.suns.push_back(sun);
}

void read_point(Statement& s, Context& context) {
  PointLamp lamp;
  std::optional<glm::dvec3> at;
  while (s.next_name()) {
    if (s.is("at")) at = s.position();
    read_glow(s, lamp);
  }
  lamp.position = s.required(at, "at");
  add_point_lamp(lamp, s, context.builder);
}

void read_spot(Statement& s, Context& context) {
  PointLamp lamp{.angle = 45, .blend = 0.2};
  std::optional<glm::dvec3> from, at;
  while (s.next_name()) {
    if (s.is("from")) from = s.position();
    if (s.is("at")) at = s.position();
    if (s.is("angle")) lamp.angle = s.number({1e-3, 360, "above 0 and at most 360"});
    if (s.is("blend")) lamp.blend = s.number(shares);
    read_glow(s, lamp);
  }
  lamp.position = s.required(from, "from");
  lamp.direction = s.required(at, "at") - lamp.position;
  if (glm::length(lamp.direction) < lengths.low) s.fail("'from' and 'at' must differ");
  add_point_lamp(lamp, s, context.builder);
}

}  // namespace raytrace::language
