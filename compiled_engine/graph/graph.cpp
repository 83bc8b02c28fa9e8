#include "compiled_engine/graph/graph.h"

namespace lockstep::compiled {

using reference::Storage;
using reference::Tensor;
using reference::TensorImpl;

BufferId Graph::add_buffer(std::int64_t size, Device device) {
  buffer_sizes.push_back(size);
  buffer_devices.push_back(device);
  return static_cast<BufferId>(buffer_sizes.size() - 1);
}

bool Graph::covers(const Ref& ref) const {
  const Layout& layout = ref.layout;
  return layout.offset == 0 && layout.is_dense() &&
         layout.numel() * size_of(layout.dtype) == buffer_sizes[ref.buffer];
}

InstructionCall::InstructionCall(reference::Runtime& runtime, const Instruction& instruction,
                                 const std::function<Storage&(BufferId)>& storage_of)
    : tensors_(instruction.inputs.size()), call_{runtime, *instruction.op, args_} {
  std::size_t next = 0;
  args_ = map_tensors(instruction.args, [&](Tensor /*place*/) {
    const Ref& ref = instruction.inputs[next];
    TensorImpl& tensor = tensors_[next++];
    tensor.runtime = &runtime;
    tensor.storage = ref.buffer != kNoBuffer && storage_of ? &storage_of(ref.buffer) : &blank_;
    tensor.layout = ref.layout;
    return Tensor(&tensor);
  });
}

}  // namespace lockstep::compiled
