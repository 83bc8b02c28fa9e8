// Capture follows calls, modules and hooks in the ordinary VM; it models none of them. Shapes and
// numbers are specialised, and a cache hit executes no instruction of the function.
//
// A graph break ends a stretch: its instruction runs eagerly, and capture starts again after it.
// What reads a tensor's data, or touches state outside the heap, breaks; `lockstep explain` names
// the cause. An exception is no break: the stretch ends before the instruction that raises, which
// then raises eagerly with every earlier effect in place.

#include <algorithm>

#include "compiled_engine/capture/epilogue.h"
#include "compiled_engine/capture/stretch.h"
#include "language/runtime/protocols.h"
#include "language/stdlib/fields.h"
#include "language/vm/interpreter.h"
#include "reference_engine/bindings/tensor_object.h"
#include "reference_engine/library/compile.h"
#include "reference_engine/tensor/error.h"

namespace lockstep::compiled {
namespace {

using language::Frame;
using language::Layout;
using reference::ScopedValue;
using reference::TensorObject;

/// Finds the new tensors that outlive a stretch, and declares them as the region's outputs.
class EscapeAnalysis {
 public:
  EscapeAnalysis(Run& run, Stretch& stretch, RegionTracer& tracer, Faults faults)
      : run_(run), stretch_(stretch), tracer_(tracer), faults_(faults) {}

  /// False if an object escapes that the epilogue cannot rebuild.
  bool perform() {
    add({stretch_.result});
    add(stretch_.hidden);
    add(stretch_.exit.locals);
    add(stretch_.exit.stack);
    for (const auto& [tensor, table] : stretch_.hook_tables) add({*table});
    for (const Write& write : stretch_.journal) {
      if (write.kind == Write::Kind::kReplaceEntries && !has_plain_keys(write.values)) return false;
      add(write.values);
    }
    TranslatingCopier callbacks([this](Value held) {
      add({held});
      return held;
    });
    const auto is_special = [this](Tensor tensor) {
      return &tensor->object->type() != &reference::tensor_class() ||
             !run_.heap().entries(*tensor->object->attributes()).empty();
    };
    return close_over(callbacks, {}) && close_over(callbacks, is_special);
  }

  std::vector<Object*> tensors;  ///< Those found, in order.

 private:
  bool close_over(CallbackCopier& callbacks, const std::function<bool(Tensor)>& is_special) {
    do {
      while (!pending_.empty()) {
        Object& object = *pending_.back();
        pending_.pop_back();
        if (!visit(object)) return false;
      }
      for (const Tensor hidden : tracer_.hidden_outputs(is_special)) {
        stretch_.hidden.emplace_back(*hidden->object);
        add({*hidden->object});
      }
      tracer_.show_callbacks(callbacks);
    } while (!pending_.empty());
    return true;
  }

  void add(const Values& values) {
    for (const Value value : values) {
      Object* object = value.object();
      if (object != nullptr && stretch_.watermark.is_new(*object) && seen_.insert(object).second) {
        pending_.push_back(object);
      }
    }
  }

  /// Whether the epilogue can hash the keys without running the program's code.
  bool has_plain_keys(const Values& entries) {
    for (std::size_t i = 0; i < entries.size(); i += 2) {
      if (!is_plain_key(entries[i])) return false;
    }
    return true;
  }

  bool is_plain_key(Value key) {
    const Run::Nested nested(run_);
    const Values parts =
        key.as<language::Tuple>() != nullptr ? fixed_parts(*key.object()) : Values();
    return key.as<Dict>() == nullptr &&
           (!key.is_object() ||
            find_member(run_, type_of(key), "__hash__").as<language::NativeFunction>() !=
                nullptr) &&
           std::all_of(parts.begin(), parts.end(), [&](Value part) { return is_plain_key(part); });
  }

