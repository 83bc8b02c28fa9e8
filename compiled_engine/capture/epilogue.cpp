#include "compiled_engine/capture/epilogue.h"

#include <algorithm>

#include "language/builtins/mappings.h"
#include "language/runtime/protocols.h"
#include "language/vm/interpreter.h"
#include "reference_engine/bindings/tensor_object.h"
#include "reference_engine/dtensor/dtensor.h"
#include "reference_engine/dtensor/exchanges.h"

namespace lockstep::compiled {
namespace {

using language::Class;
using language::Frame;
using language::Function;
using language::Generator;
using language::Layout;
using reference::TensorObject;

class Epilogue {
 public:
  Epilogue(Run& run, const Stretch& stretch, const Binding& binding, Faults faults)
      : run_(run), heap_(run.heap()), stretch_(stretch), binding_(binding), faults_(faults) {}

  bool run_region(const Tensors& inputs) {
    // Callbacks hold dicts and classes, whose copies need no tensor until they are filled.
    TranslatingCopier callbacks([this](Value value) { return translate(value); });
    reference::dtensor::Exchanges::Trial trial(run_.state<reference::dtensor::Exchanges>());
    std::optional<Tensors> outputs;
    try {
      outputs = stretch_.region->run(inputs, &callbacks);
    } catch (const reference::TensorError& error) {
      reference::rethrow_in_python(run_, error);
    }
    if (!outputs) {
      trial.take_back();
      return false;
    }
    outputs_ = std::move(*outputs);
    return true;
  }

  [[nodiscard]] Tensors gradients() const {
    Tensors grads;
    for (const std::optional<std::size_t> output : stretch_.gradients)
      grads.push_back(output ? outputs_[*output] : Tensor());
    return grads;
  }

  Value perform(Frame& frame) {
    reference::runtime_of(run_).modes = stretch_.exit_modes;
    translate(stretch_.hidden);
    const Value result = translate(stretch_.result);
    if (result.is_absent()) frame = translate(stretch_.exit);
    for (const Write& write : stretch_.journal) {
      if (!is_lost(write))
        writes_.push_back({write.kind, &binding_[*write.target], translate(write.values)});
    }
    if (faults_.has(Fault::kSetattrUnwrapsDTensor)) unwrap_assigned_parameters();
    for (const auto& [tensor, table] : stretch_.hook_tables)
      translate(*tensor).as<TensorObject>()->backward_hooks = translate(*table).as<Dict>();
    while (!unfilled_.empty()) {
      const auto [original, copy] = unfilled_.back();
      unfilled_.pop_back();
      plan_filling(*original, *copy);
    }
    for (const Write& write : writes_) apply(write);
    if (faults_.has(Fault::kPartsOutOfOrder) || faults_.has(Fault::kNestedWrapperLost))
      misplace_parts();
    return result;
  }

 private:
  [[nodiscard]] bool is_lost(const Write& write) const {
    return (faults_.has(Fault::kCellWriteLost) && write.kind == Write::Kind::kSetCell) ||
           (faults_.has(Fault::kAppendLost) && write.kind == Write::Kind::kAppend);
  }

  void misplace_parts() {
    for (const Lowered& outer : stretch_.subclasses) {
      if (!copies_.contains(outer.wrapper)) continue;
      for (std::size_t i = 0; i < outer.parts.size(); ++i) {
        Value part =
            outer.parts[faults_.has(Fault::kPartsOutOfOrder) ? outer.parts.size() - 1 - i : i]
                .tensor;
        const auto inner = std::ranges::find(stretch_.subclasses, part.object(), &Lowered::wrapper);
        if (faults_.has(Fault::kNestedWrapperLost) && inner != stretch_.subclasses.end() &&
            !inner->parts.empty()) {
          part = inner->parts.front().tensor;
        }
        if (stretch_.watermark.is_new(*part.object()) && !copies_.contains(part.object())) continue;
        heap_.store(*copies_[outer.wrapper]->attributes(), *outer.parts[i].name, translate(part));
      }
    }
  }

  void unwrap_assigned_parameters() {
    for (Write& write : writes_) {
      if (write.target->layout() != Layout::kDict) continue;
      for (Value& value : write.values) {
        const Tensor tensor = reference::tensor_of(value);
        if (tensor && reference::dtensor::is_dtensor(tensor) &&
            reference::is_parameter(run_, value))
          value = reference::wrap(run_, reference::dtensor::local_of(tensor));
      }
    }
  }

  Values translate(const Values& values) {
    run_.charge_items(values.size());
    Values translated;
    translated.reserve(values.size());
    for (const Value value : values) translated.push_back(translate(value));
    return translated;
  }

  Frame translate(Frame frame) {
    frame.locals = translate(frame.locals);
    frame.stack = translate(frame.stack);
    return frame;
  }

  Value translate(Value value) {
    Object* object = value.object();
    if (object == nullptr) return value;
    if (!stretch_.watermark.is_new(*object)) return binding_[*object];
    if (object->layout() == Layout::kStr) return value;
    if (const auto known = copies_.find(object); known != copies_.end()) return *known->second;
    const Run::Nested nested(run_);
    Object& copy = make_empty_copy(*object);
    copies_[object] = &copy;
    unfilled_.emplace_back(object, &copy);
    if (object->attributes() != nullptr) adopt_attributes(*object->attributes(), copy);
    return copy;
  }

  // The program may hold `__dict__` itself, and reach it before or after its owner.
  void adopt_attributes(Dict& original, Object& owner) {
    const auto [known, is_new] = copies_.emplace(&original, owner.attributes());
    if (is_new) {
      unfilled_.emplace_back(&original, owner.attributes());
    } else {
      Run::share_attributes(owner, *Value(*known->second).as<Dict>());
    }
  }

