#include "staging.hpp"

#include "formats/round_shapes.hpp"
#include "raytrace/scene/defaults.hpp"

namespace raytrace::language {
namespace {

/// From the front, to the right and above, but leaning toward the sides of the box that are largest.
glm::dvec3 telling_view(const Bounds& bounds, const glm::dvec3& up) {
  const glm::dmat3 axes(view_direction(up, 0, 0), view_direction(up, 90, 0), up);
  const auto side = [&](int axis) {
    return glm::dot(bounds.half(), glm::abs(axes[axis])) / glm::length(bounds.half()) + 0.01;
  };
  const auto lean = [&](int axis) { return std::pow(side(axis), -0.4); };
  return glm::normalize(axes * glm::dvec3(lean(0), 0.62 * lean(1), 0.45 * lean(2)));
}

void add_floor(const Bounds& bounds, Builder& builder) {
  const Camera& camera = builder.scene.camera;
  const int axis = nearest_axis(camera.up);
  glm::dvec3 up(0);
  up[axis] = camera.up[axis] > 0 ? 1 : -1;
  glm::dvec3 point = bounds.center();
  // A hair lower, so that what lies flat does not share its place.
  point -= up * (bounds.half()[axis] + 2e-3 * glm::length(bounds.half()));
  if (glm::dot(camera.from ? *camera.from - point : camera.direction.value_or(up), up) < 0) return;
  const auto [u, v] = axes_around(up);
  builder.scene.planes.push_back(
      {point,
       up,
       u,
       v,
       {builder.library.use({.color = Color(0.33F), .catcher = true}), builder.new_objects(1)}});
}

}  // namespace

void begin_exhibit(Context& context) {
  Scene& scene = context.builder.scene;
  Camera& camera = scene.camera;
  const Viewpoint& viewpoint = context.options.viewpoint;
  if (!context.exhibit) {
    if (viewpoint.up) camera.direction.reset();
    if (viewpoint.angles && glm::abs(camera.up)[nearest_axis(camera.up)] < 1) camera.up = {0, 1, 0};
    return;
  }
  scene.image.shading = Shading::path;
  scene.wants_studio = true;
  if (camera.from || context.exhibit->empty() || glm::length(context.exhibit->half()) == 0) return;
  camera.fov = 30;
  camera.direction = telling_view(*context.exhibit, camera.up);
}

void finish_exhibit(Context& context) {
  Scene& scene = context.builder.scene;
  if (!scene.backdrop && !scene.sky) scene.backdrop = Color(1);
  if (!context.exhibit || context.exhibit->empty()) return;
  if (scene.planes.empty() && !scene.sky) add_floor(*context.exhibit, context.builder);
}

void apply_viewpoint(const Viewpoint& viewpoint, Camera& camera) {
  camera.up = viewpoint.up.value_or(camera.up);
  if (viewpoint.angles) {
    camera.from = camera.at = std::nullopt;
    camera.ortho_height = camera.focus = std::nullopt;
    camera.direction = view_direction(glm::normalize(camera.up), viewpoint.angles->x, viewpoint.angles->y);
  }
  if (!viewpoint.orthographic || camera.orthographic) return;
  // What a placed camera looks at keeps its size.
  if (camera.from && camera.at)
    camera.ortho_height = view_height_at(camera, glm::distance(*camera.from, *camera.at));
  camera.orthographic = true;
}

}  // namespace raytrace::language
