// The lists in docs/subset.md come from the engine's own tables. To bring them up to date, run this
// test with LOCKSTEP_UPDATE_DOCS=1.

#include <fmt/core.h>
#include <gtest/gtest.h>

#include <cstdlib>
#include <map>
#include <set>

#include "core/files.h"
#include "language/runtime/classes.h"
#include "language/syntax/parser.h"
#include "reference_engine/operators/table.h"
#include "reference_engine/session.h"

namespace lockstep::reference {
namespace {

using language::Class;
using language::Shared;
using Rows = std::map<std::string, std::set<std::string>>;

constexpr const char* kFile = "docs/subset.md";
constexpr std::string_view kMarker =
    "<!-- Generated from here on: see reference_engine/tests/subset_test.cpp -->\n";

std::string table(std::string_view title, std::string_view header, const Rows& rows) {
  std::string text = fmt::format("\n## {}\n\n{}\n|---|---|\n", title, header);
  for (const auto& [owner, names] : rows) {
    text += "| `" + owner + "` |";
    for (const std::string& name : names) {
      text += " `" + name + "`";
    }
    text += " |\n";
  }
  return text;
}

bool is_listed(const language::Table::Entry& member) {
  const std::string& name = member.key.as<language::Str>()->text();
  return !language::is_hidden_name(name) && !name.ends_with("__") &&
         !has_type(member.value, language::types().lacking) &&
         !has_type(member.value, language::types().module);
}

std::string budgets() {
  const language::Budget run;
  const RuntimeOptions tensors;
  return fmt::format(
      "\n## Budgets\n\n| Budget | Limit |\n|---|---|\n| Source text | {} MiB |\n| Nesting of "
      "syntax | {} levels |\n"
      "| Steps: instructions, and items that built-ins visit | {} |\n| Nested calls, native ones "
      "too | {} |\n"
      "| Python objects ever made | {} MiB |\n| Elements of one tensor | {} |\n| Tensors ever made "
      "| {} MiB |\n"
      "| Tensor elements read, written or multiplied | {} |\n",
      language::kMaxSourceBytes >> 20, language::kMaxNesting, run.steps, run.depth, run.bytes >> 20,
      tensors.max_elements, tensors.max_bytes >> 20, tensors.max_work);
}

std::string generated() {
  Rows modules;
  Rows classes;
  for (const auto& module : library().modules()) {
    const std::string& path = module.key.as<language::Str>()->text();
    for (const auto& member : Shared::members(*module.value.object())) {
      if (!is_listed(member) || path == "torch.ops.aten") {
        continue;
      }
      modules[path].insert(member.key.as<language::Str>()->text());
      const auto* type = member.value.as<Class>();
      for (const auto& own : type != nullptr ? Shared::members(*type) : language::Table()) {
        if (is_listed(own)) {
          classes[type->name()].insert(own.key.as<language::Str>()->text());
        }
      }
    }
  }
  Rows families;
  for (const Operator& op : all_operators()) {
    if (op.effect != Effect::kInPlace && op.effect != Effect::kOut && op.exposure != kInternal) {
      families[std::string(op.family)].insert(op.name.substr(0, op.name.find('.')));
    }
  }
  return budgets() + table("Modules", "| Module | Members |", modules) +
         table("Classes", "| Class | Its own members, special methods apart |", classes) +
         table("Operators", "| Family | In `torch.ops.aten`, in-place and `out=` forms apart |",
               families);
}

TEST(SubsetPage, ListsWhatTheEngineHas) {
  const std::string page = core::read_text(kFile, 1 << 20);
  ASSERT_NE(page.find(kMarker), std::string::npos);
  const std::string current = page.substr(0, page.find(kMarker) + kMarker.size()) + generated();
  if (std::getenv("LOCKSTEP_UPDATE_DOCS") != nullptr) {
    core::write_file(kFile, current);
  }
  EXPECT_TRUE(core::read_text(kFile, 1 << 20) == current)
      << "run this test with LOCKSTEP_UPDATE_DOCS=1";
}

}  // namespace
}  // namespace lockstep::reference
