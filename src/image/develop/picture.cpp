#include "picture.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <glm/packing.hpp>

#include "base/srgb.hpp"
#include "layers.hpp"
#include "tone_map.hpp"

namespace raytrace {
namespace {

class Compositor {
 public:
  Compositor(const Film& film, const Output& output)
      : film_(film),
        for_display_(!holds_floats(output.format)),
        alpha_(output.alpha),
        gain_(for_display_ ? std::exp2(output.exposure) : 1),
        tone_map_(for_display_ ? output.tone_map : ToneMap::none) {}

  void operator()(int y, Row& row) const {
    start_with_lit(y, row);
    if (film_.has(Channel::lamp_cover)) add_lamps(y, row);
    if (!film_.has(Channel::background_cover)) {
      if (alpha_) std::fill(row.alpha.begin(), row.alpha.end(), 1.0F);
    } else if (alpha_) {
      cut_out_background(y, row);
    } else {
      add_background(y, row);
    }
    if (film_.has(Channel::overlay)) add_overlay(y, row);
  }

 private:
  void read_layer(Channel red, int y, float gain, ColorRow& color) const {
    for (int c = 0; c < 3; ++c) {
      const float* values = row_of(film_, red, y, c);
      for (int x = 0; x < film_.width(); ++x) color[c][x] = values[x] * gain;
    }
  }

  void add_layer(Row& row) const {
    for (int c = 0; c < 3; ++c) {
      for (int x = 0; x < film_.width(); ++x) row.color[c][x] += row.layer[c][x];
    }
  }

  void start_with_lit(int y, Row& row) const {
    read_layer(Channel::red, y, gain_, row.color);
    if (tone_map_ == ToneMap::none) return;
    read_lit_cover(film_, y, row.cover);
    tone_map_layer(tone_map_, row.color, row.cover.data());
  }

  void add_lamps(int y, Row& row) const {
    const float* cover = row_of(film_, Channel::lamp_cover, y);
    // Most rows show no lamp, and this spares them reading three planes.
    int covered = 0;
    for (int x = 0; x < film_.width(); ++x) covered += cover[x] > 0;
    if (covered == 0) return;
    read_layer(Channel::lamp_red, y, gain_, row.layer);
    if (for_display_) tone_map_layer(tone_map_, row.layer, cover);
    add_layer(row);
  }

  void add_background(int y, Row& row) const {
    const float* cover = row_of(film_, Channel::background_cover, y);
    const bool as_it_is = film_.background_is_backdrop;
    read_layer(Channel::background_red, y, as_it_is ? 1 : gain_, row.layer);
    if (!as_it_is && tone_map_ != ToneMap::none) tone_map_layer(tone_map_, row.layer, cover);
    if (film_.has(Channel::catcher_cover)) {
      std::vector<float>& shade = row.cover;
      read_shade(film_, y, shade);
      for (std::vector<float>& values : row.layer) {
        for (int x = 0; x < film_.width(); ++x) values[x] *= 1 - bounded(shade[x] / cover[x], 0, 1);
      }
    }
    add_layer(row);
  }

  void cut_out_background(int y, Row& row) const {
    if (film_.has(Channel::catcher_cover)) {
      read_shade(film_, y, row.alpha);
    } else {
      std::fill(row.alpha.begin(), row.alpha.end(), 0.0F);
    }
    const float* cover = row_of(film_, Channel::background_cover, y);
    for (int x = 0; x < film_.width(); ++x) row.alpha[x] = bounded(1 - cover[x] + row.alpha[x], 0, 1);
    if (!for_display_) return;
    for (std::vector<float>& values : row.color) {
      for (int x = 0; x < film_.width(); ++x) values[x] /= bounded(row.alpha[x], least_cover, 1);
    }
  }

  /// Letters keep their weight only if they are blended as the eye sees them.
  void add_overlay(int y, Row& row) const {
    const float* packed = row_of(film_, Channel::overlay, y);
    for (int x = 0; x < film_.width(); ++x) {
      const glm::vec4 mark = glm::unpackUnorm4x8(std::bit_cast<std::uint32_t>(packed[x]));
      if (mark.a == 0) continue;
      const float under = alpha_ ? row.alpha[x] : 1;
      const float total = mark.a + under * (1 - mark.a);
      for (int c = 0; c < 3; ++c) {
        float& value = row.color[c][x];
        value = for_display_
                    ? srgb_to_linear(std::lerp(linear_to_srgb(bounded(value, 0, 1)), mark[c], mark.a / total))
                    : std::lerp(value, srgb_to_linear(mark[c]), mark.a);
      }
      if (alpha_) row.alpha[x] = total;
    }
  }

  const Film& film_;
  bool for_display_;
  bool alpha_;
  float gain_;
  ToneMap tone_map_;
};

}  // namespace

RowSource picture_rows(const Film& film, const Output& output) {
  return {film.width(), film.height(), output.alpha, true, Compositor(film, output)};
}

}  // namespace raytrace
