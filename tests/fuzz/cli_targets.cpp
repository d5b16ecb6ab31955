#include <optional>
#include <vector>

#include "base/hash.hpp"
#include "cli/command/option_values.hpp"
#include "cli/saving/snapshot.hpp"
#include "promises.hpp"
#include "raytrace/base/error.hpp"
#include "sandbox.hpp"
#include "targets.hpp"

namespace raytrace::fuzz {
namespace {

template <class Read>
auto unless_refused(const Read& read, std::string_view text) -> std::optional<decltype(read(text))> {
  try {
    return read(text);
  } catch (const Error&) {
    return std::nullopt;
  }
}

}  // namespace

void snapshot(std::string_view bytes) {
  Hash hash;
  hash.add_bytes(bytes);
  const std::uint64_t checksum = hash.value();
  const cli::Snapshot saved(sandbox().write(
      "part", std::string(bytes).append(reinterpret_cast<const char*>(&checksum), sizeof checksum)));
  require(saved.label().seconds >= 0 && saved.label().seconds < 1e12, "the time spent is a time");
  if (saved.label().shard_count > 16) return;  // a small part may rightly belong to a huge film
  Film film = saved.blank_film();
  std::vector<TileState> tiles(tiles_of(film.width(), film.height()).size());
  saved.copy_to(film, tiles);
}

void option_values(std::string_view bytes) {
  if (const auto size = unless_refused(cli::read_size, bytes)) {
    require(size->width > 0 && size->height > 0, "an image has pixels");
  }
  if (const auto frames = unless_refused(cli::read_frames, bytes)) {
    require(frames->first >= 0 && frames->first <= frames->last, "frames run upward");
  }
  unless_refused(cli::read_shard, bytes);
  unless_refused(cli::read_format, bytes);
  unless_refused(cli::read_pass, bytes);
  unless_refused(cli::read_definition, bytes);
  unless_refused([](auto text) { return cli::read_number(text, -1, 1); }, bytes);
  unless_refused([](auto text) { return cli::read_integer(text, 0, std::int64_t{1} << 53); }, bytes);
}

}  // namespace raytrace::fuzz
