#include "fuzz/validity.h"

#include <algorithm>

#include "reference_engine/dtensor/process_group.h"
#include "reference_engine/script.h"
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

bool ends_as_stated(reference::Session& session, const core::Case& test_case,
                    const reference::Script& script) {
  try {
    for (const reference::Statement& statement : script) session.execute(statement.code);
  } catch (const language::Raised& raised) {
    return is_named(raised.type(), test_case.raises);
  }
  return test_case.raises.empty();
}

bool holds(reference::Session& session, const core::Fragment& line) {
  return language::truth(session.run(), session.evaluate("(" + line.text + "\n)"));
}

Validity validity_on(const core::Case& test_case, const reference::Script& script,
                     reference::dtensor::Membership membership) {
  reference::Session session(kBudget);
  session.run().state<reference::dtensor::Membership>() = membership;
  try {
    const bool valid =
        ends_as_stated(session, test_case, script) &&
        std::all_of(test_case.expect.begin(), test_case.expect.end(),
                    [&](const core::Fragment& line) { return holds(session, line); });
    return valid ? Validity::kValid : Validity::kInvalid;
  } catch (const language::Raised&) {
    return Validity::kInvalid;
  } catch (const language::Unsupported&) {
    return Validity::kUnknown;
  } catch (const reference::dtensor::Mismatch&) {
    return Validity::kInvalid;
  } catch (const reference::dtensor::Abandoned&) {
    return Validity::kUnknown;  // The rank that failed tells.
  }
}

}  // namespace

Validity validity_of(const core::Case& test_case) {
  std::shared_ptr<const reference::Script> script;
  try {
    script = reference::script_of(test_case.source());
  } catch (const language::Unsupported&) {
    return Validity::kUnknown;
  }
  if (test_case.ranks == 0) return validity_on(test_case, *script, {});
  std::vector<Validity> ranks(test_case.ranks);
  reference::dtensor::ProcessGroup group(test_case.ranks);
  group.run([&](int rank) {
    ranks[rank] = validity_on(test_case, *script, {&group, rank});
    return ranks[rank] == Validity::kValid;
  });
  for (const Validity worst : {Validity::kInvalid, Validity::kUnknown}) {
    if (std::ranges::count(ranks, worst) > 0) return worst;
  }
  return Validity::kValid;
}

}  // namespace lockstep::fuzz
