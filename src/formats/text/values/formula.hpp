#pragma once

#include <memory>

#include "statement.hpp"
#include "variables.hpp"

namespace raytrace::language {

/// An expression of a few parameters, with the values that its variables had when it was read. Any thread may
/// evaluate it, and copies share their work.
class Formula {
 public:
  static constexpr std::size_t max_parameters = 6;

  /// Reads its text, in double quotes. `parameters` are literals.
  Formula(Statement& s, Variables& variables, std::vector<std::string_view> parameters);

  bool is_vector() const;
  bool reads(std::string_view parameter) const;
  /// A number is in all three parts. Throws Error if it is no number, or infinite unless it
  /// `may_be_infinite`.
  glm::dvec3 operator()(std::initializer_list<double> arguments, bool may_be_infinite = false) const;

 private:
  struct Shared;
  std::shared_ptr<Shared> shared_;
};

}  // namespace raytrace::language
