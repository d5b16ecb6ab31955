// The sky, and the chances by which its map is sampled.
#include <bit>
#include <glm/gtc/constants.hpp>
#include <glm/trigonometric.hpp>
#include <numeric>

#include "compile/tables/pixels.hpp"
#include "lights.hpp"

namespace raytrace {
namespace {

/// Turns the weights after the first value into sums that rise from 0 to 1. Returns their total.
float accumulate(std::span<float> sums) {
  const double total = std::accumulate(sums.begin() + 1, sums.end(), 0.0);
  double sum = 0;
  sums[0] = 0;
  for (std::size_t i = 1; i < sums.size(); ++i) {
    sum += total > 0 ? sums[i] / total : 1.0 / static_cast<double>(sums.size() - 1);
    sums[i] = static_cast<float>(sum);
  }
  sums.back() = 1;
  return static_cast<float>(total);
}

kernel::SkyMap compile_map(const Bitmap& bitmap, Storage& storage) {
  const LinearPixels pixels(bitmap, true);
  const glm::ivec2 size(bitmap.width, bitmap.height);
  const std::size_t area = static_cast<std::size_t>(size.x) * size.y;
  float* planes = storage.keep(BigVector<float>(3 * area));
  for_each_pixel(size.x, size.y, [&](std::size_t x, std::size_t y) {
    const Color color = pixels.at(x, y);
    for (int i = 0; i < 3; ++i) planes[i * area + y * size.x + x] = color[i];
  });

  // Blending spreads a pixel's light halfway into its neighbours, so each cell counts those too.
  const auto brightness = [&](std::int64_t x, std::int64_t y) {
    float sum = 0;
    for (const std::int64_t row :
         {std::max<std::int64_t>(y - 1, 0), y, y, y, std::min<std::int64_t>(y + 1, size.y - 1)}) {
      for (const std::int64_t column : {x > 0 ? x - 1 : size.x - 1, x, x, x, x + 1 < size.x ? x + 1 : 0}) {
        const std::size_t at = row * size.x + column;
        sum += planes[at] + planes[area + at] + planes[2 * area + at];
      }
    }
    return sum;
  };
  const glm::ivec2 grid(std::min(std::bit_ceil<unsigned>(size.x), 1024U),
                        std::min(std::bit_ceil<unsigned>(size.y), 512U));
  const std::size_t stride = grid.x + 1;
  float* columns = storage.keep(BigVector<float>(stride * grid.y));
  for_each_pixel(grid.x, grid.y, [&](std::size_t x, std::size_t y) {
    columns[y * stride + x + 1] = mean_under({x, y}, grid, size, brightness);
  });
  std::vector<float> rows(grid.y + 1);
  for (int y = 0; y < grid.y; ++y) {
    rows[y + 1] =
        accumulate({columns + y * stride, stride}) * std::sin(glm::pi<float>() * (y + 0.5F) / grid.y);
  }
  accumulate(rows);
  return {{planes, planes + area, planes + 2 * area},
          size.x,
          size.y,
          0,
          grid.x,
          grid.y,
          storage.keep(std::move(rows)),
          columns};
}

/// A map's sun and lamps are what is many times as bright as its mean.
struct Glare {
  float ceiling;
  glm::dvec3 heading;  ///< in the map's own axes
  bool matters;
};

Glare glare_of(const kernel::SkyMap& map) {
  constexpr double contrast = 8;
  constexpr double pi = glm::pi<double>();
  const auto for_each_texel = [&](const auto& visit) {
    for (int y = 0; y < map.height; ++y) {
      const double polar = pi * (y + 0.5) / map.height;
      const double girth = std::sin(polar);
      for (std::size_t x = 0, at = static_cast<std::size_t>(y) * map.width;
           x < static_cast<std::size_t>(map.width); ++x, ++at)
        visit(std::max({map.planes[0][at], map.planes[1][at], map.planes[2][at]}), girth, polar, x);
    }
  };
  double total = 0;
  for_each_texel(
      [&](float radiance, double girth, double /*polar*/, std::size_t /*x*/) { total += radiance * girth; });
  const double ceiling = contrast * total / (2 / pi * map.width * map.height);
  double excess = 0;
  glm::dvec3 heading(0, 1e-30, 0);
  for_each_texel([&](float radiance, double girth, double polar, std::size_t x) {
    if (radiance <= ceiling) return;
    const double around = 2 * pi * (static_cast<double>(x) + 0.5) / map.width;
    excess += (radiance - ceiling) * girth;
    heading += glm::dvec3(-std::sin(around) * girth, std::cos(polar), std::cos(around) * girth) *
               ((radiance - ceiling) * girth);
  });
  return {static_cast<float>(ceiling), glm::normalize(heading), excess > total / 50};
}

}  // namespace

CompiledSky compile_sky(const Scene& scene, const TableStore& store) {
  const Sky sky = scene.sky.value_or(Sky{});
  CompiledSky compiled;
  kernel::SkyData& data = compiled.data;
  data.shines = sky.zenith + sky.horizon + sky.nadir != Color(0);
  data.graded = sky.zenith != sky.horizon || sky.nadir != sky.horizon;
  data.up = stored(sky.up);
  data.zenith = stored(sky.zenith);
  data.horizon = stored(sky.horizon);
  data.nadir = stored(sky.nadir);
  if (sky.map) {
    data.map = store.reuse([&](CacheKey& key) { key.add_source(sky.map); },
                           [&](const TableStore& own) { return compile_map(*sky.map, own.storage); });
    data.map.turn = static_cast<float>(glm::fract(sky.rotation / 360));
  }
  if (sky.map && scene.image.shading == Shading::path) {
    const Glare glare = store.reuse([&](CacheKey& key) { key.add_source(sky.map); },
                                    [&](const TableStore& /*own*/) { return glare_of(data.map); });
    const double turn = glm::radians(sky.rotation);
    const glm::dvec3& own = glare.heading;
    if (glare.matters) {
      compiled.glare = glm::vec3(own.x * std::cos(turn) + own.z * std::sin(turn), own.y,
                                 own.z * std::cos(turn) - own.x * std::sin(turn));
      data.ceiling = glare.ceiling * std::max({sky.horizon.r, sky.horizon.g, sky.horizon.b});
    }
  }
  data.is_studio = sky.studio_heading.has_value();
  data.heading = stored(sky.studio_heading.value_or(glm::dvec3(0)));
  data.has_backdrop = scene.backdrop.has_value();
  data.backdrop = stored(scene.backdrop.value_or(Color(0)));
  return compiled;
}

}  // namespace raytrace
