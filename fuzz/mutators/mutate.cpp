#include "fuzz/mutators/mutate.h"

#include <fmt/core.h>

#include <array>

#include "compiled_engine/engine.h"
#include "fuzz/mutators/mutation.h"
#include "fuzz/syntax/layout.h"
#include "fuzz/syntax/sweep.h"
#include "fuzz/validity.h"

namespace lockstep::fuzz {
namespace {

constexpr int kMostEdits = 3;
constexpr int kMostTries = 24;

using Mutator = void (*)(Mutation&);

/// One that stands twice is drawn twice as often.
constexpr std::array kMutators = {mutators::delete_statement,
                                  mutators::copy_statement,
                                  mutators::move_statement,
                                  mutators::wrap_statement,
                                  mutators::insert_statement,
                                  mutators::insert_statement,
                                  mutators::replace_variable,
                                  mutators::replace_constant,
                                  mutators::replace_operator,
                                  mutators::wrap_variable,
                                  mutators::wrap_variable,
                                  mutators::call_again,
                                  mutators::return_more,
                                  mutators::change_options,
                                  mutators::splice,
                                  mutators::splice,
                                  mutators::splice};

/// An edit may add a graph break, which any compiler is right to refuse under `fullgraph=True`.
/// Returns whether the program had that option.
bool allow_breaks(Node& program) {
  bool forbade = false;
  language::walk(program, [&](Node& node) {
    if (!node.is(Syntax::kKeyword) || node.text != "fullgraph") return;
    node[0] = {.kind = Syntax::kConstant, .text = "False"};
    forbade = true;
  });
  return forbade;
}

core::Case allowing_its_breaks(core::Case mutant, Node program) {
  if (!allow_breaks(program)) return mutant;
  core::Case lenient = with_source(mutant, lay_out(program));
  const core::Request request = {.source = lenient.source(), .ranks = lenient.ranks};
  return compiled::make_target()->run(request)[0].counts.breaks > 0 ? lenient : mutant;
}

std::string laid_out_leniently(Node& program) {
  sweep_unused_definitions(program, {});
  allow_breaks(program);
  return mentions(program, "compile") ? lay_out(program) : "";
}

}  // namespace

std::optional<core::Case> mutate(const core::Case& original, const core::Case& donor,
                                 std::uint64_t seed) {
  const std::optional<Node> start = try_parse(original.source());
  if (!start) return std::nullopt;
  Node donor_tree = try_parse(donor.source()).value_or(*start);

  core::Case mutant = original;
  mutant.name = fmt::format("{}-mutant-{}", original.name, seed);
  mutant.about.clear();
  mutant.link.clear();
  mutant.expect.clear();
  const bool in_subset = validity_of(mutant) == Validity::kValid;
  const bool compiles = mentions(*start, "compile");

  Random random(seed);
  Node program = *start;
  std::int64_t edits_left = random.between(1, kMostEdits);
  for (int tries = 0; tries < kMostTries && edits_left > 0; ++tries) {
    Node edited = program;
    Mutation mutation = {edited, donor_tree, random};
    random.pick(kMutators)(mutation);
    sweep_unused_definitions(edited, {});
    if (edited == program || edited == *start || (compiles && !mentions(edited, "compile")))
      continue;

    core::Case candidate = with_source(mutant, lay_out(edited));
    const Validity validity = validity_of(candidate);
    if (in_subset ? validity != Validity::kValid : validity == Validity::kInvalid) continue;
    if (!in_subset && !try_parse(candidate.program.text)) continue;
    program = std::move(edited);
    mutant = std::move(candidate);
    --edits_left;
  }
  if (program == *start) return std::nullopt;
  mutant.program.start.line = 1;
  return allowing_its_breaks(std::move(mutant), std::move(program));
}

std::string edit_blindly(std::string_view source, std::uint64_t seed) {
  std::optional<Node> program = try_parse(source);
  if (!program) return {};
  Node start = *program;
  Random random(seed);
  Mutation mutation = {*program, start, random};
  for (int tries = 0; tries < kMostTries; ++tries) {
    random.pick(kMutators)(mutation);
    if (*program != start) return laid_out_leniently(*program);
  }
  return {};
}

std::string splice_blindly(std::string_view source, std::string_view donor, std::uint64_t seed) {
  std::optional<Node> program = try_parse(source);
  std::optional<Node> donor_tree = try_parse(donor);
  if (!program || !donor_tree) return {};
  Random random(seed);
  Mutation mutation = {*program, *donor_tree, random};
  mutators::splice(mutation);
  return laid_out_leniently(*program);
}

std::optional<core::Case> mutate(const std::vector<core::Case>& seeds, std::uint64_t seed) {
  if (seeds.empty()) return std::nullopt;
  Random random(seed, 1);
  const core::Case& original = random.pick(seeds);
  return mutate(original, random.pick(seeds), seed);
}

}  // namespace lockstep::fuzz
