#include "layout.hpp"

#include <algorithm>
#include <cmath>
#include <glm/trigonometric.hpp>

#include "base/text.hpp"
#include "formats/input/words.hpp"

namespace raytrace::particles {
namespace {

/// Lower case, without a unit in brackets, and with `_` between the words.
std::string identifier(std::string_view title) {
  const std::size_t bracket = title.find_first_of("([", 1);
  const bool is_index = bracket != std::string_view::npos &&
                        title.find_first_not_of("0123456789[]()", bracket) == std::string_view::npos;
  std::string name;
  for (const char c : lower_case(is_index ? title : title.substr(0, bracket))) {
    if (is_letter(c) || is_digit(c)) {
      name += c;
    } else if (!name.empty() && name.back() != '_') {
      name += '_';
    }
  }
  if (name.ends_with('_')) name.pop_back();
  return name;
}

/// The axis that a name such as "pos_x", "xcoord", "x_nm" or ParaView's "points_0" stands for, or 0.
char axis_of(std::string name) {
  if (is_among(name, {"points_0", "points_1", "points_2"})) return static_cast<char>('x' + name.back() - '0');
  std::erase(name, '_');
  const auto is_place = [](std::string_view word) {
    return is_among(word, {"pos", "position", "coord", "coords", "coordinate", "center", "centre", "point"});
  };
  if (name.size() < 2) return 0;
  if (name.back() >= 'x' && is_place(name.substr(0, name.size() - 1))) return name.back();
  const std::string rest = name.substr(1);
  const bool is_length = is_among(rest, {"km", "m", "cm", "mm", "um", "nm", "pm", "px", "angstrom"});
  return name.front() >= 'x' && (is_place(rest) || is_length) ? name.front() : '\0';
}

std::string name_of(std::string_view title) {
  std::string name = identifier(title);
  if (const char axis = axis_of(name)) return {axis};
  if (is_among(name, {"species", "symbol"})) return "element";
  if (is_among(name, {"particle_type", "atom_type"})) return "type";
  return name;
}

}  // namespace

Column::Column(std::string_view spelling, bool words)
    : title(spelling),
      name(name_of(spelling)),
      takes_words(words || is_category(name) || is_among(name, {"id", "serial", "resid"})) {}

bool is_category(std::string_view name) {
  return is_among(name, {"element", "type", "typelabel", "name", "label", "mol", "molecule", "chain",
                         "resname", "segment", "altloc", "cluster", "group", "class", "category"});
}

std::optional<Cell> Cell::from_parameters(glm::dvec3 lengths, glm::dvec3 angles) {
  const glm::dvec3 cosine = glm::cos(glm::radians(angles));
  const double sine = std::sin(glm::radians(angles.z));
  const double c_y = (cosine.x - cosine.y * cosine.z) / sine;
  const double c_z = std::sqrt(1 - cosine.y * cosine.y - c_y * c_y);
  if (!(lengths.x > 1 && lengths.y > 1 && lengths.z > 1 && c_z > 0)) return std::nullopt;
  return Cell{.edges{lengths.x * glm::dvec3(1, 0, 0), lengths.y * glm::dvec3(cosine.z, sine, 0),
                     lengths.z * glm::dvec3(cosine.y, c_y, c_z)}};
}

std::optional<std::size_t> Layout::find(std::initializer_list<std::string_view> names) const {
  for (const auto name : names) {
    const auto column = std::ranges::find(columns, name, &Column::name);
    if (column != columns.end()) return column - columns.begin();
  }
  return std::nullopt;
}

std::string Layout::list() const {
  constexpr std::size_t longest = 400;
  std::string text;
  for (const auto& column : columns) {
    if (text.size() > longest) return text + ", ...";
    if (!column.name.empty()) text += (text.empty() ? "" : ", ") + column.name;
  }
  return text;
}

}  // namespace raytrace::particles
