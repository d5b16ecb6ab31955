// The library's public interface.
#pragma once

#include "raytrace/base/error.hpp"
#include "raytrace/formats/text/load.hpp"
#include "raytrace/image/denoise.hpp"
#include "raytrace/image/encode.hpp"
#include "raytrace/image/exposure.hpp"
#include "raytrace/image/filter.hpp"
#include "raytrace/render/render.hpp"
#include "raytrace/scene/defaults.hpp"
#include "raytrace/scene/scene.hpp"
