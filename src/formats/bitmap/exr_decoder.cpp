#include <tinyexr.h>

#include <algorithm>
#include <array>
#include <string>

#include "decoders.hpp"
#include "exr_guard.hpp"
#include "raytrace/base/error.hpp"
#include "read_bitmap.hpp"

namespace raytrace {
namespace {

constexpr auto how_to_mend = "; save it as one RGB layer with ZIP or PIZ compression";

class ExrDecoder {
 public:
  explicit ExrDecoder(std::string_view file)
      : bytes_(reinterpret_cast<const unsigned char*>(file.data())), file_(file) {
    InitEXRHeader(&header_);
    InitEXRImage(&image_);
  }
  ~ExrDecoder() {
    FreeEXRImage(&image_);
    FreeEXRHeader(&header_);
    FreeEXRErrorMessage(message_);
  }
  ExrDecoder(const ExrDecoder&) = delete;
  ExrDecoder& operator=(const ExrDecoder&) = delete;

  Bitmap decode() {
    read_header();
    choose_channels();
    check_exr_blocks(file_, header_);
    // Only the blocks that were checked are read: no smaller levels, and no more than the size asks for.
    header_.tile_level_mode = TINYEXR_TILE_ONE_LEVEL;
    header_.chunk_count = 0;
    // Every block states its own rows, yet tinyexr flips a file that stores the bottom block first.
    header_.line_order = 0;
    // A load that fails frees as many planes as this says, and leaves their pointers dangling.
    image_.num_channels = header_.num_channels;
    const int status = LoadEXRImageFromMemory(&image_, &header_, bytes_, file_.size(), &message_);
    if (status != TINYEXR_SUCCESS) InitEXRImage(&image_);
    check(status);

    Bitmap bitmap{image_.width, image_.height, {}, {}};
    bitmap.floats.resize(std::size_t{3} * bitmap.width * bitmap.height);
    if (header_.tiled == 0) copy(image_.images, 0, 0, bitmap.width, bitmap.height, bitmap);
    for (int i = 0; header_.tiled != 0 && i < image_.num_tiles; ++i) {
      const EXRTile& tile = image_.tiles[i];
      copy(tile.images, std::int64_t{tile.offset_x} * header_.tile_size_x,
           std::int64_t{tile.offset_y} * header_.tile_size_y, header_.tile_size_x, header_.tile_size_y,
           bitmap);
    }
    return bitmap;
  }

 private:
  void check(int status) const {
    if (status == TINYEXR_SUCCESS) return;
    std::string cause = message_ != nullptr ? message_ : "no header";
    cause = cause.substr(0, cause.find_first_of(".\n"));
    if (cause.find("compression") != std::string::npos) {
      throw Error(
          std::string("this OpenEXR file uses DWA, B44, PXR24 or another compression that cannot be read") +
          how_to_mend);
    }
    throw Error("the OpenEXR file is cut off or damaged (" + cause + ")");
  }

  void read_header() {
    EXRVersion version{};
    check(ParseEXRVersionFromMemory(&version, bytes_, file_.size()));
    if (version.multipart != 0 || version.non_image != 0) {
      throw Error(std::string("this OpenEXR file is deep or has several parts") + how_to_mend);
    }
    check_exr_attributes(file_);
    check(ParseEXRHeaderFromMemory(&header_, &version, bytes_, file_.size(), &message_));
    const std::int64_t width = std::int64_t{header_.data_window.max_x} - header_.data_window.min_x + 1;
    const std::int64_t height = std::int64_t{header_.data_window.max_y} - header_.data_window.min_y + 1;
    check_bitmap_size(width, height);
    if (header_.tiled != 0) check_tiles(width, height);
    // The library unpacks every channel, wanted or not.
    if (width * height * header_.num_channels > 4 * max_bitmap_pixels) {
      throw Error(std::string("this OpenEXR file has too many channels for its size") + how_to_mend);
    }
    check_file_holds(file_, width * height * header_.num_channels * 2 / best_compression);
  }

  /// The library makes room for whole tiles, however far they hang over the edge.
  void check_tiles(std::int64_t width, std::int64_t height) const {
    const std::int64_t across = header_.tile_size_x;
    const std::int64_t down = header_.tile_size_y;
    check_bitmap_size(across, down);
    const std::int64_t covered = (width + across - 1) * (height + down - 1);
    if ((covered - 4 * width * height) * header_.num_channels > 1 << 24) {
      throw Error(std::string("this OpenEXR file has tiles far larger than its picture") + how_to_mend);
    }
  }

  /// The channel of that name, or else the one in the combined pass of a Blender render; -1 if there is none.
  int find_channel(const std::string& name) const {
    int found = -1;
    for (int i = 0; i < header_.num_channels; ++i) {
      const std::string_view candidate = header_.channels[i].name;
      if (candidate == name || (found < 0 && candidate.ends_with(".Combined." + name))) found = i;
    }
    return found;
  }

  void choose_channels() {
    channels_ = {find_channel("R"), find_channel("G"), find_channel("B")};
    if (header_.num_channels == 1) channels_.fill(0);
    if (header_.num_channels == 2) channels_.fill(find_channel("Y"));
    for (const int channel : channels_) {
      if (channel < 0 || header_.pixel_types[channel] == TINYEXR_PIXELTYPE_UINT) {
        throw Error(std::string("this OpenEXR file has no R, G and B channels of floats") + how_to_mend);
      }
      header_.requested_pixel_types[channel] = TINYEXR_PIXELTYPE_FLOAT;
    }
  }

  /// Interleaves a rectangle of planes, less what hangs over the bitmap's edge.
  void copy(unsigned char* const* planes, std::int64_t left, std::int64_t top, int width, int height,
            Bitmap& bitmap) const {
    if (planes == nullptr || left < 0 || top < 0) throw Error("the OpenEXR file is damaged");
    const std::int64_t columns = std::min<std::int64_t>(width, bitmap.width - left);
    const std::int64_t rows = std::min<std::int64_t>(height, bitmap.height - top);
    for (std::int64_t y = 0; y < rows; ++y) {
      for (std::size_t channel = 0; channel < channels_.size(); ++channel) {
        const float* row = reinterpret_cast<const float*>(planes[channels_[channel]]) + y * width;
        for (std::int64_t x = 0; x < columns; ++x)
          bitmap.floats[((top + y) * bitmap.width + left + x) * 3 + channel] = row[x];
      }
    }
  }

  const unsigned char* bytes_;
  std::string_view file_;
  EXRHeader header_{};
  EXRImage image_{};
  const char* message_ = nullptr;
  std::array<int, 3> channels_{};
};

}  // namespace

Bitmap decode_exr(std::string_view file) { return ExrDecoder(file).decode(); }

}  // namespace raytrace
