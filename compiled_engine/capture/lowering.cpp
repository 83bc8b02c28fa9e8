#include "compiled_engine/capture/lowering.h"

#include <algorithm>
#include <set>

#include "compiled_engine/capture/capture_heap.h"
#include "compiled_engine/capture/epilogue.h"
#include "language/runtime/protocols.h"
#include "language/vm/frame.h"
#include "reference_engine/bindings/python.h"

namespace lockstep::compiled {
namespace {

using language::Class;
using language::Function;
using language::Raised;
using language::Str;
using reference::tensor_of;
using reference::TensorObject;

constexpr language::Key kFlatten = "__tensor_flatten__";
constexpr language::Key kUnflatten = "__tensor_unflatten__";

bool is_tensor(Value value) { return value.as<TensorObject>() != nullptr; }

/// DTensor's dispatch is native, and reads its local tensor and its placements directly.
bool can_flatten(Run& run, Object& tensor) {
  const auto has = [&](const language::Key& name) {
    const Value member = find_member(run, tensor.type(), name);
    return member.is_present() && &type_of(member) != &language::types().lacking;
  };
  return Value(tensor).as<TensorObject>()->held()->python_dispatch && has(kFlatten) &&
         has(kUnflatten);
}

/// Null unless the method is written in Python.
const language::Code* code_of(Run& run, const Class& type, const char* method) {
  Value member = find_member(run, type, method);
  if (const auto* decorated = member.as<language::Record>()) member = (*decorated)[0];
  const auto* function = member.as<Function>();
  return function != nullptr ? &function->code() : nullptr;
}

/// Whether the attribute is the class's own, and not one that a program has put on an instance.
bool constructor_sets(Run& run, const Class& type, const Str& name) {
  for (const Class* base : type.mro()) {
    for (const char* constructor : {"__new__", "__init__"}) {
      const language::Code* code = code_of(run, *base, constructor);
      if (code != nullptr && std::ranges::any_of(code->instructions, [&](const auto& each) {
            return each.op == language::Op::kStoreAttribute &&
                   code->constants[each.a].template as<Str>()->text() == name.text();
          })) {
        return true;
      }
    }
  }
  return false;
}

/// Equality by structure, since a constructor may make objects that have no `__eq__`.
class Likeness {
 public:
  explicit Likeness(Run& run) : run_(run) {}

  bool holds(Value a, Value b) {
    if (a.is(b)) return true;
    if (!a.is_object() || !b.is_object()) return false;
    Object& left = *a.object();
    Object& right = *b.object();
    if (&left.type() != &right.type() || left.layout() != right.layout()) return false;
    if (const auto* text = a.as<Str>()) return text->text() == b.as<Str>()->text();
    if (left.layout() == language::Layout::kForeign || a.as<Class>() != nullptr ||
        (left.is_shared() && a.as<language::Tuple>() == nullptr) ||
        (a.as<Function>() != nullptr && &a.as<Function>()->code() != &b.as<Function>()->code())) {
      return false;
    }
    if (!assumed_.emplace(&left, &right).second) return true;
    const Run::Nested nested(run_);
    return holds(fixed_parts(left), fixed_parts(right)) &&
           holds(contents_of(run_, left), contents_of(run_, right)) &&
           (left.attributes() == nullptr || holds(*left.attributes(), *right.attributes()));
  }

 private:
  bool holds(const Values& a, const Values& b) {
    return std::ranges::equal(a, b, [this](Value x, Value y) { return holds(x, y); });
  }

  Run& run_;
  std::set<std::pair<Object*, Object*>> assumed_;
};

/// Takes one wrapper apart and puts it together again.
class RoundTrip {
 public:
  RoundTrip(Run& run, Object& wrapper)
      : run_(run), wrapper_(wrapper), tensor_(tensor_of(wrapper)), lowered_{&wrapper} {}

