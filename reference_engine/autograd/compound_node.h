#pragma once

#include "reference_engine/autograd/node.h"

namespace lockstep::reference {

/// A node that a compiler has put in the place of one or more others.
class CompoundNode : public Node {
 public:
  /// The one whose slots it has.
  [[nodiscard]] virtual const Node& first() const = 0;
};

}  // namespace lockstep::reference
