#include "recipes.hpp"

#include <fmt/core.h>

#include "base/parallel.hpp"

namespace raytrace::language {

PlacedMesh& add_recipe(Recipe recipe, const Material& material, const Placement& placement,
                       const Statement& s, Context& context) {
  Builder& builder = context.builder;
  check_placement(placement, s);
  try {
    auto mesh = builder.tailor.rough_mesh(
        std::move(recipe), {std::string(context.file), context.line.number, s.keyword_offset() + 1, "",
                            std::string(context.line.text)});
    const Look look{builder.library.use(enlarged(material, placement)), builder.new_objects(1)};
    return builder.group().meshes.emplace_back(PlacedMesh{std::move(mesh), placement, {look}});
  } catch (const Error& error) {
    s.fail(error.what());
  }
}

std::vector<glm::dvec4> read_points(Statement& s, int parts) {
  constexpr std::size_t most = 20'000;
  std::vector<glm::dvec4> points;
  do {
    if (points.size() == most) s.fail_name(fmt::format("a list has more than the limit of {} points", most));
    glm::dvec4& point =
        points.emplace_back(parts == 3 ? s.position() : glm::dvec3(s.number(coordinates), 0, 0), 0);
    if (parts == 2 && !s.at_number())
      s.fail_value("each point needs two numbers, and this last one stands alone");
    if (parts == 2) point.y = s.number(coordinates);
  } while (s.at_number());
  return points;
}

glm::dvec2 read_interval(Statement& s) {
  const double first = s.number(coordinates);
  const double last = s.number(coordinates);
  if (first == last) s.fail_value(fmt::format("the two ends of {} must differ", quote(s.name())));
  return {first, last};
}

const ColorMap& read_color_map(Statement& s) {
  try {
    return find_color_map(s.word("a colour map"));
  } catch (const Error& error) {
    s.fail_value(error.what());
  }
}

void Coloring::read(Statement& s) {
  if (s.is("color_by")) {
    std::vector<std::string_view> names{"x", "y", "z"};
    names.insert(names.end(), parameters_.begin(), parameters_.end());
    formula_ = std::make_shared<const Formula>(s, *variables_, names);
  }
  if (s.is("color_map", "colormap")) map_ = &read_color_map(s);
  if (s.is("range")) range_ = read_interval(s);
}

Material Coloring::material(const ShapeValues& values, const Statement& s) const {
  if (!formula_ && (map_ != nullptr || range_)) s.fail("'color_map' and 'range' need 'color_by'");
  if (formula_ && values.material.has_color()) s.fail("give either 'color' or 'color_by'");
  Material material = values.material.resolve();
  material.vertex_colors = is_given();
  if (formula_) material.color = Color(1);
  return material;
}

void Coloring::paint(Mesh& mesh, const std::function<glm::dvec2(glm::dvec2)>& parameters_of) const {
  if (!formula_ || mesh.positions.empty()) return;
  std::vector<glm::dvec3> values(mesh.positions.size());
  in_parallel(values.size(), [&](std::size_t first, std::size_t last) {
    for (std::size_t i = first; i < last; ++i) {
      const glm::dvec3 at = mesh.origin + glm::dvec3(mesh.positions[i]);
      const glm::dvec2 own = parameters_of ? parameters_of(mesh.uvs[i]) : glm::dvec2(0);
      values[i] = (*formula_)({at.x, at.y, at.z, own.x, own.y});
    }
  });
  const ColorMap& map = map_ != nullptr ? *map_ : find_color_map("");
  const auto [least, most] = std::ranges::minmax(values, {}, [](const glm::dvec3& value) { return value.x; });
  const glm::dvec2 range = range_.value_or(map.range_for(least.x, most.x));
  for (const glm::dvec3& value : values) {
    const double place =
        range.x == range.y ? 0.5 : std::clamp((value.x - range.x) / (range.y - range.x), 0.0, 1.0);
    mesh.colors.emplace_back(formula_->is_vector() ? Color(glm::clamp(value, 0.0, 1.0)) : map.at(place), 1);
  }
}

}  // namespace raytrace::language
