// What molecular dynamics starts from: the GRO files of GROMACS, and the data files of LAMMPS.
#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "base/text.hpp"
#include "readers.hpp"
#include "structure.hpp"

namespace raytrace::particles {
namespace {

constexpr double nanometre = 10;  // ångströms

/// The title before it may be empty, or a number itself.
std::size_t read_gro_count(Input& input) {
  const Fields first = Fields::next(input, "the number of atoms");
  const auto count = first.size() == 1 ? parse_count(input, first.line()) : std::nullopt;
  const auto second = peek_line(input);
  if (count && second && Fields(input, *second).size() > 1) return *count;
  return Fields::next(input, "the number of atoms").count(0, "the number of atoms");
}

/// Numbers are as wide as their decimal points are apart, which is 8 unless they are more precise.
std::size_t gro_width(std::string_view row) {
  const std::size_t first = row.find('.', 20);
  const std::size_t second = first == std::string_view::npos ? first : row.find('.', first + 1);
  return second == std::string_view::npos ? 8 : second - first;
}

void add_gro_atom(const Fields& atom, std::size_t width, AtomRows& rows) {
  const auto part = [&](std::size_t i) { return atom.columns(21 + i * width, 20 + (i + 1) * width); };
  const std::string_view text = atom.line().text;
  if (text.size() < 20 + 3 * width) {
    atom.expected(text.substr(text.size()),
                  fmt::format("an atom with coordinates in columns 21 to {}", 20 + 3 * width));
  }
  const auto length = [&](std::size_t i) { return nanometre * atom.number_in(part(i), "a coordinate"); };
  const std::string_view residue = atom.columns(6, 10);
  const std::string_view name = atom.columns(11, 15);
  rows.add(atom.line(), {atom.columns(1, 5), residue, name, atom.columns(16, 20), length(0), length(1),
                         length(2), part(3), part(4), part(5), symbol_value(element_of_atom(name, residue))});
}

/// The diagonal, and for a tilted box the other six numbers, edge by edge.
std::optional<Cell> read_gro_box(Input& input) {
  const Fields box = Fields::next(input, "the box");
  const char* what = "the three or nine numbers of the box after the atoms that the file announces";
  if (box.size() != 3 && box.size() != 9) box.expected(trim(box.line().text), what);
  Cell cell;
  std::size_t next = 3;
  for (int edge = 0; edge < 3; ++edge) {
    for (int axis = 0; axis < 3; ++axis) {
      const std::size_t index = axis == edge ? edge : next++;
      cell.edges[edge][axis] = index < box.size() ? nanometre * box.number(index, what) : 0;
    }
  }
  return cell.edges == glm::dmat3(0) ? std::nullopt : std::optional(cell);
}

constexpr Dialect data_lines{.comments = true};

/// What a data file says before its atoms.
struct DataHeader {
  std::optional<std::size_t> count;
  std::size_t count_line = 0;
  Cell cell{.origin = glm::dvec3(-0.5)};  ///< the default of LAMMPS
  std::map<double, Element> elements;     ///< by the value of a type
  std::map<double, double> labels;        ///< the same

  void read_line(const Fields& fields) {
    const std::string last = lower_case(fields[fields.size() - 1]);
    const char* what = "a number for the box";
    if (last == "atoms" && fields.size() == 2) {
      count = fields.count(0, "the number of atoms");
      count_line = fields.line().number;
    } else if (is_among(last, {"xhi", "yhi", "zhi"})) {
      const int axis = last[0] - 'x';
      cell.origin[axis] = fields.number(0, what);
      cell.edges[axis][axis] = fields.number(1, what) - cell.origin[axis];
    } else if (last == "yz") {
      cell.edges[1].x = fields.number(0, what);
      cell.edges[2].x = fields.number(1, what);
      cell.edges[2].y = fields.number(2, what);
    } else if (is_among(last, {"avec", "bvec", "cvec"})) {
      cell.edges[last[0] - 'a'] = fields.vector(0, what);
    } else if (last == "origin") {
      cell.origin = fields.vector(0, what);
    }
  }

  /// Beads and united atoms have other masses, and then no type counts as an element.
  bool has_elements() const {
    return !elements.empty() &&
           std::ranges::all_of(elements, [](const auto& type) { return type.second != 0; });
  }

