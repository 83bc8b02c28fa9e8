#include "language/vm/interpreter.h"

#include <algorithm>

#include "language/builtins/mappings.h"
#include "language/runtime/classes.h"
#include "language/runtime/exceptions.h"
#include "language/runtime/protocols.h"

namespace lockstep::language {
namespace {

class Interpreter {
 public:
  Interpreter(Run& run, Frame& frame)
      : run_(run), frame_(frame), stack_(frame.stack), caller_(std::exchange(run.frame, &frame)) {}
  Interpreter(const Interpreter&) = delete;
  Interpreter& operator=(const Interpreter&) = delete;
  ~Interpreter() { run_.frame = caller_; }

  Value advance(std::int64_t limit) {
    while (frame_.executed < limit) {
      const Instruction& instruction = frame_.code->instructions[frame_.position++];
      ++frame_.executed;
      if (instruction.op >= Op::kReturn) {
        frame_.yielded = instruction.op == Op::kYield;
        return pop();
      }
      try {
        run_.charge_steps(1);
        perform(instruction);
      } catch (Interruption& interruption) {
        interruption.locate(instruction.line);
        const auto* raised = dynamic_cast<const Raised*>(&interruption);
        if (raised == nullptr || instruction.handler < 0) {
          throw;
        }
        run_.charge_steps(kStepsPerException);
        divert(frame_, exception_object(run_, *raised));
      }
    }
    return {};
  }

 private:
  static constexpr std::int64_t kStepsPerException = 200;

  void push(Value value) { stack_.push_back(value); }
  Value& top() { return stack_.back(); }
  Value pop() {
    const Value value = top();
    stack_.pop_back();
    return value;
  }
  Values pop_many(std::size_t count) {
    Values values(stack_.end() - count, stack_.end());
    stack_.resize(stack_.size() - count);
    return values;
  }
  Str& name(std::int32_t constant) { return *frame_.code->constants[constant].as<Str>(); }
  Cell& cell(std::int32_t slot) { return *frame_.locals[slot].as<Cell>(); }
  Heap& heap() { return run_.heap(); }

  void perform(const Instruction& instruction) {
    if (instruction.op <= Op::kDeleteGlobal) {
      move_value(instruction.op, instruction.a);
    } else if (instruction.op <= Op::kCompare) {
      operate(instruction.op, instruction.a);
    } else if (instruction.op <= Op::kNext) {
      frame_.position = should_jump(instruction) ? instruction.a : frame_.position;
      run_.path = run_.path * 1000003 + frame_.position;
    } else if (instruction.op <= Op::kFormat) {
      build(instruction);
    } else {
      invoke(instruction);
    }
  }

  void move_value(Op op, std::int32_t a) {
    switch (op) {
      case Op::kConstant:
        return push(frame_.code->constants[a]);
      case Op::kPop:
        return stack_.pop_back();
      case Op::kDuplicate:
        for (std::int32_t i = 0; i < a; ++i) {
          push(stack_[stack_.size() - a]);
        }
        return;
      case Op::kSink:
        std::rotate(stack_.end() - a - 1, stack_.end() - 1, stack_.end());
        return;
      case Op::kLoadLocal:
        return push(bound(frame_.locals[a], a));
      case Op::kStoreLocal:
        frame_.locals[a] = pop();
        return;
      case Op::kDeleteLocal:
        bound(std::exchange(frame_.locals[a], Value()), a);
        return;
      case Op::kLoadCell:
        return push(bound(heap().get(cell(a)), a));
      case Op::kStoreCell:
        return heap().set(cell(a), pop());
      case Op::kDeleteCell:
        bound(heap().get(cell(a)), a);
        return heap().set(cell(a), {});
      case Op::kLoadGlobal:
        return push(global(name(a)));
      case Op::kStoreGlobal:
        return heap().store(run_.globals(), name(a), pop());
      default:
        if (!heap().erase(run_.globals(), name(a))) {
          raise_undefined(name(a));
        }
    }
  }

  Value bound(Value value, std::size_t slot) {
    if (value.is_absent()) {
      const std::vector<Capture>& captures = frame_.code->captures;
      const bool is_free = std::any_of(captures.begin(), captures.end(),
                                       [&](const Capture& it) { return it.slot == slot; });
      raise(is_free ? Error::kNameError : Error::kUnboundLocalError,
            "the variable '" + frame_.code->locals[slot] + "' has no value");
    }
    return value;
  }

  [[noreturn]] static void raise_undefined(const Str& variable) {
    raise(Error::kNameError, "name '" + variable.text() + "' is not defined");
  }