  bool visit(Object& object) {
    if (const auto* tensor = Value(object).as<TensorObject>()) {
      stretch_.outputs[&object] = tracer_.add_output(tensor->held());
      tensors.push_back(&object);
      if (tensor->backward_hooks != nullptr) add({*tensor->backward_hooks});
      if (faults_.has(Fault::kDataclassMetadataRefused)) refuse_dataclass_metadata(object);
    } else if (!can_rebuild(object) ||
               (object.layout() == Layout::kDict && !has_plain_keys(contents_of(run_, object)))) {
      return false;
    }
    add({object.type(), object.attributes() != nullptr ? Value(*object.attributes()) : Value()});
    add(fixed_parts(object));
    add(contents_of(run_, object));
    if (const auto* type = Value(object).as<language::Class>()) {
      for (language::Class* base : type->bases()) add({*base});
    }
    return true;
  }

  void refuse_dataclass_metadata(const Object& tensor) {
    for (const auto& entry : run_.heap().entries(*tensor.attributes())) {
      if (is_frozen_dataclass(run_, type_of(entry.value))) {
        throw language::Raised(reference::graph_break_error(), "a dataclass is not a constant");
      }
    }
  }

  Run& run_;
  Stretch& stretch_;
  RegionTracer& tracer_;
  Faults faults_;
  std::unordered_set<const Object*> seen_;
  std::vector<Object*> pending_;
};

/// Everything that a capture swaps in, for as long as it lives.
class Attempt {
 public:
  Attempt(Run& run, const Frame& frame, CompileOptions options)
      : run_(run),
        options_(options),
        runtime_(reference::runtime_of(run)),
        restore_modes_(runtime_.modes, runtime_.modes),
        inline_calls_(run.frame_runner, static_cast<language::FrameRunner*>(nullptr)),
        heap_(run, options.faults),
        tracer_(RegionTracer::start(runtime_, options)),
        stretch_(std::make_unique<Stretch>()),
        swap_(run, heap_) {
    stretch_->entry = stretch_->exit = frame;
    stretch_->entry_modes = runtime_.modes;
    stretch_->watermark = heap_.watermark();
  }
  Attempt(const Attempt&) = delete;
  Attempt& operator=(const Attempt&) = delete;
  ~Attempt() { take_new_hook_tables(); }

  /// Runs until the frame returns or has begun `limit` instructions. False if it got stuck first.
  bool advance(std::int64_t limit) {
    try {
      stretch_->result = language::advance(run_, stretch_->exit, limit);
      return true;
    } catch (GraphBreak& graph_break) {
      cause = std::move(graph_break);
    } catch (const language::Interruption&) {
      cause.reset();  // The eager run of this instruction will raise it, with all effects before.
    }
    return false;
  }

  /// Takes a backward step in place of the frame's instructions. False if it got stuck.
  bool derive(const Tensors& operands, const std::function<Tensors()>& step) {
    Tensors kept;
    try {
      for (const Tensor grad : step()) {
        stretch_->gradients.push_back(grad ? std::optional(tracer_->add_output(grad))
                                           : std::nullopt);
        if (grad) kept.push_back(grad);
      }
    } catch (const GraphBreak&) {
      return false;
    } catch (const language::Interruption&) {
      return false;
    } catch (const reference::TensorError&) {
      return false;
    }
    // Whether Python has seen a gradient decides whether a leaf copies it.
    const Tensors inputs = tracer_->inputs();
    kept.insert(kept.end(), inputs.begin(), inputs.end());
    for (const Tensor tensor : kept) {
      if (TensorObject* object = runtime_.tracer->stand_in(tensor)->object)
        stretch_->hidden.emplace_back(*object);
    }
    stretch_->result = Value::none();
    operands_ = operands;
    return true;
  }

  /// A gradient gets its Python object when it is first read, but an input needs one that is older
  /// than the capture. Returns whether any was missing, so that another attempt may get further.
  bool wrap_gradients() {
    bool was_missing = false;
    for (const Tensor input : tracer_->inputs()) {
      was_missing = was_missing || (input->grad && input->grad->object == nullptr);
      reference::wrap(run_, input->grad);
    }
    return was_missing;
  }

  [[nodiscard]] std::int64_t executed() const { return stretch_->exit.executed; }

