#include "blocks.hpp"

#include <tbb/parallel_pipeline.h>
#include <tbb/task_arena.h>

#include <exception>
#include <vector>

namespace raytrace {
namespace {

struct Block {
  std::string text;
  Lines lines;
  KeepBlock keep;
  std::exception_ptr failure;  ///< waits for its turn, so that the earliest fault is the one reported
};

template <class Step>
void attempt(Block& block, const Step& step) {
  try {
    if (!block.failure) step();
  } catch (...) {
    block.failure = std::current_exception();
  }
}

}  // namespace

std::size_t parse_blocks(Input& input, std::size_t most, const std::function<KeepBlock(Lines)>& parse,
                         const std::atomic<bool>* stop) {
  // Blocks leave the pipeline in order, so a slot is free again by the time that its turn comes round.
  std::vector<Block> ring(2 * static_cast<std::size_t>(tbb::this_task_arena::max_concurrency()));
  std::size_t blocks_read = 0;
  std::size_t lines_read = 0;
  bool broken = false;

  const auto read = [&](tbb::flow_control& flow) {
    Block& block = ring[blocks_read++ % ring.size()];
    if (broken || (stop != nullptr && *stop)) {
      flow.stop();
      return &block;
    }
    attempt(block, [&] {
      block.lines = input.lines(most - lines_read);
      block.lines.text = block.text.assign(block.lines.text);
      lines_read += block.lines.count;
      if (block.lines.count == 0) flow.stop();
    });
    broken = block.failure != nullptr;
    return &block;
  };
  const auto work = [&](Block* block) {
    attempt(*block, [&] { block->keep = parse(block->lines); });
    return block;
  };
  const auto keep = [](Block* block) {
    if (block->failure) std::rethrow_exception(block->failure);
    if (block->keep) std::exchange(block->keep, nullptr)();
  };
  tbb::parallel_pipeline(ring.size(),
                         tbb::make_filter<void, Block*>(tbb::filter_mode::serial_in_order, read) &
                             tbb::make_filter<Block*, Block*>(tbb::filter_mode::parallel, work) &
                             tbb::make_filter<Block*, void>(tbb::filter_mode::serial_in_order, keep));
  return lines_read;
}

}  // namespace raytrace
