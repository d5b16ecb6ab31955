// Shapes that formulas give.
#include <fmt/core.h>

#include "formats/shapes/surfaces.hpp"
#include "formats/shapes/sweeps.hpp"
#include "formats/text/state/file_value.hpp"
#include "recipes.hpp"

namespace raytrace::language {
namespace {

constexpr const char* axis_names[] = {"x", "y", "z"};

Formula read_number_formula(Statement& s, Context& context, std::vector<std::string_view> parameters) {
  Formula formula(s, context.variables, std::move(parameters));
  if (formula.is_vector()) s.fail_value(quote(s.name()) + " needs a number, not a vector");
  return formula;
}

/// A point as one `function` that gives a vector, or as `x`, `y` and `z`.
struct PointValues {
  std::optional<Formula> whole;
  std::array<std::optional<Formula>, 3> parts;

  void read(Statement& s, Context& context, const std::vector<std::string_view>& parameters) {
    if (s.is("function") && !whole.emplace(s, context.variables, parameters).is_vector())
      s.fail_value("'function' needs a vector, as in \"[cos(t), t, sin(t)]\"");
    for (int axis = 0; axis < 3; ++axis) {
      if (s.is(axis_names[axis])) parts[axis] = read_number_formula(s, context, parameters);
    }
  }
  int count() const {
    return (whole ? 3 : 0) +
           static_cast<int>(std::ranges::count_if(parts, [](const auto& part) { return part.has_value(); }));
  }

  /// A part that is not given is 0.
  glm::dvec3 operator()(std::initializer_list<double> arguments) const {
    glm::dvec3 point = whole ? (*whole)(arguments) : glm::dvec3(0);
    for (int axis = 0; axis < 3; ++axis) {
      if (const auto& part = parts[axis]) point[axis] = (*part)(arguments).x;
    }
    return point;
  }
};

/// The line that a tube follows, for t over the interval. Its w is the radius.
struct Spine {
  Curve curve;
  glm::dvec2 interval;
  int pieces;
};

Spine spine_through(std::vector<glm::dvec4> points, bool is_smooth, bool is_closed) {
  is_closed |= points.size() > 3 && points.front() == points.back();
  if (is_closed && points.front() == points.back()) points.pop_back();
  const std::size_t pieces = points.size() - (is_closed ? 0 : 1);
  const auto curve = [=](double t) {
    const double along = t * static_cast<double>(pieces);
    const std::size_t piece = std::min(static_cast<std::size_t>(along), pieces - 1);
    const double share = along - static_cast<double>(piece);
    return is_smooth ? spline_piece(points, piece, is_closed)(share)
                     : glm::mix(points[piece], points[(piece + 1) % points.size()], share);
  };
  return {curve, {0, 1}, static_cast<int>(pieces)};
}

Mesh tube_mesh(const Spine& spine, const Coloring& coloring, double fineness) {
  const auto [curve, interval, pieces] = spine;
  Bounds bounds;
  for (int i = 0; i <= pieces; ++i) {
    const glm::dvec4 point = curve(glm::mix(interval.x, interval.y, static_cast<double>(i) / pieces));
    bounds.add({glm::dvec3(point) - point.w, glm::dvec3(point) + point.w});
  }
  const double size = 2 * glm::length(bounds.half());
  const int least_pieces = coloring.is_given() ? pieces * (255 / pieces + 1) : pieces;
  std::vector<glm::dvec4> points;
  std::vector<double> places;
  for (const double t : cut_curve(curve, interval.x, interval.y, least_pieces, fineness * size / 4)) {
    const glm::dvec4 point = curve(t);
    if (point.w < -1e-9 * size) throw Error(fmt::format("the radius is negative at t = {:.4g}", t));
    if (!points.empty() && glm::distance(glm::dvec3(point), glm::dvec3(points.back())) <= 1e-9 * size)
      continue;
    points.push_back(point);
    places.push_back(t);
  }
  if (glm::distance(points.front(), points.back()) < 1e-6 * size) points.back() = points.front();
  Mesh mesh = tube_along(points, fineness * size / 2);
  coloring.paint(mesh, [&](glm::dvec2 uv) {
    return glm::dvec2(places[std::lround(uv.y * static_cast<double>(places.size() - 1))]);
  });
  return mesh;
}

/// From 0 to 1, between the middles of its pixels. Whole numbers count as they are, without any curve.
double level_at(const Bitmap& image, glm::dvec2 uv) {
  const glm::dvec2 place = glm::dvec2(uv.x, 1 - uv.y) * glm::dvec2(image.width - 1, image.height - 1);
  const auto pixel = [&](int right, int down) -> double {
    const glm::ivec2 at =
        glm::min(glm::ivec2(place) + glm::ivec2(right, down), {image.width - 1, image.height - 1});
    const std::size_t green = 3 * (static_cast<std::size_t>(at.y) * image.width + at.x) + 1;
    return !image.bytes.empty()   ? image.bytes[green] / 255.0
           : !image.words.empty() ? image.words[green] / 65'535.0
                                  : std::min(image.floats[green], 1e9F);
  };
  const glm::dvec2 share = glm::fract(place);
  return glm::mix(glm::mix(pixel(0, 0), pixel(1, 0), share.x), glm::mix(pixel(0, 1), pixel(1, 1), share.x),
                  share.y);
}

/// What a surface spans. A height runs over the two other axes, which u and v then stand for.
struct SurfaceValues {
  PointValues point;
  std::optional<glm::dvec2> u, v, low, high;
  std::shared_ptr<const Bitmap> image;
  std::optional<double> height;