  Lowered perform() {
    flatten();
    const Values attributes = contents_of(run_, *wrapper_.attributes());
    for (std::size_t i = 0; i < attributes.size(); i += 2) {
      if (auto* name = attributes[i].as<Str>()) attributes_.emplace_back(name, attributes[i + 1]);
    }
    for (const auto& [name, value] : attributes_) {
      if (is_tensor(value) && !is_part(value) && constructor_sets(run_, wrapper_.type(), *name))
        reject_unlisted(*name);
    }
    const Value rebuilt = unflatten();
    if (&type_of(rebuilt) != &wrapper_.type())
      reject(".__class__ comes back from __tensor_unflatten__ as {}", type_of(rebuilt).name());
    if (!is_shaped_by_attributes()) check_layout(tensor_of(rebuilt));
    for (const auto& [name, value] : attributes_)
      check_attribute(*name, value, run_.heap().find(*rebuilt.object()->attributes(), *name));
    return std::move(lowered_);
  }

 private:
  template <typename... T>
  [[noreturn]] void reject(fmt::format_string<T...> format, T&&... args) const {
    const std::string message =
        wrapper_.type().name() + fmt::format(format, std::forward<T>(args)...);
    throw Raised(contract_error(), message, call(run_, contract_error(), {run_.str(message)}));
  }

  [[noreturn]] void reject_unlisted(const Str& name) const {
    reject(".{} is an inner tensor that __tensor_flatten__ does not list", name.text());
  }

  Value call_method(const language::Key& name, std::initializer_list<Value> args) {
    try {
      const Value owner = args.size() == 0 ? Value(wrapper_) : Value(wrapper_.type());
      return language::call_method(run_, owner, name, args);
    } catch (const Raised& raised) {
      reject(".{} raises {}: {}", name.text(), raised.type().name(), raised.what());
    }
  }

  void flatten() {
    const Value result = call_method(kFlatten, {});
    const Values pair = is_tuple_or_list(result) ? collect(run_, result) : Values();
    if (pair.size() != 2 || !is_tuple_or_list(pair[0]))
      reject(".__tensor_flatten__ must return a list of names, and the metadata");
    for (const Value listed : collect(run_, pair[0])) {
      Str* name = listed.as<Str>();
      if (name == nullptr) reject(".__tensor_flatten__ lists {} in place of a name", show(listed));
      const Value part = find_attribute(run_, wrapper_, *name);
      if (!is_tensor(part))
        reject(".{} is {}, but __tensor_flatten__ lists it as a tensor", name->text(), show(part));
      tensor_of(part);  // The part of an input is an input, whether or not an operator reads it.
      lowered_.parts.push_back({name, part});
    }
    lowered_.metadata = pair[1];
  }

  Value unflatten() {
    Dict& parts = run_.dict();
    for (const auto& [name, part] : lowered_.parts) run_.heap().store(parts, *name, part);
    return call_method(kUnflatten,
                       {parts, lowered_.metadata, reference::size_value(run_, tensor_.sizes()),
                        run_.tuple(reference::to_values(tensor_.strides()))});
  }

  /// Whether `__new__` takes nothing but attributes, and so no sizes. If it gives another layout
  /// than the wrapper has, then the program has resized or replaced a part since.
  [[nodiscard]] bool is_shaped_by_attributes() const {
    const language::Code* code = code_of(run_, wrapper_.type(), "__new__");
    if (code == nullptr || code->signature.gathers_positional || code->signature.gathers_keywords)
      return false;
    for (std::size_t i = 1; i < code->signature.named; ++i) {
      if (run_.heap().find(*wrapper_.attributes(), std::string_view(code->locals[i])).is_absent())
        return false;
    }
    return true;
  }

  void check_layout(Tensor again) const {
    if (again.sizes() != tensor_.sizes()) {
      reject(".shape is {}, but __tensor_unflatten__ ignores the sizes that it is given: {}",
             reference::str(tensor_.sizes()), reference::str(again.sizes()));
    }
    if (!has_same_order(again)) {
      reject(".stride() is {}, but __tensor_unflatten__ ignores the strides that it is given: {}",
             reference::str(tensor_.strides()), reference::str(again.strides()));
    }
    if (again.dtype() != tensor_.dtype())
      reject_lost("dtype", name_of(tensor_.dtype()), name_of(again.dtype()));
  }