  /// With its fixed parts. Its contents come later, since they may lead back to it.
  Object& make_empty_copy(Object& original) {
    const Value value = original;
    Class& type = *translate(original.type()).as<Class>();
    switch (original.layout()) {
      case Layout::kTuple:
        return run_.make<language::Tuple>(type, translate(fixed_parts(original)));
      case Layout::kRecord:
        return run_.record(type, translate(fixed_parts(original)));
      case Layout::kList:
        return run_.make<List>(type, Values(), value.as<List>()->bound());
      case Layout::kDict:
        return run_.make<Dict>(type);
      case Layout::kCell:
        return run_.make<Cell>();
      case Layout::kClass:
        return copy_class(*value.as<Class>());
      case Layout::kFunction: {
        const auto& function = *value.as<Function>();
        Values defaults = translate(function.defaults());
        return run_.make<Function>(function.code(), std::move(defaults),
                                   translate(function.closure()));
      }
      case Layout::kGenerator:
        return run_.make<Generator>(Frame());
      case Layout::kForeign:
        return wrap_output(type, *value.as<TensorObject>());
      default:
        return run_.instance(type);
    }
  }

  Object& wrap_output(Class& type, const TensorObject& original) {
    const Tensor tensor = outputs_[stretch_.outputs.at(&original)];
    TensorObject& copy =
        tensor->object != nullptr ? *tensor->object : run_.make<TensorObject>(type, tensor);
    if (original.backward_hooks != nullptr)
      copy.backward_hooks = translate(*original.backward_hooks).as<Dict>();
    return copy;
  }

  Class& copy_class(const Class& original) {
    std::vector<Class*> bases;
    for (Class* base : original.bases()) bases.push_back(translate(*base).as<Class>());
    auto& copy =
        run_.make<Class>(&original.type(), original.name(), original.module(), std::move(bases));
    copy.traits = original.traits;
    copy.qualified_name = original.qualified_name;
    return copy;
  }

  void plan_filling(Object& original, Object& copy) {
    if (const auto* generator = Value(original).as<Generator>()) {
      Value(copy).as<Generator>()->frame = translate(generator->frame);
      Value(copy).as<Generator>()->finished = generator->finished;
      return;
    }
    Values contents = translate(contents_of(run_, original));
    if (contents.empty()) return;
    const Write::Kind kind = copy.layout() == Layout::kCell   ? Write::Kind::kSetCell
                             : copy.layout() == Layout::kList ? Write::Kind::kAppend
                                                              : Write::Kind::kUpdate;
    writes_.push_back({kind, &copy, std::move(contents)});
  }

  void apply(const Write& write) {
    const Value target = *write.target;
    switch (write.kind) {
      case Write::Kind::kSetCell:
        return heap_.set(*target.as<Cell>(), write.values[0]);
      case Write::Kind::kReplaceItems:
        heap_.edit(*target.as<List>()) = write.values;
        return;
      case Write::Kind::kAppend:
        for (const Value item : write.values) heap_.append(*target.as<List>(), item);
        return;
      case Write::Kind::kReplaceEntries:
        heap_.edit(*target.as<Dict>()) = {};
        [[fallthrough]];
      default:
        return update(*target.as<Dict>(), write.values);
    }
  }

  void update(Dict& dict, const Values& changes) {
    for (std::size_t i = 0; i < changes.size(); i += 2) {
      if (changes[i + 1].is_present()) {
        store_item(run_, dict, changes[i], changes[i + 1]);
      } else if (!faults_.has(Fault::kDeletionLost)) {
        erase_item(run_, dict, {run_, changes[i]});
      }
    }
  }

  Run& run_;
  language::Heap& heap_;
  const Stretch& stretch_;
  const Binding& binding_;
  Tensors outputs_;
  Faults faults_;
  std::unordered_map<const Object*, Object*> copies_;
  std::vector<std::pair<Object*, Object*>> unfilled_;
  Journal writes_;
};

}  // namespace

std::optional<Value> replay(Run& run, const Stretch& stretch, const Match& match, Frame& frame,
                            Faults faults) {
  Epilogue epilogue(run, stretch, match.binding, faults);
  if (!epilogue.run_region(match.inputs)) return std::nullopt;
  return epilogue.perform(frame);
}

std::optional<Tensors> replay_backward(Run& run, const Stretch& stretch, const Match& match,
                                       Faults faults) {
  Epilogue epilogue(run, stretch, match.binding, faults);
  if (!epilogue.run_region(match.inputs)) return std::nullopt;
  Frame unused;
  epilogue.perform(unused);
  return epilogue.gradients();
}

bool can_rebuild(Object& object) {
  const auto* generator = Value(object).as<Generator>();
  return generator != nullptr ? generator->finished || !is_inside_try(generator->frame)
                              : object.layout() != Layout::kForeign;
}

Values contents_of(Run& run, Object& object) {
  const Value value = object;
  if (const auto* cell = value.as<Cell>()) return {run.heap().get(*cell)};
  if (const auto* list = value.as<List>()) return run.heap().items(*list);
  if (const auto* dict = value.as<Dict>()) return flatten(run.heap().entries(*dict));
  Values held;
  if (const auto* generator = value.as<Generator>()) {
    held = generator->frame.locals;
    held.insert(held.end(), generator->frame.stack.begin(), generator->frame.stack.end());
  }
  return held;
}

}  // namespace lockstep::compiled
