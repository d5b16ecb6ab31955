#pragma once

namespace raytrace::cli {

/// Makes running out of memory or threads an error with status 1 even where nothing can catch it, as in a TBB
/// worker that fails to start the next one. Call it on the main thread, before any other starts.
void prepare_for_exhaustion();

/// Throws if TBB would run out of memory as it starts, where version 2023 waits for ever on its own lock.
void require_room_for_tbb();

}  // namespace raytrace::cli
