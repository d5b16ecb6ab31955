// All the bricks that the camera sees or photons reach.
#pragma once

#include <unordered_map>

#include "brick.hpp"
#include "compile/tables/storage.hpp"

namespace raytrace {

class Bricks {
 public:
  /// They take at most about 500 MB.
  static constexpr std::size_t most_bricks = 1 << 20;
  static constexpr std::size_t most_texels = 1 << 23;

  /// Notes a survey's deposits, each of whose paths stands for that many pixels. A texel is to be at most
  /// `texel_pixels` wide.
  void see(const DepositList& list, float pixels, float texel_pixels);

  /// How much a pilot photon's deposit would add to the picture's variance.
  double variance_from(const Deposit& deposit);

  /// Makes texels larger, if those of the bricks that pilot photons reached would not fit.
  void fit_memory();

  /// Whether the survey found anything for photons to light.
  bool any_seen() const;

  /// `half` is 1 or -1, for each of two equal and independent sets of photons.
  void add(std::span<const DepositList> lists, float half);

  /// Works out each brick's light from `passes` times the scene's photons. Returns about how far off that is
  /// in sRGB, where it is off, for a picture that is shown with this gain.
  double estimate(int passes, float gain, double picture_pixels);

  /// The tables of the latest estimate.
  void fill(kernel::PhotonMap& map, Storage& storage) const;

 private:
  /// Each is one thread's at a time, so sums need no locks and keep their order.
  struct Shelf {
    std::unordered_map<std::uint64_t, Brick> bricks;
    std::size_t spare_texels = most_texels / shelf_count;
    std::vector<std::pair<std::uint64_t, Brick::Estimate>> estimates;

    /// Most photons land in few bricks, and this finds those sooner than the map does.
    std::vector<std::pair<std::uint64_t, Brick*>> recent{1024};

    /// Null if the shelf is full.
    Brick* find(const Deposit& deposit);
  };

  static constexpr std::size_t shelf_count = 16;
  static std::size_t shelf_of(std::uint32_t hash) { return hash >> 28; }

  std::array<Shelf, shelf_count> shelves_;
  int passes_ = 0;
};

}  // namespace raytrace
