#include "oidn.hpp"

#include "raytrace/base/error.hpp"
#include "raytrace/image/denoise.hpp"

#ifdef RAYTRACE_OIDN_LIBRARY

#include <OpenImageDenoise/oidn.h>
#include <fmt/core.h>
#include <tbb/task_arena.h>

#include <memory>
#include <type_traits>

#include "base/shared_library.hpp"

namespace raytrace {
namespace {

const SharedLibrary& library() {
  // Its own TBB needs a newer C++ library than ours may be, but the loader reuses the TBB that we link.
  static const SharedLibrary loaded(
      RAYTRACE_OIDN_LIBRARY, "--denoise needs Open Image Denoise where it was when raytrace was built");
  return loaded;
}

#define OIDN(function) RAYTRACE_LOADED(library(), function)

template <class Handle>
using Owner = std::unique_ptr<std::remove_pointer_t<Handle>, void (*)(Handle)>;

/// Null asks about the making of a device.
void throw_if_failed(OIDNDevice device) {
  const char* message = nullptr;
  if (OIDN(oidnGetDeviceError)(device, &message) == OIDN_ERROR_NONE) return;
  throw Error(fmt::format("Open Image Denoise failed: {}", message ? message : "no cause given"));
}

Owner<OIDNDevice> open_device() {
  Owner<OIDNDevice> device(OIDN(oidnNewDevice)(OIDN_DEVICE_TYPE_CPU), OIDN(oidnReleaseDevice));
  throw_if_failed(device.get());
  OIDN(oidnSetDeviceInt)(device.get(), "numThreads", tbb::this_task_arena::max_concurrency());
  OIDN(oidnSetDeviceBool)(device.get(), "setAffinity", false);
  OIDN(oidnCommitDevice)(device.get());
  throw_if_failed(device.get());
  return device;
}

}  // namespace

void require_denoiser() { open_device(); }

void run_oidn(const NoisyImage& image) {
  const Owner<OIDNDevice> device = open_device();
  const Owner<OIDNFilter> filter(OIDN(oidnNewFilter)(device.get(), "RT"), OIDN(oidnReleaseFilter));
  throw_if_failed(device.get());
  const auto attach = [&](const char* name, std::span<float> values) {
    const auto set_image = OIDN(oidnSetSharedFilterImage);
    set_image(filter.get(), name, values.data(), OIDN_FORMAT_FLOAT3, image.width, image.height, 0, 0, 0);
  };
  attach("color", image.color);
  attach("albedo", image.albedo);
  attach("normal", image.normal);
  attach("output", image.color);
  OIDN(oidnSetFilterBool)(filter.get(), "hdr", true);
  OIDN(oidnSetFilterInt)(filter.get(), "maxMemoryMB", 1024);  // larger pictures go in tiles
  OIDN(oidnCommitFilter)(filter.get());
  OIDN(oidnExecuteFilter)(filter.get());
  throw_if_failed(device.get());
}

}  // namespace raytrace

#else

namespace raytrace {

void require_denoiser() {
  throw Error(
      "this build of raytrace has no denoiser; install Open Image Denoise 2 with "
      "'scripts/install-denoiser.sh PREFIX', then build again with 'cmake -DOpenImageDenoise_ROOT=PREFIX'");
}

void run_oidn(const NoisyImage& /*image*/) { require_denoiser(); }

}  // namespace raytrace

#endif
