#include "snapshot.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <cstring>
#include <vector>

#include "base/hash.hpp"
#include "cli/command/options.hpp"
#include "cli/system/output_file.hpp"
#include "raytrace/base/error.hpp"

namespace raytrace::cli {
namespace {

using Magic = std::array<char, 12>;

constexpr Magic magic{'r', 'a', 'y', 't', 'r', 'a', 'c', 'e', 'f', 'i', 'l', 'm'};
/// Raise it when the layout, the tiles or their sharing among shards changes, and go on reading the earlier
/// versions: tests/cli/stored holds files of each.
constexpr std::uint32_t format_version = 2;
/// Version 1 lacks the packed ones, and kept the other two only if it had a `--noise` to reach.
constexpr ChannelSet statistics =
    (1ULL << static_cast<int>(Channel::overlay)) - (1ULL << static_cast<int>(Channel::samples));
constexpr std::size_t piece_bytes = std::size_t{1} << 18;

struct Header {
  Magic magic;
  std::uint32_t version;
  std::uint64_t fingerprint;
  std::uint64_t channels;
  double seconds;
  std::int32_t width, height, shard, shard_count;
  float exposure;
  std::uint8_t tone_map, alpha, denoise, backdrop;
  std::uint64_t kind;
};
static_assert(sizeof(Header) == 72 && sizeof(TileState) == 8 && std::endian::native == std::endian::little);

template <class T>
std::span<const char> bytes_of(const T& value) {
  return {reinterpret_cast<const char*>(&value), sizeof value};
}

/// Calls `visit(index, tile)` for each of the shard's tiles.
template <class Visit>
void for_each_tile(const SnapshotLabel& label, int width, int height, const Visit& visit) {
  const auto tiles = tiles_of(width, height);
  for (std::size_t index = 0; index < tiles.size(); ++index) {
    if (shard_of(index, label.shard_count) == label.shard) visit(index, tiles[index]);
  }
}

/// Calls `visit(channel, row)` for each row of the tile in each of the film's channels.
template <class AnyFilm, class Visit>
void for_each_row(AnyFilm& film, const Rectangle& tile, const Visit& visit) {
  for (int channel = 0; channel < channel_count; ++channel) {
    const auto plane = film.plane(static_cast<Channel>(channel));
    if (plane.empty()) continue;
    for (std::size_t y = tile.y; y < static_cast<std::size_t>(tile.y) + tile.height; ++y)
      visit(channel, plane.subspan(y * film.width() + tile.x, tile.width));
  }
}

bool starts_with_magic(Input& input) {
  return input.peek(magic.size()) == std::string_view(magic.data(), magic.size());
}

bool is_in_range(const Header& header) {
  const auto is_side = [](int side) { return side >= 1 && side <= ImageSettings::max_side; };
  constexpr std::uint64_t colour = 0b111;
  return header.version >= 1 && std::isfinite(header.seconds) && header.seconds >= 0 &&
         is_side(header.width) && is_side(header.height) &&
         std::int64_t{header.width} * header.height <= ImageSettings::max_pixels && header.shard >= 0 &&
         header.shard < header.shard_count && header.shard_count <= static_cast<int>(max_images) &&
         header.channels >> channel_count == 0 && (header.channels & colour) == colour &&
         header.tone_map < tone_map_names.size() && std::abs(header.exposure) <= max_exposure &&
         header.seconds >= 0 && header.seconds < 1e12 &&
         header.kind <= static_cast<std::uint64_t>(SnapshotLabel::Kind::part);
}

Header header_for(const SnapshotLabel& label, const Film& film) {
  return {.magic = magic,
          .version = format_version,
          .fingerprint = label.fingerprint,
          .channels = film.channels().to_ullong(),
          .seconds = label.seconds,
          .width = film.width(),
          .height = film.height(),
          .shard = label.shard,
          .shard_count = label.shard_count,
          .exposure = label.finish.exposure,
          .tone_map = static_cast<std::uint8_t>(label.finish.tone_map),
          .alpha = label.finish.alpha,
          .denoise = label.finish.denoise,
          .backdrop = film.background_is_backdrop,
          .kind = static_cast<std::uint64_t>(label.kind)};
}

SnapshotLabel label_of(const Header& header) {
  return {.kind = static_cast<SnapshotLabel::Kind>(header.kind),
          .fingerprint = header.fingerprint,
          .shard = header.shard,
          .shard_count = header.shard_count,
          .seconds = header.seconds,
          .finish = {header.exposure, static_cast<ToneMap>(header.tone_map), header.alpha != 0,
                     header.denoise != 0}};
}

template <class File>
void write_to(File& file, const SnapshotLabel& label, const Film& film, std::span<const TileState> tiles) {
  const Header header = header_for(label, film);
  Hash checksum;
  std::vector<char> piece;
  const auto append = [&](const void* first, std::size_t bytes) {
    piece.insert(piece.end(), static_cast<const char*>(first), static_cast<const char*>(first) + bytes);
  };
  const auto flush = [&] {
    checksum.add_bytes(piece);
    file.write(piece);
    piece.clear();
  };
  append(&header, sizeof header);
  for_each_tile(label, film.width(), film.height(), [&](std::size_t index, const Rectangle& tile) {
    append(&tiles[index], sizeof(TileState));
    for_each_row(film, tile, [&](int /*channel*/, auto row) { append(row.data(), row.size_bytes()); });
    if (piece.size() >= piece_bytes) flush();
  });
  flush();
  file.write(bytes_of(checksum.value()));
}

}  // namespace

void write_snapshot(const SnapshotLabel& label, Render& render, const Destination& destination) {
  if (destination.is_stream()) {
    Descriptor stream = open_stream(destination);
    return write_to(stream, label, render.film(), render.tile_states());
  }
  OutputFile file(destination);
  write_to(file, label, render.film(), render.tile_states());
  file.commit(Effort::great);
}

bool is_snapshot(const std::filesystem::path& path) {
  Input input(path);
  return starts_with_magic(input);
}

Snapshot::Snapshot(const std::filesystem::path& path) : input_(path) {
  const auto require = [&](bool condition, std::string_view problem) {
    if (!condition) throw Error(fmt::format("'{}' {}", path.string(), problem));
  };
  require(starts_with_magic(input_), "is not a part that --shard wrote");
  Header header{};
  const std::string_view start = input_.peek(sizeof header);
  require(start.size() == sizeof header, "is cut off");
  std::memcpy(&header, start.data(), sizeof header);
  require(header.version <= format_version, "comes from a later release of raytrace");
  require(is_in_range(header), "is damaged");

  label_ = label_of(header);
  width_ = header.width;
  height_ = header.height;
  channels_ = header.channels;
  backdrop_ = header.backdrop != 0;

  std::size_t length = sizeof header;
  for_each_tile(label_, width_, height_, [&](std::size_t /*index*/, const Rectangle& tile) {
    length += sizeof(TileState) + channels_.count() * tile.width * tile.height * sizeof(float);
  });
  const std::string_view whole = input_.take(length + sizeof(std::uint64_t) + 1);
  require(whole.size() >= length + sizeof(std::uint64_t), "is cut off");
  Hash checksum;
  checksum.add_bytes(whole.substr(0, length));
  require(std::ranges::equal(whole.substr(length), bytes_of(checksum.value())), "is damaged");
  body_ = whole.substr(sizeof header);
}

Film Snapshot::blank_film() const {
  Film film(width_, height_, channels_);
  film.background_is_backdrop = backdrop_;
  film.exposure = label_.finish.exposure;
  return film;
}

bool Snapshot::fits(const Film& film) const {
  return film.width() == width_ && film.height() == height_ && (channels_ & ~film.channels()).none() &&
         (film.channels() & ~channels_ & ~statistics).none();
}

void Snapshot::copy_to(Film& film, std::span<TileState> tiles) const {
  const char* next = body_.data();
  const auto take = [&](void* place, std::size_t bytes) {
    std::memcpy(place, next, bytes);
    next += bytes;
  };
  for_each_tile(label_, width_, height_, [&](std::size_t index, const Rectangle& tile) {
    TileState state;
    take(&state, sizeof state);
    if (!tiles.empty()) tiles[index] = state;
    for_each_row(film, tile, [&](int channel, std::span<float> row) {
      if (channels_[channel]) return take(row.data(), row.size_bytes());
      std::ranges::fill(
          row, channel == static_cast<int>(Channel::samples) ? static_cast<float>(state.samples) : 0);
    });
  });
}

void Snapshot::widen(Film& film) const {
  const ChannelSet missing = channels_ & ~film.channels() & statistics;
  if (missing.none() || (film.channels() | missing) != channels_ || film.width() != width_ ||
      film.height() != height_)
    return;
  Film wider = blank_film();
  for (int i = 0; i < channel_count; ++i) {
    const auto channel = static_cast<Channel>(i);
    if (missing[i]) std::ranges::fill(wider.plane(channel), 0.0F);
    std::ranges::copy(film.plane(channel), wider.plane(channel).begin());
  }
  film = std::move(wider);
}

}  // namespace raytrace::cli
