#include <cmath>
#include <set>

#include "base/srgb.hpp"
#include "films.hpp"
#include "raytrace/base/error.hpp"
#include "raytrace/image/exposure.hpp"
#include "support/catch.hpp"

using namespace raytrace;
using namespace raytrace::testing;
using Values = std::vector<float>;

namespace {

Values pixel_of(const std::vector<Setting>& settings, const Output& output = {}, bool backdrop = false) {
  Film film = flat_film(2, 2, settings);
  film.background_is_backdrop = backdrop;
  return round_trip(film, output).pixel();
}

/// The 8-bit codes of linear values.
Values coded(Values values) {
  for (float& value : values) value = std::round(255 * linear_to_srgb(value));
  return values;
}

}  // namespace

TEST_CASE("float output is the sum of the layers, whatever the exposure and tone map") {
  const std::vector<Setting> layers{{Channel::red, {1, 2, 3}},
                                    {Channel::lamp_red, {100, 200, 300, 0.25F}},
                                    {Channel::background_red, {0.5F, 0.25F, 0, 0.5F}}};
  CHECK(pixel_of(layers, {.format = ImageFormat::pfm, .exposure = 3, .tone_map = ToneMap::filmic}) ==
        Values{101.5F, 202.25F, 303});
  CHECK(pixel_of(layers, {.format = ImageFormat::exr, .alpha = true}) == Values{101, 202, 303, 0.5F});
}

TEST_CASE("a bright lamp's edge follows its cover, and a highlight keeps its mean") {
  const ToneMap tone_map = GENERATE(ToneMap::none, ToneMap::neutral, ToneMap::filmic);
  CHECK(pixel_of({{Channel::lamp_red, {250, 250, 250, 0.25F}}}, {.tone_map = tone_map}) ==
        coded({0.25F, 0.25F, 0.25F}));
  CHECK(pixel_of({{Channel::red, {0.8F, 5, 0}}, {Channel::lamp_red, {0, 0, 0, 0}}}) == coded({0.8F, 1, 0}));
  CHECK(pixel_of({{Channel::lamp_red, {0.1F, 9, 0, 0.5F}}}) == coded({0.1F, 0.5F, 0}));
}

TEST_CASE("exposure doubles the light for each stop, but not a backdrop") {
  const std::vector<Setting> layers{{Channel::red, {0.1F, 0, 0}},
                                    {Channel::background_red, {0, 0.1F, 0, 0.5F}}};
  CHECK(pixel_of(layers, {.exposure = 2}) == coded({0.4F, 0.4F, 0}));
  CHECK(pixel_of(layers, {.exposure = 2}, true) == coded({0.4F, 0.1F, 0}));
}

TEST_CASE("PBR Neutral follows its specification") {
  const auto mapped = [](const Values& color) {
    return pixel_of({{Channel::red, color}}, {.tone_map = ToneMap::neutral});
  };
  CHECK(mapped({0.54F, 0.24F, 0.14F}) == coded({0.5F, 0.2F, 0.1F}));
  CHECK(mapped({0.04F, 0.04F, 0.04F}) == coded({0.01F, 0.01F, 0.01F}));
  // A peak of 4 becomes 1 - 0.24² / 3.48, and 1 / (0.15 * 3.01655 + 1) of the hue is kept.
  CHECK(mapped({4, 0, 0}) == coded({0.98345F, 0.30637F, 0.30637F}));
}

TEST_CASE("tone maps rise from black to white, keep greys grey and leave a white backdrop white") {
  const Output output{.tone_map = GENERATE(ToneMap::neutral, ToneMap::filmic)};
  const Decoded ramp =
      round_trip(grey_film(80, 1, [](int x, int) { return std::exp2(1.5F * (x - 20)); }), output);
  CHECK(ramp.at(0, 0) == 0);
  CHECK(ramp.at(79, 0) == 255);
  for (int x = 1; x < 80; ++x) {
    REQUIRE(ramp.at(x, 0) >= ramp.at(x - 1, 0) - 1);  // dither may take one level back
    REQUIRE(ramp.at(x, 0, 2) == ramp.at(x, 0));
  }
  CHECK(ramp.at(20, 0) < 250);
  const Setting white{Channel::background_red, {1, 1, 1, 1}};
  CHECK(pixel_of({white}, output, true) == Values{255, 255, 255});
  CHECK(pixel_of({white}, output, false) == ramp.pixel(20, 0));
}

TEST_CASE("alpha is straight, with no fringe of the sky") {
  const Output output{.tone_map = GENERATE(ToneMap::none, ToneMap::neutral), .alpha = true};
  Values whole = pixel_of({{Channel::red, {0.6F, 0.2F, 0.1F}}}, output);
  CHECK(whole[3] == 255);
  whole[3] = 51;
  CHECK(pixel_of({{Channel::red, {0.12F, 0.04F, 0.02F}}, {Channel::background_red, {0, 0, 8, 0.8F}}},
                 output) == whole);
  CHECK(pixel_of({{Channel::background_red, {0, 0, 8, 1}}}, output) == Values{0, 0, 0, 0});
}

