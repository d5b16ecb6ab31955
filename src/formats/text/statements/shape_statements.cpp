#include <fmt/core.h>

#include <cmath>
#include <glm/geometric.hpp>

#include "fit.hpp"
#include "formats/round_shapes.hpp"
#include "formats/shapes/sweeps.hpp"
#include "scene/measure.hpp"

namespace raytrace::language {
namespace {

using glm::dvec3;
using Form = Shape::Form;

void add_solid(Form form, const Placement& local, double top_radius, const ShapeValues& values,
               const Statement& s, Batch& batch) {
  const Placement placement = values.transform(s) * local;
  check_placement(placement, s);
  batch.shapes.push_back({form, placement, top_radius, batch.add_look(values.material, values.transform(s))});
}

void add_flat(Form form, const dvec3& origin, const dvec3& u, const dvec3& v, const ShapeValues& values,
              const Statement& s, Batch& batch) {
  Placement placement = values.transform(s) * Placement(u, v, dvec3(0), origin);
  const dvec3 normal = glm::cross(placement[0], placement[1]);
  const double area = glm::length(normal);
  if (area <= 1e-14 * glm::length(placement[0]) * glm::length(placement[1])) {
    s.fail(form == Form::quad ? "this has no area: 'u' and 'v' must not be zero or parallel"
                              : "this has no area: its corners lie on one line");
  }
  placement[2] = normal / std::sqrt(area);  // about as long as the edges, which keeps the inverse precise
  check_placement(placement, s);
  batch.shapes.push_back({form, placement, 1, batch.add_look(values.material, values.transform(s))});
}

void add_recipe(Recipe recipe, const Placement& local, const ShapeValues& values, const Statement& s,
                Batch& batch) {
  const Placement placement = values.transform(s) * local;
  check_placement(placement, s);
  batch.recipes.emplace_back(std::move(recipe), placement,
                             batch.add_look(values.material, values.transform(s)));
}

/// With y along the axis, and no scale.
Placement upright_along(const dvec3& axis, const dvec3& origin) {
  const auto [u, v] = axes_around(axis);
  return {u, axis, -v, origin};
}

Recipe rounded_cylinder(double radius, double height, double round) {
  const auto make = [=](double fineness) {
    const double tolerance = fineness * std::hypot(2 * radius, height);
    Outline outline;
    outline.add_line({0, 0}, {radius - round, 0});
    outline.add_arc({radius - round, round}, round, 3, 4, tolerance);
    outline.add_line(outline.edges.back().to, {radius - round + round, height - round});
    outline.add_arc({radius - round, height - round}, round, 0, 1, tolerance);
    outline.add_line(outline.edges.back().to, {0, height - round + round});
    return revolved({outline}, tolerance);
  };
  return {make, fmt::format("cylinder {} {} {}", radius, height, round)};
}

void read_torus(Statement& s, const Builder& builder, Batch& batch) {
  std::optional<dvec3> center;
  dvec3 normal(0, 1, 0);
  std::optional<double> radius, tube_radius;
  ShapeValues values(builder);
  while (s.next_name()) {
    if (s.is("center")) center = s.position();
    if (s.is("normal")) normal = s.direction();
    if (s.is("radius")) radius = s.number(lengths);
    if (s.is("tube_radius")) tube_radius = s.number(lengths);
    values.read(s);
  }
  const Placement upright = upright_along(normal, s.required(center, "center"));
  const double scale = s.required(radius, "radius");
  const double tube = s.required(tube_radius, "tube_radius") / scale;
  const auto make = [tube](double fineness) {
    Outline outline;
    outline.add_arc({1, 0}, tube, 0, 4, fineness * (1 + tube));
    return revolved({outline}, fineness * (1 + tube));
  };
  add_recipe({make, fmt::format("torus {}", tube)}, compose(upright, Placement(scale)), values, s, batch);
}

void read_arrow(Statement& s, const Builder& builder, Batch& batch) {
  std::optional<dvec3> from, to;
  std::optional<double> radius, head_radius, head_length;
  ShapeValues values(builder);
  while (s.next_name()) {
    if (s.is("from")) from = s.position();
    if (s.is("to")) to = s.position();
    if (s.is("radius")) radius = s.number(lengths);
    if (s.is("head_radius")) head_radius = s.number(lengths);
    if (s.is("head_length")) head_length = s.number(lengths);
    values.read(s);
  }
  const dvec3& tail = s.required(from, "from");
  if (glm::distance(tail, s.required(to, "to")) == 0) s.fail("'from' and 'to' must differ");
  std::array parts =
      arrow_parts(tail, *to, radius.value_or(glm::distance(tail, *to) / 40), head_radius, head_length);
  for (Shape& part : parts) check_placement(part.placement = values.transform(s) * part.placement, s);
  parts[0].look = parts[1].look = batch.add_look(values.material, values.transform(s));
  batch.shapes.insert(batch.shapes.end(), parts.begin(), parts.end());
}

/// A cylinder, or with `tapered` a cone.
void read_rod(Statement& s, const Builder& builder, Batch& batch, bool tapered) {
  std::optional<dvec3> from, to;
  std::optional<double> radius;
  double top_radius = 0;
  double round = 0;
  ShapeValues values(builder);
  while (s.next_name()) {
    if (s.is("from")) from = s.position();
    if (s.is("to")) to = s.position();
    if (s.is("radius")) radius = s.number(tapered ? lengths_or_zero : lengths);
    if (tapered && s.is("top_radius")) top_radius = s.number(lengths_or_zero);
    if (!tapered && s.is("round")) round = s.number(lengths_or_zero);
    values.read(s);
  }
  dvec3 wide_end = s.required(from, "from");
  dvec3 narrow_end = s.required(to, "to");
  double wide = s.required(radius, "radius");
  double narrow = tapered ? top_radius : wide;
  if (narrow > wide) {
    std::swap(wide_end, narrow_end);
    std::swap(wide, narrow);
  }
  if (wide == 0) s.fail("'radius' or 'top_radius' must be above 0");
  if (glm::distance(wide_end, narrow_end) == 0) s.fail("'from' and 'to' must differ");
  if (const double height = glm::distance(wide_end, narrow_end); round > 0) {
    if (round > std::min(wide, height / 2))
      s.fail("'round' must not be more than the radius, or half the length");
    return add_recipe(rounded_cylinder(wide, height, round),
                      upright_along((narrow_end - wide_end) / height, wide_end), values, s, batch);
  }
  add_solid(Form::cone, rod_placement(wide_end, narrow_end, wide), narrow / wide, values, s, batch);
}

void read_sphere(Statement& s, const Builder& builder, Batch& batch) {
  std::optional<dvec3> center;
  std::optional<double> radius;
  ShapeValues values(builder);
  while (s.next_name()) {
    if (s.is("center")) center = s.position();
    if (s.is("radius")) radius = s.number(lengths);
    values.read(s);
  }
  const dvec3& c = s.required(center, "center");
  const double r = s.required(radius, "radius");
  const Transform& transform = values.transform(s);
  if (transform.even_scale == 0 || (transform.turns && values.material.resolve().is_textured())) {
    return add_solid(Form::ball, ball_placement(c, r), 1, values, s, batch);
  }
  const dvec3 placed = transform.point(c);
  check_position(placed, s);
  check_length(r * transform.even_scale, s);
  batch.spheres.push_back({placed, r * transform.even_scale, batch.add_look(values.material, transform)});
}

void read_quad(Statement& s, const Builder& builder, Batch& batch) {
  std::optional<dvec3> corner, u, v;
  ShapeValues values(builder);
  while (s.next_name()) {
    if (s.is("corner")) corner = s.position();
    if (s.is("u")) u = s.position();
    if (s.is("v")) v = s.position();
    values.read(s);
  }
  s.required(corner, "corner");
  s.required(u, "u");
  add_flat(Form::quad, *corner, *u, s.required(v, "v"), values, s, batch);
}

void read_triangle(Statement& s, const Builder& builder, Batch& batch) {
  std::optional<dvec3> a, b, c;
  ShapeValues values(builder);
  while (s.next_name()) {
    if (s.is("a")) a = s.position();
    if (s.is("b")) b = s.position();
    if (s.is("c")) c = s.position();
    values.read(s);
  }
  const dvec3& origin = s.required(a, "a");
  const dvec3 u = s.required(b, "b") - origin;
  add_flat(Form::triangle, origin, u, s.required(c, "c") - origin, values, s, batch);
}

void read_disk(Statement& s, const Builder& builder, Batch& batch) {
  std::optional<dvec3> center, normal;
  std::optional<double> radius;
  ShapeValues values(builder);
  while (s.next_name()) {
    if (s.is("center")) center = s.position();
    if (s.is("normal")) normal = s.direction();
    if (s.is("radius")) radius = s.number(lengths);
    values.read(s);
  }
  const dvec3& origin = s.required(center, "center");
  const auto [u, v] = axes_around(s.required(normal, "normal"));
  const double r = s.required(radius, "radius");
  add_flat(Form::disk, origin, u * r, v * r, values, s, batch);
}

void read_box(Statement& s, const Builder& builder, Batch& batch) {
  std::optional<dvec3> low, high, center, size;
  double round = 0;
  ShapeValues values(builder);
  while (s.next_name()) {
    if (s.is("min")) low = s.position();
    if (s.is("max")) high = s.position();
    if (s.is("center")) center = s.position();
    if (s.is("size")) size = s.triple(lengths);
    if (s.is("round")) round = s.number(lengths_or_zero);
    values.read(s);
  }
  if (low && high && !center && !size) {
    size = *high - *low;
    if (size->x <= 0 || size->y <= 0 || size->z <= 0) s.fail("'max' must be above 'min' on each axis");
  } else if (center && size && !low && !high) {
    low = *center - *size / 2.0;
  } else {
    s.fail("a box needs either 'min' and 'max', or 'center' and 'size'");
  }
  if (round > 0) {
    if (2 * round > std::min({size->x, size->y, size->z}) * (1 + 1e-12))
      s.fail("'round' must not be more than half the shortest side");
    const auto make = [whole = *size, round](double fineness) {
      return rounded_box(whole, round, fineness * glm::length(whole));
    };
    const Placement middle(dvec3(1, 0, 0), dvec3(0, 1, 0), dvec3(0, 0, 1), *low + *size / 2.0);
    return add_recipe({make, fmt::format("box {} {} {} {}", size->x, size->y, size->z, round)}, middle,
                      values, s, batch);
  }
  const Placement local(dvec3(size->x, 0, 0), dvec3(0, size->y, 0), dvec3(0, 0, size->z), *low);
  add_solid(Form::box, local, 1, values, s, batch);
}

void read_cylinder(Statement& s, const Builder& builder, Batch& batch) { read_rod(s, builder, batch, false); }
void read_cone(Statement& s, const Builder& builder, Batch& batch) { read_rod(s, builder, batch, true); }

constexpr Keyword<ReadShape> shape_keywords[] = {
    {"sphere", read_sphere}, {"cylinder", read_cylinder}, {"triangle", read_triangle},
    {"box", read_box},       {"quad", read_quad},         {"disk", read_disk},
    {"cone", read_cone},     {"torus", read_torus},       {"arrow", read_arrow},
};

}  // namespace

ReadShape* match_shape(Statement& s) { return match_keyword(s, shape_keywords); }

void read_plane(Statement& s, Context& context) {
  Builder& builder = context.builder;
  if (builder.solid() == nullptr) builder.require_world(s);
  std::optional<dvec3> point, normal;
  ShapeValues values(builder);
  while (s.next_name()) {
    if (s.is("point")) point = s.position();
    if (s.is("normal")) normal = s.direction();
    values.read(s);
  }
  const Transform& transform = values.transform(s);
  const dvec3 placed = transform.point(s.required(point, "point"));
  check_position(placed, s);
  const auto [u, v] = axes_around(s.required(normal, "normal"));
  const Look look{builder.library.use(values.material.resolve()), builder.new_objects(1)};
  if (SolidBuilder* solid = builder.solid()) {
    const dvec3 out = transform.normal(*normal);
    const auto [across, along] = axes_around(out);
    return solid->add_plane({Form::quad, {across, along, out, placed - (across + along) / 2.0}, 1, look});
  }
  builder.scene.planes.push_back(
      {placed, transform.normal(*normal), transform.vector(u), transform.vector(v), look});
}

void read_instance(Statement& s, Context& context) {
  Builder& builder = context.builder;
  Instance instance;
  instance.group = builder.read_group_name(s);
  ShapeValues values(builder);
  FitValues fit;
  while (s.next_name()) {
    fit.read(s);
    values.read(s);
  }
  const Scene& scene = builder.scene;
  instance.placement = fit.placement(values, s, scene.camera, [&](const Placement& placement) {
    return Measurer(scene).of(scene.groups[instance.group], placement);
  });
  if (values.material.has_name() || values.material.has_single_values()) {
    instance.material = builder.library.use(values.material.resolve());
  }
  builder.add_instance(instance);
}

}  // namespace raytrace::language
