#include "reference_engine/observe/native_kinds.h"

#include <algorithm>
#include <string>
#include <unordered_map>

#include "language/objects/errors.h"

namespace lockstep::reference {
namespace {

// Lists of words. An entry is a whole name, or an owner with its dot for all of its members.
constexpr std::string_view kInPython =
    " Module. Linear. Sequential. RemovableHandle. SGD. collections. contextlib. copy. "
    "dataclasses. "
    "namedtuple. torch._dynamo. torch.autograd. torch.compiler. torch.nn.functional. "
    "torch.nn.init. "
    "torch.nn.modules.module. torch.utils. torch.utils._python_dispatch. torch.utils._pytree. "
    "typing. torch.distributed. torch.distributed.device_mesh. torch.distributed.tensor. "
    "functools.wraps torch.cuda. torch.library. torch.atleast_1d torch.is_tensor torch.manual_seed "
    "torch.norm torch.set_default_dtype torch.split ";
constexpr std::string_view kBuiltIn =
    " builtins. math. operator. torch. functools.reduce torch._C. torch.nn.functional.gelu "
    "torch.nn.functional.hardtanh_ torch.nn.functional.leaky_relu_ torch.nn.functional.linear "
    "torch.nn.functional.relu_ torch.nn.functional.softplus ";
constexpr std::string_view kDescriptors = " Tensor. deque. dict. list. set. str. tuple. ";
constexpr std::string_view kUnknown =
    " torch.compile torch.FloatTensor "
    "torch.DoubleTensor torch.LongTensor torch.IntTensor torch.BoolTensor torch.library.inner "
    "torch.nn.Buffer Tensor.backward Tensor.norm "
    "Tensor.register_hook Tensor.split Tensor.unflatten ";

bool lists(std::string_view list, std::string_view word) {
  return !word.empty() && list.find(" " + std::string(word) + " ") != std::string_view::npos;
}

NativeKind look_up_kind(const language::NativeFunction& function) {
  const std::string_view whole = function.name();
  const std::string_view owner = whole.substr(0, whole.rfind('.') + 1);
  const std::string_view name = whole.substr(owner.size());
  for (const std::string_view word : {whole, owner}) {
    if (lists(kUnknown, word)) {
      break;
    }
    if (lists(kInPython, word)) {
      return {"function", name};
    }
    if (lists(kBuiltIn, word)) {
      return {"builtin_function_or_method", ""};
    }
    if (lists(kDescriptors, word) && !name.starts_with('_')) {
      return {"method_descriptor", ""};
    }
  }
  language::unsupported("keeping " + function.name() + " in a variable");
}

}  // namespace

NativeKind native_kind(const language::NativeFunction& function) {
  // Native functions live as long as the process, and every snapshot asks again.
  thread_local std::unordered_map<const language::NativeFunction*, NativeKind> known;
  const auto found = known.find(&function);
  return found != known.end() ? found->second : known[&function] = look_up_kind(function);
}

}  // namespace lockstep::reference
