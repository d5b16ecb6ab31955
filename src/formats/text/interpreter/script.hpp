#pragma once

#include <cstddef>
#include <deque>
#include <optional>
#include <string>

#include "formats/input/input.hpp"
#include "formats/text/state/builder.hpp"

namespace raytrace::language {

/// The lines of one scene file. It keeps only a few blocks of them, and those that an open loop will need.
class Script {
 public:
  struct Place {
    std::size_t block = 0;  ///< 0 is before the first
    Lines rest;
  };

  explicit Script(Input& input) : input_(&input), name_(input.name()) {}
  /// Of a macro, which must outlive it.
  Script(const std::string& name, const Lines& lines) : name_(name), place_{0, lines} {}

  /// Null for a macro.
  const Input* input() const { return input_; }
  const std::string& name() const { return name_; }

  /// The line stays valid until the next call, or while it is held.
  std::optional<Line> next() {
    if (place_.rest.count == 0 && !next_block()) return std::nullopt;
    return place_.rest.pop();
  }

  /// Keeps all from here on, until the matching `release`, so that `go_back` can return.
  Place hold() {
    ++holds_;
    return place_;
  }
  void release() { --holds_; }
  void go_back(const Place& place) { place_ = place; }

  bool can_read_ahead() const {
    return input_ != nullptr && place_.rest.count == 0 && holds_ == 0 && place_.block == last_block();
  }
  /// Reads shapes on all threads, up to the first line that is anything else, needs variables or is wrong.
  /// The scene comes out just as if `next` had given the lines one by one.
  void read_shapes_ahead(Builder& builder);

 private:
  struct Block {
    std::string text;
    Lines lines;
  };

  std::size_t last_block() const { return dropped_ + blocks_.size(); }
  bool next_block();
  void store(Lines lines);

  Input* input_ = nullptr;
  const std::string& name_;
  std::deque<Block> blocks_;
  std::size_t dropped_ = 0;
  std::size_t holds_ = 0;
  Place place_;
};

}  // namespace raytrace::language
