#include "harness/locate/locate.h"

#include <fmt/core.h>

#include <algorithm>
#include <filesystem>

#include "core/case_file.h"
#include "core/files.h"
#include "core/outputs.h"
#include "core/text.h"
#include "harness/locate/graph_search.h"
#include "harness/locate/own_steps.h"
#include "harness/locate/stages.h"
#include "harness/locate/suspect_code.h"
#include "harness/reproduce/reduction.h"
#include "reports/escape.h"

namespace lockstep::harness {
namespace {

namespace fs = std::filesystem;

constexpr int kMostRunsForANode = 25;

class Search {
 public:
  Search(const core::Case& test_case, const core::Result& result, const Pair& pair,
         const core::JudgeOptions& judging)
      : case_(test_case), result_(result), pair_(pair), judging_(judging) {
    judging_.goes_on = judging_.keep_graphs = false;
  }

  void find_node(const std::string& stage, bool explains) {
    if (is_own_compiler(pair_.target->info())) {
      cause = find_own_step(case_, result_, pair_, judging_);
      cause.stage = cause.stage.value_or(stage);
      return;
    }
    search_graphs(stage, explains);
    cause.stage = stage;
    if (cause.line) place_line();
  }

  void leave_case(const std::string& folder) {
    if (programs_.empty()) return;
    const std::string file =
        (fs::path(folder) /
         (reports::file_stem(case_.name, result_.target.name + result_.target.version) + ".yaml"));
    for (const NodeProgram& program : programs_) {
      const fs::path data = fs::path(folder) / fs::path(program.data_file).filename();
      // It is named by its contents, so one that is there is the same.
      const bool is_new = !program.data_file.empty() && !fs::exists(data);
      if (is_new) {
        fs::create_directories(folder);
        fs::copy_file(program.data_file, data);
      }
      if (write_if_it_fails(program, file)) return;
      if (is_new) fs::remove(data);
    }
    cause.search.emplace_back("Written as a program of its own, the node does not fail.");
  }

  core::Cause cause;

 private:
  void search_graphs(const std::string& stage, bool explains) {
    const core::TargetInfo& target = pair_.target->info();
    if (stage == "eager" || !target.compiles || target.python.empty()) {
      cause.search.emplace_back(stage == "eager" ? "It shows when Dynamo's graphs run as they are."
                                                 : "Only PyTorch's graphs can be searched.");
      return;
    }
    if (!target.forks || case_.ranks > 0 || judging_.avoids_forks) {
      cause.search.emplace_back("Searching the graphs takes forks, which this run cannot make.");
      return;
    }
    const core::Divergence& sought = result_.divergences[0];
    const bool is_gradient =
        sought.call ? sought.call->backward > 0 : sought.path.ends_with(".grad");
    // A front end runs ATen's graphs as they are.
    for (const std::string level : {"aten", "dynamo"}) {
      if (level == "aten" && is_front_end(stage)) continue;
      if (level == "dynamo" && declaration_of(target.name).kind == Declaration::Kind::kAdapter)
        continue;
      GraphSearch search(sought, {.compare = {.tolerance = case_.tolerance,
                                              .strict = judging_.strict,
                                              .tells_single_from_double = !target.python.empty(),
                                              .may_be_noisy = false},
                                  .with_gradients = level == "dynamo" && is_gradient,
                                  .bisects_passes = explains && !is_front_end(stage) &&
                                                    declaration_of(target.name).is_inductor,
                                  .explains = explains});
      at_stage(pair_, stage).target->run(request_for(sought, level, search));
      if (search.cause()) {
        cause = *search.cause();
        cause.is_backward |= level == "dynamo" && is_gradient;
        cause.search = {fmt::format("Found in {}.", core::counted(search.compiles(), "compile"))};
        programs_ = search.programs();
        return;
      }
      if (search.graphs() == 0) continue;
      cause.search.push_back(fmt::format("Compiled alone, none of {} of {} is wrong in this way.",
                                         core::counted(search.graphs(), "graph"),
                                         level == "aten" ? "ATen operators" : "Dynamo"));
      if (!search.obstacle().empty())
        cause.search.back() += " One could not be judged: " + search.obstacle();
    }
  }

