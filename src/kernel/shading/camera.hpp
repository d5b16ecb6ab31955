#pragma once

#include <new>

#include "kernel/data/batch.hpp"
#include "start_media.hpp"
#include "tracer.hpp"

namespace raytrace::RAYTRACE_ISA {

/// Each pixel has `batch.samples` slots in a row, so a packet covers as few pixels as it can.
class CameraPaths {
 public:
  RAYTRACE_INLINE CameraPaths(const SceneData& scene, const Batch& batch)
      : scene_(scene), camera_(scene.camera), batch_(batch), seed_(hash(Int(batch.seed) + 0x51ED270B)) {
    for (int slot = 0; slot < batch.samples + lane_count; slot += lane_count) {
      const Int slots = lane_index() + slot;
      const Int pixel = to_int((to_float(slots) + 0.5F) / to_float(batch.samples));
      const Int index = slots - pixel * batch.samples + batch.first_sample;
      const Int reversed_index = reverse_bits(index);
      const PointBits point = sobol(reversed_index, seed_);
      store(pixel, pixel_steps_ + slot);
      store(reversed_index, reversed_indices_ + slot);
      store(point.x, x_bits_ + slot);
      store(point.y, y_bits_ + slot);
    }
  }

  RAYTRACE_INLINE void start(const std::int32_t* pixels, int count) {
    pixels_ = pixels;
    slots_ = count * batch_.samples;
    slot_ = 0;
    sample_ = 0;
  }

  RAYTRACE_INLINE bool has_more() const { return slot_ < slots_; }

  RAYTRACE_INLINE void start_next(PathPacket& paths) {
    Path& path = *::new (&paths.path) Path(next());
    paths.active = path.slot < slots_;
    start_in_media(
        scene_, path.ray.origin, [&](int slot) { return Int(camera_.media[slot]); }, paths.media,
        paths.active);
    // Rays that start ahead of the eye have come this far through the medium.
    if (scene_.materials.extinctions.size > 0)
      path.weight = transmittance(scene_.materials, paths.media, camera_.start_depth, paths.active);
  }

 private:
  RAYTRACE_INLINE Path next() {
    const Int slot = lane_index() + slot_;
    const Int place = permute(load(pixels_), load(pixel_steps_ + sample_));
    const Sampler sampler{hash(place ^ seed_), load(reversed_indices_ + sample_)};
    // All pixels share one scrambled sequence, and each flips its bits in a way of its own.
    const Point2 inside = batch_.centered
                              ? Point2{0.5F, 0.5F}
                              : Point2{unit_float(load(x_bits_ + sample_) ^ sampler.seed),
                                       unit_float(load(y_bits_ + sample_) ^ (sampler.seed << 16))};
    const int passed = pixel_steps_[sample_ + lane_count];
    pixels_ += passed;
    sample_ += lane_count - passed * batch_.samples;
    slot_ += lane_count;

    const Float x = to_float(place & 0xFFFF) - camera_.half_width + inside.x;
    const Float y = to_float(place >> 16) - camera_.half_height + inside.y;
    Vec start = mul_add(splat(camera_.start_x), x, splat(camera_.start_y) * y);
    Vec heading =
        mul_add(splat(camera_.heading_x), x, mul_add(splat(camera_.heading_y), y, splat(camera_.forward)));
    if (camera_.has_lens && !batch_.centered) {
      const Point2 on_lens = in_disk(sampler.pair(Purpose::lens, 0));
      const Vec offset = mul_add(splat(camera_.lens_x), on_lens.x, splat(camera_.lens_y) * on_lens.y);
      start = mul_add(offset, 1 - camera_.start_depth / camera_.focus, start);
      heading = neg_mul_add(offset, 1 / camera_.focus, heading);
    }
    return {.ray = {start, normalize(heading)},
            .weight = grey(1),
            .pdf = delta_pdf,

            .travel = 0,
            .sampler = sampler,
            .history = {0, 0},
            .slot = slot,
            .cone = {camera_.footprint, camera_.spread}};
  }

  const SceneData& scene_;
  const CameraData& camera_;
  const Batch& batch_;
  Int seed_;
  const std::int32_t* pixels_ = nullptr;
  int slots_ = 0;
  int slot_ = 0;
  int sample_ = 0;  ///< of the next slot, within its pixel

  // For the slots of one pixel, and of as many more as a packet can reach into:
  static constexpr int table_size = max_batch_samples + 2 * lane_count;
  std::int32_t pixel_steps_[table_size];
  std::int32_t reversed_indices_[table_size];
  std::int32_t x_bits_[table_size];
  std::int32_t y_bits_[table_size];
};

}  // namespace raytrace::RAYTRACE_ISA
