#pragma once

namespace raytrace::cli {

/// Makes running out of memory or threads an error with status 1 even where nothing can catch it, as in a TBB
/// worker that fails to start the next one. Call it on the main thread, before any other starts.
void prepare_for_exhaustion();

}  // namespace raytrace::cli
