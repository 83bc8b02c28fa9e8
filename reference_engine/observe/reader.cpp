#include "reference_engine/observe/reader.h"

#include <fmt/core.h>

#include <algorithm>
#include <optional>

#include "language/builtins/callables.h"
#include "language/runtime/classes.h"
#include "language/stdlib/fields.h"
#include "language/syntax/text.h"
#include "reference_engine/bindings/tensor_object.h"
#include "reference_engine/library/wrappers.h"
#include "reference_engine/nn/module.h"
#include "reference_engine/observe/native_kinds.h"

namespace lockstep::reference {
namespace {

using core::Slot;
using language::Class;
using language::Dict;
using language::Function;
using language::NativeFunction;
using language::Record;
using language::Run;
using language::Str;
using language::Tuple;
using language::types;
using language::Value;

bool is_enum(const Class& type) { return !type.is_shared() && type.bases()[0]->module() == "enum"; }

bool is_torch_scalar(const Class& type) {
  static constexpr std::array<std::string_view, 4> kNames = {"dtype", "device", "layout",
                                                             "memory_format"};
  return type.is_shared() && std::ranges::find(kNames, type.name()) != kNames.end() &&
         type.module() == "torch";
}

/// A custom Function's context is its `grad_fn` in PyTorch.
bool is_grad_fn(const Class& type) {
  return type.module() == "torch.autograd.graph" || type.name() == "FunctionCtx";
}

bool is_dunder(std::string_view name) { return name.starts_with("__") && name.ends_with("__"); }

/// What the engine or PyTorch keeps among an object's attributes for itself.
bool is_private(std::string_view name) {
  return language::is_hidden_name(name) || name.starts_with("_is_param") || name == "__wrapped__";
}

bool is_module_bookkeeping(std::string_view name) {
  static const std::vector<std::string_view> names = [] {
    std::vector<std::string_view> all = {nn::kParameters, nn::kBuffers, nn::kSubmodules,
                                         nn::kNonPersistent, "_is_full_backward_hook"};
    all.insert(all.end(), nn::kHookTables.begin(), nn::kHookTables.end());
    all.insert(all.end(), nn::kHookOptionTables.begin(), nn::kHookOptionTables.end());
    return all;
  }();
  return name.starts_with('_') && std::ranges::find(names, name) != names.end();
}

/// `repr`, taking every character beyond ASCII to be printable.
std::string quoted(const std::string& text) {
  const bool use_double =
      text.find('\'') != std::string::npos && text.find('"') == std::string::npos;
  const char quote = use_double ? '"' : '\'';
  return quote + language::escape(text, quote) + quote;
}

class Reader {
 public:
  Reader(Run& run, std::vector<Held>& held) : run_(run), heap_(run.heap()), held_(held) {}

  Reading read(Value value) {
    const Class& type = type_of(value);
    if (value.is(run_.globals())) {
      language::unsupported("keeping globals() in a variable");
    }
    if (std::optional<std::string> text = scalar_text(value)) {
      return {false, type.name(), std::move(*text)};
    }
    if (const auto* function = value.as<Function>()) {
      return read_function(*function);
    }
    if (const auto* native = value.as<NativeFunction>()) {
      return read_native(*native);
    }
    if (const Record* method = as_record(value, types().method)) {
      return read_method(*method);
    }
    if (const Record* wrapper = as_record(value, types().partial_method)) {
      return {false, "function", to_str(run_, get_attribute(run_, (*wrapper)[1], "__name__"))};
    }
    if (const auto* defined = value.as<Class>()) {
      return read_class(*defined);
    }
    if (&type == &types().module) {
      return {false, "module", to_str(run_, get_attribute(run_, value, "__name__"))};
    }
    return nn::is_module(value) ? read_module(value) : read_instance(value);
  }

 private:
  std::optional<std::string> scalar_text(Value value) {
    if (const auto* text = value.as<Str>()) {
      return quoted(text->text());
    }
    const Class& type = type_of(value);
    if (is_enum(type)) {
      return type.name() + "." + language::text_of(get_attribute(run_, value, "name"));
    }
    if (&type == &types().slice) {
      for (const Value bound : value.as<Record>()->fields()) {
        if (bound.is_object()) {
          language::unsupported("observing a slice of objects");
        }
      }
    } else if (value.is_object() && !is_torch_scalar(type) && &type != &types().range &&
               &type != &types().ellipsis) {
      return std::nullopt;
    }
    return to_repr(run_, value);
  }

