#pragma once

#include "scene/io/importer/format_table.h"

namespace twinray::io {

/// Returns the table of every format that a scene can be loaded from. A new format adds a row to it in formats.cpp.
FormatTable all_formats();

}  // namespace twinray::io
