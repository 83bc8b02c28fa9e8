#pragma once

#include "reference_engine/autograd/node.h"

namespace lockstep::reference {

/// A node whose backward is the program's own code, so that it can be run but not traced.
class ProgramNode : public Node {
 public:
  virtual std::vector<SavedTensor*> saved() = 0;
};

}  // namespace lockstep::reference