  Value global(Str& variable) {
    Value value = heap().find(run_.globals(), variable);
    if (value.is_absent()) {
      value = refuse_if_lacking(run_.library().builtins().find(variable));
    }
    if (value.is_absent()) {
      raise_undefined(variable);
    }
    return value;
  }

  void operate(Op op, std::int32_t a) {
    const Value last = pop();
    switch (op) {
      case Op::kLoadAttribute:
        return push(get_attribute(run_, last, name(a)));
      case Op::kStoreAttribute:
        return set_attribute(run_, last, name(a), pop());
      case Op::kDeleteAttribute:
        return delete_attribute(run_, last, name(a));
      case Op::kLoadItem:
        return push(get_item(run_, pop(), last));
      case Op::kStoreItem: {
        const Value container = pop();
        return set_item(run_, container, last, pop());
      }
      case Op::kDeleteItem:
        return delete_item(run_, pop(), last);
      case Op::kBinary:
        return push(binary(run_, static_cast<BinaryOperator>(a), pop(), last));
      case Op::kInPlace:
        return push(binary_in_place(run_, static_cast<BinaryOperator>(a), pop(), last));
      case Op::kUnary:
        return push(unary(run_, static_cast<UnaryOperator>(a), last));
      default:
        return push(compare(run_, static_cast<Comparison>(a), pop(), last));
    }
  }

  bool push_if_present(Value value) {
    if (value.is_present()) {
      push(value);
    }
    return value.is_present();
  }

  bool should_jump(const Instruction& instruction) {
    switch (instruction.op) {
      case Op::kJump:
        return true;
      case Op::kJumpIfFalse:
        return !truth(run_, pop());
      case Op::kJumpIfTrue:
        return truth(run_, pop());
      case Op::kJumpIfMember:
        return push_if_present(heap().find(*frame_.locals[0].as<Dict>(), name(instruction.b)));
      case Op::kNext:
        return !push_if_present(next(run_, frame_.locals[instruction.b]));
      default: {
        const Value value = pop();
        return truth(run_, value) == (instruction.op == Op::kJumpIfTrueOrPop) &&
               push_if_present(value);
      }
    }
  }

  void build(const Instruction& instruction) {
    const std::int32_t a = instruction.a;
    switch (instruction.op) {
      case Op::kIterate:
        return push(iterate(run_, pop()));
      case Op::kBuildTuple:
        return push(run_.tuple(pop_many(a)));
      case Op::kBuildList:
        return push(run_.list(pop_many(a)));
      case Op::kBuildString:
        return push(concatenate(pop_many(a)));
      case Op::kBuildSlice:
        return push(run_.record(types().slice, pop_many(3)));
      case Op::kBuildDict:
        return push(run_.dict());
      case Op::kAppend: {
        const Value item = pop();
        run_.charge_items(1);
        return heap().append(*top().as<List>(), item);
      }
      case Op::kExtend:
        for (const Value item : collect(run_, pop())) {
          heap().append(*top().as<List>(), item);
        }
        return;
      case Op::kInsert: {
        const Value value = pop();
        return insert(pop(), value, a != 0);
      }
      case Op::kMerge:
        for (const auto& [key, value] : mapping_items(run_, pop())) {
          insert(key, value, a != 0);
        }
        return;
      case Op::kListToTuple:
        return push(run_.tuple(collect(run_, pop())));
      case Op::kListToSet:
        return push(call(run_, types().set, {pop()}));
      case Op::kUnpack:
        return unpack(pop(), a, instruction.b);
      default:
        return format(static_cast<char>(a));
    }
  }

  Value concatenate(const Values& pieces) {
    std::string text;
    for (const Value piece : pieces) {
      text += to_str(run_, piece);
    }
    return run_.str(std::move(text));
  }

  void insert(Value key, Value value, bool must_be_new) {
    Dict& dict = *top().as<Dict>();
    const Key hashed(run_, key);
    if (must_be_new && heap().find(dict, hashed).is_present()) {
      raise(Error::kTypeError, "multiple values for a keyword argument");
    }
    run_.charge_items(2);
    heap().store(dict, hashed, value);
  }

  void unpack(Value iterable, std::size_t targets, std::int32_t starred) {
    Values items;
    if (starred < 0) {  // Takes one item too many at most: the iterable may have no end.
      const Value iterator = iterate(run_, iterable);
      for (Value item; items.size() <= targets && (item = next(run_, iterator)).is_present();) {
        items.push_back(item);
      }
    } else if (items = collect(run_, iterable); items.size() + 1 >= targets) {
      const auto first = items.begin() + starred;
      const auto last = first + (items.size() + 1 - targets);
      const Value rest = run_.list(Values(first, last));
      items.insert(items.erase(first, last), rest);
    }
    if (items.size() != targets) {
      raise(Error::kValueError, "the wrong number of values to unpack");
    }
    stack_.insert(stack_.end(), items.rbegin(), items.rend());
  }

