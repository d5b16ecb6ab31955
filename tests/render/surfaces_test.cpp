// Textures, cameras, sky maps and the film's layers.
#include <numbers>

#include "render/pictures.hpp"

using namespace raytrace;
using namespace raytrace::testing;

namespace {

/// The mean of each quarter of a 2 by 2 picture: top left, top right, bottom left, bottom right.
std::vector<float> quarters(Scene scene, Channel channel) {
  scene.image.width = 2;
  scene.image.height = 2;
  RenderOptions options;
  options.guides = true;
  Render render(std::move(scene), options);
  render.run();
  const auto plane = render.film().plane(channel);
  return {plane.begin(), plane.end()};
}

/// 64 by 64 texels with these 8-bit greys in its quarters.
std::shared_ptr<Bitmap> quartered(std::array<std::uint8_t, 4> greys) {
  auto bitmap = std::make_shared<Bitmap>(Bitmap{64, 64, {}, {}});
  for (int i = 0; i < 64 * 64; ++i)
    bitmap->bytes.insert(bitmap->bytes.end(), 3, greys[i / 64 / 32 * 2 + i % 64 / 32]);
  return bitmap;
}

Scene with_image(const std::string& text, std::shared_ptr<Bitmap> bitmap) {
  Scene scene = scene_of("texture t checker\n" + text);
  scene.textures[0].pattern = Texture::Pattern::image;
  scene.textures[0].image = std::move(bitmap);
  return scene;
}

}  // namespace

TEST_CASE("an image stands upright on every shape, and its bytes are sRGB") {
  const std::string shape =
      GENERATE("quad corner -1 -1 0 u 2 0 0 v 0 2 0", "box center 0 0 0 size 2 2 2",
               "sphere center 0 0 0 radius 1", "sphere center 0 0 0 radius 1 scale 1 1 2",
               "disk center 0 0 0 normal 0 0 1 radius 1", "cylinder from 0 -1 0 to 0 1 0 radius 1");
  INFO(shape);
  const auto seen =
      quarters(with_image("image samples 1\ncamera from 0 0 5 at 0 0 0 ortho 1\n" + shape + " texture t",
                          quartered({255, 188, 0, 64})),
               Channel::albedo_red);
  // One sample stands for a quarter of the view, so it blurs a little of its neighbours in.
  CHECK(seen[0] > seen[1]);
  CHECK(seen[1] > seen[3]);
  CHECK(seen[3] > seen[2] - 0.05);
  const auto flat = quarters(with_image("camera from 0 0 5 at 0 0 0 ortho 1\n" + shape + " texture t",
                                        quartered({188, 188, 188, 188})),
                             Channel::albedo_red);
  CHECK(flat[0] == Approx(0.5029).epsilon(0.003));
}

TEST_CASE("a checkered floor is an even grey at the horizon, even at one sample") {
  const std::string text =
      "image size 64 8 samples 1\ncamera from 0.3 1 0 at 0 0 -1000 fov 0.1\ntexture t checker first 1 1 1 "
      "second 0 0 0\n"
      "plane point 0 0 0 normal 0 1 0 texture t\nsun direction 0 1 0 angle 0";
  for (const glm::dvec3& pixel : Picture(text).pixels()) CHECK(pixel.x == Approx(0.5).margin(0.03));
}

TEST_CASE("a grid's lines take their share, and noise is even on average") {
  const std::string floor =
      "\nimage size 32 32 samples 64\ncamera from 0 9 0 at 0 0 0 ortho 40\nplane point 0 0 0 normal 0 1 0 "
      "texture t\nsky color 1 1 1";
  check_near(Picture("texture t grid first 1 1 1 second 0 0 0 line_width 0.1" + floor).mean(),
             glm::dvec3(0.81));
  check_near(Picture("texture t noise first 1 1 1 second 0 0 0" + floor).mean(), glm::dvec3(0.5), 0.04);
}

TEST_CASE("textures drive specular and tilt normals") {
  const std::string wall =
      "image samples 64\ncamera from 0 0 5 at 0 0 0 ortho 1\nquad corner -1 -1 0 u 2 0 0 v 0 2 0 ";
  const auto grey = quartered({51, 51, 51, 51});
  CHECK(quarters(with_image(wall + "color 0 0 0 specular_texture t\nsky color 1 1 1", grey),
                 Channel::red)[0] == Approx(0.2).epsilon(0.01));

  Scene scene =
      with_image(wall + "texture t", std::make_shared<Bitmap>(Bitmap{1, 1, {}, {0.5F, 0.8F, 0.9F}}));
  for (Material& material : scene.materials) material.normal_texture = 0;
  CHECK(quarters(scene, Channel::normal_y)[0] == Approx(0.6).margin(0.01));
  CHECK(quarters(scene, Channel::normal_z)[0] == Approx(0.8).margin(0.01));
}

