// What a load adds to a file's own contents.
#pragma once

#include "formats/text/state/context.hpp"

namespace raytrace::language {

/// For a model or particle file that is shown by itself, before the statements of the options run.
void begin_exhibit(Context& context);
/// Gives it a backdrop and a floor, unless those statements have seen to that.
void finish_exhibit(Context& context);

void apply_viewpoint(const Viewpoint& viewpoint, Camera& camera);

}  // namespace raytrace::language
