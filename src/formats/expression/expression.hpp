#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <string>
#include <string_view>

#include "raytrace/base/error.hpp"

namespace raytrace {

class ExpressionProgram;

class ExpressionError : public Error {
 public:
  ExpressionError(const std::string& message, std::size_t at, std::string name = {})
      : Error(message), offset(at), unknown_name(std::move(name)) {}

  std::size_t offset;        ///< of the fault in the expression's text, in bytes
  std::string unknown_name;  ///< set if that is the fault, so that the caller can suggest one of its own
};

/// Arithmetic that is compiled once and evaluated many times, by one thread at a time. It has
/// `+ - * / % ^`, comparisons, `&& || !` (or `and`, `or`), `a ? b : c`, the usual functions, `pi`, `tau` and
/// `e`. True is 1 and false is 0.
class Expression {
 public:
  static constexpr std::size_t max_length = 4000;

  /// Gives the place that a variable's value will be read from, or null for an unknown name. It gets names as
  /// they were typed, and quoted text as a name with its quotes. It is called only while compiling.
  using Lookup = std::function<const double*(std::string_view name)>;

  /// Throws ExpressionError. Each random number advances `*random_state`; without one they are refused,
  /// but for `hash(...)`, which needs no state.
  Expression(std::string_view text, const Lookup& lookup, std::uint64_t* random_state = nullptr);
  ~Expression();
  Expression(Expression&&) noexcept;
  Expression& operator=(Expression&&) noexcept;

  /// May be infinite or NaN.
  double evaluate() const;

 private:
  std::unique_ptr<ExpressionProgram> program_;
};

}  // namespace raytrace
