#pragma once

#include <string>
#include <string_view>

namespace lockstep::fuzz {

inline constexpr std::string_view kWrapperImports =
    "from torch.utils._python_dispatch import return_and_correct_aliasing\n"
    "from torch.utils._pytree import tree_map_only\n";

/// A wrapper subclass that keeps PyTorch's contract: its dispatch is pure, flatten and unflatten
/// are inverses, and its views and writes are those of its inner tensors.
struct WrapperDesign {
  enum class Second {
    kNone,
    kTwin,      ///< `twin`, on which every operator runs too
    kOptional,  ///< `extra`, a tensor or None, which results take over from the first operand
  };

  std::string name;
  Second second = Second::kNone;
  bool has_metadata = false;  ///< `meta`, which results take over likewise
};

/// The class. Its constructor takes `payload`, then the second tensor and the metadata if it has
/// them.
std::string wrapper_source(const WrapperDesign& design);

}  // namespace lockstep::fuzz
