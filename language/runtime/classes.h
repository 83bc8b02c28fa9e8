#pragma once

#include <string>

#include "language/objects/native.h"

namespace lockstep::language {

/// What a `class` statement does once its body has run. `self_cell`, if any, is the cell that
/// `super()` reads. A native base can take over with a static method `<subclass>(name, members)`.
Value make_class(Run& run, Str& name, ValueSpan bases, Dict& members, Cell* self_cell = nullptr);
/// The same, without letting a base take over.
Class& make_plain_class(Run& run, Str& name, std::vector<Class*> parents, Dict& members,
                        Cell* self_cell = nullptr);

/// Whether the program defined the class and all its ancestors but `object`.
bool is_pure_python(const Class& type);

/// Refuses the special members that the engine would otherwise ignore.
void check_member_name(const Str& name);

/// A class's annotations, as a dict from each name to the annotation's source text.
inline constexpr std::string_view kAnnotated = "<annotated>";

/// Whether the engine keeps this attribute for itself: no Python name starts so.
inline bool is_hidden_name(std::string_view name) { return name.starts_with('<'); }

}  // namespace lockstep::language
