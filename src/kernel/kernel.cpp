// The kernel's entry. This file is compiled once for each instruction set.
#include "kernel.hpp"

#include "kernel/shading/camera.hpp"
#include "kernel/shading/camera_media.hpp"
#include "kernel/shading/classic.hpp"
#include "kernel/shading/guides.hpp"
#include "kernel/shading/physical.hpp"

namespace raytrace::RAYTRACE_ISA {
namespace {

void shade(Tracer& tracer, Integrator integrator, Span<PathPacket> wave, Probe* probes) {
  if (integrator == Integrator::recursive) return shade_physical<false>(tracer, wave, probes);
  if (integrator == Integrator::path) return shade_physical<true>(tracer, wave, probes);
  for (int packet = 0; packet < wave.size; ++packet) {
    if (integrator == Integrator::classic) {
      shade_classic(tracer, wave[packet], probes[packet].hit);
    } else {
      shade_guides(tracer, wave[packet], probes[packet].hit);
    }
  }
}

/// Follows every path of `slots` samples to its end. Returns false if it was told to stop.
RAYTRACE_OUTLINE bool trace_slots(Tracer& tracer, const Batch& batch, CameraPaths& camera_paths, int slots) {
  constexpr int steps_between_checks = 4;

  PathPacket wave[wave_packets];
  Probe probes[wave_packets];
  for (int steps = 1; camera_paths.started() < slots || tracer.waiting.size() > 0; ++steps) {
    int size = 0;
    // New paths start only while those that wait cannot fill a wave.
    if (camera_paths.started() < slots && tracer.waiting.size() < wave_rays) {
      for (; size < wave_packets && camera_paths.started() < slots; ++size) {
        ::new (&wave[size].path) Path(camera_paths.next());
        wave[size].active = wave[size].path.slot < slots;
        start_in_media(tracer.scene, wave[size].path, wave[size].media, wave[size].active);
      }
    } else {
      for (; size < wave_packets && tracer.waiting.size() > 0; ++size) {
        wave[size].active = tracer.waiting.pop(wave[size].path, wave[size].media);
      }
    }
    for (int packet = 0; packet < size; ++packet) {
      probes[packet].start(wave[packet].path.ray, endless, wave[packet].active);
      tracer.rays += count(wave[packet].active);
    }
    intersect<Find::nearest>(tracer.scene.geometry, {probes, size});
    shade(tracer, batch.integrator, {wave, size}, probes);
    if (steps == steps_between_checks) {
      if (batch.should_stop(batch.context)) return false;
      steps = 0;
    }
  }
  return true;
}

constexpr std::size_t accumulator_floats = std::size_t{Accumulator::stride} * channel_count;

constexpr std::size_t sorting_floats = SegmentStack::floats_needed(1);

std::size_t scratch_size(const SceneData& scene) {
  return sorting_floats + accumulator_floats + PathStack::floats_needed(PathStack::waves_for(scene.depth));
}

BatchResult trace(const SceneData& scene, const Batch& batch) {
  Tracer tracer{scene,
                {batch.scratch + sorting_floats, batch},
                {batch.scratch + sorting_floats + accumulator_floats, PathStack::waves_for(scene.depth)},
                {batch.scratch, 1}};
  CameraPaths camera_paths(scene.camera, batch);
  const int at_once = Accumulator::most_slots / batch.samples;
  for (int done = 0; done < batch.pixel_count; done += at_once) {
    const int pixels = batch.pixel_count - done < at_once ? batch.pixel_count - done : at_once;
    tracer.accumulator.clear(pixels * batch.samples);
    camera_paths.start(batch.pixels + done);
    if (!trace_slots(tracer, batch, camera_paths, pixels * batch.samples)) return {false, tracer.rays};
    for (int channel = 0; channel < channel_count; ++channel) {
      if (batch.means[channel] == nullptr) continue;
      tracer.accumulator.average(channel, pixels * batch.groups, batch.samples / batch.groups,
                                 batch.means[channel] + done * batch.groups);
    }
  }
  return {true, tracer.rays};
}

}  // namespace

extern const Kernel entry;
const Kernel entry{RAYTRACE_ISA_NAME, tree_width, scratch_size, trace, find_camera_media};

}  // namespace raytrace::RAYTRACE_ISA
