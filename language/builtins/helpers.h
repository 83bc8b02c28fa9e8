#pragma once

// Small pieces that the definitions of native classes share.

#include <functional>
#include <string>

#include "language/runtime/protocols.h"

namespace lockstep::language {

/// The first argument of a method that takes `count` more.
template <class T>
T& self_of(const Args& args, std::size_t count = 0) {
  args.expect(count + 1, count + 1);
  return expect<T>(args[0]);
}

inline const std::string& text_of(Value value) { return expect<Str>(value).text(); }

/// A function of exactly `count` positional arguments, `self` included.
Native taking(std::size_t count, Native body);
/// A function or method that ignores its arguments.
Native returning(Value result);
/// A function or method that is refused, with this construct.
Native refusing(std::string construct);

/// Defines `==`, `<` and the rest by one function, which may return NotImplemented.
void define_comparisons(ClassBuilder& builder, Value (*compare)(Run&, Comparison, Value, Value));

/// The reprs of the items, with commas between.
std::string join_reprs(Run& run, const Values& items);
Value hash_items(Run& run, ValueSpan items);

/// A position in [0, size) from an index that may be negative, or IndexError.
std::size_t checked_position(std::int64_t index, std::size_t size);

/// The cell in a field of a Record.
inline Cell& cell_in(const Record& record, std::size_t field) { return *record[field].as<Cell>(); }

/// A property whose value is kept in a cell in a field of a Record.
void define_cell_property(ClassBuilder& builder, std::string_view name, std::size_t field);

}  // namespace lockstep::language
