#include "script.hpp"

#include <algorithm>
#include <atomic>
#include <memory>

#include "formats/input/blocks.hpp"
#include "formats/text/statements/statements.hpp"

namespace raytrace::language {
namespace {

/// Text pasted from a web page holds no-break spaces. Outside quotes, each becomes two plain ones.
void blank_no_break_spaces(std::string& text, char newline) {
  constexpr std::string_view no_break_space = "\xC2\xA0";
  if (text.find(no_break_space) == std::string::npos) return;
  bool quoted = false;
  for (std::size_t at = 0; at < text.size(); ++at) {
    quoted = text[at] != newline && quoted != (text[at] == '"');
    if (!quoted && std::string_view(text).substr(at).starts_with(no_break_space))
      text[at] = text[at + 1] = ' ';
  }
}

/// Returns the lines from the first one that has to run alone.
Lines read_shapes(Lines lines, const Builder& builder, Batch& batch) {
  batch.spheres.reserve(lines.count);
  Lines rest = lines;
  try {
    for (; lines.count > 0; rest = lines) {
      Statement s(lines.pop().text, nullptr);
      if (!s.next_keyword()) continue;
      ReadShape* read = match_shape(s);
      if (read == nullptr) break;
      read(s, builder, batch);
    }
  } catch (const Fault&) {
    return rest;  // running it alone will report the fault, or find the variables
  }
  return rest;
}

/// Makes room for a file that goes on as it began. Pages that stay untouched cost nothing.
template <class Vector>
void reserve_ahead(Vector& items, std::size_t in_one_block, double blocks) {
  const double expected =
      std::min(static_cast<double>(in_one_block) * blocks * 1.1, double{Builder::max_objects});
  const std::size_t needed = items.size() + static_cast<std::size_t>(expected);
  if (needed > items.capacity()) items.reserve(std::max(needed, 2 * items.capacity()));
}

}  // namespace

void Script::store(Lines lines) {
  Block& block = blocks_.emplace_back(Block{std::string(lines.text), lines});
  blank_no_break_spaces(block.text, lines.newline);
  block.lines.text = block.text;
}

bool Script::next_block() {
  if (input_ == nullptr) return false;
  for (; holds_ == 0 && dropped_ < place_.block; ++dropped_) blocks_.pop_front();
  if (place_.block == last_block()) {
    const Lines lines = input_->lines();
    if (lines.count == 0) return false;
    store(lines);
  }
  place_.rest = blocks_[place_.block++ - dropped_].lines;
  return true;
}

void Script::read_shapes_ahead(Builder& builder) {
  if (input_->at_end()) return;
  const std::uint64_t offset = input_->position().offset;
  double bytes_ahead = std::max(input_->size().value_or(0), offset) - offset;
  std::atomic<bool> stop = false;
  bool put_off = false;  // once one line is, all after it are: it may change their meaning

  const auto parse = [&](Lines lines) -> KeepBlock {
    auto batch = std::make_shared<Batch>();
    const Lines rest = read_shapes(lines, builder, *batch);
    if (rest.count > 0) stop = true;
    return [&, lines, rest, batch] {
      if (put_off || builder.scene.object_count + batch->paints.size() > Builder::max_objects) {
        stop = put_off = true;
        return store(lines);
      }
      const double blocks = std::exchange(bytes_ahead, 0) / static_cast<double>(lines.text.size());
      reserve_ahead(builder.group().spheres, batch->spheres.size(), blocks);
      reserve_ahead(builder.group().shapes, batch->shapes.size(), blocks);
      auto& materials = builder.scene.materials;
      const std::size_t old_materials = materials.size();
      builder.add(*batch);
      reserve_ahead(materials, materials.size() - old_materials, blocks);
      put_off = rest.count > 0;
      if (put_off) store(rest);
    };
  };
  parse_blocks(*input_, Input::all_lines, parse, &stop);
}

}  // namespace raytrace::language
