// What a frame's header says about its rows.
#pragma once

#include <cstdint>
#include <glm/mat3x3.hpp>
#include <initializer_list>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace raytrace::particles {

/// The most particles in one frame, and the most columns.
constexpr std::size_t max_particles = 1'000'000'000;
constexpr std::size_t max_columns = 10'000;
/// As in a scene file: its square is still a float.
constexpr double max_coordinate = 1e15;

struct Column {
  /// Columns that are known to name things always take words.
  explicit Column(std::string_view spelling, bool words = false);

  std::string title;  ///< as the file spells it
  std::string name;   ///< fit for an expression: "c_pe_1" for "c_PE[1]", and "x" for "Position X (nm)"
  bool takes_words = false;
};

inline bool is_axis(std::string_view name) { return name == "x" || name == "y" || name == "z"; }

/// Whether a column of this name sorts particles into groups, even if it holds numbers.
bool is_category(std::string_view name);

struct Cell {
  glm::dvec3 origin{0};
  glm::dmat3 edges{1};

  /// With a along x and b in the xy plane; angles in degrees. Nothing for the placeholders of files that
  /// have no crystal, whose lengths are 0 or 1.
  static std::optional<Cell> from_parameters(glm::dvec3 lengths, glm::dvec3 angles);
};

/// Where a file comes from, which decides the defaults for drawing it.
enum class Subject : std::uint8_t { molecule, crystal, simulation, table, scan };

/// The elements that the user has given to types.
struct Renaming {
  std::vector<std::pair<double, double>> pairs;

  double operator()(double type) const {
    for (const auto& [from, to] : pairs) {
      if (from == type) return to;
    }
    return type;
  }
};

struct Layout {
  Subject subject = Subject::table;
  std::vector<Column> columns;
  std::optional<Cell> cell;
  std::optional<float> color_scale;  ///< a colour channel's full strength, if the format fixes it
  std::size_t line = 0;              ///< where the columns are named
  std::size_t expected_rows = 0;     ///< a guess
  bool has_other_unit = false;       ///< the file says that its lengths are not in ångströms
  /// Labels that spell one element, but here name the element of their first letter, as `HO` may.
  std::vector<double> organic_labels;
  Renaming elements;
  std::optional<double> timestep;

  /// The first of these names that a column has.
  std::optional<std::size_t> find(std::initializer_list<std::string_view> names) const;
  /// The names, for a message.
  std::string list() const;
};

}  // namespace raytrace::particles
