#include "films.hpp"

#include <ImfFrameBuffer.h>
#include <ImfHeader.h>
#include <ImfInputFile.h>
#include <ImfStdIO.h>

#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <string>

#include "support/catch.hpp"

#define STB_IMAGE_IMPLEMENTATION
#define STB_IMAGE_STATIC
#define STBI_ONLY_PNG
#define STBI_ONLY_JPEG
#define STBI_ONLY_HDR
#include <stb_image.h>

namespace raytrace::testing {
namespace {

template <class Value>
void take(Value* values, Decoded& image) {
  REQUIRE(values != nullptr);
  image.values.assign(values, values + image.width * image.height * image.channels);
  std::free(values);
}

Decoded decode_pfm(const FileBytes& file) {
  const std::string text(file.begin(), file.end());
  Decoded image;
  image.channels = 3;
  int header = 0;
  REQUIRE(std::sscanf(text.c_str(), "PF\n%d %d\n-1.0%n", &image.width, &image.height, &header) == 2);
  const std::size_t stride = 3 * sizeof(float) * image.width;
  REQUIRE(file.size() == header + 1 + stride * image.height);
  image.values.resize(3 * image.width * image.height);
  for (int y = 0; y < image.height; ++y) {
    std::memcpy(&image.values[3 * y * image.width], &file[file.size() - (y + 1) * stride], stride);
  }
  return image;
}

/// Always with alpha, which is 1 if the file has none.
Decoded decode_exr(const FileBytes& bytes) {
  Imf::StdISStream stream;
  stream.str({bytes.begin(), bytes.end()});
  Imf::InputFile file(stream);
  const Imath::Box2i window = file.header().dataWindow();
  Decoded image;
  image.width = window.max.x + 1;
  image.height = window.max.y + 1;
  image.channels = 4;
  image.values.resize(4 * image.width * image.height);
  Imf::FrameBuffer slices;
  for (int c = 0; c < 4; ++c) {
    slices.insert(std::string(1, "RGBA"[c]),
                  Imf::Slice::Make(Imf::FLOAT, &image.values[c], window, 16, 16 * image.width, 1, 1, 1));
  }
  file.setFrameBuffer(slices);
  file.readPixels(0, window.max.y);
  return image;
}

}  // namespace

Decoded round_trip(const Film& film, const Output& output) {
  const FileBytes file = encode(film, output);
  if (output.format == ImageFormat::pfm) return decode_pfm(file);
  if (output.format == ImageFormat::exr) return decode_exr(file);
  const auto* bytes = reinterpret_cast<const unsigned char*>(file.data());
  Decoded image;
  if (output.format == ImageFormat::hdr) {
    take(stbi_loadf_from_memory(bytes, file.size(), &image.width, &image.height, &image.channels, 0), image);
  } else {
    take(stbi_load_from_memory(bytes, file.size(), &image.width, &image.height, &image.channels, 0), image);
  }
  return image;
}

}  // namespace raytrace::testing
