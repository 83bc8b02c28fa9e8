#pragma once

#include <algorithm>
#include <cstdint>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>
#include <vector>

#include "language/objects/table.h"
#include "language/objects/value.h"

namespace lockstep::language {

class Class;
class Dict;

/// How an object is laid out. Python types are many, layouts few, so that the observer and the
/// compiled engine can walk, match and rebuild any object without knowing its type.
enum class Layout : std::uint8_t {
  kPlain,  // nothing but attributes
  kStr,
  kTuple,
  kRecord,
  kList,
  kDict,
  kCell,
  kClass,
  kFunction,
  kNativeFunction,
  kGenerator,
  kForeign,  // a C++ type of an embedder, such as a tensor
};

/// An object belongs to a Run (Run::make), or is shared by all runs and never changes (share).
class Object {
 public:
  explicit Object(Class& type, Layout layout = Layout::kForeign) : type_(&type), layout_(layout) {}
  Object(const Object&) = delete;
  Object& operator=(const Object&) = delete;
  virtual ~Object() = default;

  [[nodiscard]] Class& type() const { return *type_; }
  [[nodiscard]] Layout layout() const { return layout_; }
  /// `__dict__`, or null if the type gives its instances none.
  [[nodiscard]] Dict* attributes() const { return attributes_; }
  /// The order of creation within the run, from 1; 0 for a shared object.
  [[nodiscard]] std::uint32_t serial() const { return serial_; }
  [[nodiscard]] bool is_shared() const { return serial_ == 0; }

 protected:
  Object(Class* type, Layout layout) : type_(type), layout_(layout) {}

 private:
  friend class Heap;
  friend class Run;
  friend class Shared;

  Class* type_ = nullptr;
  Dict* attributes_ = nullptr;
  std::uint32_t serial_ = 0;
  Layout layout_;
};

/// UTF-8 text.
class Str final : public Object {
 public:
  static constexpr Layout kLayout = Layout::kStr;
  explicit Str(std::string text);

  [[nodiscard]] const std::string& text() const { return text_; }
  [[nodiscard]] std::uint64_t hash() const { return hash_; }

 private:
  std::string text_;
  std::uint64_t hash_;
};

/// A tuple, or an instance of a subclass of tuple.
class Tuple final : public Object {
 public:
  static constexpr Layout kLayout = Layout::kTuple;
  Tuple(Class& type, Values items) : Object(type, kLayout), items_(std::move(items)) {}

  [[nodiscard]] const Values& items() const { return items_; }

 private:
  Values items_;
};

/// The fixed fields of a native type: a slice, bound method, property, iterator, hook handle...
/// Prefer it to a foreign object, which capture cannot look into. A field that changes is a Cell.
class Record final : public Object {
 public:
  static constexpr Layout kLayout = Layout::kRecord;
  Record(Class& type, Values fields) : Object(type, kLayout), fields_(std::move(fields)) {}

  [[nodiscard]] const Values& fields() const { return fields_; }
  [[nodiscard]] Value operator[](std::size_t field) const { return fields_[field]; }

 private:
  Values fields_;
};

// The three mutable layouts. Only the Heap reaches their contents.

/// A list or a deque.
class List final : public Object {
 public:
  static constexpr Layout kLayout = Layout::kList;
  List(Class& type, Values items, Value bound = {})
      : Object(type, kLayout), items_(std::move(items)), bound_(bound) {}

  /// A deque's `maxlen`.
  [[nodiscard]] Value bound() const { return bound_; }

 private:
  friend class Heap;
  Values items_;
  Value bound_;
};

/// A dict of any kind, a set (whose values are None), or an object's attributes.
class Dict final : public Object {
 public:
  static constexpr Layout kLayout = Layout::kDict;
  explicit Dict(Class& type) : Object(type, kLayout) {}

  /// For charging the budget only: it does not see writes that capture has held back.
  [[nodiscard]] std::size_t size_hint() const { return table_.size(); }

 private:
  friend class Heap;
  friend class Shared;
  Table table_;
};

/// One variable that closures share.
class Cell final : public Object {
 public:
  static constexpr Layout kLayout = Layout::kCell;
  explicit Cell(Value value = {});

 private:
  friend class Heap;
  Value value_;
};

/// A class. Its members are its attributes().
class Class final : public Object {
 public:
  static constexpr Layout kLayout = Layout::kClass;
  /// Raises TypeError if the bases have no consistent order.
  /// `metaclass` is null only while `type` itself is being made.
  Class(Class* metaclass, std::string name, std::string module, std::vector<Class*> bases);

  [[nodiscard]] const std::string& name() const { return name_; }
  [[nodiscard]] const std::string& module() const { return module_; }
  [[nodiscard]] const std::vector<Class*>& bases() const { return bases_; }
  /// The method resolution order, starting with this class.
  [[nodiscard]] const std::vector<Class*>& mro() const { return mro_; }
  [[nodiscard]] bool derives_from(const Class& base) const {
    return std::find(mro_.begin(), mro_.end(), &base) != mro_.end();
  }
  /// Whether a member that no class of the MRO has is truly missing.
  [[nodiscard]] bool is_fully_known() const;

  struct Traits {
    bool instances_have_dict = false;
    /// False where the real class may have members that ours lacks: a miss is then refused.
    bool members_are_known = false;
    bool subclassable = false;
    bool binds_self = false;  ///< an instance found in a class binds like a function
    bool plain = false;       ///< `object.__new__` can make its instances
    bool only_slots = false;  ///< instances take no attributes but those named in `__slots__`
  };
  // Set while the class is being built.
  Traits traits;
  std::string qualified_name;

 private:
  std::string name_;
  std::string module_;
  std::vector<Class*> bases_;
  std::vector<Class*> mro_;
};

template <class T>
T* Value::as() const {
  Object* held = object();
  if (held == nullptr) {
    return nullptr;
  }
  if constexpr (requires { T::kLayout; }) {
    return held->layout() == T::kLayout ? static_cast<T*>(held) : nullptr;
  } else {
    return held->layout() == Layout::kForeign ? dynamic_cast<T*>(held) : nullptr;
  }
}

}  // namespace lockstep::language
