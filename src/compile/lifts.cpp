// Which flat shapes lie on which, and how far each must lift to show.
#include <algorithm>
#include <array>
#include <glm/matrix.hpp>
#include <numbers>
#include <span>
#include <tuple>

#include "nudges.hpp"

namespace raytrace {
namespace {

using Form = Shape::Form;

/// A flat shape, or a flat side of a solid.
struct Face {
  Form form;
  glm::dvec3 origin, u, v;
  std::size_t shape;
  glm::dvec3 outward{0};  ///< of a solid

  bool is_solid() const { return outward != glm::dvec3(0); }
  glm::dvec3 normal() const { return glm::normalize(glm::cross(u, v)); }
  double area() const {
    return glm::length(glm::cross(u, v)) * (form == Form::disk   ? std::numbers::pi
                                            : form == Form::quad ? 1
                                                                 : 0.5);
  }
  glm::dvec3 middle() const {
    return form == Form::disk ? origin : origin + (u + v) / (form == Form::quad ? 2.0 : 3.0);
  }

  /// Whether a point of its plane is within it.
  bool covers(const glm::dvec3& point) const {
    const glm::dvec3 across = glm::cross(u, v) / glm::dot(glm::cross(u, v), glm::cross(u, v));
    const double x = glm::dot(glm::cross(point - origin, v), across);
    const double y = glm::dot(glm::cross(u, point - origin), across);
    if (form == Form::disk) return x * x + y * y < 1;
    return std::min(x, y) > 0 && (form == Form::quad ? std::max(x, y) : x + y) < 1;
  }

  bool covers_all_of(const Face& other) const {
    const double back = other.form == Form::disk ? 1 : 0;
    const auto holds = [&](const glm::dvec3& edge) {
      return covers(glm::mix(other.middle(), other.origin + edge, 0.999));
    };
    return holds(other.u) && holds(other.v) && holds(-back * other.u) && holds(-back * other.v);
  }
};

int face_count(const Shape& shape) {
  if (shape.form == Form::cone) return shape.top_radius > 0 ? 2 : 1;
  return shape.form == Form::box ? 6 : shape.form == Form::ball ? 0 : 1;
}

/// Names a face, and sorts those of one plane together.
struct FaceKey {
  std::array<double, 3> foot;  ///< the plane's point nearest to some odd place, rounded
  std::size_t shape;
  int side;

  bool operator<(const FaceKey& other) const {
    return std::tie(foot, shape, side) < std::tie(other.foot, other.shape, other.side);
  }
};

class Stacker {
 public:
  Stacker(const std::vector<Shape>& shapes, const Space& space, const glm::dvec3& eye)
      : shapes_(shapes), space_(space), eye_(eye), lifts_(shapes.size()) {}

  /// Other quads and triangles may be walls, whose joints must stay shut.
  void lift_ornaments(const std::vector<Material>& materials) {
    for (std::size_t i = 0; i < shapes_.size(); ++i) {
      const Material& material = materials[shapes_[i].look.material];
      if (!shapes_[i].is_flat() ||
          !(material.is_lamp() || material.is_glass() || shapes_[i].form == Form::disk))
        continue;
      const Face face = face_of(i, 0);
      set_height(face, step_for(face));
    }
  }

  void stack_planes() {
    const std::vector<FaceKey> keys = sorted_keys();
    std::vector<Face> faces;
    for (auto first = keys.begin(), last = first; first != keys.end(); first = last) {
      last = std::find_if(first, keys.end(), [&](const FaceKey& key) { return key.foot != first->foot; });
      if (last - first == 1) continue;
      faces.clear();
      for (const FaceKey& key : std::span(first, last)) faces.push_back(face_of(key.shape, key.side));
      stack(faces);
    }
  }

  std::vector<double> take_lifts() { return std::move(lifts_); }

 private:
  Face face_of(std::size_t index, int side) const {
    const Shape& shape = shapes_[index];
    const Placement axes = space_(shape.placement);
    if (shape.is_flat()) return {shape.form, axes[3], axes[0], axes[1], index};
    const int axis = 2 - side / 2;
    const double far = side % 2;
    const double scale = shape.form == Form::cone && far > 0 ? shape.top_radius : 1;
    return {shape.form == Form::cone ? Form::disk : Form::quad,
            axes[3] + axes[axis] * far,
            axes[(axis + 1) % 3] * scale,
            axes[(axis + 2) % 3] * scale,
            index,
            axes[axis] * (2 * far - 1)};
  }

  FaceKey key_of(std::size_t index, int side) const {
    const Face face = face_of(index, side);
    const glm::dvec3 normal = face.normal();
    const glm::dvec3 foot =
        glm::round(normal * glm::dot(face.origin - glm::dvec3(0.1371, 0.4193, 0.0717), normal) * 1e6);
    return {{foot.x, foot.y, foot.z}, index, side};
  }

