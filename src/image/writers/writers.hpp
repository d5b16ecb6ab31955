// One function for each file format. The image has passed `check_output`.
#pragma once

#include "image/develop/rows.hpp"
#include "raytrace/image/encode.hpp"

namespace raytrace {

FileBytes write_png(const RowSource& source);
FileBytes write_jpeg(const RowSource& source);
FileBytes write_hdr(const RowSource& source);
FileBytes write_pfm(const RowSource& source);
FileBytes write_exr(const RowSource& source);  ///< in the module `openexr`

}  // namespace raytrace
