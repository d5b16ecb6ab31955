#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "formats/expression/expression.hpp"
#include "frame.hpp"

namespace raytrace::particles {

/// The value of a name that is no column, if it has one.
using Variables = std::function<std::optional<double>(std::string_view name)>;

/// A value for each row: a column, or an expression over the columns. A copy serves another thread.
class Formula {
 public:
  /// Throws Error, which calls the formula by its `purpose`.
  Formula(std::string text, std::string_view purpose, const Layout& layout, const Variables& variables);
  Formula(const Formula& other);
  Formula& operator=(const Formula&) = delete;
  ~Formula() = default;

  /// Set if the formula is just that.
  std::optional<std::size_t> column() const { return column_; }

  bool reads_element() const {
    return std::ranges::count(operands_, Operand::Source::element, &Operand::source) > 0;
  }

  double operator()(std::span<const double> row, const glm::dvec3& position) {
    return column_ ? row[*column_] : evaluate(row, position);
  }

 private:
  struct Operand {
    enum class Source : std::uint8_t { constant, column, flag, axis, element, role, backbone };

    std::string name;
    Source source = Source::constant;
    std::size_t index = 0;
    double value = 0;
    Role role = Role::ligand;
  };

  std::optional<Operand> resolve(std::string_view name, const Layout& layout,
                                 const Variables& variables) const;
  double evaluate(std::span<const double> row, const glm::dvec3& position);
  double symbol_for(double label);
  Role role_in(std::span<const double> row);

  std::string text_;
  std::optional<std::size_t> column_;
  std::vector<Operand> operands_;
  std::optional<Expression> expression_;  ///< reads `operands_`; compiled on first use
  std::vector<double> organic_labels_;
  Renaming elements_;
  std::optional<std::size_t> residue_column_;
  std::pair<double, Role> last_residue_{missing, Role::ligand};
  Dictionary labels_;
  std::vector<double> symbols_;  ///< one for each of `labels_`
};

}  // namespace raytrace::particles
