#pragma once

#include <deque>
#include <string_view>

#include "reference_engine/dispatch/operator.h"

namespace lockstep::reference {

/// The exposure of an operator that only serves a derivative or an in-place form, and is not even
/// in `torch.ops.aten`.
inline constexpr unsigned kInternal = 8;

/// Every operator, with its derived in-place and `out=` forms. Built once and never changed.
const std::deque<Operator>& all_operators();
/// By full name, such as "add.Tensor" or "add_.Tensor". Null if there is none.
const Operator* find_operator(std::string_view full_name);
/// The same, for a name that the caller knows to exist.
const Operator& operator_named(std::string_view full_name);

/// The overloads that share a name, in the order in which Python tries them.
using Overloads = std::vector<const Operator*>;
const Overloads* find_overloads(std::string_view name);

}  // namespace lockstep::reference
