#include "fuzz/generator/wrap.h"

#include <fmt/core.h>

#include <algorithm>
#include <cstdlib>
#include <filesystem>
#include <sstream>

#include "core/files.h"
#include "fuzz/generator/writer.h"
#include "reference_engine/session.h"

namespace lockstep::fuzz {
namespace {

constexpr std::size_t kMostModuleBytes = 1 << 20;

std::string module_of(const std::string& wrap) { return wrap.substr(0, wrap.find(':')); }
std::string name_in(const std::string& wrap) { return wrap.substr(wrap.find(':') + 1); }

std::string find_module(const std::string& module) {
  std::string path = module;
  std::ranges::replace(path, '.', '/');
  const char* listed = std::getenv("PYTHONPATH");
  std::istringstream folders(std::string(".:") + (listed != nullptr ? listed : ""));
  for (std::string folder; std::getline(folders, folder, ':');) {
    for (const char* ending : {"/__init__.py", ".py"}) {
      const std::filesystem::path file = std::filesystem::path(folder) / (path + ending);
      if (is_regular_file(file)) return file.lexically_normal();
    }
  }
  throw core::InputError(
      {}, fmt::format("--wrap: there is no {}.py in the working directory or on PYTHONPATH", path));
}

}  // namespace

std::string wrap_prelude(const Policy& policy) {
  if (policy.wrap.empty()) return {};
  const std::string module = module_of(policy.wrap);
  const std::string name = name_in(policy.wrap);
  const std::string outer = name.substr(0, name.find('.'));
  const std::string alias = name == kWrapName ? "" : fmt::format("{} = {}\n", kWrapName, name);
  if (!policy.wrap_module.empty()) return policy.wrap_module + '\n' + alias;
  if (name == outer && !alias.empty())
    return fmt::format("from {} import {} as {}\n", module, name, kWrapName);
  return fmt::format("from {} import {}\n{}", module, outer, alias);
}

std::string read_wrap_module(const std::string& wrap) {
  const std::string file = find_module(module_of(wrap));
  std::string text = core::read_text(file, kMostModuleBytes);
  reference::Session session;
  try {
    // As on import, its `if __name__ == "__main__":` must not run.
    const std::string rename = fmt::format("__name__ = \"{}\"\n", module_of(wrap));
    const bool asks_name = text.find("\"__main__\"") != std::string::npos ||
                           text.find("'__main__'") != std::string::npos;
    session.execute(rename);
    session.execute(text);
    if (asks_name) text.insert(0, rename);
  } catch (const language::Unsupported& refusal) {
    throw core::InputError(
        {file, refusal.line()},
        fmt::format("our own engines cannot run {}; name a PyTorch as --target", refusal.what()));
  } catch (const language::Raised& raised) {
    throw core::InputError({file, raised.line()},
                           fmt::format("raises {}: {}", raised.type().name(), raised.what()));
  }
  try {
    session.evaluate(name_in(wrap));
  } catch (const language::Interruption&) {
    throw core::InputError({file}, "does not define " + name_in(wrap));
  }
  return text;
}

}  // namespace lockstep::fuzz
