#include <tbb/combinable.h>

#include <algorithm>
#include <array>
#include <glm/mat2x3.hpp>
#include <glm/trigonometric.hpp>

#include "base/parallel.hpp"
#include "extent.hpp"
#include "raytrace/scene/defaults.hpp"

namespace raytrace {
namespace {

/// The share of the picture's height or width that the subject may fill.
constexpr double fill = 0.84;

double size_of(const Bounds& bounds) { return glm::length(bounds.half()); }

/// Whether a shape is a floor, wall or dome for the smaller things within `rest`.
bool is_ground(const Extent& extent, const Bounds& rest, const glm::dvec3& up) {
  const glm::dvec3 sides = {glm::length(extent.half_axes[0]), glm::length(extent.half_axes[1]),
                            glm::length(extent.half_axes[2])};
  const auto [least, most] = std::minmax({sides.x, sides.y, sides.z});
  const bool flat = least < 0.1 * most && sides.x + sides.y + sides.z - most > 3 * least;  // and no rod
  const bool below = glm::dot(extent.center - rest.center(), up) + extent.reach(up) <= 0;
  const double least_ratio = flat ? (below ? 2 : 6) : (below ? 8 : 40);
  return size_of(extent.bounds()) > least_ratio * size_of(rest);
}

/// The few largest of some shapes, and the bounds of the rest.
struct Ranking {
  std::vector<std::pair<double, Extent>> largest;  ///< in falling order of size
  Bounds rest;
  double largest_of_rest = 0;

  void add(const Extent& extent) {
    constexpr std::size_t most = 8;
    const double size = size_of(extent.bounds());
    auto smaller = largest.end();
    while (smaller != largest.begin() && (smaller - 1)->first < size) --smaller;
    largest.emplace(smaller, size, extent);
    if (largest.size() > most) demote_smallest();
  }

  void add(const Ranking& other) {
    for (const auto& [size, extent] : other.largest) add(extent);
    rest.add(other.rest);
    largest_of_rest = std::max(largest_of_rest, other.largest_of_rest);
  }

  void demote_smallest() {
    rest.add(largest.back().second.bounds());
    largest_of_rest = std::max(largest_of_rest, largest.back().first);
    largest.pop_back();
  }
};

/// Which shapes the picture is of.
class Subject {
 public:
  Subject(const Scene& scene, const glm::dvec3& up) : extents_(scene) {
    choose(up);
    if (bounds_.empty()) {
      lamps_count_ = true;
      choose(up);
    }
  }

  const Bounds& bounds() const { return bounds_; }

  /// For each unit vector, the most that any point of the subject measures along it from `origin`.
  template <std::size_t n>
  std::array<double, n> reaches(const glm::dvec3& origin, const std::array<glm::dvec3, n>& directions) const {
    using Reaches = std::array<double, n>;
    Reaches most{};
    most.fill(-std::numeric_limits<double>::infinity());
    tbb::combinable<Reaches> parts([&] { return most; });
    const auto take_part = [&](std::size_t first, std::size_t last) {
      Reaches& part = parts.local();
      const auto take = [&](const Extent& extent) {
        for (std::size_t i = 0; i < n; ++i)
          part[i] = std::max(part[i],
                             glm::dot(extent.center - origin, directions[i]) + extent.reach(directions[i]));
      };
      extents_.for_each(first, last, [&](const Extent& extent) {
        if (!counts(extent) || size_of(extent.bounds()) > largest_size_) return;
        if (extent.mesh == nullptr) return take(extent);
        const Placement placement = placement_of(*extent.mesh);
        for_each_used_position(*extent.mesh->mesh,
                               [&](const glm::dvec3& position) { take({place(placement, position)}); });
      });
    };
    in_parallel(extents_.size(), take_part);
    parts.combine_each([&](const Reaches& part) {
      for (std::size_t i = 0; i < n; ++i) most[i] = std::max(most[i], part[i]);
    });
    return most;
  }

 private:
  bool counts(const Extent& extent) const { return lamps_count_ || !extent.is_lamp; }

  /// Only the few largest shapes can be ground. The subject grows from the rest until it meets one that is.
  void choose(const glm::dvec3& up) {
    constexpr std::size_t run_length = 1 << 14;  // fixed, so that equal shapes rank alike for any threads
    std::vector<Ranking> runs(extents_.size() / run_length + 1);
    const auto rank_runs = [&](std::size_t first, std::size_t last) {
      for (std::size_t run = first; run < last; ++run) {
        extents_.for_each(run * run_length, std::min((run + 1) * run_length, extents_.size()),
                          [&](const Extent& extent) {
                            if (counts(extent)) runs[run].add(extent);
                          });
      }
    };
    in_parallel(runs.size(), rank_runs, 1);
    Ranking all;
    for (const Ranking& run : runs) all.add(run);
    while (!all.largest.empty() && (all.rest.empty() || !is_ground(all.largest.back().second, all.rest, up)))
      all.demote_smallest();
    bounds_ = all.rest;
    largest_size_ = all.largest_of_rest;
  }