  /// Strides that reach no second element mean nothing.
  [[nodiscard]] bool has_same_order(Tensor again) const {
    for (std::int64_t d = 0; d < again.dim() && again.numel() > 0; ++d) {
      if (again.sizes()[d] > 1 && again.strides()[d] != tensor_.strides()[d]) return false;
    }
    return true;
  }

  void check_attribute(const Str& name, Value value, Value again) const {
    if (is_part(value) && is_tensor(again)) {
      // A constructor may keep an alias of its part, but not another part in its place.
      if (is_part(again) && !again.is(value))
        reject(".{} comes back from __tensor_unflatten__ as another inner tensor", name.text());
      return;
    }
    if (again.is_absent() && !constructor_sets(run_, wrapper_.type(), name)) return;
    if (is_tensor(value) && !is_part(value)) reject_unlisted(name);
    if (!Likeness(run_).holds(value, again)) reject_lost(name.text(), show(value), show(again));
  }

  [[noreturn]] void reject_lost(std::string_view name, std::string_view value,
                                std::string_view again) const {
    reject(
        ".{} is {}, but {} after __tensor_flatten__ and __tensor_unflatten__: the metadata "
        "leaves it out",
        name, value, again);
  }

  [[nodiscard]] bool is_part(Value value) const {
    return std::ranges::any_of(lowered_.parts,
                               [&](const Lowered::Part& part) { return part.tensor.is(value); });
  }

  [[nodiscard]] std::string show(Value value) const {
    if (value.is_absent()) return "missing";
    try {
      if (!is_tensor(value)) return to_repr(run_, value);
    } catch (const language::Interruption&) {  // NOLINT(bugprone-empty-catch): its class will do
    }
    return "a " + type_of(value).name();
  }

  Run& run_;
  Object& wrapper_;
  Tensor tensor_;
  Lowered lowered_;
  std::vector<std::pair<Str*, Value>> attributes_;
};

/// Nothing if the class does there what capture cannot follow, such as reading a tensor's data.
std::optional<Lowered> lower(Run& run, RegionTracer& tracer, Object& wrapper) {
  CaptureHeap scratch(run, Fault::kNone);
  const HeapSwap swap(run, scratch);
  reference::Modes& modes = reference::runtime_of(run).modes;
  const reference::ScopedValue plain(modes,
                                     {.grad_enabled = false, .default_dtype = modes.default_dtype});
  const RegionTracer::Aside aside(tracer);
  try {
    return RoundTrip(run, wrapper).perform();
  } catch (const GraphBreak&) {
    return std::nullopt;
  } catch (const language::Unsupported&) {
    return std::nullopt;
  }
}

}  // namespace

std::vector<Lowered> lower_subclasses(Run& run, RegionTracer& tracer,
                                      std::vector<Object*> tensors) {
  std::vector<Lowered> all;
  for (std::size_t i = 0; i < tensors.size(); ++i) {
    if (!can_flatten(run, *tensors[i])) continue;
    std::optional<Lowered> lowered = lower(run, tracer, *tensors[i]);
    if (!lowered) continue;
    for (const Lowered::Part& part : lowered->parts) {
      // What flattening itself made, as a property may, does not outlive it.
      const bool is_held = std::ranges::any_of(contents_of(run, *tensors[i]->attributes()),
                                               [&](Value held) { return held.is(part.tensor); });
      if (is_held && std::ranges::count(tensors, part.tensor.object()) == 0)
        tensors.push_back(part.tensor.object());
    }
    all.push_back(std::move(*lowered));
  }
  return all;
}

Class& contract_error() {
  static Class& type = language::ClassBuilder("lockstep.SubclassContractError",
                                              {&error_class(language::Error::kBaseException)})
                           .type();
  return type;
}

}  // namespace lockstep::compiled
