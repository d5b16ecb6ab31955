#pragma once

#include <glm/vec3.hpp>

#include "lowering.hpp"

namespace raytrace {

/// The steps of a lowered expression, compiled. For one thread at a time.
class Calculation {
 public:
  /// Takes and throws what the constructor of Expression does. `lookup` is also asked for parts of vectors.
  Calculation(const Lowered& lowered, const Expression::Lookup& lookup,
              std::uint64_t* random_state = nullptr);

  bool is_vector() const { return is_vector_; }
  /// A number is in all three parts.
  glm::dvec3 evaluate();

 private:
  std::vector<Expression> steps_;
  std::vector<double> results_;
  bool is_vector_;
};

}  // namespace raytrace
