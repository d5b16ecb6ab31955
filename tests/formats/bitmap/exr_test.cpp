// OpenEXR writes these files.
#include <ImfChannelList.h>
#include <ImfFrameBuffer.h>
#include <ImfMultiPartOutputFile.h>
#include <ImfOutputPart.h>
#include <ImfPartType.h>
#include <ImfRgbaFile.h>
#include <ImfStandardAttributes.h>
#include <ImfStdIO.h>
#include <ImfTiledRgbaFile.h>

#include <limits>
#include <map>

#include "bitmap_support.hpp"

using namespace raytrace;
using namespace raytrace::testing;

namespace {

/// Each channel's values repeat until they fill the data window.
struct Part {
  std::map<std::string, Floats> channels;
  Imf::Header header{1, 1};
};

void write_pixels(Imf::OutputPart output, Part& part) {
  const Imath::Box2i window = part.header.dataWindow();
  const Imath::V2i size = window.size() + Imath::V2i(1, 1);
  Imf::FrameBuffer slices;
  for (auto& [name, values] : part.channels) {
    for (int i = 0; std::ssize(values) < size.x * size.y; ++i) values.push_back(values[i]);
    slices.insert(name, Imf::Slice::Make(Imf::FLOAT, values.data(), window));
  }
  output.setFrameBuffer(slices);
  output.writePixels(size.y);
}

std::string exr_of_parts(std::vector<Part> parts) {
  std::vector<Imf::Header> headers;
  for (Part& part : parts) {
    part.header.setName(std::to_string(headers.size()));
    part.header.setType(Imf::SCANLINEIMAGE);
    for (const auto& channel : part.channels) part.header.channels().insert(channel.first, Imf::FLOAT);
    headers.push_back(part.header);
  }
  Imf::StdOSStream stream;
  {
    Imf::MultiPartOutputFile file(stream, headers.data(), std::ssize(headers));
    for (int i = 0; i < std::ssize(parts); ++i) write_pixels({file, i}, parts[i]);
  }
  return stream.str();
}

std::string exr(const Part& part) { return exr_of_parts({part}); }

Part rgb(const std::string& layer, float red, float green, float blue) {
  return {{{layer + "R", {red}}, {layer + "G", {green}}, {layer + "B", {blue}}}};
}

Part operator+(Part a, Part b) {
  a.channels.merge(b.channels);
  return a;
}

constexpr int side = 48;
const std::vector<Imf::Rgba> orange(side* side, {1, 0.5F, 0.25F});

void check_orange(const std::string& file) {
  Floats expected;
  for (int i = 0; i < side * side; ++i) expected.insert(expected.end(), {1, 0.5F, 0.25F});
  check_near(bitmap_of(file).floats, expected, 0.02F);
}

std::string orange_rows(const Imf::Header& header, Imf::RgbaChannels channels) {
  Imf::StdOSStream stream;
  {
    Imf::RgbaOutputFile file(stream, header, channels);
    file.setFrameBuffer(orange.data(), 1, side);
    file.writePixels(side);
  }
  return stream.str();
}

}  // namespace

TEST_CASE("OpenEXR is read in every compression") {
  Imf::Header header(side, side);
  for (int method = Imf::NO_COMPRESSION; method <= Imf::DWAB_COMPRESSION; ++method) {
    CAPTURE(method);
    header.compression() = static_cast<Imf::Compression>(method);
    check_orange(orange_rows(header, Imf::WRITE_RGBA));
  }
}

TEST_CASE("OpenEXR is read from tiles, and from luminance and chroma") {
  const Imf::Header header(side, side);
  Imf::StdOSStream stream;
  {
    Imf::TiledRgbaOutputFile file(stream, header, Imf::WRITE_RGB, 32, 20, Imf::ONE_LEVEL);
    file.setFrameBuffer(orange.data(), 1, side);
    file.writeTiles(0, 1, 0, 2);
  }
  check_orange(stream.str());
  check_orange(orange_rows(header, Imf::WRITE_YC));
}

TEST_CASE("The picture of an OpenEXR file is its main layer") {
  const Floats wanted{1, 2, 3};
  const Part depth{{{"Z", {9}}}};
  CHECK(bitmap_of(exr(rgb("", 1, 2, 3) + rgb("beauty.", 7, 7, 7))).floats == wanted);
  CHECK(bitmap_of(exr(rgb("any.name.", 1, 2, 3) + depth)).floats == wanted);
  CHECK(bitmap_of(exr(rgb("View.Combined.", 1, 2, 3) + rgb("View.AO.", 7, 7, 7))).floats == wanted);
  CHECK(bitmap_of(exr({{{"a.red", {1}}, {"a.green", {2}}, {"a.blue", {3}}}})).floats == wanted);
  CHECK(bitmap_of(exr_of_parts({depth, rgb("albedo.", 7, 7, 7), rgb("", 1, 2, 3)})).floats == wanted);
  CHECK(bitmap_of(exr(depth)).floats == Floats{9, 9, 9});
  CHECK(bitmap_of(exr({{{"Y", {4}}, {"A", {1}}, {"Z", {9}}}})).floats == Floats{4, 4, 4});
  CHECK(bitmap_of(exr({{{"R", {1}}, {"G", {2}}}})).floats == Floats{1, 2, 0});
  check_holds(bitmap_error(exr(rgb("diffuse.", 1, 1, 1) + rgb("shine.", 2, 2, 2))), "'diffuse' and 'shine'");
  check_holds(bitmap_error(exr({{{"u", {1}}, {"v", {2}}}})), "no R, G and B");
}

TEST_CASE("OpenEXR data takes its place in the display window") {
  const auto shown = [](const Imath::V2i& corner) {
    const Imath::Box2i display({-5, 10}, {-3, 11});
    const Imf::Header header(display, {display.min + corner, display.min + corner + Imath::V2i(1, 1)});
    const Bitmap bitmap = bitmap_of(exr({{{"Y", {1, 2, 3, 4}}}, header}));
    CHECK(bitmap.width == 3);
    return reds(bitmap.floats);
  };
  CHECK(shown({1, 0}) == Floats{0, 1, 2, 0, 3, 4});
  CHECK(shown({-1, -1}) == Floats{4, 0, 0, 0, 0, 0});
  CHECK(shown({2, 1}) == Floats{0, 0, 0, 0, 0, 1});
  CHECK(shown({7, 0}) == Floats(6));
}

TEST_CASE("OpenEXR colours are converted by their chromaticities") {
  const auto converted = [](Part part, const Imf::Chromaticities& primaries) {
    Imf::addChromaticities(part.header, primaries);
    return bitmap_of(exr(part)).floats;
  };
  const Imf::Chromaticities aces({0.7347F, 0.2653F}, {0, 1}, {0.0001F, -0.077F}, {0.32168F, 0.33767F});
  const Imf::Chromaticities xyz({1, 0}, {0, 1}, {0, 0}, {1 / 3.0F, 1 / 3.0F});
  // sRGB's red in each space, and a white that must stay white.
  check_near(converted(rgb("", 0.4397F, 0.0898F, 0.0175F), aces), {1, 0, 0}, 0.001F);
  check_near(converted(rgb("", 0.4124F, 0.2126F, 0.0193F), xyz), {1, 0, 0}, 0.001F);
  check_near(converted(rgb("", 2, 2, 2), aces), {2, 2, 2}, 0.001F);
  constexpr float infinity = std::numeric_limits<float>::infinity();
  check_near(converted(rgb("", infinity, infinity, infinity), aces), Floats(3, 65'504), 10);
}