  void format(char conversion) {
    const std::string& spec = pop().as<Str>()->text();
    Value value = pop();
    if (conversion != 0) {
      value = run_.str(conversion == 'r' ? to_repr(run_, value) : to_str(run_, value));
    }
    push(run_.str(format_value(run_, value, spec)));
  }

  void invoke(const Instruction& instruction) {
    switch (instruction.op) {
      case Op::kCall:
        return call_from_stack(instruction.a, instruction.b);
      case Op::kCallUnpacked: {
        const Values parts = pop_many(3);
        return push(call_unpacked(run_, parts[0], collect(run_, parts[1]), parts[2].as<Dict>()));
      }
      case Op::kMakeFunction:
        return make_function(*frame_.code->inner[instruction.a]);
      case Op::kMakeClass:
        return define_class(name(instruction.a));
      case Op::kImport:
        return import_module(name(instruction.a).text());
      case Op::kEnter: {
        const auto [exit, entered] = enter_context(run_, pop());
        push(exit);
        return push(entered);
      }
      case Op::kExit: {
        const Value exception = pop();
        return push(call(run_, pop(), {type_of(exception), exception, opaque_traceback()}));
      }
      case Op::kMatches: {
        const Value expected = pop();
        return push(Value::boolean(matches(pop(), expected)));
      }
      default:
        return raise_from_stack(instruction.a != 0);
    }
  }

  void call_from_stack(std::size_t count, std::int32_t names_constant) {
    std::vector<Keyword> keywords;
    if (names_constant >= 0) {
      const Values& names = frame_.code->constants[names_constant].as<Tuple>()->items();
      for (std::size_t i = 0; i < names.size(); ++i) {
        keywords.push_back({names[i].as<Str>(), stack_[stack_.size() - names.size() + i]});
      }
    }
    const std::size_t callee = stack_.size() - count - 1;
    const Args args{ValueSpan(stack_).subspan(callee + 1, count - keywords.size()), keywords};
    const Value result = call(run_, stack_[callee], args);
    stack_.resize(callee);
    push(result);
  }

  void make_function(const Code& code) {
    Values closure;
    for (const Capture& capture : code.captures) {
      closure.push_back(frame_.locals[capture.outer_slot]);
    }
    run_.charge_items(closure.size() + code.signature.defaulted.size());
    push(run_.make<Function>(code, pop_many(code.signature.defaulted.size()), std::move(closure)));
  }

  // A class body takes the dict to fill, and returns the cell that `super()` reads.
  void define_class(Str& title) {
    const Value bases = pop();
    Dict& members = run_.dict();
    const Value cell = call(run_, pop(), {members});
    push(make_class(run_, title, bases.as<Tuple>()->items(), members, cell.as<Cell>()));
  }

  void import_module(const std::string& module) {
    Object* found = run_.library().find(module);
    if (found == nullptr) {
      unsupported("the module " + module);
    }
    push(*found);
  }

  static bool matches(Value exception, Value expected) {
    const auto* tuple = expected.as<Tuple>();
    bool found = false;
    for (const Value option :
         tuple != nullptr ? ValueSpan(tuple->items()) : ValueSpan(&expected, 1)) {
      const auto* type = option.as<Class>();
      if (type == nullptr || !type->derives_from(error_class(Error::kBaseException))) {
        raise(Error::kTypeError, "only classes that derive from BaseException can be caught");
      }
      found = found || has_type(exception, *type);
    }
    return found;
  }

  void raise_from_stack(bool has_cause) {
    const Value cause = has_cause ? pop() : Value();
    const Raised raised = to_raised(run_, pop());
    if (has_cause) {
      heap().set(cause_cell(raised.instance()),
                 cause.is_none() ? cause : to_raised(run_, cause).instance());
    }
    throw Raised(raised);
  }

  Run& run_;
  Frame& frame_;
  Values& stack_;
  Frame* caller_;
};

}  // namespace

Value advance(Run& run, Frame& frame, std::int64_t limit) {
  return Interpreter(run, frame).advance(limit);
}

bool divert(Frame& frame, Value exception) {
  const std::int32_t handler = frame.code->instructions[frame.position - 1].handler;
  if (handler >= 0) {
    frame.stack.assign(1, exception);
    frame.position = handler;
  }
  return handler >= 0;
}

}  // namespace lockstep::language
