// JPEG, through libjpeg-turbo.
#include <fmt/core.h>

#include <memory>

#include "base/jpeg.hpp"
#include "decoders.hpp"
#include "limits.hpp"
#include "orientation.hpp"

namespace raytrace {
namespace {

/// Each passes over the whole picture, and progressive files have about ten.
constexpr int most_scans = 100;

[[noreturn]] void throw_error(j_common_ptr coder) {
  throw Error(
      fmt::format("the JPEG file is cut off or damaged, or of a rare kind ({})", jpeg_failure(coder)));
}

/// After these warnings the library would make up the pixels that it lacks. The others do no harm.
void throw_if_pixels_are_lost(j_common_ptr coder, int /*level*/) {
  for (const int loss : {JWRN_JPEG_EOF, JWRN_HIT_MARKER, JWRN_HUFF_BAD_CODE, JWRN_MUST_RESYNC}) {
    if (coder->err->msg_code == loss) throw_error(coder);
  }
}

void limit_scans(j_common_ptr coder) {
  if (reinterpret_cast<j_decompress_ptr>(coder)->input_scan_number > most_scans) {
    throw Error("the JPEG file has too many scans");
  }
}

/// Files for print hold the light that each of four inks lets through.
void mix_inks(std::vector<std::uint8_t>& values) {
  const std::size_t pixels = values.size() / 4;
  for (std::size_t i = 0; i < pixels; ++i) {
    for (int c = 0; c < 3; ++c) values[3 * i + c] = (values[4 * i + c] * values[4 * i + 3] + 127) / 255;
  }
  values.resize(3 * pixels);
}

std::string exif_of(const jpeg_decompress_struct& coder) {
  constexpr std::string_view label("Exif\0\0", 6);
  for (const auto* marker = coder.marker_list; marker != nullptr; marker = marker->next) {
    const std::string_view data(reinterpret_cast<const char*>(marker->data), marker->data_length);
    if (data.starts_with(label)) return std::string(data.substr(label.size()));
  }
  return {};
}

Bitmap read_pixels(jpeg_decompress_struct& coder) {
  const bool has_inks = coder.num_components == 4;
  coder.out_color_space = has_inks ? JCS_CMYK : JCS_RGB;
  jpeg_start_decompress(&coder);
  Bitmap bitmap{static_cast<int>(coder.output_width), static_cast<int>(coder.output_height), {}, {}};
  const std::size_t row_bytes = std::size_t{coder.output_width} * coder.output_components;
  bitmap.bytes.resize(row_bytes * bitmap.height);
  while (coder.output_scanline < coder.output_height) {
    JSAMPROW row = &bitmap.bytes[row_bytes * coder.output_scanline];
    jpeg_read_scanlines(&coder, &row, 1);
  }
  jpeg_finish_decompress(&coder);
  if (has_inks) mix_inks(bitmap.bytes);
  return bitmap;
}

}  // namespace

Bitmap decode_jpeg(std::string_view file, BitmapRules rules) {
  jpeg_error_mgr errors{};
  jpeg_progress_mgr progress{};
  jpeg_decompress_struct coder{};
  coder.err = jpeg_std_error(&errors);
  errors.error_exit = throw_error;
  errors.emit_message = throw_if_pixels_are_lost;
  const std::unique_ptr<jpeg_decompress_struct, void (*)(j_decompress_ptr)> owner(&coder,
                                                                                  jpeg_destroy_decompress);
  jpeg_create_decompress(&coder);
  progress.progress_monitor = limit_scans;
  coder.progress = &progress;
  jpeg_mem_src(&coder, reinterpret_cast<const unsigned char*>(file.data()), file.size());
  if (rules.heeds_rotation) jpeg_save_markers(&coder, JPEG_APP0 + 1, UINT16_MAX);
  jpeg_read_header(&coder, TRUE);
  check_bitmap_size(coder.image_width, coder.image_height);
  // A block of 64 pixels takes a bit or more.
  check_file_holds(file, std::int64_t{coder.image_width} * coder.image_height / 64 / 8);
  const std::string exif = exif_of(coder);  // the library frees its own copy with the pixels
  return upright_by_exif(read_pixels(coder), exif);
}

}  // namespace raytrace