  /// The flat shapes, and the solids' faces that share a plane with one.
  std::vector<FaceKey> sorted_keys() const {
    constexpr int most_triangles = 10'000;  // more are a mesh that is written out
    const bool has_mesh = std::ranges::count(shapes_, Form::triangle, &Shape::form) > most_triangles;
    std::vector<FaceKey> keys;
    for (std::size_t i = 0; i < shapes_.size(); ++i) {
      if (shapes_[i].is_flat() && !(has_mesh && shapes_[i].form == Form::triangle))
        keys.push_back(key_of(i, 0));
    }
    std::sort(keys.begin(), keys.end());
    const std::size_t flats = keys.size();
    for (std::size_t i = 0; i < shapes_.size() && flats > 0; ++i) {
      for (int side = 0; !shapes_[i].is_flat() && side < face_count(shapes_[i]); ++side) {
        const FaceKey key = key_of(i, side);
        if (std::ranges::binary_search(std::span(keys).first(flats), key.foot, {}, &FaceKey::foot))
          keys.push_back(key);
      }
    }
    if (keys.size() > flats) std::sort(keys.begin(), keys.end());
    return keys;
  }

  double side_of_eye(const Face& face) const { return glm::dot(eye_ - face.origin, face.normal()); }
  /// Toward the eye.
  double height_of(const Face& face) const {
    return lifts_[face.shape] * std::copysign(1, side_of_eye(face));
  }
  void set_height(const Face& face, double height) {
    lifts_[face.shape] = height * std::copysign(1, side_of_eye(face));
  }

  /// What clears the face's rounding errors, but stays unseen from the eye.
  double step_for(const Face& face) const {
    const double reach =
        glm::length(eye_) + glm::length(face.middle()) + glm::length(face.u) + glm::length(face.v);
    return std::min(reach, 8 * std::abs(side_of_eye(face))) * 4 * kernel::surface_margin;
  }

  /// A box may be a room around the eye.
  bool is_turned_away(const Face& face) const {
    if (!face.is_solid()) return height_of(face) < 0;
    if ((glm::dot(face.outward, face.normal()) > 0) == (side_of_eye(face) > 0)) return false;
    const Placement axes = space_(shapes_[face.shape].placement);
    const Bounds unit = bounds_of(shapes_[face.shape].form);
    const glm::dvec3 offset = glm::inverse(glm::dmat3(axes)) * (eye_ - axes[3]) - unit.center();
    return glm::any(glm::greaterThan(glm::abs(offset), unit.half()));
  }

  void stack(std::vector<Face>& faces) {
    std::ranges::stable_sort(faces, std::greater(), &Face::area);
    const auto flats = std::stable_partition(faces.begin(), faces.end(), std::mem_fn(&Face::is_solid));
    for (auto face = flats; face != faces.end(); ++face) settle(*face, {faces.begin(), flats}, {flats, face});
  }

  /// Both lists start with their largest face.
  void settle(const Face& face, std::span<const Face> solids, std::span<const Face> larger) {
    constexpr std::size_t most_compared = 32;
    double front = -1;  // until something is under it
    double back = 0;
    const auto rest_on = [&](const Face& under) {
      const double height = under.is_solid() ? 0 : height_of(under);
      const double step = std::max(step_for(face), step_for(under));
      if (!is_turned_away(under))
        front = std::max(front, height + step);
      else if (under.covers_all_of(face))
        back = std::min(back, height - step);
    };
    for (const std::span<const Face> list : {solids, larger}) {
      for (const Face& under : list.first(std::min(list.size(), most_compared))) {
        if (under.covers(face.middle()) || face.covers(under.middle())) rest_on(under);
      }
      // Among very many, a face is taken to lie on one that is plainly larger, or on a solid.
      if (list.size() <= most_compared) continue;
      const Face& next = list[most_compared];
      if (next.is_solid() || next.area() > 1.01 * face.area()) rest_on(next);
    }
    if (front >= 0 || back < 0) set_height(face, front >= 0 ? front : back);
  }

  const std::vector<Shape>& shapes_;
  Space space_;
  glm::dvec3 eye_;
  std::vector<double> lifts_;
};

}  // namespace

std::vector<double> lifts_of(const std::vector<Shape>& shapes, const Space& space, const glm::dvec3& eye,
                             const std::vector<Material>& materials) {
  Stacker stacker(shapes, space, eye);
  stacker.lift_ornaments(materials);
  stacker.stack_planes();
  return stacker.take_lifts();
}

}  // namespace raytrace