  void read(Statement& s, Context& context) {
    point.read(s, context, {"u", "v", "x", "y", "z"});
    if (s.is("u")) u = read_interval(s);
    if (s.is("v")) v = read_interval(s);
    if (s.is("file")) image = read_bitmap_file(s, context);
    if (s.is("height")) height = s.number(coordinates);
    for (auto* corner : {&low, &high}) {
      if (!s.is(corner == &low ? "min" : "max")) continue;
      const double first = s.number(coordinates);
      *corner = {first, s.number(coordinates)};
    }
  }

  /// Leaves the intervals in `u` and `v`.
  void check(const Statement& s) {
    const int given = point.count() + (image ? 1 : 0);
    if (given != 1 && (given != 3 || image))
      s.fail(
          "a surface needs all of 'x', 'y' and 'z', or a 'function' of u and v; or for a height just one of "
          "them, or a 'file'");
    for (int axis = 0; axis < 3; ++axis) {
      if (const auto& part = point.parts[axis]; given == 1 && part && part->reads(axis_names[axis]))
        s.fail(fmt::format("a height along {0} is a formula of the two other axes, and cannot use {0}",
                           axis_names[axis]));
    }
    if (height && !image) s.fail("only a surface from a 'file' takes 'height'");
    if (given == 3 ? low || high : u || v)
      s.fail("a height spans 'min' and 'max', and any other surface 'u' and 'v'");
    const glm::dvec2 half =
        image ? glm::dvec2(1, static_cast<double>(image->height) / image->width) : glm::dvec2(1);
    const glm::dvec2 from = low.value_or(-half);
    const glm::dvec2 to = high.value_or(half);
    if (from.x >= to.x || from.y >= to.y) s.fail("'max' must be above 'min' on each axis");
    if (!u) u = given == 3 ? glm::dvec2(0, 1) : glm::dvec2(from.x, to.x);
    if (!v) v = given == 3 ? glm::dvec2(0, 1) : glm::dvec2(from.y, to.y);
  }

  bool is_level() const { return image || (point.count() == 1 && point.parts[1]); }

  glm::dvec2 parameters(glm::dvec2 uv) const {
    if (is_level()) uv.y = 1 - uv.y;  // seen from above, a texture's v runs toward -z
    return {std::lerp(u.value().x, u.value().y, uv.x), std::lerp(v.value().x, v.value().y, uv.y)};
  }

