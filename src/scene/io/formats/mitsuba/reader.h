#pragma once

#include "scene/io/importer/importer.h"

namespace twinray::io {

/// Reads the part of Mitsuba's XML format that docs/mitsuba-and-pbrt.md lists, and warns of the rest.
FileContents read_mitsuba(const SourceFile& file, const Selection& selection, Importer& importer);

}  // namespace twinray::io
