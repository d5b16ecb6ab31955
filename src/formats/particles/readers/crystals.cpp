// Atoms in a cell: the sites and symmetry of a CIF, VASP's POSCAR, and the head of a Gaussian cube.
#include "crystals.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <glm/common.hpp>
#include <glm/geometric.hpp>
#include <glm/matrix.hpp>

#include "base/text.hpp"
#include "readers.hpp"
#include "structure.hpp"

namespace raytrace::particles {
namespace {

using Values = std::span<const CifItems::Value>;

constexpr std::size_t max_sites = 1'000'000;
constexpr std::size_t max_operations = 1536;  ///< the largest space group's, in a cell of twice the size
constexpr std::size_t max_images = 10'000'000;

/// The tag as `CifItems` spells it, or nothing if a crystal does not need it.
std::string needed_tag(std::string_view spelling) {
  std::string tag = lower_case(spelling);
  std::ranges::replace(tag, '.', '_');
  const bool is_needed = is_among(tag, {"_cell_length_a",
                                        "_cell_length_b",
                                        "_cell_length_c",
                                        "_cell_angle_alpha",
                                        "_cell_angle_beta",
                                        "_cell_angle_gamma",
                                        "_atom_site_fract_x",
                                        "_atom_site_fract_y",
                                        "_atom_site_fract_z",
                                        "_atom_site_label",
                                        "_atom_site_type_symbol",
                                        "_atom_site_occupancy",
                                        "_atom_site_disorder_group",
                                        "_space_group_symop_operation_xyz",
                                        "_symmetry_equiv_pos_as_xyz",
                                        "_space_group_name_hall",
                                        "_symmetry_space_group_name_hall",
                                        "_space_group_name_h-m_alt",
                                        "_symmetry_space_group_name_h-m",
                                        "_space_group_it_number",
                                        "_symmetry_int_tables_number"});
  return is_needed ? tag : "";
}

/// A standard uncertainty may follow in brackets.
std::string_view without_uncertainty(std::string_view text) { return text.substr(0, text.find('(')); }

std::vector<Symmetry> listed_operations(const Input& input, Values triplets) {
  std::vector<Symmetry> operations;
  for (const auto& [line, text] : triplets) {
    const auto operation = parse_symmetry(text);
    if (!operation)
      input.fail(line, text, "expected a symmetry operation such as '-x, y+1/2, -z', found " + quote(text));
    if (operations.size() == max_operations) {
      input.fail(line, text,
                 fmt::format("a crystal can have {} symmetry operations at most", max_operations));
    }
    operations.push_back(*operation);
  }
  return operations;
}

/// The list comes first, since a name may leave the setting or the origin open.
std::vector<Symmetry> operations_of(const Input& input, const CifItems& items) {
  const Values triplets = items[{"_space_group_symop_operation_xyz", "_symmetry_equiv_pos_as_xyz"}];
  if (!triplets.empty()) return listed_operations(input, triplets);
  const Values hall = items[{"_space_group_name_hall", "_symmetry_space_group_name_hall"}];
  const Values name = items[{"_space_group_name_h-m_alt", "_symmetry_space_group_name_h-m",
                             "_space_group_it_number", "_symmetry_int_tables_number"}];
  if (hall.empty() && name.empty()) return hall_group("P 1");
  auto operations = hall_group(hall.empty() ? "" : trim(hall.front().text));
  if (operations.empty() && !name.empty()) {
    operations = named_group(trim(name.front().text), items.number("_cell_angle_alpha"),
                             items.number("_cell_angle_gamma"));
  }
  const CifItems::Value& given = name.empty() ? hall.front() : name.front();
  if (operations.empty()) {
    input.fail(given.line, given.text,
               "unknown space group " + quote(given.text) + ", and the file lists no symmetry operations");
  }
  return operations;
}

/// In fractions from 0 up to 1. On a special position, several operations give the same image but for
/// rounding.
std::vector<glm::dvec3> images_of(const glm::dvec3& site, std::span<const Symmetry> operations,
                                  const Cell& cell) {
  constexpr double same_place = 0.1;  // ångströms
  constexpr double rounding = 1e-9;
  std::vector<glm::dvec3> images;
  for (const Symmetry& rows : operations) {
    glm::dvec3 image;
    for (int i = 0; i < 3; ++i) image[i] = glm::dot({rows[i][0], rows[i][1], rows[i][2]}, site) + rows[i][3];
    image -= glm::floor(image + rounding);
    const auto is_same = [&](const glm::dvec3& other) {
      return glm::length(cell.edges * (image - other - glm::round(image - other))) < same_place;
    };
    if (std::ranges::none_of(images, is_same)) images.push_back(image);
  }
  return images;
}

/// One row of the loop of sites.
class CifSite {
 public:
  CifSite(const Input& input, const CifItems& items, std::size_t row)
      : input_(input), items_(items), row_(row) {}