  glm::dvec3 operator()(glm::dvec2 uv) const {
    const glm::dvec2 at = parameters(uv);
    if (image) return {at.x, level_at(*image, uv) * height.value_or(0.3), at.y};
    constexpr double unknown = std::numeric_limits<double>::quiet_NaN();
    if (point.count() == 3) return point({at.x, at.y, unknown, unknown, unknown});
    const glm::dvec3 base = is_level()       ? glm::dvec3(at.x, 0, at.y)
                            : point.parts[0] ? glm::dvec3(0, at)
                                             : glm::dvec3(at, 0);
    return base + point({at.x, at.y, base.x, base.y, base.z});
  }
};

}  // namespace

void read_tube(Statement& s, Context& context) {
  PointValues point;
  std::vector<glm::dvec4> points;
  std::vector<double> radii;
  std::optional<Formula> radius;
  std::optional<glm::dvec2> interval;
  bool is_smooth = false;
  bool is_closed = false;
  Coloring coloring(context.variables, {"t"});
  ShapeValues values(context.builder);
  while (s.next_name()) {
    point.read(s, context, {"t"});
    if (s.is("points")) points = read_points(s, 3);
    if (s.is("t")) interval = read_interval(s);
    if (s.is("smooth")) is_smooth = true;
    if (s.is("closed")) is_closed = true;
    if (s.is("radius")) {
      if (s.at_text()) radius = read_number_formula(s, context, {"t"});
      while (!radius && (radii.empty() || s.at_number())) radii.push_back(s.number(lengths_or_zero));
    }
    coloring.read(s);
    values.read(s);
  }
  if (points.empty() == (point.count() == 0) || point.count() > 3)
    s.fail("a tube needs either 'points', or a 'function' of t, or formulas for 'x', 'y' and 'z'");
  if (points.empty() ? is_smooth || is_closed : interval.has_value())
    s.fail("'smooth' and 'closed' go with 'points', and 't' with formulas");
  if (points.size() == 1) s.fail("a tube needs two points or more");
  if (!radius && radii.size() != 1 && (radii.empty() || radii.size() != points.size()))
    s.fail("a tube needs a 'radius': one number, one for each point, or a formula of t in double quotes");
  for (std::size_t i = 0; i < points.size() && !radius; ++i) points[i].w = radii[i % radii.size()];
  constexpr int first_pieces = 97;  // a prime, so as not to keep step with a winding
  Spine spine = !points.empty()
                    ? spine_through(points, is_smooth, is_closed)
                    : Spine{[=](double t) { return glm::dvec4(point({t}), radius ? 0 : radii[0]); },
                            interval.value_or(glm::dvec2(0, 1)), first_pieces};
  spine.curve = [curve = spine.curve, radius](double t) {
    const glm::dvec4 at = curve(t);
    return glm::dvec4(glm::dvec3(at), radius ? (*radius)({t}).x : std::max(at.w, 0.0));
  };
  add_recipe({[=](double fineness) { return tube_mesh(spine, coloring, fineness); }},
             coloring.material(values, s), values.transform(s).placement, s, context);
}

void read_surface(Statement& s, Context& context) {
  SurfaceValues surface;
  Coloring coloring(context.variables, {"u", "v"});
  ShapeValues values(context.builder);
  while (s.next_name()) {
    surface.read(s, context);
    coloring.read(s);
    values.read(s);
  }
  surface.check(s);
  const auto make = [=](double fineness) {
    // A feature that falls between the first lines would be lost, so they lie only a few pixels apart.
    glm::ivec2 cells(2 * static_cast<int>(std::clamp(0.015 / fineness, 24.0, 200.0)));
    if (surface.image)
      cells =
          glm::clamp(glm::ivec2(surface.image->width, surface.image->height) - 1, glm::ivec2(1), 3 * cells);
    Mesh mesh = parametric_mesh(surface, cells, surface.image ? 1 : fineness);
    coloring.paint(mesh, [&](glm::dvec2 uv) { return surface.parameters(uv); });
    return mesh;
  };
  add_recipe({make}, coloring.material(values, s), values.transform(s).placement, s, context);
}

void read_implicit(Statement& s, Context& context) {
  std::optional<Formula> function;
  std::optional<glm::dvec3> low, high;
  Coloring coloring(context.variables, {});
  ShapeValues values(context.builder);
  while (s.next_name()) {
    if (s.is("function")) function = read_number_formula(s, context, {"x", "y", "z"});
    if (s.is("min")) low = s.position();
    if (s.is("max")) high = s.position();
    coloring.read(s);
    values.read(s);
  }
  const Formula& formula = s.required(function, "function");
  const Bounds box{s.required(low, "min"), s.required(high, "max")};
  if (glm::any(glm::lessThan(box.half(), glm::dvec3(lengths.low))))
    s.fail("'max' must be above 'min' on each axis");
  const auto make = [=](double fineness) {
    Mesh mesh = implicit_mesh(
        [&](const glm::dvec3& at) {
          return formula({at.x, at.y, at.z}, true).x;
        },
        box, fineness);
    if (mesh.triangles.empty())
      throw Error("this solid is empty: 'function' is nowhere below 0 between 'min' and 'max'");
    coloring.paint(mesh);
    return mesh;
  };
  add_recipe({make}, coloring.material(values, s), values.transform(s).placement, s, context);
}

}  // namespace raytrace::language