  Extents extents_;
  bool lamps_count_ = false;
  Bounds bounds_;
  double largest_size_ = 0;
};

/// From the front, a little to the right and above.
glm::dvec3 three_quarter_view(const glm::dvec3& up) {
  return view_direction(up, 0, 0) + 0.45 * view_direction(up, 90, 0) + 0.4 * up;
}

/// Pushes the sides of a pyramid with these slopes against the subject. Returns its half-width and
/// half-height at `at`, which moves to its axis unless `keep_target`.
glm::dvec2 enclose(glm::dvec3& at, const Subject& subject, const ViewAxes& axes, const glm::dvec2& slope,
                   bool keep_target) {
  const std::array<glm::dvec3, 4> sides = {
      axes.right - slope.x * axes.forward, -axes.right - slope.x * axes.forward,
      axes.up - slope.y * axes.forward, -axes.up - slope.y * axes.forward};
  auto normals = sides;
  for (auto& normal : normals) normal = glm::normalize(normal);
  auto reach = subject.reaches(at, normals);
  for (std::size_t i = 0; i < sides.size(); ++i) reach[i] *= glm::length(sides[i]);
  if (keep_target) return {std::max(reach[0], reach[1]), std::max(reach[2], reach[3])};
  at += axes.right * ((reach[0] - reach[1]) / 2) + axes.up * ((reach[2] - reach[3]) / 2);
  return {(reach[0] + reach[1]) / 2, (reach[2] + reach[3]) / 2};
}

/// Moves the camera, without turning it, until the subject just fits. `at` stays if `keep_target`.
void fit(Camera& camera, const Subject& subject, const ViewAxes& axes, double aspect, bool keep_target) {
  // An orthographic view is a pyramid with parallel sides.
  const glm::dvec2 slope =
      glm::dvec2(aspect, 1) * (camera.orthographic ? 0 : std::tan(glm::radians(camera.fov / 2)) * fill);
  const glm::dvec2 half = enclose(*camera.at, subject, axes, slope, keep_target);
  const double size = size_of(subject.bounds());
  double distance = 0;
  if (camera.orthographic) {
    if (!camera.ortho_height)
      camera.ortho_height = 2 * std::max({half.y, half.x / aspect, size * 1e-3}) / fill;
    // Far enough back that the lowest rays still start above a floor.
    distance = 20 * (*camera.ortho_height + size + glm::distance(*camera.at, subject.bounds().center()));
  } else {
    distance = std::max({half.x / slope.x, half.y / slope.y, size * 1e-3});
    // Where there is room to spare, only sides that touch the subject as the camera sees it centre it.
    if (!keep_target) enclose(*camera.at, subject, axes, half / distance, false);
  }
  if (!camera.from) camera.from = *camera.at - axes.forward * distance;
}

}  // namespace

glm::dvec3 view_direction(const glm::dvec3& up, double azimuth, double elevation) {
  const glm::dvec3 front = std::abs(up.z) < 0.9 ? glm::dvec3(0, 0, 1) : glm::dvec3(0, -1, 0);
  const glm::dvec3 right = glm::normalize(glm::cross(up, front));
  const auto turned = [](const glm::dvec3& from, const glm::dvec3& toward, double degrees) {
    const glm::dvec2 parts(std::cos(glm::radians(degrees)), std::sin(glm::radians(degrees)));
    return glm::dmat2x3(from, toward) * (std::fmod(degrees, 90) == 0 ? glm::round(parts) : parts);
  };
  return turned(turned(glm::cross(right, up), right, azimuth), up, elevation);
}

std::optional<std::array<glm::dvec3, 2>> subject_box(const Scene& scene) {
  const Bounds bounds = Subject(scene, glm::normalize(scene.camera.up)).bounds();
  return bounds.empty() ? std::nullopt : std::optional(std::array{bounds.low, bounds.high});
}

Camera frame_subject(const Scene& scene) {
  Camera camera = scene.camera;
  const bool needs_height = camera.orthographic && !camera.ortho_height;
  if (camera.from && camera.at && !needs_height) return camera;

  const glm::dvec3 up = glm::normalize(camera.up);
  const Subject subject(scene, up);
  const bool has_subject = !subject.bounds().empty();
  const bool keep_target = camera.at || camera.from;
  const glm::dvec3 side = glm::normalize(camera.direction.value_or(three_quarter_view(up)));
  if (!camera.at) {
    camera.at = has_subject            ? subject.bounds().center()
                : scene.planes.empty() ? glm::dvec3(0)
                                       : scene.planes[0].point;
    if (camera.at == camera.from) *camera.at -= side * std::max(1.0, glm::length(*camera.from));
  }
  if (has_subject && (!camera.from || needs_height)) {
    const ViewAxes axes(camera.from ? *camera.at - *camera.from : -side, up);
    fit(camera, subject, axes, static_cast<double>(scene.image.width) / scene.image.height, keep_target);
  }
  constexpr double empty_view = 10;
  if (!camera.from) camera.from = *camera.at + side * empty_view;
  if (camera.orthographic && !camera.ortho_height) camera.ortho_height = empty_view / 2;
  camera.direction.reset();
  return camera;
}

}  // namespace raytrace
