#include "raytrace/image/encode.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cstdint>

#include "base/module.hpp"
#include "image/develop/passes.hpp"
#include "raytrace/base/error.hpp"
#include "raytrace/image/filter.hpp"
#include "writers.hpp"

namespace raytrace {
namespace {

void check_size(ImageFormat format, int width, int height) {
  // stb counts an image's bytes, up to four for each pixel, in an int.
  constexpr std::int64_t most_png_pixels = 400'000'000;
  constexpr int longest_jpeg_side = 65'500;  // the format has 16 bits, and libjpeg reads no more than this
  if (width < 1 || height < 1) throw Error(fmt::format("an image of {}x{} has no pixels", width, height));
  if (format == ImageFormat::png && std::int64_t{width} * height > most_png_pixels) {
    throw Error(
        fmt::format("{}x{} is more than the {} million pixels that PNG output can have; use .exr or .pfm",
                    width, height, most_png_pixels / 1'000'000));
  }
  if (format == ImageFormat::jpeg && std::max(width, height) > longest_jpeg_side) {
    throw Error(fmt::format("{}x{} is more than the {} pixels a side that JPEG can hold; use .png", width,
                            height, longest_jpeg_side));
  }
}

}  // namespace

void check_output(const Output& output, int width, int height) {
  if (output.alpha && output.pass == Pass::picture && !holds_alpha(output.format)) {
    throw Error(
        fmt::format("{} cannot hold a transparent background; use .png or .exr", name_of(output.format)));
  }
  // It has no sign, and 8 bits of precision.
  if (output.format == ImageFormat::hdr && (output.pass == Pass::normal || output.pass == Pass::object)) {
    throw Error(fmt::format("HDR cannot hold the {} pass; use .exr or .pfm",
                            pass_names[static_cast<int>(output.pass)]));
  }
  check_size(output.format, width, height);
}

FileBytes encode(const Film& film, const Output& output) {
  check_output(output, film.width(), film.height());
  if (output.pass == Pass::picture && awaits_filter(film)) {
    Film filtered = film;
    filter(filtered);
    return encode(filtered, output);
  }
  const RowSource rows = rows_for(film, output);
  switch (output.format) {
    case ImageFormat::png: break;
    case ImageFormat::jpeg: return write_jpeg(rows);
    case ImageFormat::hdr: return write_hdr(rows);
    case ImageFormat::pfm: return write_pfm(rows);
    case ImageFormat::exr: return RAYTRACE_IMPORT(openexr, write_exr)(rows);
  }
  return write_png(rows);
}

}  // namespace raytrace
