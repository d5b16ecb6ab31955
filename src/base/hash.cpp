#include "hash.hpp"

#define XXH_INLINE_ALL
#include <xxhash.h>

namespace raytrace {

struct Hash::State {
  XXH3_state_t xxh3;
};

Hash::Hash() : state_(std::make_unique<State>()) { XXH3_64bits_reset(&state_->xxh3); }
Hash::~Hash() = default;

void Hash::add_bytes(std::span<const char> bytes) {
  XXH3_64bits_update(&state_->xxh3, bytes.data(), bytes.size());
}

std::uint64_t Hash::value() const { return XXH3_64bits_digest(&state_->xxh3); }

}  // namespace raytrace
