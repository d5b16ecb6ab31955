// Where every format's rows end up: it picks out the few values that drawing needs.
#pragma once

#include <array>
#include <optional>
#include <span>
#include <string>

#include "formats/input/input.hpp"
#include "formula.hpp"
#include "frame.hpp"

namespace raytrace::particles {

/// What to keep of each row. Formulas may be empty.
struct Request {
  std::string color_by;
  std::string radius_by;
  std::string filter;
  Variables variables;                     ///< for `radius_by` and `filter`
  bool file_radii = true;                  ///< use a column named radius or diameter
  bool file_colors = true;                 ///< use columns named red, green and blue
  bool maps_colors = false;                ///< even types are quantities to colour by
  bool by_type = false;                    ///< of a file with both, types rather than elements are the kinds
  bool sites = false;                      ///< if the file names atoms and residues
  std::string seeds = {};                  ///< a formula
  std::array<std::string, 3> arrows = {};  ///< formulas
  Renaming elements = {};
  std::vector<double> organic_labels = {};  ///< of `Layout`, if an earlier reading has found them
};

/// What is wrong with a row.
struct RowFault {
  std::size_t column = 0;
  const char* message = nullptr;

  explicit operator bool() const { return message != nullptr; }
};

/// Consecutive rows, gathered by one thread.
class Batch {
 public:
  /// Takes one value for each column.
  [[nodiscard]] RowFault add(std::span<const double> row);
  std::size_t size() const { return particles_.spheres.size(); }

 private:
  friend class Collector;

  RowFault add_position(std::span<const double> row, Sphere& sphere) const;
  RowFault add_radius(std::span<const double> row, Sphere& sphere);
  RowFault add_color(std::span<const double> row);
  RowFault add_arrow(std::span<const double> row, const Sphere& sphere);

  std::array<std::optional<std::size_t>, 3> axes_;  ///< flat data has no third
  std::optional<Cell> scale_;                       ///< for coordinates that are fractions of the cell
  std::optional<std::size_t> kind_;
  std::optional<std::array<std::size_t, 3>> channels_;
  std::optional<Formula> shade_;
  std::optional<Formula> radius_;
  std::optional<Formula> filter_;
  std::optional<Formula> seeds_;
  std::array<std::optional<Formula>, 3> arrows_;
  std::array<std::optional<std::size_t>, 4> site_;  ///< as in a Site
  double radius_factor_ = 1;
  Particles particles_;
};

class Collector {
 public:
  explicit Collector(Request request) : request_(std::move(request)) {}

  /// Comes once, before any row. Throws if the columns hold no position or do not fit the request.
  void begin(Layout layout, const Input& input);
  const Layout& layout() const { return frame_.layout; }

  /// Any thread may call this.
  Batch new_batch(std::size_t rows) const;
  /// Batches must come in the file's order.
  void keep(const Batch& batch);

  /// A PDB file may give its cell anywhere.
  void set_cell(const std::optional<Cell>& cell) { frame_.layout.cell = cell; }
  void set_bonds(std::vector<Bond> bonds) { frame_.bonds = std::move(bonds); }
  void set_conformer(std::uint32_t atom, double label) { frame_.conformers[atom] = label; }
  void set_volume(Volume volume) { frame_.volume = std::move(volume); }
  std::size_t size() const { return frame_.spheres.size(); }
  Frame finish();

  /// If there are any, `AtomRows` takes these in place of its file's.
  std::vector<glm::vec3> positions;

  /// Whether a formula has asked for the rows' elements.
  bool has_used_elements() const;

 private:
  void choose_axes(const Input& input);
  void choose_radius();
  void choose_color();
  void choose_extras();

  Request request_;
  Batch empty_;
  Frame frame_;
  std::string file_;
};

}  // namespace raytrace::particles
