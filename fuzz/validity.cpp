#include "fuzz/validity.h"

#include <algorithm>

#include "reference_engine/session.h"

namespace lockstep::fuzz {
namespace {

/// Some tens of milliseconds: a larger program is cheaper to try on the target.
constexpr language::Budget kBudget = {.steps = 2'000'000, .depth = 100, .bytes = 64 << 20};

bool is_named(const language::Class& type, const std::string& dotted_name) {
  const std::string name = dotted_name.substr(dotted_name.rfind('.') + 1);
  return std::any_of(type.mro().begin(), type.mro().end(),
                     [&](const language::Class* base) { return base->name() == name; });
}

bool ends_as_stated(reference::Session& session, const core::Case& test_case) {
  try {
    session.execute(test_case.source());
  } catch (const language::Raised& raised) {
    return is_named(raised.type(), test_case.raises);
  }
  return test_case.raises.empty();
}

bool holds(reference::Session& session, const core::Fragment& line) {
  return language::truth(session.run(), session.evaluate("(" + line.text + "\n)"));
}

}  // namespace

Validity validity_of(const core::Case& test_case) {
  if (test_case.ranks > 0) return Validity::kUnknown;
  reference::Session session(kBudget);
  try {
    const bool valid =
        ends_as_stated(session, test_case) &&
        std::all_of(test_case.expect.begin(), test_case.expect.end(),
                    [&](const core::Fragment& line) { return holds(session, line); });
    return valid ? Validity::kValid : Validity::kInvalid;
  } catch (const language::Raised&) {
    return Validity::kInvalid;
  } catch (const language::Unsupported&) {
    return Validity::kUnknown;
  }
}

}  // namespace lockstep::fuzz
