#pragma once

#include "language/objects/native.h"

namespace lockstep::language {

// Each gives some of the built-in classes their members. They run once in a process.
void define_object_types();
void define_callable_types();
void define_number_types();
void define_str_type();
void define_sequence_types();
void define_mapping_types();
void define_set_types();
void define_range_types();
void define_generator_type();
void define_exception_types();

// Each adds functions to the `builtins` module.
void install_object_functions(ModuleBuilder& builtins);
void install_number_functions(ModuleBuilder& builtins);
void install_iterator_functions(ModuleBuilder& builtins);
void install_aggregate_functions(ModuleBuilder& builtins);

}  // namespace lockstep::language
