// Letters in the scene and over the picture, and the axes of a figure.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include "formats/round_shapes.hpp"
#include "formats/shapes/sweeps.hpp"
#include "formats/shapes/text.hpp"
#include "formats/text/state/file_value.hpp"
#include "formats/text/values/colors.hpp"
#include "raytrace/scene/defaults.hpp"
#include "recipes.hpp"

namespace raytrace::language {
namespace {

constexpr std::size_t max_text_bytes = 4096;

std::shared_ptr<const std::string> read_font(Statement& s, Context& context) {
  constexpr std::size_t most_bytes = std::size_t{256} << 20;
  FileValue file;
  file.read(s, context);
  return file.use(s, [&](const std::filesystem::path& path) {
    return context.asset<const std::string>(path, "", [&](Assets::Paths& /*side_files*/) {
      Input input(path);
      auto bytes = std::make_shared<const std::string>(input.take(most_bytes + 1));
      if (bytes->empty() || bytes->size() > most_bytes) throw Error("a font file has from 1 byte to 256 MiB");
      return bytes;
    });
  });
}

/// One line for each text that follows.
std::vector<std::string> read_lines(Statement& s) {
  std::vector<std::string> lines;
  std::size_t bytes = 0;
  do {
    bytes += lines.emplace_back(s.text("its words")).size() + 1;
    if (bytes > max_text_bytes) s.fail_value(fmt::format("text may have at most {} bytes", max_text_bytes));
  } while (s.at_text());
  return lines;
}

/// The index of the word among the choices.
int read_choice(Statement& s, std::initializer_list<std::string_view> choices) {
  const std::string_view word = s.word("a name");
  const auto* found =
      std::ranges::find_if(choices, [&](std::string_view choice) { return same_word(choice, word); });
  if (found == choices.end())
    s.fail_value(
        fmt::format("{} is one of {}, not {}", quote(s.name()), fmt::join(choices, ", "), quote(word)));
  return static_cast<int>(found - choices.begin());
}

double read_alignment(Statement& s) { return read_choice(s, {"left", "center", "right"}) / 2.0; }

Recipe recipe_of(const Text& text, double depth) {
  std::size_t longest = 1;
  for (const std::string& line : text.lines) longest = std::max(longest, line.size());
  const auto make = [=](double fineness) {
    return extruded(text.figures(std::min(fineness * static_cast<double>(longest) / 2, 0.01)), depth);
  };
  return {make, fmt::format("text {} {} {} {} {}", fmt::ptr(text.font.get()), text.anchor.x, text.anchor.y,
                            depth, fmt::join(text.lines, "\n"))};
}

Placement lettered_at(const glm::dvec3& point, double size) {
  Placement placement(size);
  placement[3] = point;
  return placement;
}

class Axes {
 public:
  Axes(Statement& s, Context& context) : s_(s), context_(context), values_(context.builder) {
    std::optional<glm::dvec3> low, high, origin;
    std::optional<double> size;
    while (s.next_name()) {
      if (s.is("min")) low = s.position();
      if (s.is("max")) high = s.position();
      if (s.is("origin")) origin = s.position();
      if (s.is("outside")) is_outside_ = true;
      if (s.is("step")) read_steps();
      if (s.is("size")) size = s.number(lengths);
      if (s.is("titles")) titles_ = read_lines(s);
      if (s.is("font")) font_ = read_font(s, context);
      values_.read(s);
    }
    box_ = {s.required(low, "min"), s.required(high, "max")};
    if (glm::any(glm::lessThan(box_.high, box_.low)) || box_.low == box_.high)
      s.fail("'max' must be above 'min', or on a flat figure's third axis the same");
    if (origin && is_outside_) s.fail("give 'origin' or 'outside', but not both");
    origin_ = origin.value_or(glm::clamp(glm::dvec3(0), box_.low, box_.high));
    const Bounds placed = Extent::of(box_, transform().placement).bounds();
    size_ = size.value_or(glm::length(placed.half()) / 24);
    titles_.resize(3);
    const Scene& scene = context.builder.scene;
    material_ =
        values_.material.resolve({.color = Color(scene.backdrop.value_or(Color(1)).g > 0.1F ? 0.01F : 0.9F)});
    look_ = {context.builder.library.use(material_), context.builder.new_objects(1)};
  }

