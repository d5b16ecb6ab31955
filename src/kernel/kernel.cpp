// The kernel's entry. This file is compiled once for each instruction set.
#include "raytrace/kernel/kernel.hpp"

#include "raytrace/kernel/shading/camera.hpp"
#include "raytrace/kernel/shading/classic.hpp"
#include "raytrace/kernel/shading/guides.hpp"
#include "raytrace/kernel/shading/physical.hpp"

namespace raytrace::RAYTRACE_ISA {
namespace {

using Step = void (*)(Tracer& tracer, Path& path, Media& media, Mask active);

Step step_of(Integrator integrator) {
  switch (integrator) {
    case Integrator::recursive: return step_physical<false>;
    case Integrator::path: return step_physical<true>;
    case Integrator::classic: return step_classic;
    default: return step_guides;
  }
}

/// Follows every path of `slots` samples to its end. Returns false if it was told to stop.
[[gnu::flatten]] bool trace_slots(Tracer& tracer, const Batch& batch, const std::int32_t* pixels, int slots) {
  constexpr int steps_between_checks = 64;
  const Step step = step_of(batch.integrator);
  Path path;
  Media media;
  for (int started = 0, steps = 1; started < slots || tracer.waiting.size() > 0; ++steps) {
    Mask active;
    // New paths start only while those that wait cannot fill a packet.
    if (started < slots && tracer.waiting.size() < lane_count) {
      path = camera_path(tracer.scene.camera, batch, pixels, started);
      camera_media(tracer.scene.camera, media);
      active = path.slot < slots;
      started += lane_count;
    } else {
      active = tracer.waiting.pop(path, media);
    }
    tracer.rays += count(active);
    step(tracer, path, media, active);
    if (steps % steps_between_checks == 0) {
      if (batch.should_stop(batch.context)) return false;
      steps = 0;
    }
  }
  return true;
}

constexpr std::size_t tally_floats = std::size_t{Tally::stride} * channel_count;

std::size_t scratch_size(const SceneData& scene) {
  return PathStack::floats_needed(scene.depth) + tally_floats;
}

BatchResult trace(const SceneData& scene, const Batch& batch) {
  Tracer tracer{scene, {batch.scratch, batch}, {batch.scratch + tally_floats, scene.depth}};
  const int at_once = batch_slots / batch.samples;
  for (int done = 0; done < batch.pixel_count; done += at_once) {
    const int pixels = batch.pixel_count - done < at_once ? batch.pixel_count - done : at_once;
    tracer.tally.clear(pixels * batch.samples);
    if (!trace_slots(tracer, batch, batch.pixels + done, pixels * batch.samples)) return {false, tracer.rays};
    for (int channel = 0; channel < channel_count; ++channel) {
      if (batch.means[channel] == nullptr) continue;
      tracer.tally.average(channel, pixels * batch.groups, batch.samples / batch.groups,
                           batch.means[channel] + done * batch.groups);
    }
  }
  return {true, tracer.rays};
}

}  // namespace

extern const Kernel entry;
const Kernel entry{RAYTRACE_ISA_NAME, tree_width, scratch_size, trace, find_camera_media};

}  // namespace raytrace::RAYTRACE_ISA
