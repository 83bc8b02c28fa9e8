#include "compiled_engine/capture/guards.h"

#include <algorithm>

#include "compiled_engine/capture/stretch.h"
#include "language/runtime/run.h"
#include "language/vm/frame.h"
#include "reference_engine/bindings/tensor_object.h"

namespace lockstep::compiled {

using language::Function;
using language::Layout;
using reference::TensorObject;

Values fixed_parts(Object& object) {
  const Value value = object;
  if (const auto* tuple = value.as<language::Tuple>()) return tuple->items();
  if (const auto* record = value.as<language::Record>()) return record->fields();
  if (const auto* list = value.as<List>()) return {list->bound()};
  Values parts;
  if (const auto* function = value.as<Function>()) {
    parts = function->defaults();
    parts.insert(parts.end(), function->closure().begin(), function->closure().end());
  }
  return parts;
}

Value hook_table_of(Object& tensor) {
  Dict* table = Value(tensor).as<TensorObject>()->backward_hooks;
  return table != nullptr ? Value(*table) : Value::none();
}

Binding::Binding(Run& run, Sightings& sightings, Faults faults)
    : run_(run), sightings_(sightings), faults_(faults) {
  match(run.globals(), run.globals());
  match(run.module_state(), run.module_state());
}

Object& Binding::operator[](Object& seen) const {
  const auto pair = pairs_.find(&seen);
  return pair == pairs_.end() ? seen : *pair->second;
}

bool Binding::match(language::ValueSpan seen, language::ValueSpan now) {
  run_.charge_steps(std::ssize(seen));
  return std::equal(seen.begin(), seen.end(), now.begin(), now.end(),
                    [&](Value a, Value b) { return match(a, b); });
}

bool Binding::match(Value seen, Value now) {
  if (faults_.has(Fault::kFloatUnguarded) && seen.is_float() && now.is_float()) return true;
  Object* before = seen.object();
  Object* after = now.object();
  if (before == nullptr || after == nullptr) return seen.is(now);
  if (const auto* text = seen.as<language::Str>()) {
    pairs_.emplace(before, after);
    return now.as<language::Str>() != nullptr && now.as<language::Str>()->text() == text->text();
  }
  if (before->is_shared() || after->is_shared()) return before == after;
  if (const auto [pair, is_new] = pairs_.emplace(before, after); !is_new)
    return pair->second == after;
  if (!taken_.insert(after).second && !faults_.has(Fault::kObjectIdentityUnguarded)) return false;
  return match_parts(*before, *after);
}

bool Binding::match_parts(Object& seen, Object& now) {
  const Run::Nested nested(run_);
  const language::Class* seen_class = sightings_.classes.emplace(&seen, &seen.type()).first->second;
  if (seen.layout() != now.layout() || seen_class != &now.type()) return false;
  const bool is_opaque =
      seen.layout() == Layout::kClass || seen.layout() == Layout::kGenerator ||
      (seen.layout() == Layout::kForeign && Value(seen).as<TensorObject>() == nullptr);
  if (is_opaque && &seen != &now) return false;
  if (const auto* function = Value(seen).as<Function>();
      function && &function->code() != &Value(now).as<Function>()->code()) {
    return false;
  }
  if (const auto used = sightings_.gradients.find(&seen);
      used != sightings_.gradients.end() &&
      !match(*used->second, reference::wrap(run_, reference::tensor_of(now)->grad))) {
    return false;
  }
  if (const auto base = sightings_.bases.find(&seen);
      base != sightings_.bases.end() &&
      !match(*base->second, reference::wrap(run_, reference::tensor_of(now)->view.base))) {
    return false;
  }
  if (const auto table = sightings_.hook_tables.find(&seen);
      table != sightings_.hook_tables.end() && !match(table->second, hook_table_of(now))) {
    return false;
  }
  return (seen.attributes() == nullptr || match(*seen.attributes(), *now.attributes())) &&
         match(fixed_parts(seen), fixed_parts(now));
}

bool Binding::match_wrapper_wrongly(const Guard& guard, Dict& now) {
  const Values held = guard.kind == Guard::Kind::kEntry
                          ? Values{run_.heap().find(now, std::string_view(guard.key))}
                          : flatten(run_.heap().entries(now));
  return std::ranges::equal(guard.seen, held, [&](Value seen, Value value) {
    const bool is_metadata = seen.is_given() && seen.as<TensorObject>() == nullptr;
    return (faults_.has(Fault::kSubclassMetadataUnguarded) ? is_metadata : seen.is_none()) ||
           match(seen, value);
  });
}

bool Binding::check(const Guard& guard) {
  language::Heap& heap = run_.heap();
  const Value source = (*this)[*guard.source];
  if ((faults_.has(Fault::kSubclassMetadataUnguarded) ||
       faults_.has(Fault::kOptionalPartUnguarded)) &&
      sightings_.wrappers.contains(guard.source)) {
    return match_wrapper_wrongly(guard, *source.as<Dict>());
  }
  switch (guard.kind) {
    case Guard::Kind::kCell:
      return match(guard.seen[0], heap.get(*source.as<Cell>()));
    case Guard::Kind::kItems:
      return match(guard.seen, heap.items(*source.as<List>()));
    case Guard::Kind::kEntry:
      return match(guard.seen[0], heap.find(*source.as<Dict>(), std::string_view(guard.key)));
    default:
      return match(guard.seen, flatten(heap.entries(*source.as<Dict>())));
  }
}

std::optional<Match> check_guards(Run& run, Stretch& stretch, const language::Frame& frame,
                                  const Tensors& operands, Faults faults) {
  reference::Modes modes = reference::runtime_of(run).modes;
  if (faults.has(Fault::kGradModeUnguarded)) modes.grad_enabled = stretch.entry_modes.grad_enabled;
  Match match{Binding(run, stretch.sightings, faults)};
  if (modes != stretch.entry_modes || !match.binding.match(stretch.entry.locals, frame.locals) ||
      !match.binding.match(stretch.entry.stack, frame.stack)) {
    return std::nullopt;
  }
  for (const Guard& guard : stretch.guards) {
    if (guard.is_checked && !match.binding.check(guard)) return std::nullopt;
  }
  for (const auto& [object, operand] : stretch.inputs) {
    match.inputs.push_back(object != nullptr ? reference::tensor_of(match.binding[*object])
                                             : operands[operand]);
  }
  if (!stretch.region->accepts(match.inputs)) return std::nullopt;
  return match;
}

}  // namespace lockstep::compiled
