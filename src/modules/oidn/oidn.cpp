#include "image/denoise/oidn.hpp"

#include <OpenImageDenoise/oidn.hpp>
#include <string>

#include "base/module.hpp"
#include "raytrace/base/error.hpp"

namespace raytrace {
namespace {

void throw_if_failed(oidn::DeviceRef& device) {
  const char* message = nullptr;
  if (device.getError(message) == oidn::Error::None) return;
  throw Error(std::string("Open Image Denoise failed: ") + (message ? message : "no cause given"));
}

oidn::DeviceRef open_device(int threads) {
  oidn::DeviceRef device = oidn::newDevice(oidn::DeviceType::CPU);
  throw_if_failed(device);
  device.set("numThreads", threads);
  device.set("setAffinity", false);
  device.commit();
  throw_if_failed(device);
  return device;
}

}  // namespace

void check_oidn(int threads) { open_device(threads); }

void run_oidn(const NoisyImage& image, int threads) {
  oidn::DeviceRef device = open_device(threads);
  oidn::FilterRef filter = device.newFilter("RT");
  throw_if_failed(device);
  const auto attach = [&](const char* name, std::span<float> values) {
    filter.setImage(name, values.data(), oidn::Format::Float3, image.width, image.height);
  };
  attach("color", image.color);
  attach("albedo", image.albedo);
  attach("normal", image.normal);
  attach("output", image.color);
  filter.set("hdr", true);
  filter.set("maxMemoryMB", 1024);  // larger pictures go in tiles
  filter.commit();
  filter.execute();
  throw_if_failed(device);
}

RAYTRACE_EXPORT(check_oidn);
RAYTRACE_EXPORT(run_oidn);

}  // namespace raytrace
