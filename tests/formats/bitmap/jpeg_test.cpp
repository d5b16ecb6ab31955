// libjpeg writes these files.
#include <cstdio>  // jpeglib.h expects it to come first
//
#include <jpeglib.h>

#include <cstdlib>

#include "bitmap_support.hpp"

using namespace raytrace;
using namespace raytrace::testing;

namespace {

/// One pixel, with a scan for each of the first `coefficients` of each channel if that is not 0.
std::string jpeg(Bytes pixel, J_COLOR_SPACE given, J_COLOR_SPACE stored, int coefficients = 0) {
  jpeg_error_mgr errors{};
  jpeg_compress_struct coder{};
  coder.err = jpeg_std_error(&errors);
  jpeg_create_compress(&coder);
  unsigned char* bytes = nullptr;
  unsigned long size = 0;
  jpeg_mem_dest(&coder, &bytes, &size);
  coder.image_width = coder.image_height = 1;
  coder.input_components = std::ssize(pixel);
  coder.in_color_space = given;
  jpeg_set_defaults(&coder);
  jpeg_set_colorspace(&coder, stored);
  jpeg_set_quality(&coder, 100, TRUE);
  std::vector<jpeg_scan_info> scans;
  for (int k = 0; k < coefficients; ++k) {
    for (int c = 0; c < coder.num_components; ++c) scans.push_back({1, {c}, k, k, 0, 0});
  }
  coder.scan_info = scans.data();
  coder.num_scans = std::ssize(scans);
  jpeg_start_compress(&coder, TRUE);
  JSAMPROW row = pixel.data();
  jpeg_write_scanlines(&coder, &row, 1);
  jpeg_finish_compress(&coder);
  jpeg_destroy_compress(&coder);
  std::string file(bytes, bytes + size);
  std::free(bytes);
  return file;
}

void check_orange_jpeg(const std::string& file) {
  const Bytes bytes = bitmap_of(file).bytes;
  check_near({bytes.begin(), bytes.end()}, {200, 100, 40}, 2);
}

}  // namespace

TEST_CASE("JPEG is read in each colour space, and in up to 100 scans") {
  check_orange_jpeg(jpeg({200, 100, 40}, JCS_RGB, JCS_YCbCr));
  check_orange_jpeg(jpeg({200, 100, 40}, JCS_RGB, JCS_RGB));
  check_orange_jpeg(jpeg({250, 125, 50, 204}, JCS_CMYK, JCS_CMYK));
  check_orange_jpeg(jpeg({250, 125, 50, 204}, JCS_CMYK, JCS_YCCK));
  check_orange_jpeg(jpeg({200, 100, 40}, JCS_RGB, JCS_YCbCr, 33));
  check_holds(bitmap_error(jpeg({200, 100, 40}, JCS_RGB, JCS_YCbCr, 34)), "too many scans");
}

TEST_CASE("Stray bytes between the segments of a JPEG do no harm") {
  std::string file = jpeg({200, 100, 40}, JCS_RGB, JCS_YCbCr);
  check_orange_jpeg(file.insert(file.find("\xFF\xC0"), "abc") + "a trailer");
}
