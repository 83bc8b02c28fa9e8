#include "reports/draft.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "core/text.h"
#include "reports/escape.h"
#include "reports/wording.h"

namespace lockstep::reports {
namespace {

std::string bullet(std::string_view name, std::string_view text) {
  return text.empty() ? "" : fmt::format("- {}: {}\n", name, markdown_escaped(text));
}

std::string differences(const core::Result& result) {
  if (result.divergences.empty()) return "";
  std::string table =
      fmt::format("| Path | Facet | {} | {} |\n|---|---|---|---|\n",
                  markdown_escaped(result.baseline.name), markdown_escaped(result.target.name));
  for (const core::Divergence& divergence : result.divergences) {
    table += fmt::format("| {} | {} | {} | {} |\n", markdown_escaped(divergence.full_path()),
                         name_of(divergence.facet), markdown_escaped(divergence.baseline),
                         markdown_escaped(divergence.target));
  }
  return fmt::format("The two runs first differ after this statement:\n\n{}\n{}\n",
                     markdown_block(result.divergences.front().statement, "python"), table);
}

/// The template rules out comparing the indices of extremes, which ties leave open.
std::string_view note_on_indices(const std::string& source) {
  constexpr std::array<std::string_view, 5> kSelectors = {"max", "min", "sort", "topk", "median"};
  const bool selects = std::any_of(kSelectors.begin(), kSelectors.end(), [&](auto name) {
    return source.find(std::string(name) + "(") != std::string::npos;
  });
  return selects ? "- [ ] The program selects or sorts values: check that no index of a tie is "
                   "what differs.\n"
                 : "- [x] No indices of `max`, `min` or a sort are compared.\n";
}

std::string checks(const Finding& finding) {
  const std::optional<core::Cause>& cause = finding.result.cause;
  const auto functions = cause ? cause->functions : std::nullopt;
  std::string text =
      bullet(finding.result.target.unpromised.empty() ? "First back end that shows it"
                                                      : "First stage that shows it",
             finding.stage) +
      bullet("Cause", cause ? sentence_of(*cause) : "") +
      bullet("Run by this program and not by its passing neighbours",
             functions ? core::join(*functions, ", ") : "") +
      bullet("Shown by", core::join(finding.shown_by, ", ")) +
      bullet("Not shown by", core::join(finding.not_shown_by, ", ")) +
      bullet("Needs", core::join(finding.features, ", "));
  if (!text.empty()) text += '\n';
  text +=
      "- [x] Floats are compared at the default tolerances of `torch.testing` unless the script "
      "names others, and a difference that a float64 eager run explains as rounding is dropped.\n"
      "- [x] Both runs start from the same random seed.\n";
  return text + std::string(note_on_indices(finding.result.source));
}

std::string earlier_reports(const core::Result& result) {
  std::string text;
  if (result.known) text += bullet("Known as", result.known->reason);
  const std::string& link =
      result.known && !result.known->link.empty() ? result.known->link : result.link;
  if (is_web_link(link)) text += fmt::format("- See <{}>\n", visible_line(link));
  return text.empty() ? "" : "\n" + text;
}

std::string error_logs(const core::Result& result) {
  if (result.divergences.empty() || result.divergences.front().trace.empty()) {
    return result.severity == core::Severity::kSilent ? "None: the difference is silent.\n"
                                                      : "None.\n";
  }
  return markdown_block(result.divergences.front().trace, "text");
}

std::string versions(const core::TargetInfo& target) {
  if (!target.unpromised.empty()) {
    return bullet("Packages", core::join(target.packages, ", ")) +
           bullet("PyTorch, which exports the program", target.torch_version) +
           bullet("Device", target.device) + bullet("Instruction set", target.instruction_set);
  }
  return bullet("Version", target.version) + bullet("Device", target.device) +
         bullet("Instruction set", target.instruction_set) +
         "\n<!-- Paste the output of `python -m torch.utils.collect_env` here. -->\n";
}

/// A program that is wrong as soon as it is exported is PyTorch's to fix.
std::string tracker_of(const Finding& finding) {
  const core::Result& result = finding.result;
  const bool is_of_export =
      (result.cause ? result.cause->stage.value_or("") : finding.stage) == "export";
  const std::string link =
      is_of_export ? "https://github.com/pytorch/pytorch/issues" : result.target.tracker;
  return is_web_link(link) ? fmt::format("\nFor the tracker at <{}>.\n", visible_line(link)) : "";
}

}  // namespace

std::string to_draft(const Finding& finding) {
  const core::Result& result = finding.result;
  const std::string headline = headline_of(result);
  return fmt::format(
      "# {}\n\n### Describe the bug\n\n{}\n\n{}\n{}{}{}\n"
      "Found with Lockstep, which compares a compiled run with an eager one.\n\n"
      "### Error logs\n\n{}\n### Versions\n\n{}",
      markdown_escaped(finding.title.empty() ? headline : finding.title),
      markdown_escaped(headline),
      markdown_block(result.script.empty() ? result.source : result.script, "python"),
      differences(result), checks(finding), earlier_reports(result), error_logs(result),
      versions(result.target) + tracker_of(finding));
}

std::string to_draft(const core::Result& result) {
  return to_draft(Finding{.title = fmt::format("[{}] {}", result.target.name, result.case_name),
                          .result = result});
}

}  // namespace lockstep::reports
