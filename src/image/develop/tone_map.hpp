#pragma once

#include "raytrace/image/output.hpp"
#include "rows.hpp"

namespace raytrace {

/// Brings a layer's own colour into 0 to 1; `ToneMap::none` clamps it. The colour comes and goes
/// premultiplied by `cover`, so an edge stays smooth however bright the layer is.
void tone_map_layer(ToneMap tone_map, ColorRow& color, const float* cover);

}  // namespace raytrace
