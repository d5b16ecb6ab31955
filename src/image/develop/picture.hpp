#pragma once

#include "raytrace/image/output.hpp"
#include "rows.hpp"

namespace raytrace {

/// The film's layers put together, in linear light. For a float format that is the true radiance, with
/// premultiplied alpha. For an 8-bit one it is exposed and tone mapped, with straight alpha.
/// The film must outlive the result.
RowSource picture_rows(const Film& film, const Output& output);

}  // namespace raytrace