  std::unique_ptr<Stretch> finish(bool lowers) {
    Stretch& stretch = *stretch_;
    if (stretch.result.is_present()) stretch.exit = {};
    stretch.exit_modes = runtime_.modes;
    stretch.journal = heap_.journal();
    stretch.hook_tables = take_new_hook_tables();
    try {
      EscapeAnalysis escaping(run_, stretch, *tracer_, options_.faults);
      if (!escaping.perform()) return nullptr;
      if (lowers) lower(escaping.tensors);
      stretch.region = tracer_->finish();
    } catch (const reference::TensorError& error) {
      if (error.kind() == reference::ErrorKind::kNotTraceable) return nullptr;
      reference::rethrow_in_python(run_, error);
    }
    stretch.guards = heap_.guards();
    const Tensors& inputs = tracer_->inputs();
    for (const Tensor input : inputs) {
      const auto place = std::ranges::find(operands_, input) - operands_.begin();
      stretch.inputs.push_back({input->object, static_cast<std::size_t>(place)});
      if (input->object == nullptr) {
        if (place == std::ssize(operands_)) return nullptr;
        continue;
      }
      stretch.sightings.hook_tables[input->object] = hook_table_of(*input->object);
      if (input->grad && std::find(inputs.begin(), inputs.end(), input->grad) != inputs.end()) {
        stretch.sightings.gradients[input->object] = input->grad->object;
      }
      if (const Tensor base = input->view.base; base && base->python_dispatch) {
        stretch.sightings.bases[input->object] = base->object;
      }
    }
    return std::move(stretch_);
  }

  std::optional<GraphBreak> cause;

 private:
  void lower(const std::vector<Object*>& outputs) {
    std::vector<Object*> crossing;
    for (const Tensor input : tracer_->inputs()) {
      if (input->python_dispatch && input->object != nullptr) crossing.push_back(input->object);
    }
    crossing.insert(crossing.end(), outputs.begin(), outputs.end());
    stretch_->subclasses = lower_subclasses(run_, *tracer_, std::move(crossing));
    for (const Lowered& lowered : stretch_->subclasses)
      stretch_->sightings.wrappers.insert(lowered.wrapper->attributes());
  }

  /// A tensor keeps its table outside the heap, so the capture wrote to the older object itself.
  std::vector<std::pair<Object*, Dict*>> take_new_hook_tables() {
    std::vector<std::pair<Object*, Dict*>> taken;
    for (const Tensor input : tracer_->inputs()) {
      if (input->object == nullptr) continue;
      Dict*& table = input->object->backward_hooks;
      if (table != nullptr && heap_.watermark().is_new(*table))
        taken.emplace_back(input->object, std::exchange(table, nullptr));
    }
    return taken;
  }

  Run& run_;
  CompileOptions options_;
  reference::Runtime& runtime_;
  ScopedValue<reference::Modes> restore_modes_;
  ScopedValue<language::FrameRunner*> inline_calls_;
  CaptureHeap heap_;
  std::unique_ptr<RegionTracer> tracer_;
  std::unique_ptr<Stretch> stretch_;
  Tensors operands_;
  HeapSwap swap_;
};

}  // namespace

// An instruction that gets stuck, perhaps deep inside a call, may have done half its work. So the
// capture starts again and stops just before it.
std::unique_ptr<Stretch> capture(Run& run, const Frame& frame, bool in_constructor,
                                 CompileOptions options) {
  std::optional<Attempt> attempt;
  do {
    attempt.emplace(run, frame, options);
    if (attempt->advance(INT64_MAX)) return attempt->finish(!in_constructor);
  } while (attempt->wrap_gradients());
  const std::optional<GraphBreak> cause = attempt->cause;
  const std::int64_t limit = attempt->executed() - 1;
  attempt.emplace(run, frame, options);
  std::unique_ptr<Stretch> stretch =
      attempt->advance(limit) ? attempt->finish(!in_constructor) : nullptr;
  if (stretch != nullptr) stretch->cause = cause;
  return stretch;
}

std::unique_ptr<Stretch> capture_backward(Run& run, const Frame& roots, const Tensors& operands,
                                          const std::function<Tensors()>& derive,
                                          CompileOptions options) {
  std::optional<Attempt> attempt;
  do {
    attempt.emplace(run, roots, options);
    if (attempt->derive(operands, derive)) return attempt->finish(true);
  } while (attempt->wrap_gradients());
  return nullptr;
}

}  // namespace lockstep::compiled