TEST_CASE("a caught shadow darkens the background, or becomes black alpha") {
  const Setting background{Channel::background_red, {1, 0.5F, 0.25F, 1}};
  const Setting catcher{Channel::catcher_cover, {0.5F, 4, 3}};
  CHECK(pixel_of({background, catcher}, {ImageFormat::pfm}) == Values{0.625F, 0.3125F, 0.15625F});
  CHECK(pixel_of({background, catcher}, {.alpha = true}) == Values{0, 0, 0, 96});
  CHECK(pixel_of({background, {Channel::catcher_cover, {1, 0, 0}}}, {ImageFormat::pfm}) ==
        Values{1, 0.5F, 0.25F});
  CHECK(pixel_of({{Channel::background_red, {0, 0, 0, 0}}, {Channel::catcher_cover, {0, 0, 0}}},
                 {ImageFormat::pfm}) == Values{0, 0, 0});
}

TEST_CASE("passes are raw in float formats and viewable in 8 bits") {
  const std::vector<Setting> guides{{Channel::red, {0, 1, 0}},
                                    {Channel::lamp_red, {10, 0, 0, 0.5F}},
                                    {Channel::albedo_red, {0.5F, 1, 0, -1, 0.6F, 1, 1234.5F, 70001}}};
  const auto raw = [&](Pass pass) { return pixel_of(guides, {ImageFormat::pfm, pass, 2}); };
  CHECK(raw(Pass::intensity)[2] == Approx(0.7152 + 2.126));
  CHECK(raw(Pass::albedo) == Values{0.5F, 1, 0});
  CHECK(raw(Pass::normal) == Values{-1, 0.6F, 1});
  CHECK(raw(Pass::depth) == Values(3, 1234.5F));
  CHECK(raw(Pass::object) == Values(3, 70001));
  CHECK(pixel_of(guides, {.pass = Pass::albedo, .exposure = 2, .alpha = true}) == Values{188, 255, 0});
  CHECK(pixel_of(guides, {.pass = Pass::normal}) == Values{0, 204, 255});
  CHECK(pixel_of(guides, {.pass = Pass::depth}) == Values(3, 255));
  CHECK(pixel_of({{Channel::intensity, {0.25F}}}, {.pass = Pass::intensity, .exposure = 1}) ==
        Values(3, 188));
  CHECK_THROWS_AS(pixel_of({}, {.pass = Pass::depth}), Error);
}

TEST_CASE("in 8 bits depth fades with distance and objects differ in colour") {
  Film film = flat_film(200, 1, {{Channel::depth, {0, 0}}});
  for (int x = 0; x < 200; ++x) set_pixel(film, x, 0, {Channel::depth, Values(2, x)});
  const Decoded depth = round_trip(film, {.pass = Pass::depth});
  CHECK(depth.at(0, 0) == 0);
  CHECK(depth.at(1, 0) == 255);
  CHECK(depth.at(2, 0) > depth.at(3, 0));
  CHECK(depth.at(199, 0) == Approx(25.5).margin(0.5));
  const Decoded objects = round_trip(film, {.pass = Pass::object});
  std::set<Values> colors;
  for (int x = 0; x < 200; ++x) colors.insert(objects.pixel(x, 0));
  CHECK(colors.size() == 200);
  CHECK(objects.pixel(0, 0) == Values{0, 0, 0});
}

TEST_CASE("automatic exposure meters lit surfaces alone") {
  const float light = GENERATE(1e-9F, 0.18F, 3e7F);
  Film film =
      flat_film(300, 300, {{Channel::lamp_red, {0, 0, 0, 0}}, {Channel::background_red, {1, 1, 1, 1}}});
  film.background_is_backdrop = true;
  CHECK(automatic_exposure(film) == 0);
  for (int i = 0; i < 300 * 60; ++i) {
    const int x = i % 300;
    const float lit = x < 100 ? 0 : i % 500 == 0 ? light * 1e6F : light;  // with a few fireflies
    const float lamp = x < 50 ? 1 : 0;
    set_pixel(film, x, i / 300, {Channel::red, {lit, lit, lit, 9 * lamp, 0, 0, lamp, 0, 0, 0, 0}});
  }
  CHECK(automatic_exposure(film) == Approx(std::log2(0.18 / light)).margin(0.01));
}

TEST_CASE("automatic exposure does not burn out a pool of light in the dark") {
  CHECK(automatic_exposure(grey_film(100, 100, [](int x, int) { return x < 5 ? 8 : 1e-4F; })) == Approx(-3));
}

TEST_CASE("a picture that shows next to nothing is noticed") {
  const Film grey = flat_film(64, 64, {{Channel::red, {0.2F, 0.2F, 0.2F}}});
  CHECK(judge_brightness(grey, {}) == Brightness::fine);
  CHECK(judge_brightness(grey, {.exposure = -8}) == Brightness::nearly_black);
  CHECK(judge_brightness(grey, {.exposure = 3}) == Brightness::nearly_white);
  for (const float around : {0.0F, 1.0F}) {
    const Film small_subject =
        grey_film(64, 64, [&](int x, int y) { return x < 10 && y < 10 ? 0.3F : around; });
    CHECK(judge_brightness(small_subject, {}) == Brightness::fine);
  }
}