TEST_CASE("a sky map lights by its integral, and turns") {
  // One bright texel 45 degrees up, toward +x, on a dim ground.
  constexpr int width = 128;
  constexpr int height = 66;
  auto map =
      std::make_shared<Bitmap>(Bitmap{width, height, {}, std::vector<float>(3 * width * height, 0.2F)});
  map->floats[3 * (16 * width + 96)] += 1000;
  const double solid_angle = 2 * std::numbers::pi * std::numbers::pi / (width * height) * std::sqrt(0.5);
  const double lit = 1000 * solid_angle * std::sqrt(0.5) / std::numbers::pi;
  const auto facing = [&](const char* normal, double rotation, const char* shading) {
    Scene scene = scene_of(
        fmt::format("image samples 4096 shading {1}\ncamera from {0} at 0 0 0 fov 1\nsky color 1 1 1\n"
                    "disk center 0 0 0 normal {0} radius 1 color 1 1 1",
                    normal, shading));
    scene.sky->map = map;
    scene.sky->rotation = rotation;
    return quarters(scene, Channel::red)[0];
  };
  const char* shading = GENERATE("recursive", "path");
  CHECK(facing("0 1 0", 0, shading) == Approx(0.2 + lit).epsilon(0.01));
  CHECK(facing("1 0 0", 0, shading) == Approx(0.2 + lit).epsilon(0.01));
  CHECK(facing("-1 0 0", 0, shading) == Approx(0.2).epsilon(0.01));
  CHECK(facing("0 0 -1", 90, shading) == Approx(0.2 + lit).epsilon(0.01));
}

TEST_CASE("cameras cover what their field says, and a lens keeps only its focus sharp") {
  const std::string disk =
      "image size 32 32 samples 256\ndisk center 0 0 0 normal 0 0 1 radius 1 color 1 1 1 light 1\n";
  const auto lit_pixels = [](Picture picture) {
    return std::ranges::count_if(picture.pixels(), [](const glm::dvec3& pixel) { return pixel.x > 0; });
  };
  const glm::dvec3 share(std::numbers::pi / 16);
  const std::string wide = disk + "camera from 0 0 2 at 0 0 0 fov 90";
  check_near(Picture(wide).mean(), share);
  check_near(Picture(disk + "camera from 0 0 1e9 at 0 0 0 ortho 4").mean(), share);
  check_near(Picture(wide + " aperture 1 focus 1").mean(), share);
  CHECK(lit_pixels(Picture(wide + " aperture 1")) == lit_pixels(Picture(wide)));
  CHECK(lit_pixels(Picture(wide + " aperture 1 focus 1")) > 3 * lit_pixels(Picture(wide)) / 2);
}

TEST_CASE("a lamp that the lens blurs stays out of the layer that 8-bit output clamps") {
  const std::string text =
      "image size 32 32 samples 64\nsphere center 0 0 0 radius 0.2 light 100\ncamera from 0 0 5 at 0 0 0 "
      "aperture 1 focus ";
  CHECK(Picture(text + "5").mean(Channel::red) == 0);
  CHECK(Picture(text + "2").mean(Channel::lamp_cover) == 0);
}

TEST_CASE("a plane's texture is the same a billion units from its point") {
  const auto seen = [](double x) {
    return Picture(
               fmt::format(
                   "image size 16 16 samples 4\ncamera from {0} 3 4 at {0} 0 0\ntexture t checker scale 3\n"
                   "plane point 0 0 0 normal 0 1 0 texture t\nsun direction 0 1 0 angle 0",
                   x))
        .plane(Channel::red);
  };
  const auto near = seen(0);
  const auto far = seen(1e9);
  for (std::size_t i = 0; i < near.size(); ++i) CHECK(far[i] == Approx(near[i]).margin(0.02));
}

TEST_CASE("guides hold depth, normal and object") {
  const Scene scene = scene_of(
      "camera from 0 0 500 at 0 0 0 ortho 2\nsphere center 0 0 -9 radius 0.1\nbox min 0 0 -1 max 2 2 3");
  CHECK(quarters(scene, Channel::object) == std::vector<float>{0, 2, 0, 0});
  CHECK(quarters(scene, Channel::depth)[1] == Approx(497));
  CHECK(quarters(scene, Channel::normal_z)[1] == Approx(1).margin(0.01));
}

TEST_CASE("a shadow catcher measures the share of its light that is blocked") {
  const std::string text = fmt::format(
      "image size 8 8 samples 256 shading {}\ncamera from 0 3 4 at 0 0 0 fov 0.05\nplane point 0 0 0 normal "
      "0 1 0 catcher\n"
      "sky color 1 1 1\nsphere center 0 2 0 radius 1",
      GENERATE("recursive", "path"));
  Picture picture(text);
  CHECK(picture.mean(Channel::catcher_blocked) / picture.mean(Channel::catcher_open) ==
        Approx(0.25).epsilon(0.02));
  CHECK(picture.mean(Channel::background_cover) == Approx(1));
  CHECK(picture.mean(Channel::red) == 0);
}
