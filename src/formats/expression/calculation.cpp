#include "calculation.hpp"

namespace raytrace {

Calculation::Calculation(const Lowered& lowered, const Expression::Lookup& lookup,
                         std::uint64_t* random_state)
    : results_(lowered.steps.size()), is_vector_(lowered.is_vector) {
  std::map<std::string, const double*, std::less<>> earlier;
  const auto find = [&](std::string_view name) {
    const auto step = earlier.find(name);
    return step != earlier.end() ? step->second : lookup(name);
  };
  try {
    for (std::size_t i = 0; i < results_.size(); ++i) {
      steps_.emplace_back(lowered.steps[i], find, random_state);
      earlier[step_name(i)] = &results_[i];
    }
  } catch (ExpressionError& error) {
    if (!lowered.is_as_typed) error.offset = 0;
    throw;
  }
}

glm::dvec3 Calculation::evaluate() {
  for (std::size_t i = 0; i < steps_.size(); ++i) results_[i] = steps_[i].evaluate();
  const double* last = &results_.back();
  return is_vector_ ? glm::dvec3(last[-2], last[-1], *last) : glm::dvec3(*last);
}

}  // namespace raytrace
