#pragma once

#include <string>
#include <unordered_map>
#include <unordered_set>
#include <vector>

#include "compiled_engine/capture/objects.h"
#include "compiled_engine/faults/faults.h"

namespace lockstep::compiled {

/// One read of an older object during a capture, and what it gave.
struct Guard {
  enum class Kind : std::uint8_t { kCell, kItems, kEntry, kEntries };

  Kind kind;
  Object* source;
  Values seen;             ///< kEntry: one value, absent if there was none
  std::string key = {};    ///< of a kEntry
  bool is_checked = true;  ///< Only a planted fault clears it.
};

/// What the objects were like at the capture, in the ways that the heap does not keep.
struct Sightings {
  /// `__class__` can be assigned later. The first Binding, made right after the capture, fills it
  /// in.
  std::unordered_map<const Object*, const language::Class*> classes;
  /// The `grad` of a tensor, where the capture used both.
  std::unordered_map<const Object*, Object*> gradients;
  /// The base of a view, where that is a subclass.
  std::unordered_map<const Object*, Object*> bases;
  /// The table of each input's hooks, or None.
  std::unordered_map<const Object*, Value> hook_tables;
  /// The attributes of the subclasses that were lowered.
  std::unordered_set<const Object*> wrappers;
};

/// Pairs the objects that a capture saw with those that stand in their places on a later call.
///
/// The pairing is one to one, so objects that were the same must be the same again, and distinct
/// ones distinct. It starts from the frame and grows along the guards, in the order of the reads.
/// Numbers and text must be equal, and classes identical. Tensors are left to the region.
class Binding {
 public:
  Binding(Run& run, Sightings& sightings, Faults faults);

  bool match(language::ValueSpan seen, language::ValueSpan now);
  bool check(const Guard& guard);

  /// What stands where `seen` stood. An object that no guard reached stands for itself.
  [[nodiscard]] Object& operator[](Object& seen) const;

 private:
  bool match(Value seen, Value now);
  bool match_wrapper_wrongly(const Guard& guard, Dict& now);
  bool match_parts(Object& seen, Object& now);

  Run& run_;
  Sightings& sightings_;
  Faults faults_;
  std::unordered_map<const Object*, Object*> pairs_;
  std::unordered_set<const Object*> taken_;
};

/// A tensor's table of hooks, or None.
Value hook_table_of(Object& tensor);

/// The values that are fixed when an object is made: a tuple's items, a function's cells.
Values fixed_parts(Object& object);

}  // namespace lockstep::compiled
