#pragma once

#include <functional>

#include "scene/extent.hpp"
#include "statements.hpp"

namespace raytrace::language {

/// `fit`, `centered` and `grounded`, which place a thing of unknown size. They act after its own `scale` and
/// `rotate`, and before its `translate`.
class FitValues {
 public:
  /// Offers its names to the statement, and reads the value of the one that matches.
  void read(Statement& s);

  /// The whole placement. `measure` gives the thing's bounds under any placement.
  Placement placement(const ShapeValues& values, const Statement& s, const Camera& camera,
                      const std::function<Bounds(const Placement&)>& measure) const;

 private:
  std::optional<double> size_;
  bool is_centered_ = false;
  bool is_grounded_ = false;
};

}  // namespace raytrace::language
