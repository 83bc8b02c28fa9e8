#include "fuzz/reducer/reduce.h"

#include <array>
#include <span>

#include "fuzz/reducer/gate.h"
#include "fuzz/reducer/lines.h"
#include "fuzz/reducer/passes/fillings.h"
#include "fuzz/reducer/search.h"
#include "fuzz/syntax/layout.h"
#include "fuzz/syntax/sweep.h"
#include "fuzz/syntax/undistribute.h"
#include "fuzz/validity.h"

namespace lockstep::fuzz {
namespace {

constexpr std::array<passes::Pass, 13> kPasses = {
    passes::statements, passes::results,  passes::blocks,   passes::bypasses, passes::parameters,
    passes::subclasses, passes::modules,  passes::operands, passes::options,  passes::operators,
    passes::data,       passes::fillings, passes::inlining};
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

/// Tries the program without ranks, then on a shorter line of them. Returns whether one passed.
bool reduce_ranks(Gate& gate) {
  const core::Case current = gate.best().test_case;
  const std::optional<Node> program = try_parse(current.source());
  if (current.ranks == 0 || !program) return false;
  const auto passes = [&](const Node& changed, int ranks) {
    core::Case candidate = with_source(current, lay_out(changed));
    candidate.ranks = ranks;
    return validity_of(candidate) != Validity::kInvalid && gate.accepts(std::move(candidate));
  };
  if (Node plain = *program; !strip_distribution(plain) && passes(plain, 0)) return true;
  for (const int ranks : {1, 2}) {
    for (std::size_t axis = 0; axis < 2 && ranks <= current.ranks; ++axis) {
      Node line = *program;
      if (shrink_mesh(line, axis, ranks) && line != *program && passes(line, ranks)) return true;
    }
  }
  return false;
}

/// Searches afresh until nothing more goes. What was needed may no longer be in a smaller program,
/// and a statement may have seemed needed only because it kept a value from being swept.
void polish(Gate& gate, const ReduceOptions& options) {
  std::string source;
  while (source != gate.best().test_case.source()) {
    source = gate.best().test_case.source();
    if (std::optional<Node> program = try_parse(source))
      Search(std::move(*program), gate, options, Search::Sweep::kDefinitions).run(kPasses);
  }
}

/// Last, since a literal's shape can no longer shrink.
void spell_out(Gate& gate) {
  const std::optional<Node> program = try_parse(gate.best().test_case.source());
  if (!program) return;
  Node plain = *program;
  passes::spell_out_fillings(plain);
  if (plain == *program) return;
  sweep_unused_definitions(plain, {});
  gate.accepts(lay_out(plain));
}

}  // namespace

Reduction reduce(const core::Case& original, const Predicate& predicate,
                 const ReduceOptions& options) {
  Gate gate(original, predicate, options);
  reduce_header(gate);

  ReduceOptions hints = options;
  if (!try_parse(original.source())) {
    reduce_lines(gate, options);
    hints.line = 0;
  }
  if (std::optional<Node> program = try_parse(gate.best().test_case.source())) {
    Search search(std::move(*program), gate, hints);
    search.run(std::span(kPasses).first(kCoarsePasses));
    search.run(kPasses);
    hints.line = 0;
    if (reduce_ranks(gate)) {
      Search(*try_parse(gate.best().test_case.source()), gate, hints).run(kPasses);
    }
    polish(gate, hints);
  }
  spell_out(gate);
  return gate.best();
}

}  // namespace lockstep::fuzz
