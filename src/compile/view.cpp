#include "view.hpp"

#include <algorithm>
#include <glm/trigonometric.hpp>

#include "compile/tables/storage.hpp"
#include "scene/extent.hpp"

namespace raytrace {
namespace {

/// At depth d, the picture's half-height is `half_height + slope × d`.
struct Frustum {
  glm::dvec3 eye;
  ViewAxes axes;
  double half_height, slope, aspect;
};

/// The least depth at which a ray of the frustum can meet the plane.
double first_depth(const Frustum& frustum, const Plane& plane) {
  double nearest = std::numeric_limits<double>::infinity();
  bool above = false;
  bool below = false;
  for (const double x : {-frustum.aspect, frustum.aspect}) {
    for (const double y : {-1.0, 1.0}) {
      const glm::dvec3 corner = frustum.axes.right * x + frustum.axes.up * y;
      const double height = glm::dot(frustum.eye - plane.point + corner * frustum.half_height, plane.normal);
      const double depth = -height / glm::dot(frustum.axes.forward + corner * frustum.slope, plane.normal);
      (height > 0 ? above : below) = true;
      if (depth >= 0) nearest = std::min(nearest, depth);
    }
  }
  return above && below ? 0 : nearest;
}

/// The least depth at which a ray can meet the shape, among depths up to `limit`.
double first_depth(const Frustum& frustum, const Extent& extent, double limit) {
  const glm::dvec3 offset = extent.center - frustum.eye;
  const double depth = glm::dot(offset, frustum.axes.forward);
  const double reach = extent.reach(frustum.axes.forward);
  const double beam = (frustum.half_height + frustum.slope * limit) * std::hypot(1, frustum.aspect);
  const double gap = std::max(0.0, glm::length(offset - frustum.axes.forward * depth) - beam);
  const double radius = extent.outer_radius();
  if (depth + reach < 0 || gap > radius) return limit;
  return std::max(0.0, depth - std::min(reach, std::sqrt((radius - gap) * (radius + gap))));
}

/// How far ahead of the eye rays can start without missing anything. A distant camera's then start close to
/// what they see.
double clear_depth(const Scene& scene, const Frustum& frustum, double target_depth) {
  double depth = target_depth;
  for (const Plane& plane : scene.planes) depth = std::min(depth, first_depth(frustum, plane));
  Extents(scene).for_each(
      [&](const Extent& extent) { depth = std::min(depth, first_depth(frustum, extent, target_depth)); });
  const double half_view = frustum.half_height + frustum.slope * target_depth;
  return std::max(0.0, depth - half_view - (target_depth - depth) * 1e-3);
}

}  // namespace

View view_of(const Scene& scene, int samples) {
  const Camera& camera = scene.camera;
  const ImageSettings& image = scene.image;
  const double target_depth = glm::distance(*camera.from, *camera.at);
  const Frustum frustum{*camera.from, ViewAxes(*camera.at - *camera.from, camera.up),
                        camera.orthographic ? *camera.ortho_height / 2 : 0,
                        camera.orthographic ? 0 : std::tan(glm::radians(camera.fov / 2)),
                        static_cast<double>(image.width) / image.height};
  const bool is_narrow = frustum.slope < 0.05 && camera.aperture == 0;
  const double start = is_narrow ? clear_depth(scene, frustum, target_depth) : 0;
  const ViewAxes& axes = frustum.axes;

  View view;
  view.size = target_depth - start + frustum.half_height;
  view.space = Space::around(frustum.eye + axes.forward * start, view.size);
  const double scale = view.space.scale;
  const double start_step = (frustum.half_height + frustum.slope * start) * scale * 2 / image.height;
  const double heading_step = frustum.slope * 2 / image.height;
  const double share = 1 / std::sqrt(std::min(samples, 16));  // of a pixel's width that one sample stands for

  kernel::CameraData& data = view.camera;
  data.half_width = static_cast<float>(image.width) / 2;
  data.half_height = static_cast<float>(image.height) / 2;
  data.start_x = stored(axes.right * start_step);
  data.start_y = stored(-axes.up * start_step);
  data.forward = stored(axes.forward);
  data.heading_x = stored(axes.right * heading_step);
  data.heading_y = stored(-axes.up * heading_step);
  data.start_depth = static_cast<float>(start * scale);
  data.has_lens = camera.aperture > 0;
  data.lens_x = stored(axes.right * (camera.aperture / 2 * scale));
  data.lens_y = stored(axes.up * (camera.aperture / 2 * scale));
  data.focus = static_cast<float>(camera.focus.value_or(target_depth) * scale);
  data.sample_share = static_cast<float>(share);
  data.footprint = static_cast<float>(start_step * share);
  data.spread = static_cast<float>(heading_step * share);
  return view;
}

}  // namespace raytrace
