#include "harness/reproduce/reduction.h"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>
#include <sstream>

#include "core/files.h"
#include "core/text.h"
#include "fuzz/operator_programs.h"
#include "harness/system/interrupt.h"
#include "reference_engine/target.h"

namespace lockstep::harness {
namespace {

constexpr int kMostWords = 12;

/// The first few words that are made of letters alone, up to any bracket or backquote: what
/// follows that is usually a dump of tensors or of a graph.
std::string plain_words(const std::string& message) {
  std::istringstream stream(message);
  std::string words;
  int count = 0;
  for (std::string word; count < kMostWords && stream >> word;) {
    if (count > kMostWords / 2 && word.find_first_of("([{`") != std::string::npos) break;
    while (!word.empty() && (word.back() == ':' || word.back() == ',' || word.back() == '.')) {
      word.pop_back();
    }
    const auto is_letter = [](unsigned char c) { return std::isalpha(c) != 0; };
    if (word.size() < 2 || !std::all_of(word.begin(), word.end(), is_letter)) continue;
    words += ' ' + word;
    ++count;
  }
  return words;
}

/// What a function of the worker says of a program's text, by running it on the baseline and
/// reading its variable. Nothing if that fails.
std::optional<std::string> ask_worker(core::Target& python, std::string_view module,
                                      std::string_view function, const std::string& source,
                                      bool runs_source) {
  const std::vector<core::Observation> runs =
      python.run({.source = fmt::format("from lockstep_worker.{} import {} as _ask\n"
                                        "answer = _ask({})\n",
                                        module, function, core::python_quoted(source)),
                  .watch = core::Watch::end_only(),
                  .is_made = runs_source});
  if (runs[0].ending != core::Ending::kCompleted) return std::nullopt;
  const std::vector<core::Node>& nodes = runs[0].snapshots.back().nodes;
  for (const core::Edge& variable : nodes[0].edges) {
    const std::string& quoted = nodes[variable.node].text;
    if (variable.key == "answer") return quoted.substr(1, quoted.size() - 2);
  }
  return std::nullopt;
}

/// Asks Python's own parser.
std::vector<fuzz::LineRange> find_statements(core::Target& python, const std::string& source) {
  std::istringstream numbers(
      ask_worker(python, "statements", "statement_lines", source, false).value_or(""));
  std::vector<fuzz::LineRange> ranges;
  for (fuzz::LineRange range; numbers >> range.first >> range.last;) ranges.push_back(range);
  return ranges;
}

/// Whether a program from PyTorch's databases has one right answer. An edit may bring in a tie or
/// a repeated index, after which a difference is no longer the compiler's fault.
bool is_well_posed(core::Target& python, const core::Case& test_case) {
  return ask_worker(python, "operators.posedness", "objection_to", test_case.source(), true) == "";
}

bool must_stay_well_posed(core::Target& baseline, const core::Case& test_case) {
  const std::optional<fuzz::Node> program = fuzz::try_parse(test_case.source());
  return program && fuzz::is_operator_program(*program) && test_case.ranks == 0 &&
         !baseline.info().python.empty() && is_well_posed(baseline, test_case);
}

/// Whether the program itself tells a device from the CPU: it mixes tensors of both, or relies on
/// a move being a copy, or on its being none.
bool depends_on_device(const core::Case& test_case) {
  const auto lazy = reference::make_target("reference", {}, {reference::Device::kLazy});
  return core::judge(test_case, *reference::make_target(), *lazy, {.confirm = false}).verdict ==
         core::Verdict::kDiverges;
}

}  // namespace

std::string symptom_of(const core::Result& result) {
  if (result.verdict != core::Verdict::kDiverges) return {};
  const core::Divergence& first = result.divergences[0];
  std::string symptom =
      fmt::format("{} {}", core::name_of(*result.severity), core::name_of(first.facet));
  if (first.facet != core::Facet::kError) return symptom;
  const std::string& error = first.mismatch.target.text;
  return symptom + (error.empty() ? " runs" : plain_words("raises " + error));
}

ReducedCase reduce_divergence(const core::Case& test_case, const core::Result& result,
                              const Pair& pair, core::JudgeOptions judging,
                              fuzz::ReduceOptions options,
                              const std::function<void(const core::Case&)>& on_smaller) {
  judging.confirm = false;
  judging.keep_graphs = judging.goes_on = false;
  // A call's line may lie inside a definition, and its paths are not the program's.
  if (const core::Divergence& first = result.divergences[0]; !first.is_of_call) {
    options.line = first.source_end_line;
    options.path = first.path;
  }
  if (!pair.baseline->info().python.empty()) {
    options.find_statements = [&](const std::string& source) {
      return find_statements(*pair.baseline, source);
    };
  }
  const std::string symptom = symptom_of(result);
  const bool is_of_call = result.divergences[0].is_of_call;
  const bool stays_portable =
      pair.baseline->info().device != pair.target->info().device && !depends_on_device(test_case);
  bool stays_well_posed = must_stay_well_posed(*pair.baseline, test_case);
  std::vector<core::Case> neighbours;
  const auto shows_symptom = [&](core::Case candidate) {
    candidate.is_made = true;
    if (is_interrupted()) throw core::Interrupted();  // our own engines never look
    if (stays_portable && depends_on_device(candidate)) return false;
    try {
      const core::Result shown = core::judge(candidate, *pair.baseline, *pair.target, judging);
      if (shown.verdict == core::Verdict::kConforms && shown.counts.graphs > 0)
        neighbours.push_back(candidate);
      // A variable that shows the difference reads better than a line less.
      if (symptom_of(shown) != symptom || (shown.divergences[0].is_of_call && !is_of_call))
        return false;
    } catch (const core::InputError&) {  // an edit broke the syntax, as by a `break` with no loop
      return false;
    }
    if (stays_well_posed && !is_well_posed(*pair.baseline, candidate)) return false;
    // A bundle may fail the examination by chance, and one with ranks cannot take it.
    stays_well_posed = stays_well_posed || must_stay_well_posed(*pair.baseline, candidate);
    if (on_smaller) on_smaller(candidate);
    return true;
  };
  fuzz::Reduction reduction = fuzz::reduce(test_case, shows_symptom, options);
  return {std::move(reduction), std::move(neighbours)};
}

}  // namespace lockstep::harness