  std::optional<std::string> key_text(Value key) {
    if (&type_of(key) != &types().tuple) {
      return scalar_text(key);
    }
    const Run::Nested nested(run_);
    const language::Values& parts = key.as<Tuple>()->items();
    std::string text;
    for (const Value part : parts) {
      const std::optional<std::string> piece = key_text(part);
      if (!piece || is_enum(type_of(part))) {
        if (piece) {
          language::unsupported("observing a key that is a tuple of Enum members");
        }
        return std::nullopt;
      }
      text += (text.empty() ? "" : ", ") + *piece;
    }
    return "(" + text + (parts.size() == 1 ? ",)" : ")");
  }

  template <class IsHidden>
  void add_attributes(const language::Object& owner, const IsHidden& is_hidden) {
    if (owner.attributes() == nullptr) {
      return;
    }
    for (const auto& entry : heap_.entries(*owner.attributes())) {
      if (const auto* name = entry.key.as<Str>();
          name && !is_private(name->text()) && !is_hidden(name->text())) {
        add_attribute(name->text(), entry.value);
      }
    }
  }
  void add_attributes(const language::Object& owner) {
    add_attributes(owner, [](std::string_view) { return false; });
  }
  void add_attribute(std::string name, Value value) {
    held_.push_back({Slot::kAttribute, std::move(name), value});
  }

  void add_own_class(Class& type) {
    if (!type.is_shared()) {
      add_attribute("__class__", type);
    }
  }

  Reading read_function(const Function& function) {
    add_attributes(function);
    for (const auto& [name, defaults] :
         {std::pair{"__defaults__", positional_defaults(run_, function)},
          {"__kwdefaults__", keyword_defaults(run_, function)}}) {
      if (!defaults.is_none()) {
        add_attribute(name, defaults);
      }
    }
    const language::Code& code = function.code();
    for (std::size_t i = 0; i < code.captures.size(); ++i) {
      const std::string& name = code.locals[code.captures[i].slot];
      const Value value = heap_.get(*function.closure()[i].as<language::Cell>());
      if (value.is_present() && name != "__class__") {
        held_.push_back({Slot::kCell, name, value});
      }
    }
    return {true, "function", function_name(run_, function)};
  }

  static Reading read_native(const NativeFunction& native) {
    const NativeKind kind = native_kind(native);
    return {false, std::string(kind.type), std::string(kind.text)};
  }

  Reading read_method(const Record& method) {
    if (const auto* native = method[0].as<NativeFunction>();
        native && native_kind(*native).type != "function") {
      return {false, "builtin_function_or_method"};
    }
    add_attribute("__self__", method[1]);
    add_attribute("__func__", method[0]);
    return {false, "method"};
  }

  static bool closes_over_variables(const Function& function) {
    const language::Code& code = function.code();
    return std::any_of(
        code.captures.begin(), code.captures.end(),
        [&](const language::Capture& it) { return code.locals[it.slot] != "__class__"; });
  }

  bool is_descriptor(Value member) {
    const Class& type = type_of(member);
    const auto* native = member.as<NativeFunction>();
    return &type == &types().partial_method || &type == &types().slot ||
           &type == &types().lacking ||
           (native != nullptr && native_kind(*native).type != "builtin_function_or_method") ||
           find_member(run_, type, "__get__").is_present();
  }

  void add_class_member(const std::string& name, Value member) {
    if (has_type(member, types().static_method) || has_type(member, types().class_method)) {
      member = (*member.as<Record>())[0];
    }
    member = unwrap(member);
    const auto* function = member.as<Function>();
    const bool is_shown = is_dunder(name) ? function != nullptr && name != "__setattr__" &&
                                                closes_over_variables(*function)
                                          : function != nullptr || !is_descriptor(member);
    if (is_shown && !is_private(name) && name != "_fields" && name != "_field_defaults") {
      add_attribute(name, member);
    }
  }

  Reading read_class(const Class& type) {
    if (type.is_shared() && type.module() == "typing" && type.name() == "NamedTuple") {
      return {false, "function", type.name()};
    }
    if (type.is_shared() || is_enum(type)) {
      return {false, "type", type.name()};
    }
    for (const auto& entry : heap_.entries(*type.attributes())) {
      add_class_member(entry.key.as<Str>()->text(), entry.value);
    }
    const std::vector<Class*>& bases = type.bases();
    if (std::any_of(bases.begin(), bases.end(),
                    [](const Class* base) { return !base->is_shared(); })) {
      language::Values all;
      std::transform(bases.begin(), bases.end(), std::back_inserter(all),
                     [](Class* base) { return Value(*base); });
      add_attribute("__bases__", run_.tuple(std::move(all)));
    }
    return {true, "type", type.name()};
  }

