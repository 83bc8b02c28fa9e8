#include "fuzz/reducer/reduce.h"

#include <array>
#include <span>

#include "fuzz/reducer/gate.h"
#include "fuzz/reducer/lines.h"
#include "fuzz/reducer/search.h"

namespace lockstep::fuzz {
namespace {

constexpr std::array<passes::Pass, 11> kPasses = {
    passes::statements, passes::results,    passes::blocks,   passes::bypasses,
    passes::parameters, passes::subclasses, passes::operands, passes::options,
    passes::operators,  passes::data,       passes::inlining};
constexpr std::size_t kCoarsePasses = 5;

/// `expect` lines hold on to the variables that they name, so they go first.
void reduce_header(Gate& gate) {
  if (!gate.best().test_case.expect.empty()) {
    core::Case candidate = gate.best().test_case;
    candidate.expect.clear();
    gate.accepts(std::move(candidate));
  }
  for (std::size_t i = gate.best().test_case.config.size(); i-- > 0;) {
    core::Case candidate = gate.best().test_case;
    candidate.config.erase(candidate.config.begin() + static_cast<std::ptrdiff_t>(i));
    gate.accepts(std::move(candidate));
  }
}

}  // namespace

Reduction reduce(const core::Case& original, const Predicate& predicate,
                 const ReduceOptions& options) {
  Gate gate(original, predicate, options.most_calls);
  reduce_header(gate);

  ReduceOptions hints = options;
  if (!try_parse(original.source())) {
    reduce_lines(gate, options);
    hints.line = 0;
  }
  if (std::optional<Node> program = try_parse(gate.best().test_case.source())) {
    Search search(std::move(*program), gate, hints);
    search.run(std::span(kPasses).first(kCoarsePasses));
    if (!options.is_small_enough || !options.is_small_enough(gate.best().test_case)) {
      search.run(kPasses);
    }
  }
  return gate.best();
}

}  // namespace lockstep::fuzz
