#pragma once

#include <initializer_list>
#include <string_view>
#include <unordered_map>

#include "reference_engine/cuda/launcher.h"

/// The operators of the table, as launches of the kernels in kernels/.
namespace lockstep::reference::cuda {

/// Accelerator::compute.
void run_operator(const Call& call, const Layouts& layouts, const Tensors& results);

/// One call on its way to the device.
class DeviceCall : public Launcher {
 public:
  explicit DeviceCall(const Call& bound) : Launcher(bound.runtime), call(bound) {}

  /// Without the overload, and the same for the in-place and `out=` forms.
  [[nodiscard]] const std::string& name() const { return call.op.functional->schema.name; }
  [[nodiscard]] const Operand& result() const { return results.front(); }
  Operand input(std::size_t index) { return operand(call[index]); }

  const Call& call;
  /// They share no memory with the inputs, except element for element in a pointwise call.
  Operands results;
};

class KernelTable {
 public:
  using Body = void (*)(DeviceCall&);
  struct Entry {
    Body body;
    bool takes_strides;  ///< Otherwise it gets contiguous results.
  };

  void add(std::initializer_list<std::string_view> names, Body body);
  void add_strided(std::initializer_list<std::string_view> names, Body body);
  /// Null if there is none.
  [[nodiscard]] const Entry* find(std::string_view name) const;

 private:
  std::unordered_map<std::string_view, Entry> entries_;
};

void add_copies(KernelTable& table);
void add_indexing(KernelTable& table);
void add_lanes(KernelTable& table);
void add_products(KernelTable& table);

}  // namespace lockstep::reference::cuda
