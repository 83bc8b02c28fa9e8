#include <fmt/core.h>

#include "compiled_engine/autodiff/survivors.h"
#include "compiled_engine/capture/stretch.h"
#include "language/runtime/protocols.h"
#include "reference_engine/dtensor/dtensor.h"

namespace lockstep::compiled {
namespace {

/// Names each older object by the way that the capture first reached it.
class Describer {
 public:
  Describer(Run& run, const Stretch& stretch) : run_(run), stretch_(stretch) {
    names_ = {{&run.globals(), "globals()"}, {&run.module_state(), "torch's state"}};
  }

  std::string perform() {
    const language::Frame& entry = stretch_.entry;
    const language::Code& code = *entry.code;
    line(fmt::format("{}, from line {}", code.qualified_name,
                     code.instructions[entry.position].line));
    line("guards:");
    for (std::size_t i = 0; i < entry.locals.size(); ++i) {
      if (entry.locals[i].is_present())
        guard(code.locals[i].empty() ? fmt::format("temporary{}", i) : code.locals[i],
              entry.locals[i]);
    }
    for (std::size_t i = 0; i < entry.stack.size(); ++i)
      guard(fmt::format("stack{}", i), entry.stack[i]);
    return finish();
  }

  std::string perform(const BackwardStep& step) {
    line("backward of " + step.name());
    line("guards:");
    const std::size_t grads = step.grads().size();
    for (std::size_t i = 0; i < step.operands.size(); ++i) {
      const Tensor operand = step.operands[i];
      operands_.push_back(i < grads ? fmt::format("grad{}", i) : fmt::format("saved{}", i - grads));
      if (!operand || operand->object == nullptr) {
        line(fmt::format("  {} is {}", operands_[i], operand ? "a Tensor" : "None"));
        continue;
      }
      guard(operands_[i], *operand->object);
      if (reference::dtensor::is_dtensor(operand))
        line(fmt::format("  {} is placed as {}", operands_[i],
                         reference::dtensor::spec_of(operand).str()));
    }
    // A custom Function's come last.
    const Values& roots = stretch_.entry.locals;
    if (runs_program(*step.members.front())) {
      guard("backward", roots[roots.size() - 2]);
      name("ctx.__dict__", roots.back());
    }
    return finish();
  }

 private:
  std::string finish() {
    line(fmt::format("  grad mode is {}", stretch_.entry_modes.grad_enabled ? "on" : "off"));
    for (const Guard& each : stretch_.guards) {
      if (each.is_checked) guard(each);
    }
    line("inputs:");
    for (const auto& [object, operand] : stretch_.inputs)
      line("  " + (object != nullptr ? show(*object) : operands_[operand]));
    if (!stretch_.subclasses.empty()) line("subclasses:");
    for (const Lowered& each : stretch_.subclasses) subclass(each);
    line("journal:");
    for (const Write& each : stretch_.journal) write(each);
    line(ending());
    for (const Stage& stage : stretch_.region->stages()) line(stage.name + ":\n" + stage.text);
    return std::move(text_);
  }

  void subclass(const Lowered& lowered) {
    std::string parts;
    for (const auto& [name, tensor] : lowered.parts)
      parts += fmt::format("{} = {}, ", name->text(), show(tensor));
    line(fmt::format("  {} is {}with metadata {}", show(*lowered.wrapper), parts,
                     show(lowered.metadata)));
  }

  void line(const std::string& text) { text_ += text + (text.ends_with('\n') ? "" : "\n"); }

  std::string ending() {
    if (stretch_.entry.code == nullptr) {
      std::string text;
      for (const std::optional<std::size_t> output : stretch_.gradients)
        text += (text.empty() ? "" : ", ") + (output ? fmt::format("output {}", *output) : "None");
      return "passes on " + text;
    }
    if (stretch_.result.is_present()) return "returns " + show(stretch_.result);
    if (!stretch_.cause) return "stops before an instruction that raises";
    return fmt::format("graph break on line {}: {}", stretch_.cause->line, stretch_.cause->reason);
  }

  std::string show(Value value) {
    if (value.is_absent()) return "absent";
    if (const auto* text = value.as<language::Str>()) return "'" + text->text() + "'";
    if (!value.is_object()) return to_repr(run_, value);
    const Object& object = *value.object();
    if (const auto* type = value.as<language::Class>()) return "class " + type->name();
    if (const auto name = names_.find(&object); name != names_.end()) return name->second;
    if (const auto output = stretch_.outputs.find(&object); output != stretch_.outputs.end()) {
      return fmt::format("output {} ({})", output->second, object.type().name());
    }
    return (stretch_.watermark.is_new(object) ? "a new " : "a ") + object.type().name();
  }

  std::string show_all(const Values& values) {
    std::string text;
    for (const Value value : values) text += (text.empty() ? "" : ", ") + show(value);
    return "[" + text + "]";
  }

  void name(const std::string& path, Value value) {
    Object* object = value.object();
    if (object == nullptr || object->is_shared() || value.as<language::Str>() ||
        !names_.emplace(object, path).second)
      return;
    const Run::Nested nested(run_);
    if (object->attributes() != nullptr) name(path + ".__dict__", *object->attributes());
    name(object->type().name(), object->type());
    const Values parts = fixed_parts(*object);
    for (std::size_t i = 0; i < parts.size(); ++i) name(fmt::format("{}<{}>", path, i), parts[i]);
  }

  void guard(const std::string& path, Value seen) {
    line(fmt::format("  {} is {}", path, show(seen)));
    name(path, seen);
  }

  std::string entry_path(Object& dict, const std::string& key) {
    constexpr std::string_view kAttributes = ".__dict__";
    const std::string owner = show(dict);
    if (&dict == &run_.globals()) return key;
    return owner.ends_with(kAttributes)
               ? owner.substr(0, owner.size() - kAttributes.size() + 1) + key
               : fmt::format("{}['{}']", owner, key);
  }

  void guard(const Guard& each) {
    const std::string source = show(*each.source);
    if (each.kind == Guard::Kind::kCell) return guard(source + ".value", each.seen[0]);
    if (each.kind == Guard::Kind::kEntry)
      return guard(entry_path(*each.source, each.key), each.seen[0]);
    line(fmt::format("  {} holds {}", source, show_all(each.seen)));
    const std::size_t step = each.kind == Guard::Kind::kItems ? 1 : 2;
    for (std::size_t i = 0; i < each.seen.size(); i += step) {
      name(fmt::format("{}[{}]", source, step == 1 ? std::to_string(i) : show(each.seen[i])),
           each.seen[i + step - 1]);
    }
  }

  void write(const Write& each) {
    if (each.kind != Write::Kind::kUpdate) {
      return line(fmt::format("  {} {} {}", show(*each.target),
                              each.kind == Write::Kind::kAppend ? "gains" : "becomes",
                              show_all(each.values)));
    }
    for (std::size_t i = 0; i < each.values.size(); i += 2) {
      line(fmt::format("  {} becomes {}",
                       entry_path(*each.target, each.values[i].as<language::Str>()->text()),
                       show(each.values[i + 1])));
    }
  }

  Run& run_;
  const Stretch& stretch_;
  std::unordered_map<const Object*, std::string> names_;
  std::vector<std::string> operands_;
  std::string text_;
};

}  // namespace

std::string describe(Run& run, const Stretch& stretch) { return Describer(run, stretch).perform(); }

std::string describe(Run& run, const Stretch& stretch, const BackwardStep& step) {
  return Describer(run, stretch).perform(step);
}

}  // namespace lockstep::compiled
