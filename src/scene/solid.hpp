// What can be told of a group's solid without tracing it.
#pragma once

#include "extent.hpp"

namespace raytrace {

/// Runs the steps, and returns what is left on the stack. `leaf(step)` and `combine(step, operands)` each
/// give a value for the step with that index.
template <class Value, class Leaf, class Combine>
Value fold_solid(const std::vector<SolidStep>& steps, const Leaf& leaf, const Combine& combine) {
  std::vector<Value> stack;
  for (std::size_t i = 0; i < steps.size(); ++i) {
    const std::size_t first = stack.size() - (steps[i].is_leaf() ? 0 : steps[i].number);
    Value value = steps[i].is_leaf() ? leaf(i) : combine(i, std::span(stack).subspan(first));
    stack.resize(first);
    stack.push_back(std::move(value));
  }
  return std::move(stack.back());
}

class SolidBounds {
 public:
  explicit SolidBounds(const Group& group);

  /// Of what a step leaves on the stack. Planes make it infinite.
  const Bounds& of(std::size_t step) const { return steps_[step]; }
  bool is_endless() const;
  /// Of the solid, or if that is endless, of the shapes in it that are not.
  Bounds finite() const;

 private:
  std::vector<Bounds> steps_;
  Bounds features_;
};

/// Makes each of the solid's quads wide enough to be the face of its plane.
void widen_planes(Group& group);

/// Whether no point of a close search is inside it.
bool seems_empty(const Group& group);

}  // namespace raytrace
