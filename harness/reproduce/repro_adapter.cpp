#include "harness/reproduce/repro_adapter.h"

#include <fmt/core.h>

#include <algorithm>
#include <span>

#include "core/embedded_file.h"
#include "core/text.h"

namespace lockstep::harness {

std::span<const core::EmbeddedFile> worker_files();

namespace {

/// Whether the program is one call that returns tensors and does nothing else.
bool is_one_plain_call(const core::Result& result) {
  const auto is_harmless = [](const std::string& name) {
    return name == "aliases" || name == "strides" || name == "autograd";
  };
  const auto mentions = [&](std::string_view word) {
    return result.source.find(word) != std::string::npos;
  };
  constexpr std::string_view kNeedMore[] = {"backward", "grad(", "autocast", "item(", "tolist("};
  return result.counts.calls == 1 && result.severity != core::Severity::kRefusal &&
         std::ranges::all_of(result.not_compared, is_harmless) &&
         std::ranges::none_of(kNeedMore, mentions);
}

}  // namespace

std::string adapter_source(std::string_view name) {
  const std::string file = fmt::format("adapters/{}.py", name);
  const auto files = worker_files();
  const auto found = std::ranges::find(files, file, &core::EmbeddedFile::name);
  std::string_view source = found->text;
  source.remove_prefix(source.find("\nfrom __future__") + 1);  // the docstring
  std::string text;
  for (std::string_view line : core::split_lines(source)) {
    line = line.substr(0, line.find("  # type: ignore"));
    if (line.starts_with("from __future__") || line.starts_with("from .") ||
        line == "import torch" || line.empty())
      continue;
    text.append(line).push_back('\n');
  }
  return text;
}

std::string adapter_setup(const Declaration& declared, const core::Result& result) {
  const std::size_t colon = declared.entry.find(':');
  std::string text;
  if (declared.is_users) {
    text =
        fmt::format("adapter = pkgutil.resolve_name({})()\n", core::python_quoted(declared.entry));
  } else {
    text = adapter_source("compilers/" + declared.entry.substr(0, colon)) +
           fmt::format("adapter = {}()\n", declared.entry.substr(colon + 1));
  }
  // Where an export is strict, nothing can be noted while it traces.
  if (is_one_plain_call(result) && !declared.is_strict) {
    return text + adapter_source("plainly") +
           "run_compiled = lambda *args, **kwargs: export_and_run(adapter, *args, **kwargs)\n";
  }
  for (const std::string_view part : {"errors", "reach", "tracing", "liberties", "exporter"})
    text += adapter_source(part);
  return text + "run_compiled = Exporter(adapter).call\n";
}

}  // namespace lockstep::harness
