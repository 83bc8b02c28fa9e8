#include "core/needs.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "core/text.h"
#include "core/version_range.h"

namespace lockstep::core {
namespace {

std::optional<VersionRange> torch_versions(std::string_view need) {
  constexpr std::string_view kTorch = "torch";
  if (!need.starts_with(kTorch)) return std::nullopt;
  return VersionRange::parse(need.substr(kTorch.size()));
}

constexpr std::string_view kImport = "import ";

/// What cases commonly need. A misspelt need would skip its case for ever, and nothing shows that a
/// module which is not installed exists, so a name that is nearly one of these is refused.
constexpr auto kCommonNeeds = std::to_array<std::string_view>(
    {"cpu",          "cuda",       "lazy",       "xla",         "distributed",  "accelerate",
     "bitsandbytes", "datasets",   "deepspeed",  "diffusers",   "einops",       "executorch",
     "expecttest",   "flash_attn", "functorch",  "hypothesis",  "jax",          "lightning",
     "numba",        "numpy",      "onnx",       "onnxruntime", "onnxscript",   "openvino",
     "pandas",       "peft",       "pytest",     "safetensors", "scipy",        "sklearn",
     "sympy",        "tensordict", "timm",       "tokenizers",  "torch",        "torch_geometric",
     "torch_xla",    "torchao",    "torchaudio", "torchdata",   "torchmetrics", "torchrec",
     "torchrl",      "torchtext",  "torchtune",  "torchvision", "transformers", "triton",
     "vllm",         "xformers"});

std::optional<std::string_view> probably_meant(std::string_view name) {
  constexpr std::size_t kLongName = 10;
  const std::string lower = lower_case(std::string(name));
  const std::string_view common = nearest(lower, kCommonNeeds);
  const std::size_t most_edits = common.size() >= kLongName ? 2 : 1;
  if (name == common || edit_distance(lower, common) > most_edits) return std::nullopt;
  return common;
}

}  // namespace

std::string capability_for(std::string_view need) {
  return std::string(need.starts_with(kImport) ? trim(need.substr(kImport.size())) : need);
}

std::optional<std::string> mistake_in_need(std::string_view need) {
  if (torch_versions(need)) return std::nullopt;
  if (!is_identifier(capability_for(need)))
    return "a need is a name, such as cuda, or a version, such as torch>=2.5";
  const auto meant = need.starts_with(kImport) ? std::nullopt : probably_meant(need);
  if (!meant) return std::nullopt;
  return fmt::format("unknown need `{0}`; did you mean `{1}`? For a module, write `import {0}`",
                     need, *meant);
}

std::optional<std::string> unmet_need(const Case& test_case, const TargetInfo& baseline,
                                      const TargetInfo& target) {
  if (test_case.ranks > 0 && !target.python.empty() &&
      (target.device == "lazy" || target.device == "xla")) {
    return fmt::format("needs ranks, and gloo has no collectives for {}", target.device);
  }
  for (const std::string& need : test_case.needs) {
    if (const auto versions = torch_versions(need)) {
      // Our own engines follow the newest PyTorch, so only real ones have a version to check.
      for (const TargetInfo* side : {&baseline, &target}) {
        const std::string& version =
            side->torch_version.empty() ? side->version : side->torch_version;
        if (side->python.empty() || versions->contains(version)) continue;
        return fmt::format("needs {}, and this is {}", need, version);
      }
    } else if (need != target.device &&
               std::ranges::count(target.capabilities, capability_for(need)) == 0) {
      return fmt::format("needs {}, which {} on {} does not have", capability_for(need),
                         target.name, target.device);
    }
  }
  return std::nullopt;
}

}  // namespace lockstep::core
