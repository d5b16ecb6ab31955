// The kernel's entry. This file is compiled once for each instruction set.
#include "kernel.hpp"

#include "kernel/shading/camera.hpp"
#include "kernel/shading/classic.hpp"
#include "kernel/shading/guides.hpp"
#include "kernel/shading/lookout.hpp"
#include "kernel/shading/photons.hpp"
#include "kernel/shading/physical.hpp"
#include "kernel/shading/survey.hpp"

namespace raytrace::RAYTRACE_ISA {
namespace {

void shade(Tracer& tracer, Integrator integrator, Span<PathPacket> wave, Probe* probes,
           const PhotonPowers& powers) {
  const auto each = [&](auto shade_packet) {
    for (int packet = 0; packet < wave.size; ++packet) shade_packet(tracer, wave[packet], probes[packet].hit);
  };
  switch (integrator) {
    case Integrator::recursive: return shade_physical<Walk::recursive>(tracer, wave, probes);
    case Integrator::path: return shade_physical<Walk::path>(tracer, wave, probes);
    case Integrator::classic: return each(shade_classic);
    case Integrator::guides: return each(shade_guides);
    case Integrator::lookout: return each(shade_lookout);
    case Integrator::survey: return each(shade_survey);
    case Integrator::photons:
      return each(
          [&](Tracer& same, PathPacket& paths, Hit& hit) { shade_photons(same, paths, hit, powers); });
  }
}

RAYTRACE_OUTLINE void pass_cutouts(const SceneData& scene, Span<PathPacket> wave, Probe* probes) {
  for (int packet = 0; packet < wave.size; ++packet) {
    Path& path = wave[packet].path;
    Passage passage{path.history.layers_passed(),
                    path.sampler.pair(Purpose::opacity, path.history.steps()).x};
    probes[packet].hit = past_cutouts(scene, path.ray, probes[packet].hit, endless, wave[packet].media,
                                      passage, wave[packet].active);
    path.history = path.history.with_layers_passed(passage.layers_passed);
  }
}

/// Follows every path that the source starts to its end. Returns false if it was told to stop.
template <class Source>
RAYTRACE_OUTLINE bool trace_all(Tracer& tracer, const Batch& batch, Source& source,
                                const PhotonPowers& powers) {
  constexpr int steps_between_checks = 4;

  PathPacket wave[wave_packets];
  Probe probes[wave_packets];
  for (int steps = 1; source.has_more() || tracer.waiting.size() > 0; ++steps) {
    int size = 0;
    // New paths start only while those that wait cannot fill a wave.
    if (source.has_more() && tracer.waiting.size() < wave_rays) {
      for (; size < wave_packets && source.has_more(); ++size) source.start_next(wave[size]);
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
    if (tracer.scene.materials.opacities.size > 0) [[unlikely]]
      pass_cutouts(tracer.scene, {wave, size}, probes);
    shade(tracer, batch.integrator, {wave, size}, probes, powers);
    if (steps == steps_between_checks) {
      if (batch.should_stop(batch.context)) return false;
      steps = 0;
    }
  }
  return true;
}

constexpr std::size_t accumulator_floats = std::size_t{Accumulator::stride} * output_count;

constexpr std::size_t sorting_floats = SegmentStack::floats_needed(1);

std::size_t scratch_size(const SceneData& scene) {
  return sorting_floats + accumulator_floats + PathStack::floats_needed(PathStack::waves_for(scene.depth));
}

BatchResult trace(const SceneData& scene, const Batch& batch) {
  Tracer tracer{
      scene,
      {batch.scratch + sorting_floats, batch},
      {scene, batch.scratch + sorting_floats + accumulator_floats, PathStack::waves_for(scene.depth)},
      {scene, batch.scratch, 1},
      batch.deposits};
  PhotonPowers powers;
  if (batch.integrator == Integrator::photons) {
    PhotonPaths photons(scene, batch.runs, powers);
    const bool complete = trace_all(tracer, batch, photons, powers);
    return {complete, tracer.rays};
  }
  CameraPaths camera_paths(scene, batch);
  Lessons* const lessons = scene.learned.lessons;
  const int at_once = Accumulator::most_slots / batch.samples;
  for (int done = 0; done < batch.pixel_count; done += at_once) {
    const int pixels = batch.pixel_count - done < at_once ? batch.pixel_count - done : at_once;
    tracer.accumulator.clear(lessons != nullptr ? Accumulator::most_slots : pixels * batch.samples);
    camera_paths.start(batch.pixels + done, pixels);
    if (!trace_all(tracer, batch, camera_paths, powers)) return {false, tracer.rays};
    if (lessons != nullptr) tracer.accumulator.credit(*lessons);
    for (int channel = 0; channel < output_count; ++channel) {
      if (batch.means[channel] == nullptr) continue;
      tracer.accumulator.average(channel, pixels * batch.groups, batch.samples / batch.groups,
                                 batch.means[channel] + done * batch.groups);
    }
  }
  return {true, tracer.rays};
}

}  // namespace

extern const FilmKernel film_entry;
extern const Kernel entry;
const Kernel entry{RAYTRACE_ISA_NAME,     tree_width, scratch_size, trace, find_media,
                   measure_facet_albedos, film_entry};

}  // namespace raytrace::RAYTRACE_ISA
