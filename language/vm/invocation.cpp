// Starts frames, for functions, generators and top-level code.

#include <fmt/core.h>

#include <algorithm>

#include "language/builtins/callables.h"
#include "language/runtime/exceptions.h"
#include "language/runtime/protocols.h"
#include "language/vm/interpreter.h"

namespace lockstep::language {
namespace {

/// CPython closes a generator when the last reference goes, which runs its `finally` blocks. We
/// do not count references, so a generator must not be left inside one.
struct GeneratorsInsideTry {
  std::vector<const Generator*> all;
};

[[noreturn]] void reject_call(const Code& code, std::string_view problem, std::string_view name) {
  raise(Error::kTypeError, fmt::format("{}() {} {}", code.qualified_name, problem, name));
}

void bind_keywords(Run& run, const Args& args, Frame& frame) {
  const Code& code = *frame.code;
  const Signature& signature = code.signature;
  Dict* gathered = nullptr;
  if (signature.gathers_keywords) {
    gathered = &run.dict();
    frame.locals[signature.named + (signature.gathers_positional ? 1 : 0)] = *gathered;
  }
  run.charge_items(args.keywords.size() * (signature.named + 2));
  const auto first = code.locals.begin() + signature.positional_only;
  const auto last = code.locals.begin() + signature.named;
  for (const Keyword& keyword : args.keywords) {
    const auto parameter = std::find(first, last, keyword.name->text());
    if (parameter != last) {
      Value& slot = frame.locals[parameter - code.locals.begin()];
      if (slot.is_present()) {
        reject_call(code, "got multiple values for", *parameter);
      }
      slot = keyword.value;
    } else if (gathered != nullptr) {
      run.heap().store(*gathered, *keyword.name, keyword.value);
    } else {
      reject_call(code, "got the unexpected keyword", keyword.name->text());
    }
  }
}

/// The default of the `i`th parameter that has one. The program may have changed or removed it.
Value default_of(Run& run, const Function& function, std::size_t i) {
  const Code& code = function.code();
  const std::size_t slot = code.signature.defaulted[i];
  const bool is_positional = slot < code.signature.positional;
  const Value changed =
      run.heap().find(*function.attributes(), is_positional ? kNewDefaults : kKeywordDefaults);
  if (changed.is_absent()) {
    return function.defaults()[i];
  }
  return is_positional ? changed.as<Tuple>()->items()[i]
                       : run.heap().find(*changed.as<Dict>(), std::string_view(code.locals[slot]));
}

void bind_arguments(Run& run, const Function& function, const Args& args, Frame& frame) {
  const Code& code = function.code();
  const Signature& signature = code.signature;
  const std::size_t direct = std::min(args.size(), signature.positional);
  std::copy_n(args.positional.begin(), direct, frame.locals.begin());
  if (signature.gathers_positional) {
    frame.locals[signature.named] =
        run.tuple(Values(args.positional.begin() + direct, args.positional.end()));
  } else if (direct < args.size()) {
    reject_call(code, "got too many", "positional arguments");
  }
  bind_keywords(run, args, frame);
  for (std::size_t i = 0; i < signature.defaulted.size(); ++i) {
    if (Value& slot = frame.locals[signature.defaulted[i]]; slot.is_absent()) {
      slot = default_of(run, function, i);
    }
  }
  for (std::size_t i = direct; i < signature.named; ++i) {
    if (frame.locals[i].is_absent()) {
      reject_call(code, "is missing the argument", code.locals[i]);
    }
  }
}

Frame empty_frame(Run& run, const Code& code) {
  run.charge_steps(std::ssize(code.locals) / 4);
  Frame frame{.code = &code, .locals = Values(code.locals.size())};
  frame.stack.reserve(8);
  return frame;
}

Value continue_generator(Run& run, Frame& frame, Value sent, Value exception) {
  const bool started = frame.position > 0;
  if (started && frame.code->instructions[frame.position - 1].a != 0 &&
      (sent.is_given() || exception.is_present())) {
    unsupported("send() or throw() through 'yield from'");
  }
  if (exception.is_present()) {
    if (!started || !divert(frame, exception)) {
      throw to_raised(run, exception);
    }
  } else if (started) {
    frame.stack.push_back(sent);
  }
  try {
    return advance(run, frame);
  } catch (const Raised& raised) {
    if (!raised.is(Error::kStopIteration)) {
      throw;
    }
    Class& type = error_class(Error::kRuntimeError);
    const Value error = make_exception(run, type, {});
    run.heap().set(cause_cell(error), exception_object(run, raised));
    throw Raised(type, "generator raised StopIteration", error);
  }
}

}  // namespace

bool is_inside_try(const Frame& frame) {
  return frame.position > 0 && frame.code->instructions[frame.position - 1].handler >= 0;
}

std::pair<Value, Value> enter_context(Run& run, Value manager) {
  Class& type = type_of(manager);
  const Value exit = find_member(run, type, "__exit__");
  if (exit.is_absent() || find_member(run, type, "__enter__").is_absent()) {
    reject_operation(manager, "'with'");
  }
  return {bind_member(run, exit, manager, type), call_special(run, manager, "__enter__")};
}

Value call_function(Run& run, Function& function, const Args& args) {
  const Code& code = function.code();
  Frame frame = empty_frame(run, code);
  bind_arguments(run, function, args, frame);
  for (const std::size_t slot : code.cells) {
    frame.locals[slot] = run.make<Cell>(frame.locals[slot]);
  }
  for (std::size_t i = 0; i < code.captures.size(); ++i) {
    frame.locals[code.captures[i].slot] = function.closure()[i];
  }
  if (code.is_generator) {
    run.charge_items(frame.locals.size() + frame.stack.capacity());
    return run.make<Generator>(std::move(frame));
  }
  return run.frame_runner != nullptr ? run.frame_runner->run_frame(run, frame)
                                     : advance(run, frame);
}

Value resume(Run& run, Generator& generator, Value sent, Value exception) {
  run.heap().leave_for(generator, "resuming a generator");
  Frame& frame = generator.frame;
  if (generator.running) {
    raise(Error::kValueError, "generator already executing");
  }
  if (generator.finished) {
    if (exception.is_present()) {
      throw to_raised(run, exception);
    }
    return {};
  }
  if (frame.position == 0 && sent.is_given()) {
    raise(Error::kTypeError, "can't send a value to a just-started generator");
  }
  generator.running = generator.finished = true;
  Value result;
  try {
    result = continue_generator(run, frame, sent, exception);
  } catch (...) {
    generator.running = false;
    throw;
  }
  generator.running = false;
  generator.finished = !frame.yielded;
  if (frame.yielded && is_inside_try(frame) && !run.heap().is_tentative()) {
    run.state<GeneratorsInsideTry>().all.push_back(&generator);
  }
  return frame.yielded ? result : Value();
}

Value execute(Run& run, const std::shared_ptr<const Code>& code) {
  run.keep(code);
  Frame frame = empty_frame(run, *code);
  const Value result = advance(run, frame);
  for (const Generator* generator : std::exchange(run.state<GeneratorsInsideTry>().all, {})) {
    if (const Frame& left = generator->frame; !generator->finished && is_inside_try(left)) {
      throw Unsupported("a generator left inside 'try' or 'with'",
                        left.code->instructions[left.position - 1].line);
    }
  }
  return result;
}

}  // namespace lockstep::language
