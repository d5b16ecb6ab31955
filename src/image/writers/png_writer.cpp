// PNG, through stb_image_write with ISA-L as its compressor.
#include <isa-l/crc.h>

#include <cstring>
#include <memory>
#include <new>
#include <string_view>

#include "deflate.hpp"
#include "quantize.hpp"
#include "writers.hpp"

namespace raytrace {
namespace {

// stb's buffers are as large as the image, so they are big blocks. It frees them without telling their size,
// which is therefore kept in front. It expects null on failure, and would leak under an exception.
constexpr std::size_t block_header = 64;

void* allocate_block(std::size_t bytes) noexcept try {
  bytes += block_header;
  auto* block = static_cast<char*>(allocate_big(bytes));
  claim_pages(block, bytes);
  std::memcpy(block, &bytes, sizeof bytes);
  return block + block_header;
} catch (const std::bad_alloc&) {
  return nullptr;
}

void free_block(void* memory) noexcept {
  if (memory == nullptr) return;
  char* block = static_cast<char*>(memory) - block_header;
  std::size_t bytes = 0;
  std::memcpy(&bytes, block, sizeof bytes);
  free_big(block, bytes);
}

unsigned char* compress_block(const unsigned char* data, int size, int* compressed_size, int /*level*/) try {
  const ZlibStream stream({data, static_cast<std::size_t>(size)});
  *compressed_size = static_cast<int>(stream.size());
  void* block = allocate_block(stream.size());
  if (block != nullptr) stream.copy_to(block);
  return static_cast<unsigned char*>(block);
} catch (const std::bad_alloc&) {
  return nullptr;
}

}  // namespace
}  // namespace raytrace

#define STB_IMAGE_WRITE_IMPLEMENTATION
#define STB_IMAGE_WRITE_STATIC
#define STBIW_MALLOC raytrace::allocate_block
#define STBIW_FREE raytrace::free_block
#define STBIW_REALLOC only_the_compressor_that_we_replace_reallocates
#define STBIW_ZLIB_COMPRESS raytrace::compress_block
#define STBIW_CRC32(data, size) crc32_gzip_refl(0, data, size)
#include <stb_image_write.h>

namespace raytrace {

FileBytes write_png(const RowSource& source) {
  // The setting is a global, so it is written once, before any thread reads it. Trying all five filters
  // on each row, as stb would, takes longer than everything else here.
  [[maybe_unused]] static const int up_filter = stbi_write_force_png_filter = 2;
  int size = 0;
  const std::unique_ptr<unsigned char, decltype(&free_block)> png(
      stbi_write_png_to_mem(quantize(source).data(), 0, source.width, source.height, source.channels(),
                            &size),
      free_block);
  if (!png) throw std::bad_alloc();

  // stb names no colour space. This chunk (length, name, perceptual intent, CRC) belongs right after IHDR.
  constexpr std::string_view srgb_chunk("\0\0\0\1sRGB\0\xAE\xCE\x1C\xE9", 13);
  constexpr int header_size = 33;
  const std::string_view extra = source.is_color ? srgb_chunk : "";
  FileBytes file(size + extra.size());
  std::memcpy(file.data(), png.get(), header_size);
  extra.copy(file.data() + header_size, extra.size());
  std::memcpy(file.data() + header_size + extra.size(), png.get() + header_size, size - header_size);
  return file;
}

}  // namespace raytrace
