#pragma once

#include "app/viewer/workspace/workspace.h"
#include "scene/common/keyframes.h"

// The actions on the keyframes of the selection and of the camera that was last chosen, at the present time.

namespace twinray::viewer {

void key_selection(Workspace& workspace);

/// Sets a key on the camera, which first goes to the view.
void key_camera(Workspace& workspace);

/// Undoes the last step. If that keyed the camera, the view stays where the user had put it.
void undo_keeping_view(Workspace& workspace);

/// Returns the key that change_keys() would change, or one of them, or null.
const Keyframe* present_key(const Workspace& workspace);

/// Changes the interpolation of the selection's keys or, if it has none now, of the camera's. With no interpolation it
/// removes them.
void change_keys(Workspace& workspace, std::optional<Interpolation> interpolation);

}  // namespace twinray::viewer
