#pragma once

#include "language/objects/native.h"

namespace lockstep::language {

void install_collections(Library& library);
void install_abstract_collections(Library& library);
void install_contextlib(Library& library);
void install_copy(Library& library);
void install_dataclasses(Library& library);
void install_enum(Library& library);
void install_functools(Library& library);
void install_itertools(Library& library);
void install_math(Library& library);
void install_operator(Library& library);
void install_types(Library& library);

}  // namespace lockstep::language
