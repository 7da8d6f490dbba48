#pragma once

#include <memory>

#include "app/viewer/workspace/workspace.h"

namespace twinray::viewer {

/// The viewer: a workspace in a window. It must be used on the main thread.
class Application {
 public:
  /// Throws as Window and Workspace do.
  explicit Application(const Options& options);
  Application(const Application&) = delete;
  Application& operator=(const Application&) = delete;
  ~Application();

  Workspace& workspace();

  /// Runs one turn of the event loop. It sleeps until there is an event, a frame or a task from another thread. When it
  /// returns, the window shows the workspace's frame. Throws as Workspace::receive() does.
  void step();

 private:
  class Implementation;
  std::unique_ptr<Implementation> implementation_;
};

}  // namespace twinray::viewer
