// Running the kernel's surveys and photons on all threads.
#pragma once

#include <tbb/enumerable_thread_specific.h>

#include <array>
#include <atomic>
#include <bit>
#include <functional>
#include <span>

#include "kernel/kernel.hpp"
#include "raytrace/base/big_vector.hpp"

namespace raytrace {

using Deposit = kernel::DepositRow<float>;

/// What one batch left.
class DepositList {
 public:
  explicit DepositList(std::size_t capacity)
      : cells_(capacity * kernel::column_count<kernel::DepositRow>), room_{cells_.data(), capacity, 0} {}

  kernel::Deposits& room() { return room_; }
  std::size_t size() const { return room_.size; }
  std::uint32_t hash(std::size_t row) const { return std::bit_cast<std::uint32_t>(cells_[row]); }

  Deposit operator[](std::size_t row) const {
    std::array<float, kernel::column_count<kernel::DepositRow>> columns;
    for (std::size_t column = 0; column < columns.size(); ++column)
      columns[column] = cells_[column * room_.stride + row];
    return std::bit_cast<Deposit>(columns);
  }

  std::size_t first_photon = 0;   ///< the number of the batch's first, among all of its runs'
  std::vector<float> brightness;  ///< of a survey's paths by their slots, without caustics

 private:
  BigVector<float> cells_;
  kernel::Deposits room_;
};

/// Batches are traced some at a time, and `take` gets their deposits in an order that no thread changes.
class PhotonTracer {
 public:
  using Take = std::function<void(std::span<const DepositList>)>;

  PhotonTracer(const kernel::Kernel& kernel, const kernel::SceneData& scene, std::uint32_t seed)
      : kernel_(kernel), scene_(scene), seed_(seed) {}

  /// Each returns false if the flag, which may be null, stopped it.
  bool survey(std::span<const std::int32_t> pixels, int samples, const std::atomic<bool>* stop,
              const Take& take);
  bool trace(std::span<const kernel::PhotonRun> runs, const std::atomic<bool>* stop, const Take& take);

  std::uint64_t rays() const { return rays_; }

 private:
  std::vector<float> brightness_of(kernel::Batch batch);
  void fill(DepositList& list, kernel::Batch batch, const std::atomic<bool>* stop);
  bool run(std::span<const kernel::Batch> batches, const std::atomic<bool>* stop, const Take& take);

  const kernel::Kernel& kernel_;
  const kernel::SceneData& scene_;
  std::uint32_t seed_;
  std::vector<DepositList> lists_;
  tbb::enumerable_thread_specific<BigVector<float>> scratches_;
  std::atomic<std::uint64_t> rays_ = 0;
};

}  // namespace raytrace