  /// Lines and letters keep their form, however the figure is stretched.
  void add(int axis) {
    if (box_.low[axis] == box_.high[axis]) return;
    if (is_outside_) origin_ = outer_edge(axis);
    const auto at = [&](double value) {
      glm::dvec3 point = origin_;
      point[axis] = value;
      return transform().point(point);
    };
    const glm::dvec3 along = glm::normalize(at(box_.high[axis]) - at(box_.low[axis]));
    const glm::dvec3 aside = tick_direction(axis);
    const double title_room = size_ * (0.7 + 0.4 * static_cast<double>(titles_[axis].size()));
    if (is_outside_) {  // where arrows would cross
      add_rod({Shape::Form::cone, rod_placement(at(box_.low[axis]), at(box_.high[axis]), size_ / 14)});
      add_words(titles_[axis], at(box_.center()[axis]) + aside * (4.2 * size_ + title_room), 1.25 * size_);
    } else {
      const glm::dvec3 tip = at(box_.high[axis]) + along * (2 * size_);
      for (const Shape& part : arrow_parts(at(box_.low[axis]), tip, size_ / 14, size_ / 3.5)) add_rod(part);
      add_words(titles_[axis], tip + along * title_room, 1.25 * size_);
    }
    const double length = glm::distance(at(box_.low[axis]), at(box_.high[axis]));
    const double step =
        steps_ ? (*steps_)[axis]
               : round_step((box_.high[axis] - box_.low[axis]) * std::min(0.5, 10 * size_ / length));
    const double first = std::ceil(box_.low[axis] / step - 1e-9);
    const double ticks = std::floor(box_.high[axis] / step + 1e-9) - first + 1;
    constexpr int max_ticks = 1000;
    if (ticks > max_ticks) s_.fail(fmt::format("an axis has more than the limit of {} ticks", max_ticks));
    for (int i = 0; i < ticks; ++i) {
      const double value = (first + i) * step;
      add_rod({Shape::Form::cone, rod_placement(at(value), at(value) + aside * (size_ / 2), size_ / 18)});
      const std::string digits = spell_number(value, step);
      // Where the axes meet, a number would lie on another of them.
      const glm::dvec3 meeting = transform().point(is_outside_ ? outer_edge(up()) : origin_);
      if ((is_outside_ && axis == up()) || glm::distance(at(value), meeting) > size_ * 1e-3)
        add_words(digits, at(value) + aside * size_ * (1.6 + 0.3 * static_cast<double>(digits.size())),
                  size_);
    }
  }

 private:
  const Transform& transform() const { return values_.transform(s_); }

  int up() const { return nearest_axis(context_.builder.scene.camera.up); }

  /// A point of the box's edge that the camera so far sees best: low and near, or for the upright axis on the
  /// left.
  glm::dvec3 outer_edge(int axis) const {
    const Camera& camera = context_.builder.scene.camera;
    glm::dvec3 side = camera.from
                          ? *camera.from - transform().point(box_.center())
                          : camera.direction.value_or(view_direction(glm::normalize(camera.up), 25, 0));
    if (axis == up()) side = glm::cross(side, camera.up);
    side[up()] = -1;
    return glm::mix(box_.low, box_.high, glm::greaterThan(side, glm::dvec3(0)));
  }

  void read_steps() {
    glm::dvec3& steps = steps_.emplace(s_.number(lengths));
    if (!s_.at_number()) return;
    steps.y = s_.number(lengths);
    steps.z = s_.number(lengths);
  }

