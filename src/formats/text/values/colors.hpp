#pragma once

#include "raytrace/scene/material.hpp"
#include "statement.hpp"

namespace raytrace::language {

/// R G B, a CSS name or "#rrggbb". It may exceed 1, as the colour of a light does.
Color read_color(Statement& s);

/// The same for a colour that reflects light, and so may not exceed 1.
Color read_surface_color(Statement& s);

/// Throws a Fault at `offset` in the line if the colour exceeds 1.
void check_surface_color(const Color& color, std::size_t offset);

}  // namespace raytrace::language
