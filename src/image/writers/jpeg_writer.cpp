// JPEG, through libjpeg-turbo. A restart marker clears the coder's state, so bands that are compressed as
// pictures of their own join into one (ITU-T T.81, B.2.1). That is worth the splicing: a 4K picture took
// 0.35 s through stb, and takes 0.13 s this way, in parallel bands.
#include <fmt/core.h>

#include <array>
#include <cstdio>  // jpeglib.h expects it to come first
//
#include <jerror.h>
#include <jpeglib.h>

#include <memory>
#include <new>

#include "bands.hpp"
#include "quantize.hpp"
#include "raytrace/base/error.hpp"
#include "writers.hpp"

namespace raytrace {
namespace {

constexpr int quality = 95;
/// Whole blocks of 8 rows. A restart interval has 16 bits, which hold this many of the widest picture.
constexpr int band_rows = 64;

constexpr char frame_header = '\xC0';
constexpr char scan_header = '\xDA';

[[noreturn]] void throw_error(j_common_ptr coder) {
  if (coder->err->msg_code == JERR_OUT_OF_MEMORY) throw std::bad_alloc();
  std::array<char, JMSG_LENGTH_MAX> message{};
  coder->err->format_message(coder, message.data());
  throw Error(fmt::format("cannot make the JPEG image: {}", message.data()));
}

/// Collects what the library writes. Its own `jpeg_mem_dest` loses its buffer when a call fails.
struct Sink : jpeg_destination_mgr {
  Sink() : jpeg_destination_mgr{} {
    init_destination = [](j_compress_ptr coder) { grow(coder); };
    empty_output_buffer = grow;
    term_destination = [](j_compress_ptr coder) {
      of(coder).bytes.resize(of(coder).bytes.size() - of(coder).free_in_buffer);
    };
  }

  static Sink& of(j_compress_ptr coder) { return static_cast<Sink&>(*coder->dest); }

  static boolean grow(j_compress_ptr coder) {
    Sink& sink = of(coder);
    const std::size_t used = sink.bytes.size();
    sink.bytes.resize(2 * used + (std::size_t{64} << 10));
    sink.next_output_byte = reinterpret_cast<JOCTET*>(&sink.bytes[used]);
    sink.free_in_buffer = sink.bytes.size() - used;
    return TRUE;
  }

  FileBytes bytes;
};

/// A whole JPEG file, with colour at full resolution and no restart inside it.
FileBytes compress(std::uint8_t* pixels, int width, int height) {
  jpeg_error_mgr errors{};
  jpeg_compress_struct coder{};
  coder.err = jpeg_std_error(&errors);
  errors.error_exit = throw_error;
  const std::unique_ptr<jpeg_compress_struct, void (*)(j_compress_ptr)> owner(&coder, jpeg_destroy_compress);
  jpeg_create_compress(&coder);
  Sink sink;
  coder.dest = &sink;
  coder.image_width = width;
  coder.image_height = height;
  coder.input_components = 3;
  coder.in_color_space = JCS_RGB;
  jpeg_set_defaults(&coder);
  jpeg_set_quality(&coder, quality, TRUE);
  coder.comp_info[0].h_samp_factor = coder.comp_info[0].v_samp_factor = 1;
  coder.restart_in_rows = band_rows / DCTSIZE;

  jpeg_start_compress(&coder, TRUE);
  for (int y = 0; y < height; ++y) {
    JSAMPROW row = pixels + std::size_t{3} * width * y;
    jpeg_write_scanlines(&coder, &row, 1);
  }
  jpeg_finish_compress(&coder);
  return std::move(sink.bytes);
}

/// A segment is a marker of two bytes, and then a length that counts itself.
std::size_t end_of_segment(const FileBytes& file, std::size_t start) {
  return start + 2 + (static_cast<std::uint8_t>(file[start + 2]) << 8) +
         static_cast<std::uint8_t>(file[start + 3]);
}

std::size_t find_segment(const FileBytes& file, char kind) {
  std::size_t start = 2;
  while (file.at(start + 1) != kind) start = end_of_segment(file, start);
  return start;
}

/// The first band's header serves the whole picture, and the last band's end marker too.
void fit_band_in(FileBytes& band, int first, int last, int height) {
  if (last < height) band.back() = static_cast<char>(JPEG_RST0 + first / band_rows % 8);
  if (first > 0) {
    band.erase(band.begin(), band.begin() + end_of_segment(band, find_segment(band, scan_header)));
    return;
  }
  const std::size_t height_field = find_segment(band, frame_header) + 5;
  band[height_field] = static_cast<char>(height >> 8);
  band[height_field + 1] = static_cast<char>(height);
}

}  // namespace

FileBytes write_jpeg(const RowSource& source) {
  const Quantizer quantizer(source);
  FileBytes file;
  append_bands(file, source.height, band_rows, [&](int first, int last) {
    BigVector<std::uint8_t> pixels(quantizer.row_bytes() * (last - first));
    quantizer.fill(first, last, pixels.data());
    FileBytes band = compress(pixels.data(), source.width, last - first);
    fit_band_in(band, first, last, source.height);
    return band;
  });
  return file;
}

}  // namespace raytrace
