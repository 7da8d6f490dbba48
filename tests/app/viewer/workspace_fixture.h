#pragma once

#include <gmock/gmock.h>

#include <semaphore>

#include "app/viewer/ball_and_box.h"
#include "app/viewer/workspace/actions.h"
#include "support/devices.h"
#include "support/scenes.h"

namespace twinray::viewer {

/// A workspace on scene.json, with the test as its UI thread.
class WorkspaceTest : public testing::Test {
 protected:
  WorkspaceTest() { options_.device = Device::cpu; }

  Workspace& start(const std::string& name = "scene.json", const std::string& text = test::ball_and_box_json()) {
    options_.scene.path = folder.write(name, text);
    options_.quiet = true;
    workspace_.emplace(options_, [this] { wakes_.release(); });
    run_until_finished();
    return *workspace_;
  }

  void run_until(const std::function<bool()>& condition) {
    for (workspace_->send(); !condition(); workspace_->send()) {
      if (!wakes_.try_acquire_for(std::chrono::minutes(2))) throw std::runtime_error("the workspace went to sleep");
      workspace_->receive();
    }
  }

  void run_until_finished() {
    run_until([&] { return workspace_->rendering.is_up_to_date() && workspace_->rendering.frame()->is_final; });
  }

  /// Returns the first notice since the last call that has the text.
  std::string await_notice(const std::string& text) {
    const auto& notices = workspace_->notices.all();
    run_until([&] {
      while (notices_seen_ < notices.size()) {
        if (notices[notices_seen_++].text.find(text) != std::string::npos) return true;
      }
      return false;
    });
    return notices[notices_seen_ - 1].text;
  }

  /// Waits for a question that has this answer.
  void answer(const std::string& label) {
    Prompts& prompts = workspace_->prompts;
    run_until([&] { return !prompts.questions.empty(); });
    const auto& answers = prompts.questions.front().answers;
    prompts.answer(std::ranges::find(answers, label, &Question::Answer::label) - answers.begin());
  }

  /// Expects one edit, which can be undone and redone.
  void expect_one_step(const std::function<void()>& action) {
    Document& document = workspace_->document;
    const Snapshot before = document.snapshot();
    action();
    const Snapshot after = document.snapshot();
    EXPECT_NE(before, after);
    document.undo();
    EXPECT_EQ(document.snapshot(), before);
    document.redo();
    EXPECT_EQ(document.snapshot(), after);
  }

  /// Returns the path of one of the root's children.
  NodePath top(size_t index) const { return {workspace_->document.scene().node(Scene::root).children.at(index)}; }

  void edit() { step_exposure(*workspace_, 2); }
  float sky() const { return workspace_->document.scene().environment.color.x; }
  std::filesystem::path at(const std::string& name) const { return folder.path() / name; }
  float saved_exposure(const std::string& name) const { return load_scene(at(name)).scene.display.exposure; }
  Options& options() { return options_; }

  test::TemporaryFolder folder;

 private:
  Options options_;
  std::counting_semaphore<> wakes_{0};
  std::optional<Workspace> workspace_;
  size_t notices_seen_ = 0;
};

}  // namespace twinray::viewer
