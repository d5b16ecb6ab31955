// The rarer image formats, and EXIF data.
#include <libexif/exif-data.h>
#include <tiffio.h>
#include <webp/decode.h>

#include <algorithm>
#include <memory>

#include "base/module.hpp"
#include "formats/bitmap/decoders.hpp"
#include "formats/bitmap/limits.hpp"

namespace raytrace {
namespace {

/// A file in memory, as libtiff's callbacks see it.
struct TiffSource {
  std::string_view file;
  toff_t at = 0;

  static TiffSource& of(thandle_t self) { return *static_cast<TiffSource*>(self); }

  std::unique_ptr<TIFF, void (*)(TIFF*)> open() {
    const auto read = [](thandle_t self, void* target, tmsize_t size) -> tmsize_t {
      auto& [bytes, place] = of(self);
      const std::size_t count =
          place < bytes.size() ? bytes.copy(static_cast<char*>(target), size, place) : 0;
      place += count;
      return static_cast<tmsize_t>(count);
    };
    const auto seek = [](thandle_t self, toff_t offset, int whence) {
      auto& [bytes, place] = of(self);
      return place = offset + (whence == SEEK_CUR ? place : whence == SEEK_END ? bytes.size() : 0);
    };
    const auto size = [](thandle_t self) -> toff_t { return of(self).file.size(); };
    TIFFSetErrorHandler(nullptr);
    TIFFSetWarningHandler(nullptr);
    return {TIFFClientOpen(
                "image", "rm", this, read, read, seek, [](thandle_t) { return 0; }, size, nullptr, nullptr),
            TIFFClose};
  }
};

template <class Value>
Value field_of(TIFF* tiff, ttag_t tag) {
  Value value = 0;
  TIFFGetFieldDefaulted(tiff, tag, &value);
  return value;
}

/// The library's general reader gives eight bits, so plain rows of sixteen are read as they are.
bool has_plain_words(TIFF* tiff) {
  const auto field = [&](ttag_t tag) { return field_of<std::uint16_t>(tiff, tag); };
  return field(TIFFTAG_BITSPERSAMPLE) == 16 && field(TIFFTAG_SAMPLEFORMAT) == SAMPLEFORMAT_UINT &&
         TIFFIsTiled(tiff) == 0 && field(TIFFTAG_PLANARCONFIG) == PLANARCONFIG_CONTIG &&
         field(TIFFTAG_SAMPLESPERPIXEL) <= 4 &&
         field(TIFFTAG_PHOTOMETRIC) ==
             (field(TIFFTAG_SAMPLESPERPIXEL) < 3 ? PHOTOMETRIC_MINISBLACK : PHOTOMETRIC_RGB);
}

bool read_words(TIFF* tiff, Bitmap& bitmap) {
  const int parts = field_of<std::uint16_t>(tiff, TIFFTAG_SAMPLESPERPIXEL);
  std::vector<std::uint16_t> row(bitmap.width * parts);
  for (int y = 0; y < bitmap.height; ++y) {
    if (TIFFReadScanline(tiff, row.data(), y) < 0) return false;
    for (std::size_t at = 0; at < row.size(); at += parts) {
      for (int c = 0; c < 3; ++c) bitmap.words.push_back(row[at + (parts < 3 ? 0 : c)]);
      if (parts % 2 == 0) bitmap.alpha.push_back(row[at + parts - 1] >> 8);
    }
  }
  return true;
}

bool read_bytes(TIFF* tiff, int orientation, Bitmap& bitmap) {
  std::vector<std::uint32_t> pixels(static_cast<std::size_t>(bitmap.width) * bitmap.height);
  if (TIFFReadRGBAImageOriented(tiff, bitmap.width, bitmap.height, pixels.data(), orientation, 1) == 0)
    return false;
  for (const std::uint32_t pixel : pixels) {
    const std::uint32_t alpha = TIFFGetA(pixel);  // which the library has multiplied in
    for (const std::uint32_t level : {TIFFGetR(pixel), TIFFGetG(pixel), TIFFGetB(pixel)})
      bitmap.bytes.push_back(std::min(255U, level * 255 / std::max(alpha, 1U)));
    bitmap.alpha.push_back(alpha);
  }
  return true;
}

}  // namespace

std::pair<Bitmap, int> decode_tiff(std::string_view file) {
  constexpr const char* damaged = "the TIFF file is cut off or damaged, or of a rare kind";
  TiffSource source{file};
  const auto owner = source.open();
  TIFF* tiff = owner.get();
  if (tiff == nullptr) throw Error(damaged);
  const auto side = [&](ttag_t tag) -> std::int64_t { return field_of<std::uint32_t>(tiff, tag); };
  const std::int64_t width = side(TIFFTAG_IMAGEWIDTH);
  const std::int64_t height = side(TIFFTAG_IMAGELENGTH);
  check_bitmap_size(width, height);
  if (TIFFIsTiled(tiff) != 0) check_bitmap_size(side(TIFFTAG_TILEWIDTH), side(TIFFTAG_TILELENGTH));
  check_file_holds(file, width * height / (1 << 15));
  Bitmap bitmap{static_cast<int>(width), static_cast<int>(height), {}, {}};
  const int orientation = field_of<std::uint16_t>(tiff, TIFFTAG_ORIENTATION);
  if (!(has_plain_words(tiff) ? read_words(tiff, bitmap) : read_bytes(tiff, orientation, bitmap)))
    throw Error(damaged);
  return {std::move(bitmap), orientation};
}

Bitmap decode_webp(std::string_view file) {
  constexpr const char* damaged = "the WebP file is cut off or damaged, or animated";
  const auto* bytes = reinterpret_cast<const std::uint8_t*>(file.data());
  Bitmap bitmap;
  if (WebPGetInfo(bytes, file.size(), &bitmap.width, &bitmap.height) == 0) throw Error(damaged);
  check_bitmap_size(bitmap.width, bitmap.height);
  const std::unique_ptr<std::uint8_t, void (*)(void*)> pixels(
      WebPDecodeRGBA(bytes, file.size(), &bitmap.width, &bitmap.height), WebPFree);
  if (!pixels) throw Error(damaged);
  set_pixels(pixels.get(), bitmap, bitmap.bytes);
  return bitmap;
}

int exif_orientation(std::string_view data) {
  const std::string labelled = std::string("Exif\0\0", 6).append(data);
  const std::unique_ptr<ExifData, void (*)(ExifData*)> exif(
      exif_data_new_from_data(reinterpret_cast<const unsigned char*>(labelled.data()), labelled.size()),
      exif_data_unref);
  const ExifEntry* entry =
      exif ? exif_content_get_entry(exif->ifd[EXIF_IFD_0], EXIF_TAG_ORIENTATION) : nullptr;
  return entry != nullptr && entry->size >= 2
             ? exif_get_short(entry->data, exif_data_get_byte_order(exif.get()))
             : 1;
}

RAYTRACE_EXPORT(decode_tiff);
RAYTRACE_EXPORT(decode_webp);
RAYTRACE_EXPORT(exif_orientation);

}  // namespace raytrace
