#pragma once

#include <bit>
#include <cstdint>
#include <functional>
#include <list>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <unordered_map>
#include <utility>
#include <vector>

#include "formats/expression/calculation.hpp"
#include "raytrace/formats/text/load.hpp"

namespace raytrace::language {

/// Stands for a text in comparisons. It is far too large to pass for a coordinate or a light.
double text_code(std::string_view text);

/// A scene's variables, and the expressions that read them. Faults are ExpressionErrors.
class Variables {
 public:
  struct Variable {
    double number = 0;                ///< for a text, its `text_code`
    std::optional<std::string> text;  ///< if it is not a number
    bool from_options = false;        ///< `-D` gave it its value
    bool counts_a_loop = false;
    bool is_vector = false;  ///< a text from `-D` may be one too
    glm::dvec3 parts{0};
    bool is_set = true;  ///< false once the macro that made it has ended
  };

  /// Each `-D` name that the scene reads or sets goes into `report`.
  Variables(const LoadOptions& options, LoadReport& report);
  Variables(const Variables&) = delete;
  Variables& operator=(const Variables&) = delete;

  bool has(std::string_view name) const { return find(name) != nullptr; }
  /// For a variable that is about to be set. Makes it if it is new, or not yet local to the open macro. It
  /// stays at this address.
  Variable& operator[](std::string_view name);
  /// Null for an unknown name. Counts as a use.
  const Variable* use(std::string_view name);

  /// Gives the variable the value of another, and leaves the rest of it as it is.
  static void assign(Variable& variable, Variable value);

  /// What is set between these two gets its earlier value back.
  void open_scope() { scopes_.emplace_back(); }
  void close_scope();

  void define_function(std::string name, NamedFunction function);
  /// In terms of plain variables and their parts. The `parameters` are numbers, and hide variables.
  Lowered lowered(std::string_view expression, std::span<const std::string_view> parameters = {}) const;
  /// Where a name in such terms has its value, or null. Counts as a use.
  std::pair<const Variable*, const double*> place_of(std::string_view name);
  /// With a suggestion, if the fault is an unknown name.
  ExpressionError explained(const ExpressionError& error) const;

  /// Whether anything so far has read `frame` or `time`. Until then, all frames are alike.
  bool has_read_clock() const { return has_read_clock_; }

  /// Whether the expression is just a variable that holds text.
  bool holds_text(std::string_view expression) const;
  /// Whether the expression, which must be valid, reads this variable.
  bool reads(std::string_view expression, const Variable& variable);

  /// The results are finite.
  double evaluate(std::string_view expression);
  /// With whether it is a vector.
  std::pair<glm::dvec3, bool> evaluate_parts(std::string_view expression);
  /// The text of a variable, or a number spelt out. Valid until the next call.
  std::string_view evaluate_as_text(std::string_view expression);
  /// Replaces `{NAME}` and `{NAME:WIDTH.DECIMALS}`, where NAME is a variable and either number may be left
  /// out. Valid likewise.
  std::string_view fill_in(std::string_view text);

  /// Gives the variable its value from `-D` again. Counts as a use.
  void restore_definition(std::string_view name);
  void seed(double seed) { random_state_ = std::bit_cast<std::uint64_t>(seed + 0.0); }

 private:
  struct Input {
    const Variable* variable;
    bool is_part;
  };
  struct Compiled {
    Calculation calculation;
    std::vector<Input> inputs;
    std::list<double> texts;  ///< the codes of those that it compares with
  };
  struct Hash : std::hash<std::string_view> {
    using is_transparent = void;
  };

  const Variable* find(std::string_view name) const;
  std::optional<std::string> field_text(std::string_view field);
  static glm::dvec3 result_of(Compiled& code);
  Compiled& compiled(std::string_view expression);
  std::string spelling(std::string_view name, const Variable& variable) const;

  const LoadOptions& options_;
  LoadReport& report_;
  std::map<std::string, Variable, std::less<>> variables_;
  std::unordered_map<std::string, Compiled, Hash, std::equal_to<>> compiled_;
  NamedFunctions functions_;
  std::vector<std::map<Variable*, Variable>> scopes_;  ///< what each open macro has hidden
  std::uint64_t random_state_ = 0;
  bool has_read_clock_ = false;
  std::string result_;
};

}  // namespace raytrace::language