  core::Request request_for(const core::Divergence& sought, const std::string& level,
                            GraphSearch& search) const {
    core::Request request = core::request_for(case_, judging_);
    request.config = case_.config;
    request.wraps = true;
    request.watch = {core::Watch::kEnd, sought.statement_index};
    request.graph_checks = {level, sought.call ? sought.call->number : 0,
                            [&](const core::Ask& ask) { search.examine(ask); }};
    return request;
  }

  void place_line() {
    std::string text;
    const int line = *cause.line;
    if (cause.file->empty()) {
      const core::Location where = case_.locate(line);
      cause.file = where.file;
      cause.line = where.line;
      text = case_.source();
    } else {
      try {
        text = core::read_text(*cause.file, core::kMostCaseBytes);
      } catch (const core::InputError&) {  // generated code has no file
        return;
      }
    }
    const std::vector<std::string_view> lines = core::split_lines(text);
    if (line <= std::ssize(lines)) cause.code = core::trim(lines[line - 1]);
  }

  bool write_if_it_fails(const NodeProgram& program, const std::string& file) {
    core::Case alone{
        .name = fs::path(file).stem(),
        .about = fmt::format("{} is wrong on {}.", cause.op.value_or(core::join(cause.group, ", ")),
                             result_.target.name),
        .config = case_.config,
        .tolerance = case_.tolerance,
        .program = {program.source, {file, 1}},
        .is_made = true};
    core::JudgeOptions quickly = judging_;
    quickly.confirm = false;
    const auto judged = [&](const core::Case& one, const core::JudgeOptions& options) {
      return core::judge(one, *pair_.baseline, *pair_.target, options);
    };
    const core::Result shown = judged(alone, quickly);
    if (shown.verdict != core::Verdict::kDiverges ||
        (shown.severity == core::Severity::kSilent) !=
            (result_.severity == core::Severity::kSilent))
      return false;
    if (program.data_file.empty()) {
      core::Case small =
          reduce_divergence(alone, shown, pair_, judging_, {.most_calls = kMostRunsForANode})
              .test_case;
      small.is_made = true;
      if (symptom_of(judged(small, judging_)) == symptom_of(shown)) alone = std::move(small);
    }
    if (core::Output{file, core::Output::Kind::kReducedCase}.write_unless_edited(
            core::to_yaml(alone))) {
      cause.case_file = file;
    } else {
      cause.search.push_back(fmt::format("No case was left, since {} has been edited.", file));
    }
    return true;
  }

  const core::Case& case_;
  const core::Result& result_;
  const Pair& pair_;
  core::JudgeOptions judging_;
  std::vector<NodeProgram> programs_;
};

}  // namespace

core::Cause find_node_at(const std::string& stage, const core::Case& test_case,
                         const core::Result& result, const Pair& pair,
                         const core::JudgeOptions& judging) {
  Search search(test_case, result, pair, judging);
  search.find_node(stage, false);
  return std::move(search.cause);
}

core::Cause find_node(const core::Case& test_case, const core::Result& result, const Pair& pair,
                      const core::JudgeOptions& judging) {
  return find_node_at(stage_of(test_case, result, pair, judging), test_case, result, pair, judging);
}

core::Cause locate(const core::Case& test_case, const core::Result& result, const Pair& pair,
                   const core::JudgeOptions& judging, const std::string& folder) {
  if (is_own_compiler(pair.target->info())) {
    // Code that needs a later step than the fault's would have that step blamed.
    return find_node(reduce_divergence(test_case, result, pair, judging).test_case, result, pair,
                     judging);
  }
  Search search(test_case, result, pair, judging);
  search.find_node(stage_of(test_case, result, pair, judging), true);
  search.leave_case(folder);
  core::Cause& cause = search.cause;
  if (is_front_end(*cause.stage))
    add_suspect_code(test_case, result, at_stage(pair, *cause.stage), judging, cause);
  return std::move(cause);
}

}  // namespace lockstep::harness
