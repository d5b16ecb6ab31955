// What a scene gets where it says nothing.
#pragma once

#include "raytrace/scene/scene.hpp"

namespace raytrace {

/// The scene's camera with `from`, `at` and `ortho_height` set so that the subject fills the picture.
/// The subject is the bounded shapes, less lamps and ground-sized ones unless there is nothing else.
Camera frame_subject(const Scene& scene);

/// The lowest and the highest corner of a box around the subject, if there is one.
std::optional<std::array<glm::dvec3, 2>> subject_box(const Scene& scene);

/// From the subject toward a camera, by degrees to the right of its front and then upward. The front is +z,
/// or -y if z is up.
glm::dvec3 view_direction(const glm::dvec3& up, double azimuth, double elevation);

/// Whether it has a lamp, a sun or a sky.
bool has_light(const Scene& scene);

/// Frames the subject, and gives studio light to a scene without light. Doing it twice changes nothing.
void apply_defaults(Scene& scene);

}  // namespace raytrace
