#include "transform.hpp"

#include <cmath>
#include <glm/geometric.hpp>
#include <numbers>

namespace raytrace::language {
namespace {

constexpr double tolerance = 1e-12;

/// Turns `a` toward `b`. Quarter turns are exact, so that walls stay flush.
void turn(double& a, double& b, double degrees) {
  if (degrees == 0) return;
  const double radians = std::fmod(degrees, 360) / 180 * std::numbers::pi;
  double sine = std::sin(radians);
  double cosine = std::cos(radians);
  if (std::fmod(degrees, 90) == 0) {
    sine = std::round(sine);
    cosine = std::round(cosine);
  }
  const double turned = a * cosine - b * sine;
  b = a * sine + b * cosine;
  a = turned;
}

double even_scale_of(const Placement& placement) {
  const double square = glm::dot(placement[0], placement[0]);
  for (int i = 0; i < 3; ++i) {
    const double stretch = glm::dot(placement[i], placement[i]) - square;
    const double shear = glm::dot(placement[i], placement[(i + 1) % 3]);
    if (std::abs(stretch) + std::abs(shear) > tolerance * square) return 0;
  }
  return std::sqrt(square);
}

bool turns_an_axis(const Placement& placement) {
  for (int i = 0; i < 3; ++i) {
    if (placement[i][i] < glm::length(placement[i]) * (1 - tolerance)) return true;
  }
  return false;
}

double determinant(const Placement& placement) {
  return glm::dot(glm::cross(placement[0], placement[1]), placement[2]);
}

}  // namespace

glm::dvec3 Transform::direction(const glm::dvec3& v) const { return glm::normalize(vector(v)); }

glm::dvec3 Transform::normal(const glm::dvec3& n) const {
  const Placement& m = placement;
  const glm::dvec3 scaled =
      n.x * glm::cross(m[1], m[2]) + n.y * glm::cross(m[2], m[0]) + n.z * glm::cross(m[0], m[1]);
  return glm::normalize(determinant(m) < 0 ? -scaled : scaled);
}

double Transform::mean_scale() const {
  return even_scale > 0 ? even_scale : std::cbrt(std::abs(determinant(placement)));
}

Placement Transform::operator*(const Placement& inner) const {
  return {vector(inner[0]), vector(inner[1]), vector(inner[2]), point(inner[3])};
}

void TransformValues::read_value(Statement& s) {
  if (s.is("translate")) translation_ = s.position();
  if (s.is("rotate")) degrees_ = s.position();
  if (s.is("scale")) {
    const auto check = [&](double value) {
      if (!coordinates.holds(value)) s.fail_value(std::string("'scale' must be ") + coordinates.words);
      if (value == 0 && !s.has_comma_between_digits()) s.fail_value("'scale' must not be 0");
      return value;
    };
    const auto [first, is_vector] = s.number_or_vector();
    scale_ = {check(first.x), check(first.y), check(first.z)};
    if (!is_vector && s.at_number()) {
      scale_.y = check(s.number());
      if (!s.at_number()) {
        s.fail_name(std::string("'scale' needs 1 number or 3") +
                    (s.has_comma_between_digits() ? "; write a decimal comma as a point" : ""));
      }
      scale_.z = check(s.number());
    }
  }
  given_ |= s.matched();
}

Transform TransformValues::within(const Transform& outer, const Statement& s) const {
  if (!given_) return outer;
  Placement own{1};
  for (int i = 0; i < 3; ++i) {
    glm::dvec3& axis = own[i];
    axis *= scale_[i];
    turn(axis.y, axis.z, degrees_.x);
    turn(axis.z, axis.x, degrees_.y);
    turn(axis.x, axis.y, degrees_.z);
  }
  own[3] = translation_;
  const Placement whole = outer * own;
  check_placement(whole, s);
  return {whole, even_scale_of(whole), turns_an_axis(whole)};
}

Material enlarged(Material material, const Placement& placement) {
  if (material.is_textured())
    material.pattern_size = static_cast<float>(Transform{placement, 0}.mean_scale());
  return material;
}

void check_position(const glm::dvec3& position, const Statement& s) {
  if (!coordinates.holds(position.x) || !coordinates.holds(position.y) || !coordinates.holds(position.z)) {
    s.fail(std::string("with its transforms this lies too far out; coordinates run ") + coordinates.words);
  }
}

void check_length(double length, const Statement& s) {
  if (!lengths.holds(length))
    s.fail(std::string("with its transforms, each side of this must be ") + lengths.words);
}

void check_placement(const Placement& placement, const Statement& s) {
  double volume = 1;
  for (int i = 0; i < 3; ++i) {
    const double length = glm::length(placement[i]);
    check_length(length, s);
    volume *= length;
  }
  check_position(placement[3], s);
  if (std::abs(determinant(placement)) < tolerance * volume) s.fail("its transforms squash this flat");
}

}  // namespace raytrace::language
