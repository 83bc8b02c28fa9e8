#include "core/path.h"

#include <fmt/core.h>

#include "core/text.h"

namespace lockstep::core {
namespace {

bool is_position(const std::string& key) {
  return !key.empty() && key.find_first_not_of("0123456789") == std::string::npos;
}

/// `inner` is the parent without any compiled wrapper.
std::string extend(const std::string& parent, const std::string& inner, const Step& step,
                   bool as_code) {
  const std::string& key = step.key;
  switch (step.slot) {
    case Slot::kVariable:
      return key;
    case Slot::kIndex:
    case Slot::kKey:
      return parent + "[" + key + "]";
    case Slot::kEntryKey:
      return fmt::format("list({})[{}]", parent, key);
    case Slot::kEntryValue:
      return fmt::format("list({}.values())[{}]", parent, key);
    case Slot::kMember:
      return fmt::format("{}{{{}}}", parent, key);
    case Slot::kHook:
      if (!as_code) break;
      return fmt::format("list({}.{}.values()){}", inner, key.substr(0, key.find('[')),
                         key.substr(key.find('[')));
    case Slot::kCell:
      if (!as_code) return fmt::format("{}.<closure>.{}", parent, key);
      return fmt::format("_closure({})[{}]", parent, python_quoted(key));
    case Slot::kSubmodule:
      if (is_position(key)) {
        return as_code ? fmt::format("{}.get_submodule({})", inner, python_quoted(key))
                       : parent + "[" + key + "]";
      }
      [[fallthrough]];
    case Slot::kAttribute:
    case Slot::kParameter:
    case Slot::kBuffer:
      if (as_code && key == "__class__") return "type(" + inner + ")";
      if (is_identifier(key) || key.ends_with("()")) break;
      return fmt::format("getattr({}, {})", parent, python_quoted(key));
  }
  return parent + "." + key;
}

std::string render(const Path& path, bool as_code, bool unwraps) {
  std::string text;
  std::string inner;
  for (const Step& step : path) {
    text = extend(text, inner, step, as_code);
    inner = step.is_wrapped ? "_original(" + text + ")" : text;
  }
  return unwraps ? inner : text;
}

}  // namespace

Path parent_of(Path path) {
  path.pop_back();
  return path;
}

const char* table_of(Slot slot) {
  switch (slot) {
    case Slot::kParameter:
      return "_parameters";
    case Slot::kBuffer:
      return "_buffers";
    case Slot::kSubmodule:
      return "_modules";
    default:
      return "__dict__";
  }
}

std::string without_wrapper_names(std::string text) {
  constexpr std::string_view kName = "_orig_mod.";
  for (std::size_t at = 0; (at = text.find(kName, at)) != std::string::npos;)
    text.erase(at, kName.size());
  return text;
}

std::string shown(const Path& path) { return render(path, false, false); }
std::string code_of(const Path& path) { return render(path, true, false); }
std::string unwrapped_code_of(const Path& path) { return render(path, true, true); }

}  // namespace lockstep::core