  /// Away from the figure's middle, and level unless it is flat.
  glm::dvec3 tick_direction(int axis) const {
    int other = axis == up() ? (up() == 0 ? 1 : 0) : 3 - axis - up();
    if (box_.low[other] == box_.high[other]) other = 3 - axis - other;
    glm::dvec3 aside(0);
    aside[other] = origin_[other] > box_.center()[other] ? 1 : -1;
    return transform().direction(aside);
  }

  void add_rod(Shape rod) {
    check_placement(rod.placement, s_);
    rod.look = look_;
    context_.builder.group().shapes.push_back(rod);
  }

  void add_words(const std::string& words, const glm::dvec3& point, double size) {
    if (!trim(words).empty())
      add_recipe(recipe_of({{words}, {0.5, 0.5}, font_}, 0), material_, lettered_at(point, size), s_,
                 context_)
          .faces_camera = true;
  }

  Statement& s_;
  Context& context_;
  ShapeValues values_;
  Bounds box_;
  glm::dvec3 origin_;
  bool is_outside_ = false;
  std::optional<glm::dvec3> steps_;
  std::vector<std::string> titles_{"x", "y", "z"};
  std::shared_ptr<const std::string> font_;
  double size_;
  Material material_;
  Look look_;
};

}  // namespace

void read_text(Statement& s, Context& context) {
  Text text{read_lines(s)};
  glm::dvec3 at(0);
  double size = 1;
  double depth = 0;
  bool faces_camera = false;
  ShapeValues values(context.builder);
  while (s.next_name()) {
    if (s.is("at")) at = s.position();
    if (s.is("size")) size = s.number(lengths);
    if (s.is("depth")) depth = s.number(lengths_or_zero);
    if (s.is("align")) text.anchor.x = read_alignment(s);
    if (s.is("middle")) text.anchor.y = 0.5;
    if (s.is("facing")) faces_camera = true;
    if (s.is("font")) text.font = read_font(s, context);
    values.read(s);
  }
  if (faces_camera) context.builder.require_world(s);
  if (std::ranges::all_of(text.lines, [](const std::string& line) { return trim(line).empty(); })) return;
  add_recipe(recipe_of(text, depth / size), values.material.resolve(),
             values.transform(s) * lettered_at(at, size), s, context)
      .faces_camera = faces_camera;
}

void read_label(Statement& s, Context& context) {
  context.builder.require_world(s);
  Text text{read_lines(s), {0.5, 0.5}};
  Mark style;
  std::optional<int> corner;
  std::optional<double> alignment;
  double size = 0.03;
  while (s.next_name()) {
    if (s.is("corner"))
      corner = read_choice(s, {"bottom_left", "bottom", "bottom_right", "left", "center", "right", "top_left",
                               "top", "top_right"});
    if (s.is("at")) style.point = context.builder.transform().point(s.position());
    if (s.is("size")) size = s.number({1e-4, 1, "a share of the picture's height, from 0.0001 to 1"});
    if (s.is("color")) style.color = read_surface_color(s);
    if (s.is("align")) alignment = read_alignment(s);
    if (s.is("font")) text.font = read_font(s, context);
    if (s.is("offset")) {
      for (int i = 0; i < 2; ++i)
        style.offset[i] = s.number({-100, 100, "in heights of the picture, from -100 to 100"});
    }
  }
  if (corner && style.point) s.fail("give 'corner' or 'at', but not both");
  if (!style.point) {
    constexpr int top_left = 6;
    constexpr double margin = 0.035;
    text.anchor = style.anchor =
        glm::dvec2(corner.value_or(top_left) % 3, std::floor(corner.value_or(top_left) / 3.0)) / 2.0;
    style.offset += margin * (1.0 - 2.0 * style.anchor);
  }
  text.anchor.x = alignment.value_or(text.anchor.x);
  try {
    text.add_marks(size, style, context.builder.scene.marks);
  } catch (const Error& error) {
    s.fail(error.what());
  }
}

void read_axes(Statement& s, Context& context) {
  context.builder.require_world(s);
  Axes axes(s, context);
  for (int axis = 0; axis < 3; ++axis) axes.add(axis);
}

}  // namespace raytrace::language
