#include "reports/wording.h"

#include <fmt/core.h>

#include "core/emulation.h"
#include "core/text.h"
#include "core/wording/sentences.h"

namespace lockstep::reports {

std::string label_of(const core::TargetInfo& target) {
  std::string label = target.name;
  if (!target.version.empty()) label += " " + target.version;
  if (target.device != "cpu") label += " on " + target.device;
  if (target.instruction_set == core::kEmulated) label += " (emulated)";
  return label;
}

std::string key_of(const core::TargetInfo& target) {
  return fmt::format("{}\n{}\n{}\n{}{}", target.name, target.version, target.device, target.python,
                     target.instruction_set == core::kEmulated ? "\nemulated" : "");
}

std::string outcome_of(const core::Result& result) {
  if (result.verdict != core::Verdict::kDiverges) return std::string(name_of(result.verdict));
  const std::string_view severity = result.severity ? name_of(*result.severity) : "diverges";
  if (result.divergences.empty()) return std::string(severity);
  const std::string_view facet = name_of(result.divergences.front().facet);
  return facet == severity ? std::string(severity) : fmt::format("{}: {}", severity, facet);
}

std::string headline_of(const core::Result& result) {
  if (!result.reason.empty()) return result.reason;
  if (!result.divergences.empty()) {
    const core::Divergence& first = result.divergences.front();
    if (!first.message.empty()) return first.message;
    return fmt::format("{} is {} on the baseline and {} on the target.", first.path, first.baseline,
                       first.target);
  }
  if (result.verdict != core::Verdict::kConforms) return outcome_of(result);
  if (result.known) return "It is listed as a known failure, but it passes.";
  if (result.compiled_nothing()) return "Both sides agree, but nothing was compiled.";
  if (!result.tolerated.empty()) return "Both sides agree, apart from tolerated differences.";
  return "Both sides agree.";
}

std::string account_of(const core::Result& result) {
  const std::string& message = result.divergences[0].message;
  return fmt::format("On {}, {}{}", label_of(result.target), message,
                     message.ends_with('.') ? "" : ".");
}

std::vector<std::string> notes_on_calls(const core::Result& result) {
  std::vector<std::string> notes;
  const auto note = [&](int count, std::string_view noun, std::string_view rest) {
    if (count > 0) notes.push_back(core::counted(count, noun) + std::string(rest));
  };
  note(result.tests, "test", "");
  note(result.counts.calls - result.unchecked_calls, "call", " checked");
  note(result.unchecked_calls, "call", " not checked");
  note(result.counts.eager_calls, "call", " fell back to eager");
  if (!result.not_compared.empty())
    notes.push_back("not promised, so not compared: " + core::join(result.not_compared, " "));
  return notes;
}

std::string place_of(const core::Call& call) {
  return fmt::format("first wrong in {}, made at {}:{}", core::describe(call), call.file,
                     call.line);
}

std::string sentence_of(const core::Cause& cause) {
  const std::string stage = "the stage is " + cause.stage.value_or("not known");
  if (!cause.op && cause.group.empty())
    return cause.pass ? stage + ", and the pass is " + *cause.pass
                      : "no single node was found wrong; " + stage;
  std::string text = cause.op
                         ? "`" + *cause.op + "`"
                         : "`" + core::shorten(core::join(cause.group, "`, `"), 300) + "` together";
  if (cause.is_backward) text += ", in the backward pass,";
  if (cause.module) text += fmt::format(" in `{}`", *cause.module);
  if (cause.line && !cause.file->empty())
    text += fmt::format(" at {}:{}", *cause.file, *cause.line);
  return fmt::format("{} {} wrong on right inputs; {}{}", text, cause.op ? "is" : "are", stage,
                     cause.pass ? ", and PyTorch's bisector names " + *cause.pass : "");
}

std::string grouped(std::int64_t number) {
  std::string digits = std::to_string(number);
  const std::size_t sign = number < 0 ? 1 : 0;
  for (std::size_t end = digits.size(); end > 3 + sign; end -= 3) digits.insert(end - 3, ",");
  return digits;
}

std::string duration_text(double seconds) {
  if (seconds < 10) return fmt::format("{:.2g} s", seconds < 0.01 ? 0 : seconds);
  if (seconds < 120) return fmt::format("{:.0f} s", seconds);
  if (seconds < 7200) return fmt::format("{:.0f} min", seconds / 60);
  return fmt::format("{:.1f} h", seconds / 3600);
}

}  // namespace lockstep::reports
