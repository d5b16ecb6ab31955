// JPEG, through libjpeg-turbo.
#include <fmt/core.h>

#include <memory>

#include "base/jpeg.hpp"
#include "quantize.hpp"
#include "raytrace/base/error.hpp"
#include "writers.hpp"

namespace raytrace {
namespace {

constexpr int quality = 95;

[[noreturn]] void throw_error(j_common_ptr coder) {
  throw Error(fmt::format("cannot make the JPEG image: {}", jpeg_failure(coder)));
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

}  // namespace

FileBytes write_jpeg(const RowSource& source) {
  BigVector<std::uint8_t> pixels = quantize(source);
  jpeg_error_mgr errors{};
  jpeg_compress_struct coder{};
  coder.err = jpeg_std_error(&errors);
  errors.error_exit = throw_error;
  const std::unique_ptr<jpeg_compress_struct, void (*)(j_compress_ptr)> owner(&coder, jpeg_destroy_compress);
  jpeg_create_compress(&coder);
  Sink sink;
  coder.dest = &sink;
  coder.image_width = source.width;
  coder.image_height = source.height;
  coder.input_components = 3;
  coder.in_color_space = JCS_RGB;
  jpeg_set_defaults(&coder);
  jpeg_set_quality(&coder, quality, TRUE);
  coder.comp_info[0].h_samp_factor = coder.comp_info[0].v_samp_factor = 1;  // colour at full resolution

  jpeg_start_compress(&coder, TRUE);
  for (int y = 0; y < source.height; ++y) {
    JSAMPROW row = &pixels[std::size_t{3} * source.width * y];
    jpeg_write_scanlines(&coder, &row, 1);
  }
  jpeg_finish_compress(&coder);
  return std::move(sink.bytes);
}

}  // namespace raytrace
