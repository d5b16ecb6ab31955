#include <IexBaseExc.h>
#include <ImfFrameBuffer.h>
#include <ImfHeader.h>
#include <ImfInputPart.h>
#include <ImfRgbaFile.h>
#include <ImfStandardAttributes.h>
#include <ImfVersion.h>
#include <ImfXdr.h>

#include <algorithm>
#include <stdexcept>

#include "base/module.hpp"
#include "formats/bitmap/decoders.hpp"
#include "formats/bitmap/limits.hpp"
#include "layers.hpp"
#include "primaries.hpp"
#include "source.hpp"
#include "threads.hpp"

namespace raytrace {
namespace {

std::int64_t width_of(const Imath::Box2i& box) { return std::int64_t{box.max.x} - box.min.x + 1; }
std::int64_t height_of(const Imath::Box2i& box) { return std::int64_t{box.max.y} - box.min.y + 1; }

/// Reads the headers alone, since opening a file already takes memory by its size in pixels.
void check_sizes(std::string_view file) {
  ExrSource source(file);
  source.seekg(sizeof Imf::MAGIC);
  int version = 0;
  Imf::Xdr::read<Imf::StreamIO>(source, version);
  do {
    Imf::Header header;
    header.readFrom(source, version);
    if (header.readsNothing()) break;
    for (const auto& box : {header.dataWindow(), header.displayWindow()}) {
      check_bitmap_size(width_of(box), height_of(box));
    }
    if (header.hasTileDescription()) {
      check_bitmap_size(header.tileDescription().xSize, header.tileDescription().ySize);
    }
  } while (Imf::isMultiPart(version));
}

Bitmap black_bitmap(const Imath::Box2i& box) {
  Bitmap bitmap{static_cast<int>(width_of(box)), static_cast<int>(height_of(box)), {}, {}};
  bitmap.floats.resize(std::size_t{3} * bitmap.width * bitmap.height);
  return bitmap;
}

Bitmap read_channels(Imf::MultiPartInputFile& file, const ExrLayer& layer) {
  Imf::InputPart part(file, layer.part);
  const Imath::Box2i window = part.header().dataWindow();
  Bitmap bitmap = black_bitmap(window);
  constexpr std::size_t pixel_bytes = 3 * sizeof(float);
  Imf::FrameBuffer slices;
  for (int c = 0; c < (layer.is_grey() ? 1 : 3); ++c) {
    if (layer.channels[c].empty()) continue;
    slices.insert(layer.channels[c], Imf::Slice::Make(Imf::FLOAT, &bitmap.floats[c], window, pixel_bytes,
                                                      pixel_bytes * bitmap.width));
  }
  part.setFrameBuffer(slices);
  part.readPixels(window.min.y, window.max.y);
  for (std::size_t i = 0; layer.is_grey() && i < bitmap.floats.size(); i += 3) {
    bitmap.floats[i + 1] = bitmap.floats[i + 2] = bitmap.floats[i];
  }
  return bitmap;
}

/// Only the library's RGBA interface turns luminance and subsampled chroma into colour.
Bitmap read_luminance_and_chroma(std::string_view bytes, const ExrLayer& layer) {
  if (layer.part != 0)
    throw Error("this OpenEXR file has luminance and chroma in a later part; save it as RGB");
  ExrSource source(bytes);
  Imf::RgbaInputFile file(source, layer.name, exr_threads());
  const Imath::Box2i window = file.dataWindow();
  Bitmap bitmap = black_bitmap(window);
  std::vector<Imf::Rgba> pixels(bitmap.floats.size() / 3);
  file.setFrameBuffer(Imf::ComputeBasePointer(pixels.data(), window), 1, bitmap.width);
  file.readPixels(window.min.y, window.max.y);
  auto next = bitmap.floats.begin();
  for (const Imf::Rgba& pixel : pixels) {
    for (const float value : {pixel.r, pixel.g, pixel.b}) *next++ = value;
  }
  return bitmap;
}

/// The picture is the display window. It is black where the file has no data, and cuts off the rest.
Bitmap displayed(Bitmap stored, const Imf::Header& header) {
  const Imath::Box2i& data = header.dataWindow();
  const Imath::Box2i& display = header.displayWindow();
  if (data == display) return stored;
  Bitmap shown = black_bitmap(display);
  const int left = std::max(data.min.x, display.min.x);
  const int columns = std::min(data.max.x, display.max.x) - left + 1;
  const int bottom = std::min(data.max.y, display.max.y);
  for (int y = std::max(data.min.y, display.min.y); columns > 0 && y <= bottom; ++y) {
    const auto start = [&](const Imath::Box2i& box) {
      return 3 * ((y - box.min.y) * width_of(box) + left - box.min.x);
    };
    std::copy_n(&stored.floats[start(data)], 3 * columns, &shown.floats[start(display)]);
  }
  return shown;
}

Bitmap read_picture(std::string_view bytes) {
  check_sizes(bytes);
  ExrSource source(bytes);
  Imf::MultiPartInputFile file = source.open();
  const ExrLayer layer = main_layer(file);
  if (!file.partComplete(layer.part)) throw Iex::InputExc("Some pixels are missing.");
  const Imf::Header& header = file.header(layer.part);
  if (Imf::hasEnvmap(header) && Imf::envmap(header) == Imf::ENVMAP_CUBE)
    throw Error("this OpenEXR file is a cube map; convert it with: exrenvmap -l -o IN.exr OUT.exr");
  Bitmap bitmap = layer.has_chroma ? read_luminance_and_chroma(bytes, layer) : read_channels(file, layer);
  if (!layer.is_grey()) convert_to_rec709(header, bitmap.floats);
  return displayed(std::move(bitmap), header);
}

/// The library puts a sentence with the stream's name before the cause.
[[noreturn]] void fail_as_damaged(std::string_view cause) {
  constexpr std::string_view name = "\"image\". ";
  if (const auto at = cause.rfind(name); at != std::string_view::npos) cause.remove_prefix(at + name.size());
  if (cause.ends_with('.')) cause.remove_suffix(1);
  throw Error(fmt::format("the OpenEXR file is cut off or damaged ({})", cause));
}

}  // namespace

Bitmap decode_exr(std::string_view file) {
  try {
    return read_picture(file);
  } catch (const Iex::BaseExc& error) {
    fail_as_damaged(error.what());
  } catch (const std::logic_error& error) {  // as for a negative length, or primaries that span no colours
    fail_as_damaged(error.what());
  }
}

RAYTRACE_EXPORT(decode_exr);

}  // namespace raytrace
