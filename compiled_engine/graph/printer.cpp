#include "compiled_engine/graph/graph.h"

namespace lockstep::compiled {
namespace {

using Kind = Instruction::Kind;

constexpr std::size_t kMostElementsShown = 8;

class List {
 public:
  void add(const std::string& item) { text_ += (text_.empty() ? "" : ", ") + item; }
  [[nodiscard]] const std::string& text() const { return text_; }

 private:
  std::string text_;
};

std::string name_of(BufferId buffer) {
  return buffer == kNoBuffer ? "_" : fmt::format("%{}", buffer);
}

/// Strides and offset are shown only where they are not the obvious ones.
std::string text_of(const Ref& ref) {
  const Layout& layout = ref.layout;
  return fmt::format("{}:{}{}{}{}", name_of(ref.buffer), reference::name_of(layout.dtype),
                     reference::str(layout.sizes),
                     layout.is_contiguous() ? "" : "*" + reference::str(layout.strides),
                     layout.offset == 0 ? "" : fmt::format("+{}", layout.offset));
}

std::string text_of(const std::vector<Ref>& refs) {
  List list;
  for (const Ref& ref : refs) list.add(text_of(ref));
  return list.text();
}

std::string arguments_of(const Instruction& call) {
  List list;
  auto input = call.inputs.begin();
  for (std::size_t i = 0; i < call.args.size(); ++i) {
    const reference::Arg& arg = call.args[i];
    const reference::Parameter& parameter = call.op->schema.parameters[i];
    if (arg.is_tensor()) {
      list.add(text_of(*input++));
    } else if (arg.is_tensors()) {
      List items;
      for (const reference::Tensor item : arg.tensors())
        items.add(item ? text_of(*input++) : "None");
      list.add("[" + items.text() + "]");
    } else if (!parameter.fallback) {
      list.add(arg.str());
    } else if (!parameter.fallback->identical(arg)) {
      list.add(parameter.name + "=" + arg.str());
    }
  }
  return list.text();
}

std::string elements_of(const Instruction& constant) {
  List list;
  for (std::size_t i = 0; i < constant.elements.size() && i <= kMostElementsShown; ++i) {
    list.add(i < kMostElementsShown ? constant.elements[i].str() : "...");
  }
  return list.text();
}

void print(const Graph& graph, const Instruction& instruction, const std::string& indent,
           std::string& text) {
  text += indent + text_of(instruction.outputs);
  if (!instruction.outputs.empty() && graph.device_of(instruction.outputs[0]) != Device::kCpu)
    text.append(" on ").append(reference::name_of(graph.device_of(instruction.outputs[0])));
  text += " = ";
  switch (instruction.kind) {
    case Kind::kConstant:
      text += "constant(" + elements_of(instruction) + ")\n";
      break;
    case Kind::kCall:
      text += instruction.op->name + "(" + arguments_of(instruction) + ")\n";
      break;
    case Kind::kUpdate:
      text += fmt::format("update({}, {})\n", name_of(instruction.inputs[0].buffer),
                          text_of(instruction.inputs[1]));
      break;
    case Kind::kFused:
      text += "loop {\n";
      for (const Instruction& step : instruction.body) print(graph, step, indent + "  ", text);
      text += indent + "}\n";
      break;
  }
}

std::string text_of(const std::vector<BufferId>& buffers) {
  List list;
  for (const BufferId buffer : buffers) list.add(name_of(buffer));
  return list.text();
}

}  // namespace

std::string to_text(const Graph& graph) {
  std::string text = "graph(" + text_of(graph.inputs) + "):\n";
  for (const Instruction& instruction : graph.instructions) print(graph, instruction, "  ", text);
  return text + "  return (" + text_of(graph.outputs) + ")\n";
}

}  // namespace lockstep::compiled
