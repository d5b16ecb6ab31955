// Imath multiplies a row vector by a matrix on its right.
#include "primaries.hpp"

#include <ImfChromaticities.h>
#include <ImfStandardAttributes.h>

#include <cmath>

#include "formats/bitmap/limits.hpp"

namespace raytrace {
namespace {

/// The Bradford transform, which takes colours seen under one white to their look under another, in XYZ.
Imath::M44f adaptation(const Imath::V2f& from, const Imath::V2f& to) {
  const Imath::M44f to_cones(0.8951F, -0.7502F, 0.0389F, 0,  //
                             0.2664F, 1.7135F, -0.0685F, 0,  //
                             -0.1614F, 0.0367F, 1.0296F, 0,  //
                             0, 0, 0, 1);
  const auto cones = [&](const Imath::V2f& white) {
    return Imath::V3f(white.x, white.y, 1 - white.x - white.y) / white.y * to_cones;
  };
  return to_cones * Imath::M44f().setScale(cones(to) / cones(from)) * to_cones.inverse();
}

/// A file of plain XYZ names equal energy as its white only to scale its channels.
Imath::V2f neutral_of(const Imf::Header& header) {
  if (Imf::hasAdoptedNeutral(header)) return Imf::adoptedNeutral(header);
  const Imf::Chromaticities& own = Imf::chromaticities(header);
  const bool is_xyz = own.red == Imath::V2f(1, 0) && own.green == Imath::V2f(0, 1);
  return is_xyz ? Imf::Chromaticities().white : own.white;
}

/// One such value would spoil the other two channels.
float finite(float value) { return std::isfinite(value) ? value : usable_radiance(value); }

}  // namespace

void convert_to_rec709(const Imf::Header& header, std::span<float> triples) {
  const Imf::Chromaticities rec709;
  if (!Imf::hasChromaticities(header) || Imf::chromaticities(header) == rec709) return;
  const Imath::M44f matrix = Imf::RGBtoXYZ(Imf::chromaticities(header), 1) *
                             adaptation(neutral_of(header), rec709.white) * Imf::XYZtoRGB(rec709, 1);
  for (std::size_t i = 0; i < triples.size(); i += 3) {
    Imath::V3f color(finite(triples[i]), finite(triples[i + 1]), finite(triples[i + 2]));
    matrix.multDirMatrix(color, color);
    color.getValue(triples[i], triples[i + 1], triples[i + 2]);
  }
}

}  // namespace raytrace
