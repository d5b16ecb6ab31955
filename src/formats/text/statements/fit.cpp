#include "fit.hpp"

namespace raytrace::language {

void FitValues::read(Statement& s) {
  if (s.is("fit")) size_ = s.number(lengths);
  if (s.is("centered", "centred")) is_centered_ = true;
  if (s.is("grounded")) is_grounded_ = true;
}

Placement FitValues::placement(const ShapeValues& values, const Statement& s, const Camera& camera,
                               const std::function<Bounds(const Placement&)>& measure) const {
  if (!size_ && !is_centered_ && !is_grounded_) return values.transform(s).placement;
  Placement own = values.own_placement(s);
  const glm::dvec3 translation = std::exchange(own[3], glm::dvec3(0));
  const Bounds bounds = measure(own);
  if (bounds.empty()) return values.transform(s).placement;
  const glm::dvec3 half = bounds.half();
  const double longest = 2 * std::max({half.x, half.y, half.z});
  if (size_ && longest == 0) s.fail("this has no size to 'fit'");
  own[3] = is_centered_ ? -bounds.center() : glm::dvec3(0);
  if (is_grounded_) {
    const int up = nearest_axis(camera.up);
    own[3][up] = camera.up[up] > 0 ? -bounds.low[up] : -bounds.high[up];
  }
  own *= size_ ? *size_ / longest : 1;
  own[3] += translation;
  const Placement whole = values.outer() * own;
  check_placement(whole, s);
  return whole;
}

}  // namespace raytrace::language
