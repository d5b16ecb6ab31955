// Bringing a posed model into the scene.
#pragma once

#include "formats/model/pose.hpp"
#include "statements.hpp"

namespace raytrace::language {

/// Adds a mesh to the current group, with its own materials under those of the statement.
void add_mesh(const std::shared_ptr<const Mesh>& mesh, const Placement& placement,
              const MaterialValues& material, Context& context);

/// Adds lines as rods and points as balls, thick enough to show in a model of this size.
void add_strokes(const FileMesh& mesh, const Placement& placement, double size,
                 const MaterialValues& material, Builder& builder);

/// Each light is multiplied by `gain`.
void add_lights(std::span<const model::Light> sources, const Transform& transform, double gain, Scene& scene);

}  // namespace raytrace::language
