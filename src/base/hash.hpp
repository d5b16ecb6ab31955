#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <string_view>
#include <type_traits>

namespace raytrace {

/// A running XXH3. It guards against accidents, not against forgery.
class Hash {
 public:
  Hash();
  ~Hash();

  void add_bytes(std::span<const char> bytes);

  /// With its length, so that neighbours cannot trade letters.
  void add_text(std::string_view text) {
    add(text.size());
    add_bytes(text);
  }

  template <class... Numbers>
  void add(Numbers... numbers) {
    static_assert((std::is_scalar_v<Numbers> && ...));
    (add_bytes({reinterpret_cast<const char*>(&numbers), sizeof numbers}), ...);
  }

  std::uint64_t value() const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace raytrace
