#include "deflate.hpp"

#include <isa-l/igzip_lib.h>
#include <tbb/parallel_invoke.h>

#include <algorithm>

#include "base/parallel.hpp"
#include "raytrace/base/big_vector.hpp"
#include "raytrace/base/error.hpp"

namespace raytrace {
namespace {

constexpr std::size_t piece_bytes = std::size_t{96} << 10;

/// Its memory is left unset, so a small image pays only for the pages that it touches.
class Compressor {
 public:
  /// The byte before the piece must belong to the stream too. With no history, ISA-L 2.30 hashes the address
  /// of its own state, and the same data then comes out as different bytes in a few runs of a thousand.
  std::vector<std::uint8_t> compress(std::span<const std::uint8_t> piece, bool is_last) {
    isal_deflate_init(stream_.data());
    isal_zstream& stream = stream_.front();
    stream.level = 1;
    stream.level_buf = work_.data();
    stream.level_buf_size = work_.size();
    stream.next_in = const_cast<std::uint8_t*>(piece.data());
    stream.avail_in = piece.size();
    stream.next_out = out_.data();
    stream.avail_out = out_.size();
    // A full flush ends on a whole byte, where the next piece's blocks can follow.
    stream.flush = is_last ? NO_FLUSH : FULL_FLUSH;
    stream.end_of_stream = is_last;
    if (isal_deflate_set_dict(&stream, stream.next_in - 1, 1) != COMP_OK ||
        isal_deflate(&stream) != COMP_OK || stream.avail_out == 0) {
      throw Error("cannot compress the image");
    }
    return {out_.data(), stream.next_out};
  }

 private:
  BigVector<isal_zstream> stream_ = BigVector<isal_zstream>(1);
  BigVector<std::uint8_t> work_ = BigVector<std::uint8_t>(ISAL_DEF_LVL1_SMALL);
  BigVector<std::uint8_t> out_ = BigVector<std::uint8_t>(2 * piece_bytes);  // noise can grow
};

std::vector<std::uint8_t> checksum_of(std::span<const std::uint8_t> data) {
  const std::uint32_t sum = isal_adler32(1, data.data(), data.size());
  const auto byte = [sum](int shift) { return static_cast<std::uint8_t>(sum >> shift); };
  return {byte(24), byte(16), byte(8), byte(0)};
}

}  // namespace

ZlibStream::ZlibStream(std::span<const std::uint8_t> data) {
  const std::size_t count = std::max<std::size_t>(1, (data.size() - 1 + piece_bytes - 1) / piece_bytes);
  pieces_.resize(count + 2);
  // Deflate with a 32 KiB window, at its fastest; then the first byte in a stored block.
  pieces_.front() = {0x78, 0x01, 0x00, 0x01, 0x00, 0xFE, 0xFF, data.front()};
  const auto compress_pieces = [&](std::size_t first, std::size_t last) {
    Compressor compressor;
    for (std::size_t i = first; i < last; ++i) {
      const auto rest = data.subspan(1 + i * piece_bytes);
      pieces_[i + 1] = compressor.compress(rest.first(std::min(piece_bytes, rest.size())), i + 1 == count);
    }
  };
  tbb::parallel_invoke([&] { pieces_.back() = checksum_of(data); },
                       [&] { in_parallel(count, compress_pieces, 1); });
}

std::size_t ZlibStream::size() const {
  std::size_t bytes = 0;
  for (const auto& piece : pieces_) bytes += piece.size();
  return bytes;
}

void ZlibStream::copy_to(void* place) const {
  auto* next = static_cast<std::uint8_t*>(place);
  for (const auto& piece : pieces_) next = std::copy(piece.begin(), piece.end(), next);
}

}  // namespace raytrace