  std::string_view text(const std::string& name) const { return value(name).text; }

  double number(const std::string& name) const {
    const CifItems::Value cell = value(name);
    return Fields(input_, cell.line)
        .number_in(without_uncertainty(cell.text), "a number for _atom_site_" + name);
  }

 private:
  CifItems::Value value(const std::string& name) const {
    const Values values = items_[{"_atom_site_" + name}];
    const Values rows = items_[{"_atom_site_fract_x"}];
    if (!values.empty() && values.size() != rows.size()) {
      input_.fail(rows.back().line, {}, "the loop of atoms ends within a row; is a value missing?");
    }
    return values.empty() ? CifItems::Value{rows[row_].line, {}} : values[row_];
  }

  const Input& input_;
  const CifItems& items_;
  std::size_t row_;
};

/// One factor, one for each axis, or the cell's volume with a minus sign. Returns the factors.
glm::dvec3 read_scaled_lattice(Input& input, Cell& cell) {
  const Fields fields = Fields::next(input, "the scale", "!#");
  const std::size_t scale_line = fields.line().number;
  glm::dvec3 scale =
      parse_number(fields[1]) ? fields.vector(0, "a scale") : glm::dvec3(fields.number(0, "the scale"));
  for (int i = 0; i < 3; ++i) {
    cell.edges[i] = Fields::next(input, "the lattice", "!#").vector(0, "a number for the lattice");
  }
  if (scale.x < 0) scale = glm::dvec3(std::cbrt(-scale.x / std::abs(glm::determinant(cell.edges))));
  for (int i = 0; i < 3; ++i) {
    cell.edges[i] *= scale;
    if (!(glm::length(cell.edges[i]) <= max_coordinate) || scale[i] <= 0) {
      input.fail(scale_line, "this scale gives no cell with edges from 0 to 1e15");
    }
  }
  return scale;
}

struct Species {
  Element element = 0;
  std::size_t count = 0;
};

/// Before version 5 there is no line of symbols, and by custom the title has them.
std::vector<Species> read_species(Input& input, std::string names) {
  const auto line = peek_line(input);
  if (line && is_letter(trim(line->text).front())) names = input.line()->text;
  const std::vector<std::string_view> symbols = Dialect{}.split(names);
  const Fields counts = Fields::next(input, "the numbers of atoms", "!#");
  std::vector<Species> species;
  for (std::size_t i = 0; i == 0 || parse_number(counts[i]); ++i) {
    // The name of a potential may follow the symbol, as in Fe_pv/1a2b.
    const std::string_view symbol =
        i < symbols.size() ? symbols[i].substr(0, symbols[i].find_first_of("_/.0123456789")) : "";
    species.push_back({element_with_symbol(symbol), counts.count(i, "a number of atoms")});
  }
  return species;
}

bool read_is_cartesian(Input& input) {
  for (bool is_first = true;; is_first = false) {
    const Fields fields = Fields::next(input, "'Direct' or 'Cartesian'");
    const std::string letter = lower_case(fields[0].substr(0, 1));
    if (is_first && letter == "s") continue;  // selective dynamics
    if (letter.empty() || !is_letter(letter[0])) fields.expected(fields[0], "'Direct' or 'Cartesian'");
    return letter == "c" || letter == "k";
  }
}

/// Of several values at each point, it keeps the first. A list of orbitals gives their number, and then each
/// one's own.
void read_grid(Input& input, bool has_orbitals, std::size_t fields_each, Volume& volume) {
  const std::size_t points = volume.index_of(volume.size - 1) + 1;
  std::size_t to_skip = 0;
  while (volume.values.size() < points) {
    const Fields numbers = Fields::next(input, "the last of the grid's values");
    if (std::exchange(has_orbitals, false)) {
      fields_each = numbers.count(0, "the number of orbitals");
      to_skip = fields_each + 1;
    }
    for (std::size_t i = 0; i < numbers.size(); ++i) {
      const double value = numbers.number(i, "a value of the grid");
      if (to_skip-- > 0) continue;
      if (volume.values.size() == points) numbers.expected(numbers[i], "the end of the grid");
      volume.values.push_back(static_cast<float>(std::clamp(value, -1e30, 1e30)));
      to_skip = std::max<std::size_t>(fields_each, 1) - 1;
    }
  }
}

}  // namespace

void CifItems::add(const Input& input, const Line& line, std::span<const CifToken> tokens) {
  bool is_held = false;
  for (const CifToken& token : tokens) {
    if (token.kind != CifToken::Kind::value) {
      const bool is_tag = token.kind == CifToken::Kind::tag;
      if (!is_tag || !in_loop_header_) tags_.clear();
      if (is_tag) tags_.push_back(needed_tag(token.text));
      if (!is_tag) in_loop_header_ = lower_case(token.text) == "loop_";
      taken_ = 0;
      continue;
    }
    const bool is_first = taken_ == 0 && !in_loop_header_;
    in_loop_header_ = false;
    if (tags_.empty()) continue;
    const std::string& tag = tags_[taken_++ % tags_.size()];
    if (tag.empty() || (is_first && token.text.empty())) continue;  // a single `?` is as good as no item
    if (!std::exchange(is_held, true)) lines_.emplace_back(line.text);
    const std::string_view text = lines_.back();
    std::vector<Value>& values = values_[tag];
    if (values.size() == max_sites)
      input.fail(line, token.text, fmt::format("a crystal can have {} sites at most", max_sites));
    values.push_back(
        {{text, line.number}, text.substr(token.text.data() - line.text.data(), token.text.size())});
  }
}

Values CifItems::operator[](std::initializer_list<std::string_view> tags) const {
  for (const auto tag : tags) {
    if (const auto found = values_.find(tag); found != values_.end()) return found->second;
  }
  return {};
}

double CifItems::number(std::string_view tag) const {
  const Values values = (*this)[{tag}];
  const auto value = values.empty() ? std::nullopt : parse_number(without_uncertainty(values.front().text));
  return value ? std::min(*value, max_coordinate) : missing;
}

std::optional<Cell> CifItems::cell() const {
  // The dictionary's default is a right angle.
  const auto angle = [&](std::string_view tag) { return (*this)[{tag}].empty() ? 90 : number(tag); };
  return Cell::from_parameters(
      {number("_cell_length_a"), number("_cell_length_b"), number("_cell_length_c")},
      {angle("_cell_angle_alpha"), angle("_cell_angle_beta"), angle("_cell_angle_gamma")});
}

void read_crystal(const Input& input, const CifItems& items, Collector& collector) {
  const Values sites = items[{"_atom_site_fract_x"}];
  const auto cell = items.cell();
  if (!cell) {
    input.fail(sites.front().line, {},
               "fractional coordinates need a cell, but _cell_length_a and the like give none");
  }
  const std::vector<Symmetry> operations = operations_of(input, items);
  if (sites.size() * operations.size() > max_images) {
    input.fail(sites.back().line, {},
               fmt::format("sites times symmetry operations can be {} at most", max_images));
  }
  AtomRows rows(input, &collector, Subject::crystal, "name element altloc x y z occupancy");
  for (std::size_t row = 0; row < sites.size(); ++row) {
    const CifSite site(input, items, row);
    const std::string_view label = site.text("label");
    const std::string_view symbol = site.text("type_symbol");
    const double element = symbol_value(element_of_label(symbol.empty() ? label : symbol));
    const std::string_view group = site.text("disorder_group");
    const double occupancy = site.text("occupancy").empty() ? 1 : site.number("occupancy");
    const glm::dvec3 place{site.number("fract_x"), site.number("fract_y"), site.number("fract_z")};
    for (const glm::dvec3& image : images_of(place, operations, *cell)) {
      const glm::dvec3 at = cell->edges * image;
      rows.add(sites[row].line, {label, element, group, at.x, at.y, at.z, occupancy},
               group == "0" ? "" : group);
    }
  }
  rows.finish(cell);
}

bool read_poscar(Input& input, Collector* collector) {
  const std::string title(input.line().value_or(Line{}).text);
  Cell cell;
  const glm::dvec3 scale = read_scaled_lattice(input, cell);
  const std::vector<Species> species = read_species(input, title);
  const bool has_elements = std::ranges::count(species, 0, &Species::element) == 0;
  const bool is_cartesian = read_is_cartesian(input);
  AtomRows rows(input, collector, Subject::crystal, has_elements ? "type x y z element" : "type x y z");
  for (std::size_t type = 0; type < species.size(); ++type) {
    for (std::size_t i = 0; i < species[type].count; ++i) {
      const Fields fields = Fields::next(input, "the last of the atoms that it announces", "!#");
      const glm::dvec3 place = fields.vector(0, "a coordinate");
      const glm::dvec3 at = is_cartesian ? scale * place : cell.edges * place;
      rows.add(fields.line(), {type + 1.0, at.x, at.y, at.z, symbol_value(species[type].element)});
    }
  }
  // Velocities come only after an empty line or a heading.
  if (const auto line = input.line(); line && parse_number(Fields(input, *line)[0])) {
    input.fail(*line, {}, fmt::format("the file announces {} atoms, but here is another", rows.size()));
  }
  rows.finish(cell);
  return false;
}

bool read_cube(Input& input, Collector* collector) {
  constexpr double bohr = 0.529177210903;  // ångströms
  input.skip_lines(2);
  const Fields header = Fields::next(input, "the number of atoms");
  // A minus sign says that a list of orbitals follows the atoms.
  const std::size_t count = header.count_in(header[0].substr(header[0].starts_with('-') ? 1 : 0),
                                            "the number of atoms after two lines of titles");
  const bool has_orbitals = header[0].starts_with('-');
  const std::size_t fields_each =
      header.size() > 4 ? header.count(4, "the number of values at each point") : 1;
  glm::dvec3 size(0);
  Cell cell{.origin = header.vector(1, "a number for the origin")};
  double unit = bohr;
  for (int axis = 0; axis < 3; ++axis) {
    const Fields fields = Fields::next(input, "the axes of the grid");
    const double points = fields.number(0, "the number of points");
    if (axis == 0 && points < 0) unit = 1;
    size[axis] = std::abs(points);
    if (size[axis] < 1 || size[axis] != std::floor(size[axis]))
      fields.expected(fields[0], "the number of points");
    cell.edges[axis] = unit * std::abs(points) * fields.vector(1, "a number for the grid's step");
    if (glm::length(cell.edges[axis]) > max_coordinate)
      input.fail(fields.line(), {}, "the grid is over 1e15 long");
  }
  if (size.x * size.y * size.z > Volume::max_points)
    input.fail(input.last_line(),
               fmt::format("the grid has more than the limit of {} points", Volume::max_points));
  if (glm::determinant(cell.edges) == 0 || glm::length(cell.origin) > max_coordinate)
    input.fail(input.last_line(), "the grid is flat, or lies beyond 1e15");
  cell.origin *= unit;
  AtomRows rows(input, collector, Subject::molecule, "element charge x y z");
  while (rows.size() < count) {
    const Fields fields = Fields::next(input, "the last of the atoms that it announces");
    const std::size_t element = fields.count(0, "an atomic number");
    if (element > last_element || fields.size() > 5)
      fields.expected(fields[0], "an atomic number, a charge and a position");
    const glm::dvec3 at = unit * fields.vector(2, "a coordinate");
    rows.add(fields.line(), {symbol_value(static_cast<Element>(element)), fields[1], at.x, at.y, at.z});
  }
  rows.finish(cell);
  Volume volume{{cell.edges[0] / size.x, cell.edges[1] / size.y, cell.edges[2] / size.z, cell.origin}, size};
  const bool is_slice = glm::any(glm::equal(volume.size, glm::ivec3(1)));
  if (collector == nullptr || is_slice || !peek_line(input)) return false;
  read_grid(input, has_orbitals, fields_each, volume);
  collector->set_volume(std::move(volume));
  return false;
}

}  // namespace raytrace::particles
