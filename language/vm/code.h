#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "language/objects/object.h"

namespace lockstep::language {

/// Instructions of a stack machine. The stack is empty between statements: loops, `with` and `try`
/// keep their state in unnamed locals, so that a frame is no more than a position and its values.
enum class Op : std::uint8_t {
  kConstant,   // a: constant
  kPop,        //
  kDuplicate,  // a: how many values
  kSink,       // moves the top value down a places

  // In threes. a: a local's slot, or the constant that holds a name.
  kLoadLocal,
  kStoreLocal,
  kDeleteLocal,
  kLoadCell,
  kStoreCell,
  kDeleteCell,
  kLoadGlobal,
  kStoreGlobal,
  kDeleteGlobal,
  kLoadAttribute,
  kStoreAttribute,
  kDeleteAttribute,
  kLoadItem,
  kStoreItem,
  kDeleteItem,

  kBinary,  // a: the operator
  kInPlace,
  kUnary,
  kCompare,

  // a: the instruction to go to.
  kJump,
  kJumpIfFalse,
  kJumpIfTrue,
  kJumpIfFalseOrPop,
  kJumpIfTrueOrPop,
  kJumpIfMember,  // pushes the member named by constant b, if the class being defined has it
  kNext,          // pushes the next item of the iterator in local b, or jumps

  kIterate,
  kBuildTuple,  // a: how many values
  kBuildList,
  kBuildString,
  kBuildSlice,
  kBuildDict,  // an empty one
  kAppend,     // list, item -> list
  kExtend,     // list, iterable -> list
  kInsert,     // dict, key, value -> dict. a: whether a repeated key is an error
  kMerge,      // dict, mapping -> dict. a: the same
  kListToTuple,
  kListToSet,
  kUnpack,  // a: how many targets. b: which is starred, or -1
  kFormat,  // value, spec -> text. a: the conversion's letter, or 0

  kCall,          // a: how many arguments. b: a constant tuple that names the last of them, or -1
  kCallUnpacked,  // callable, list, dict
  kMakeFunction,  // defaults... a: the inner code
  kMakeClass,     // body, bases. a: the name
  kImport,        // a: the name
  kEnter,         // manager -> bound __exit__, result of __enter__
  kExit,          // bound __exit__, exception -> its result
  kMatches,       // exception, class -> bool
  kRaise,         // a: whether a cause is on top
  kReturn,
  kYield,  // a: whether for `yield from`
};

struct Instruction {
  Op op;
  std::int32_t a = 0;
  std::int32_t b = 0;
  std::int32_t handler = -1;  ///< where to go, with an exception as the only value on the stack
  std::int32_t line = 0;
};

/// The first locals are the named parameters, then `*args`, then `**kwargs`.
struct Signature {
  std::size_t positional_only = 0;
  std::size_t positional = 0;
  std::size_t named = 0;
  bool gathers_positional = false;
  bool gathers_keywords = false;
  std::vector<std::size_t> defaulted;  ///< the parameters that have a default
};

/// A variable of an enclosing function that this one uses.
struct Capture {
  std::size_t outer_slot;
  std::size_t slot;
};

/// The bytecode of a function, a class body or a top-level statement.
struct Code {
  std::string name;
  std::string qualified_name;
  Signature signature;
  bool is_generator = false;
  std::vector<Instruction> instructions;
  Values constants;
  std::vector<std::unique_ptr<Object>> owned;  ///< the constants' objects, which no run owns
  std::vector<std::string> locals;             ///< an unnamed one is ""
  std::vector<std::size_t> cells;              ///< the locals that inner functions capture
  std::vector<Capture> captures;
  std::vector<std::unique_ptr<Code>> inner;
};

}  // namespace lockstep::language
