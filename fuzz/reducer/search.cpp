#include "fuzz/reducer/search.h"

#include <algorithm>

#include "fuzz/reducer/passes/fillings.h"
#include "fuzz/reducer/risks.h"
#include "fuzz/syntax/layout.h"
#include "fuzz/syntax/sweep.h"

namespace lockstep::fuzz {
namespace {

constexpr double kEvenChance = 0.42;  // a little under a half, as each further edit is a gain
constexpr double kCertain = 0.999;
/// Rating an edit copies the program, so in a long one only this many nodes' worth are rated for
/// each call. The others get their turn as these are settled.
constexpr std::size_t kMostNodesRated = 300'000;

Need removal_of(NodeId id) { return {0, id, 0}; }

std::vector<NodeId> sorted_ids(const Node& tree) {
  std::vector<NodeId> ids;
  walk(tree, [&](const Node& node) { ids.push_back(id_of(node)); });
  std::sort(ids.begin(), ids.end());
  return ids;
}

bool contains(const std::vector<NodeId>& sorted, NodeId id) {
  return std::binary_search(sorted.begin(), sorted.end(), id);
}

}  // namespace

Search::Search(Node program, Gate& gate, const ReduceOptions& options, Sweep sweep)
    : gate_(gate),
      options_(options),
      outside_(free_names(program)),
      kept_{diverging_variable(options)},
      compiles_(mentions(program, "compile")),
      sweeps_values_(sweep == Sweep::kDefinitionsAndValues) {
  for (const core::Fragment& line : gate.best().test_case.expect) {
    if (const std::optional<Node> tree = try_parse(line.text)) kept_.merge(read_names(*tree));
  }
  walk(program, [](Node& node) { node.span.begin = 0; });
  adopt(program);

  // Sweeping values costs no calls from here on, unless this shows that it loses the divergence.
  program = program_;
  tidy(program);
  if (program == program_) return;
  if (gate_.accepts(lay_out(program))) {
    adopt(std::move(program));
  } else {
    sweeps_values_ = false;
  }
}

void Search::run(std::span<const passes::Pass> passes) {
  while (!gate_.best().ran_out) {
    std::optional<Candidate> candidate = next_candidate(passes);
    if (!candidate) return;
    if (gate_.accepts(candidate->source)) {
      adopt(std::move(candidate->program));
    } else {
      learn_from_failure(candidate->needs);
    }
  }
}

std::optional<Search::Candidate> Search::edited(const Candidate& from, const Edit& edit) const {
  Candidate result = {from.program, from.needs};
  Node* site = find_node(result.program, edit.node());
  if (site == nullptr) return std::nullopt;
  edit.change(result.program, *site);
  sweep_dangling(result.program, outside_);
  if (edit.risk > 0) {
    result.needs.insert(edit.need);
  } else {
    const std::vector<NodeId> left = sorted_ids(result.program);
    walk(from.program, [&](const Node& node) {
      const Need need = removal_of(id_of(node));
      if (priors_.contains(need) && !contains(left, id_of(node))) result.needs.insert(need);
    });
  }
  tidy(result.program);

  if (result.program == from.program) return std::nullopt;
  if (compiles_ && !mentions(result.program, "compile")) return std::nullopt;
  const std::vector<NodeId> left = sorted_ids(result.program);
  const bool keeps_needed =
      std::all_of(needed_.begin(), needed_.end(), [&](NodeId id) { return contains(left, id); });
  return keeps_needed ? std::optional(std::move(result)) : std::nullopt;
}

std::optional<Search::Candidate> Search::next_candidate(std::span<const passes::Pass> passes) {
  Edits edits;
  for (const passes::Pass pass : passes) {
    edits.begin_pass();
    pass(program_, edits);
  }
  std::vector<const Edit*> open;
  const std::set<NodeId> reserved = passes::reserved_nodes(program_);
  for (const Edit& edit : edits.all()) {
    if (reserved.contains(edit.node())) continue;
    if (edit.risk > 0) priors_[edit.need] = edit.risk;
    if (risk_of(edit.risk > 0 ? edit.need : removal_of(edit.node())) < kCertain) {
      open.push_back(&edit);
    }
  }

  // From the end of the program, where statements have the fewest that depend on them.
  const Candidate start = {.program = program_};
  const std::size_t most_rated = std::max<std::size_t>(kMostNodesRated / size_of(program_), 16);
  while (!open.empty()) {
    std::vector<std::pair<double, const Edit*>> rated;
    for (; !open.empty() && rated.size() < most_rated; open.pop_back()) {
      const Edit& edit = *open.back();
      if (edit.risk > 0) {
        rated.emplace_back(1 - risk_of(edit.need), &edit);
      } else if (const std::optional<Candidate> alone = edited(start, edit)) {
        rated.emplace_back(chance_of(alone->needs), &edit);
      }
    }
    std::stable_sort(rated.begin(), rated.end(),
                     [](const auto& a, const auto& b) { return a.first > b.first; });

    std::optional<Candidate> batch;
    for (const auto& [chance, edit] : rated) {
      if (batch && edit->risk > 0 && chance * chance_of(batch->needs) < kEvenChance) continue;
      std::optional<Candidate> larger = edited(batch ? *batch : start, *edit);
      if (!larger || (batch && chance_of(larger->needs) < kEvenChance)) continue;
      larger->source = lay_out(larger->program);
      if (gate_.admits(larger->source)) batch = std::move(larger);
    }
    if (batch) return batch;
  }
  return std::nullopt;
}

double Search::risk_of(const Need& need) const {
  if (const auto found = learnt_.find(need); found != learnt_.end()) return found->second;
  const auto found = priors_.find(need);
  return found == priors_.end() ? 0 : found->second;
}

double Search::chance_of(const std::set<Need>& needs) const {
  double chance = 1;
  for (const Need& need : needs) chance *= 1 - risk_of(need);
  return chance;
}

void Search::tidy(Node& program) const {
  if (sweeps_values_) {
    sweep_unused_values(program, kept_);
  } else {
    sweep_unused_definitions(program, kept_);
  }
}

void Search::adopt(Node program) {
  program_ = std::move(program);
  std::set<NodeId> taken = {0};
  walk(program_, [&](Node& node) {
    if (!taken.insert(id_of(node)).second) node.span.begin = ++last_id_;
  });
  priors_.clear();
  for (const auto& [id, risk] : removal_risks(program_, options_)) priors_[removal_of(id)] = risk;
}

void Search::learn_from_failure(const std::set<Need>& needs) {
  const double failure_chance = 1 - chance_of(needs);
  for (const Need& need : needs) {
    const double risk = std::min(risk_of(need) / failure_chance, 1.0);
    learnt_[need] = risk;
    if (risk >= kCertain && std::get<0>(need) == 0) needed_.insert(std::get<1>(need));
  }
}

}  // namespace lockstep::fuzz