  Reading read_module(Value module) {
    const Dict& attributes = *module.object()->attributes();
    const auto table = [&](const char* name) { return heap_.find(attributes, name).as<Dict>(); };
    for (const auto& [name, slot] : {std::pair{nn::kParameters, Slot::kParameter},
                                     {nn::kBuffers, Slot::kBuffer},
                                     {nn::kSubmodules, Slot::kSubmodule}}) {
      for (const auto& [key, value] :
           table(name) ? items_of(run_, *table(name)) : language::Items()) {
        held_.push_back({slot, language::text_of(key), value});
      }
    }
    for (const char* name : nn::kHookTables) {
      add_hooks(run_, name, table(name), held_);
    }
    if (Dict* transient = table(nn::kNonPersistent);
        transient != nullptr && !heap_.entries(*transient).empty()) {
      add_attribute(nn::kNonPersistent, *transient);
    }
    add_attributes(*module.object(), is_module_bookkeeping);
    add_own_class(type_of(module));
    return {true, type_of(module).name()};
  }

  void add_elements(const language::Values& items) {
    for (std::size_t i = 0; i < items.size(); ++i) {
      held_.push_back({Slot::kIndex, std::to_string(i), items[i]});
    }
  }

  void add_entries(const Dict& dict) {
    std::size_t position = 0;
    for (const auto& entry : heap_.entries(dict)) {
      if (std::optional<std::string> text = key_text(entry.key)) {
        held_.push_back({Slot::kKey, std::move(*text), entry.value});
      } else {
        held_.push_back({Slot::kEntryKey, std::to_string(position), entry.key});
        held_.push_back({Slot::kEntryValue, std::to_string(position), entry.value});
      }
      ++position;
    }
  }

  void add_members(const Dict& set) {
    std::vector<std::pair<bool, std::string>> names;  // Those with a repr sort first.
    for (const auto& entry : heap_.entries(set)) {
      const std::optional<std::string> text = key_text(entry.key);
      names.emplace_back(!text, text.value_or(type_of(entry.key).name()));
    }
    std::sort(names.begin(), names.end());
    for (auto& name : names) {
      held_.push_back({Slot::kMember, std::move(name.second), Value::none()});
    }
  }

  void add_named(Value owner, std::initializer_list<const char*> names) {
    for (const char* name : names) {
      add_attribute(name, get_attribute(run_, owner, name));
    }
  }

  /// False if the value is of no library class that we can look into.
  bool add_contents(Value value) {
    if (const auto* tuple = value.as<Tuple>()) {
      add_elements(tuple->items());
    } else if (const auto* list = value.as<language::List>()) {
      add_elements(heap_.items(*list));
    } else if (const auto* dict = value.as<Dict>()) {
      is_set(value) ? add_members(*dict) : add_entries(*dict);
    } else if (has_type(value, types().partial)) {
      add_named(value, {"func", "args", "keywords"});
    } else if (type_of(value).module().starts_with("torch.optim")) {
      add_named(value, {"param_groups", "state"});
    } else {
      return false;
    }
    return true;
  }

  Reading read_instance(Value value) {
    Class& type = type_of(value);
    const bool is_open =
        !type.is_shared() || type.module() == "types" || value.as<TensorObject>() != nullptr;
    if (!add_contents(value) && !is_open) {
      const auto has = [&](const char* name) { return find_member(run_, type, name).is_present(); };
      return {false, has("__next__") ? "iterator" : is_grad_fn(type) ? "grad_fn" : type.name()};
    }
    if (is_open) {
      add_attributes(*value.object());
      add_own_class(type);
    }
    const auto* list = value.as<language::List>();
    const bool is_value = value.as<Tuple>() != nullptr || &type == &types().frozenset ||
                          is_frozen_dataclass(run_, type);
    return {!is_value, type.name(),
            list && list->bound().is_given() ? "maxlen=" + to_repr(run_, list->bound()) : ""};
  }

  Run& run_;
  language::Heap& heap_;
  std::vector<Held>& held_;
};

}  // namespace

Reading read_object(Run& run, Value value, std::vector<Held>& held) {
  return Reader(run, held).read(value);
}

void add_hooks(Run& run, std::string_view name, const Dict* table, std::vector<Held>& held) {
  if (table == nullptr) {
    return;
  }
  std::size_t position = 0;
  for (const auto& entry : run.heap().entries(*table)) {
    held.push_back({Slot::kHook, fmt::format("{}[{}]", name, position++), entry.value});
  }
}

}  // namespace lockstep::reference
