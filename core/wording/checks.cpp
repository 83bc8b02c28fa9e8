#include "core/wording/checks.h"

#include <fmt/core.h>

#include <algorithm>
#include <regex>

#include "core/text.h"

namespace lockstep::core {
namespace {

bool is_one_of(const std::string& type, std::initializer_list<std::string_view> types) {
  return std::find(types.begin(), types.end(), type) != types.end();
}

std::string numbers_check(const Divergence& divergence, const std::string& code) {
  const Mismatch& found = divergence.mismatch;
  const std::string read =
      found.kind == Kind::kNumber ? code
      : found.is_whole            ? code + ".tolist()"
                       : fmt::format("{}[{}].item()", code, joined(divergence.values->first_index));
  if (found.rtol == 0 && found.atol == 0)
    return fmt::format("assert {} == {}", read, found.baseline.text);
  const bool has_nan = found.baseline.text.find("nan") != std::string::npos;
  // To `equal_nan`, all complex numbers with a NaN in either part are alike.
  const auto in_parts = [&](const std::string& numbers) {
    if (!has_nan || found.baseline.text.find("complex(") == std::string::npos) return numbers;
    return fmt::format("torch.view_as_real(torch.tensor({}, dtype=torch.complex128))", numbers);
  };
  return fmt::format("torch.testing.assert_close({}, {}, rtol={:.3g}, atol={:.3g}{})",
                     in_parts(read), in_parts(found.baseline.text), found.rtol, found.atol,
                     has_nan ? ", equal_nan=True" : "");
}

std::string text_check(const Mismatch& found, const std::string& code) {
  const Fact& expected = found.baseline;
  if (is_one_of(expected.type, {"int", "bool", "str", "bytes", "range", "slice", "dtype"}))
    return fmt::format("assert {} == {}", code, expected.text);
  if (is_one_of(expected.type, {"function", "type", "module"}))
    return fmt::format("assert {}.__name__ == {}", code, python_quoted(expected.text));
  if (expected.text.empty())
    return fmt::format("assert {} not in repr({})", python_quoted(found.target.text), code);
  return fmt::format("assert {} in repr({})", python_quoted(expected.text), code);
}

/// Whether the owner holds the last name of the path, in that step's table.
std::string holding_check(const Path& path, bool holds) {
  const Step& last = path.back();
  const std::string name = python_quoted(last.key);
  const std::string owner = unwrapped_code_of(parent_of(path));
  if (last.is_in_slots)
    return fmt::format("assert {}hasattr({}, {})", holds ? "" : "not ", owner, name);
  const std::string table =
      last.slot == Slot::kVariable    ? "globals()"
      : last.slot == Slot::kCell      ? "_closure(" + code_of(parent_of(path)) + ")"
      : last.slot == Slot::kAttribute ? "vars(" + owner + ")"
                                      : fmt::format("{}.{}", owner, table_of(last.slot));
  return fmt::format("assert {} {} {}", name, holds ? "in" : "not in", table);
}

/// A fact's `number` is the container's length, which also counts keys that have no text.
std::string keys_check(const Mismatch& found, const std::string& code) {
  const std::vector<std::string>& ours = found.baseline.keys;
  const std::vector<std::string>& theirs = found.target.keys;
  if (found.baseline.number != found.target.number)
    return fmt::format("assert len({}) == {}", code, found.baseline.number);
  const std::size_t first = first_other_key(found);
  if (found.kind == Kind::kKeys && found.baseline.number == std::ssize(ours))
    return fmt::format("assert repr(list({})[{}]) == {}", code, first, python_quoted(ours[first]));
  const bool is_ours = first < ours.size() && std::ranges::count(theirs, ours[first]) == 0;
  const std::string& key =
      is_ours || theirs.empty() ? ours[first] : theirs[std::min(first, theirs.size() - 1)];
  return fmt::format("assert {} {} map(repr, {})", python_quoted(key), is_ours ? "in" : "not in",
                     code);
}

std::string placement_check(const Fact& expected, const std::string& code) {
  std::string check = fmt::format("assert {}.device_mesh.mesh.tolist() == {}", code, expected.text);
  int axis = 0;
  for (const Placement& placement : expected.placements) {
    const std::string test = placement.kind == "Replicate" ? "is_replicate()"
                             : placement.kind == "Partial" ? "is_partial()"
                                                           : "is_shard(" + placement.argument + ")";
    check += fmt::format("\nassert {}.placements[{}].{}", code, axis++, test);
  }
  return check;
}

std::string property_check(const Mismatch& found, const std::string& code) {
  const std::string& value = found.baseline.text;
  if (found.kind == Kind::kHasGradFn)
    return fmt::format("assert {}.grad_fn is {}None", code, value == "True" ? "not " : "");
  const std::string read = reading_of(found.kind, code);
  if (value == "True" || value == "False")
    return fmt::format("assert {}{}", value == "True" ? "" : "not ", read);
  return fmt::format("assert {} == {}", read, value);
}

std::string check_of(const Divergence& divergence) {
  const Mismatch& found = divergence.mismatch;
  const std::string code = code_of(found.path);
  const std::string other = found.other_is_earlier ? "_earlier" : code_of(found.other);
  switch (found.kind) {
    case Kind::kElements:
    case Kind::kNumber:
      return numbers_check(divergence, code);
    case Kind::kText:
      return text_check(found, code);
    case Kind::kClass: {
      // Iterators and grad_fns are recorded by kind, not by their classes' names.
      const bool is_kind = is_one_of(found.baseline.type, {"iterator", "grad_fn"});
      return fmt::format(
          "assert type({}).__name__ {} {}", unwrapped_code_of(found.path),
          is_kind ? "!=" : "==", python_quoted((is_kind ? found.target : found.baseline).type));
    }
    case Kind::kIdentityLost:
    case Kind::kIdentityGained:
      return fmt::format("assert {} is {}{}", code, found.kind == Kind::kIdentityLost ? "" : "not ",
                         other);
    case Kind::kAliasLost:
    case Kind::kAliasGained:
      return fmt::format(
          "assert {}.untyped_storage().data_ptr() {} {}.untyped_storage().data_ptr()", code,
          found.kind == Kind::kAliasLost ? "==" : "!=", other);
    case Kind::kAliasOffset:
      return fmt::format("assert {}.data_ptr() - {}.data_ptr() == {}", code, other,
                         found.baseline.number);
    case Kind::kNameLost:
    case Kind::kNameGained:
    case Kind::kTable:
      return holding_check(found.path, found.kind != Kind::kNameGained);
    case Kind::kOrder: {
      std::vector<std::string> names;
      for (const std::string& key : found.baseline.keys) names.push_back(python_quoted(key));
      return fmt::format("assert list({}.{}) == [{}]", unwrapped_code_of(parent_of(found.path)),
                         found.path.back().key, join(names, ", "));
    }
    case Kind::kLength:
      return fmt::format("assert len({}) == {}", code, found.baseline.number);
    case Kind::kKeys:
    case Kind::kMembers:
      return keys_check(found, code);
    case Kind::kHookCount:
      return fmt::format("assert len({}.{} or ()) == {}", unwrapped_code_of(parent_of(found.path)),
                         found.path.back().key, found.baseline.number);
    case Kind::kGradLost:
    case Kind::kGradGained:
      return fmt::format("assert {} is {}None", code, found.kind == Kind::kGradLost ? "not " : "");
    case Kind::kHistoryUnreadable:
      return code + "  # must not raise";
    case Kind::kHistoryReadable:
      return fmt::format("unittest.TestCase().assertRaises({}, lambda: {})", found.baseline.text,
                         code);
    case Kind::kPlacement:
      return placement_check(found.baseline, code);
    case Kind::kStride:
      return fmt::format("assert {}.stride({}) == {}", code, found.baseline.keys.at(0),
                         found.baseline.number);
    case Kind::kDtype:
      if (!found.is_numpy) break;
      return fmt::format("assert {}.dtype == {}", code, python_quoted(found.baseline.text));
    default:
      break;
  }
  return property_check(found, code);
}

}  // namespace

std::string reading_of(Kind kind, const std::string& object) {
  switch (kind) {
    case Kind::kIsParameter:
      return "isinstance(" + object + ", torch.nn.Parameter)";
    case Kind::kShape:
      return object + ".shape";
    case Kind::kDtype:
      return object + ".dtype";
    case Kind::kRequiresGrad:
      return object + ".requires_grad";
    case Kind::kIsLeaf:
      return object + ".is_leaf";
    case Kind::kHasGradFn:
      return "(" + object + ".grad_fn is not None)";
    case Kind::kDevice:
      return object + ".device.type";
    default:
      return object;
  }
}

std::size_t first_other_key(const Mismatch& mismatch) {
  const std::vector<std::string>& keys = mismatch.baseline.keys;
  return std::ranges::mismatch(keys, mismatch.target.keys).in1 - keys.begin();
}

void write_check(Divergence& divergence) {
  // A program that fails needs no assertion, and an `expect` line is its own.
  if (divergence.facet <= Facet::kError || divergence.facet == Facet::kExpect) return;
  divergence.check = check_of(divergence);
  if (divergence.mismatch.other_is_earlier)
    divergence.check_setup = "_earlier = " + code_of(divergence.mismatch.other);
}

std::string helpers_for(const std::string& checks) {
  static const std::pair<std::regex, std::string_view> kHelpers[] = {
      {std::regex(R"(\b(inf|nan)\b)"), "from math import inf, nan\n"},
      {std::regex(R"(\b_original\()"),
       "def _original(module):\n    return getattr(module, \"_orig_mod\", module)\n"},
      {std::regex(R"(\b_closure\()"),
       "def _closure(function):\n"
       "    return inspect.getclosurevars(inspect.unwrap(function)).nonlocals\n"}};
  std::string text;
  for (const auto& [use, definition] : kHelpers) {
    if (std::regex_search(checks, use)) text += definition;
  }
  return text;
}

}  // namespace lockstep::core
