#include <fmt/core.h>
#include <tinyexr.h>

#include <algorithm>
#include <cstdlib>
#include <cstring>
#include <memory>

#include "for_each_row.hpp"
#include "raytrace/base/error.hpp"
#include "writers.hpp"

namespace raytrace {
namespace {

FileBytes save(const EXRImage& image, const EXRHeader& header) {
  unsigned char* memory = nullptr;
  const char* problem = nullptr;
  const std::size_t size = SaveEXRImageToMemory(&image, &header, &memory, &problem);
  const std::unique_ptr<unsigned char, void (*)(void*)> memory_owner(memory, std::free);
  const std::unique_ptr<const char, void (*)(const char*)> problem_owner(problem, FreeEXRErrorMessage);
  if (size == 0)
    throw Error(fmt::format("cannot make the EXR image: {}", problem ? problem : "no cause given"));
  FileBytes file(size);
  std::memcpy(file.data(), memory, size);
  return file;
}

}  // namespace

FileBytes write_exr(const RowSource& source) {
  // The format lists channels by the alphabet. Without alpha, the list starts at its second entry.
  constexpr std::string_view names = "ABGR";
  const int first = source.has_alpha ? 0 : 1;
  std::array<BigVector<float>, 4> planes;
  std::array<unsigned char*, 4> plane_starts{};
  std::array<EXRChannelInfo, 4> channels{};
  std::array<int, 4> types{};
  types.fill(TINYEXR_PIXELTYPE_FLOAT);  // halves would round depths and object numbers, and overflow on suns
  for (int i = first; i < 4; ++i) {
    planes[i].resize(static_cast<std::size_t>(source.width) * source.height);
    plane_starts[i] = reinterpret_cast<unsigned char*>(planes[i].data());
    channels[i].name[0] = names[i];
  }
  for_each_row(source, [&](int y, const Row& row) {
    for (int i = first; i < 4; ++i) {
      const std::vector<float>& values = i == 0 ? row.alpha : row.color[3 - i];
      std::copy(values.begin(), values.end(), &planes[i][y * values.size()]);
    }
  });

  EXRImage image;
  InitEXRImage(&image);
  image.width = source.width;
  image.height = source.height;
  image.num_channels = source.channels();
  image.images = &plane_starts[first];
  EXRHeader header;
  InitEXRHeader(&header);
  header.num_channels = source.channels();
  header.channels = &channels[first];
  header.pixel_types = header.requested_pixel_types = types.data();
  header.compression_type = TINYEXR_COMPRESSIONTYPE_ZIP;
  return save(image, header);
}

}  // namespace raytrace