  /// `Masses` and `Atoms` may each name a type by its number or by its label.
  double type_of(std::string_view word) const {
    const auto number = labels.find(label_value(word));
    return number == labels.end() ? label_value(word) : number->second;
  }
};

/// Leaves the input after the heading `Atoms`, and returns the style that the heading's remark names.
std::string read_data_header(Input& input, DataHeader& header) {
  input.line();  // the title
  std::string section;
  while (peek_line(input, data_lines)) {
    const Fields fields(input, *input.line(), "#");
    if (fields.size() == 0) continue;
    const std::string first = lower_case(fields[0]);
    if (first == "atoms") {
      const std::string_view text = fields.line().text;
      return lower_case(Fields(input, {text.substr(std::min(text.find('#'), text.size() - 1) + 1)})[0]);
    }
    if (!parse_number(first) && !parse_number(fields[1])) {
      section = first;
    } else if (section.empty()) {
      header.read_line(fields);
    } else if (section == "masses") {
      header.elements[header.type_of(fields[0])] = element_with_mass(fields.number(1, "a mass"));
    } else if (section == "atom") {  // Atom Type Labels
      header.labels[label_value(fields[1])] = label_value(fields[0]);
    }
  }
  input.fail(input.last_line(), "found no section 'Atoms'; is this a data file of LAMMPS?");
}

/// The columns before x, y and z. Without a style, the first row has to tell.
std::string_view leading_columns(std::string_view style, const Fields& row) {
  if (style.starts_with("hybrid") || style == "atomic") return "id type";
  if (is_among(style, {"charge", "dipole"})) return "id type q";
  if (is_among(style, {"bond", "angle", "molecular"})) return "id mol type";
  if (style == "full") return "id mol type q";
  if (style == "sphere") return "id type diameter density";
  if (style == "ellipsoid") return "id type ellipsoidflag density";
  const std::size_t size = row.size() > 7 ? row.size() - 3 : row.size();  // less the image flags
  const bool has_other_order =
      is_among(style, {"body", "dielectric", "electron", "line", "smd", "sph", "spin", "tri", "wavepacket"});
  if (size < 5 || size > 7 || has_other_order) {
    row.expected(trim(row.line().text), "an atom of style atomic, charge, molecular, full or sphere");
  }
  if (size == 5) return "id type";
  const bool is_type = row[2].find_first_of(".-") == std::string_view::npos && row[2] != "0";
  if (size == 6) return is_type ? "id mol type" : "id type q";
  return is_type ? "id mol type q" : "id type diameter density";
}

void read_data_atoms(Input& input, const DataHeader& header, std::string_view style, Collector* collector) {
  const auto next_row = [&] {
    const auto line = peek_line(input, data_lines);
    return line && !is_letter(trim(line->text).front()) ? line : std::nullopt;
  };
  const auto first = next_row();
  const std::string_view leading = first ? leading_columns(style, Fields(input, *first, "#")) : "id type";
  const std::size_t width = Dialect{}.split(leading).size();
  const std::size_t type = leading.starts_with("id mol") ? 2 : 1;
  const bool has_elements = header.has_elements();
  AtomRows rows(input, collector, Subject::simulation,
                fmt::format("{}x y z {}", has_elements ? "element " : "", leading));
  for (; const auto line = next_row(); input.line()) {
    const Fields atom(input, *line, "#");
    const glm::dvec3 at = atom.vector(width, "a coordinate");
    if (!has_elements) {
      rows.add(*line, {at.x, at.y, at.z, atom[0], atom[1], atom[2], atom[3]});
      continue;
    }
    const auto element = header.elements.find(header.type_of(atom[type]));
    if (element == header.elements.end()) atom.expected(atom[type], "a type that has a mass");
    rows.add(*line, {symbol_value(element->second), at.x, at.y, at.z, atom[0], atom[1], atom[2], atom[3]});
  }
  if (rows.size() != header.count) {
    input.fail(header.count_line,
               fmt::format("this line announces {} atoms, but {} follow", *header.count, rows.size()));
  }
  rows.finish(header.cell);
}

}  // namespace

bool read_gro(Input& input, Collector* collector) {
  const std::size_t count = read_gro_count(input);
  if (collector == nullptr) {
    read_rows(input, count, {}, nullptr);
    read_gro_box(input);
    return peek_line(input).has_value();
  }
  const std::size_t width = gro_width(peek_line(input).value_or(Line{}).text);
  AtomRows rows(input, collector, Subject::molecule, "resid resname name serial x y z vx vy vz element");
  while (rows.size() < count)
    add_gro_atom(Fields::next(input, "the last of the atoms that it announces"), width, rows);
  rows.finish(read_gro_box(input));
  return peek_line(input).has_value();
}

bool read_lammps_data(Input& input, Collector* collector) {
  DataHeader header;
  const std::string style = read_data_header(input, header);
  if (!header.count)
    input.fail(input.last_line(),
               "the header has no line such as '100 atoms'; the first line is only a title");
  read_data_atoms(input, header, style, collector);
  return false;
}

}  // namespace raytrace::particles
