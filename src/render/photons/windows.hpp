// Steering photons toward what the camera sees. Each source's emission is cut into square windows: of a cube
// around its lamps, or of a plane across a distant light. Pilot photons score them, and those that matter are
// cut again (after Grittmann et al. 2018).
#pragma once

#include "bricks.hpp"
#include "compile/compile.hpp"

namespace raytrace {

class Windows {
 public:
  Windows(const CompiledScene& scene, std::uint32_t seed);

  /// Cuts until no window has much more than one part in `wanted` of the score, or `should_end` says so.
  /// Returns false if the flag stopped it.
  bool steer(PhotonTracer& tracer, Bricks& bricks, std::size_t wanted, const std::atomic<bool>* stop,
             const std::function<bool()>& should_end);

  std::size_t size() const { return windows_.size(); }
  bool carry_light() const { return total_score() > 0; }

  /// One pass of about this many photons, which carry all the light. Each pass goes on with the next points.
  std::vector<kernel::PhotonRun> runs(int pass, double photons) const;

 private:
  struct Window {
    std::int32_t source;
    glm::dvec3 center, u, v;  ///< the last two reach halfway across
    double inherited = 0;     ///< score, since a few pilots may all miss
    std::optional<double> own = {};
    bool is_aimed = false;  ///< at a caster, or at what is in view

    double score() const { return own.value_or(0) + inherited; }
    bool is_dark() const { return own == 0; }
    std::array<Window, 4> quarters() const;
  };
  struct Disc {
    glm::dvec3 center;
    double radius;
  };

  static bool borders_finer_light(const Window& window, std::span<const Window* const> lit);
  void add_cube(std::int32_t source, const PhotonTargets& targets, int depth);
  void add_cut(Window window, std::vector<Disc> discs, int depth);
  kernel::PhotonRun run_of(std::size_t index, double margin, int first, int count) const;
  bool score_new(PhotonTracer& tracer, Bricks& bricks, int pilots, const std::atomic<bool>* stop);
  bool look_again(PhotonTracer& tracer, Bricks& bricks, const std::atomic<bool>* stop,
                  const std::function<bool()>& should_end);
  double total_score() const;

  std::vector<Window> windows_;
  std::uint32_t seed_;
};

}  // namespace raytrace
