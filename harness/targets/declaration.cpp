#include "harness/targets/declaration.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "core/files.h"
#include "core/text.h"

namespace lockstep::harness {
namespace {

using Kind = Declaration::Kind;

constexpr std::string_view kBackEndPrefix = "torch:";
constexpr std::string_view kAdapterPrefix = "adapter:";
constexpr std::string_view kExport = "export";

/// The last is AOTAutograd as the target's back end sets it up.
constexpr std::array<std::string_view, 3> kFrontEnd = {"eager", "aot_eager", "aot_autograd"};

struct OwnAdapter {
  std::string_view name;
  std::string_view entry;
};

/// worker/adapters/__init__.py has the same, for the user's own process.
constexpr OwnAdapter kOwnAdapters[] = {
    {kExport, "export:Export"},
    {"export:strict", "export:StrictExport"},
    {"aoti", "aoti:AotInductor"},
    {"onnxruntime", "onnxruntime:OnnxRuntime"},
    {"openvino", "openvino:OpenVino"},
    {"tvm", "tvm:Tvm"},
    {"iree", "iree:Iree"},
    {"executorch", "executorch:ExecuTorch"},
};

Declaration back_end(const std::string& entry) {
  Declaration declared{.kind = Kind::kBackEnd,
                       .entry = entry,
                       .is_users = entry.find(':') != std::string::npos,
                       .stages = {kFrontEnd.begin(), std::ranges::find(kFrontEnd, entry)},
                       .is_inductor = entry == "inductor",
                       .stand_in = entry == "openvino" ? "openvino_backend" : ""};
  if (declared.is_inductor) declared.stages.pop_back();  // it sets AOTAutograd up as aot_eager does
  declared.stages.push_back(entry);
  return declared;
}

Declaration adapter(const std::string& name, std::string_view entry, bool is_users) {
  Declaration declared{Kind::kAdapter, std::string(entry), is_users, {std::string(kExport)}};
  declared.is_strict = name == "export:strict";
  if (name != kExport) declared.stages.push_back(name);
  return declared;
}

}  // namespace

Declaration declaration_of(const std::string& name) {
  if (name == "reference") return {Kind::kReference};
  if (name == "compiled") return {Kind::kCompiled};
  if (name == "torch") return {Kind::kEager};
  if (name.starts_with(kBackEndPrefix) && name.size() > kBackEndPrefix.size())
    return back_end(name.substr(kBackEndPrefix.size()));
  if (name.starts_with(kAdapterPrefix)) {
    const std::string entry = name.substr(kAdapterPrefix.size());
    if (std::ranges::count(entry, ':') != 1 || entry.starts_with(':') || entry.ends_with(':'))
      throw core::InputError({}, "your own adapter is named as adapter:package.module:Class");
    return adapter(name, entry, true);
  }
  std::vector<std::string_view> common = {"compiled",    "reference",       "torch",
                                          "torch:eager", "torch:aot_eager", "torch:inductor"};
  for (const OwnAdapter& own : kOwnAdapters) {
    if (own.name == name) return adapter(name, own.entry, false);
    common.push_back(own.name);
  }
  throw core::InputError({}, fmt::format("there is no target `{}`; did you mean `{}`?", name,
                                         core::nearest(name, common)));
}

std::vector<std::string> own_adapters() {
  std::vector<std::string> names;
  for (const OwnAdapter& own : kOwnAdapters) names.emplace_back(own.name);
  return names;
}

bool is_front_end(std::string_view stage) { return std::ranges::count(kFrontEnd, stage) > 0; }

}  // namespace lockstep::harness
