#pragma once

#include <deque>
#include <exception>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "app/session/setup/console.h"
#include "app/viewer/live/inbox.h"
#include "base/stopwatch.h"

// The viewer's notices and questions to the user, independent of how a window shows them. They belong to the UI thread.

namespace twinray::viewer {

enum class Severity : uint8_t { info, warning, error };

struct Notice {
  Severity severity;
  std::string text;
  Stopwatch age;
  bool is_dismissed = false;

  /// How much longer the notice shows over the image. An error stays until it is dismissed.
  double seconds_left() const;
};

/// The latest notices, oldest first. Each also goes to standard error.
class Notices {
 public:
  explicit Notices(Reporter reporter) : reporter_(reporter) {}

  /// Adds a notice, unless it is a warning or an error whose text is still showing.
  void add(Severity severity, std::string text);

  /// Adds an error made of `lead` and the exception's message.
  void add_failure(std::string_view lead, const std::exception_ptr& error);

  /// Dismisses all errors, once their cause has been fixed.
  void dismiss_errors();

  std::deque<Notice>& all() { return notices_; }

 private:
  Reporter reporter_;
  std::deque<Notice> notices_;
};

struct Question {
  struct Answer {
    std::string label;
    Task action;  ///< May be empty.
  };

  std::string title;
  std::string text;
  std::vector<Answer> answers;  ///< The last answer must be the one that changes nothing.
  bool has_default = true;      ///< Whether Enter chooses the first answer.
};

/// Asks for the name of a file.
struct FileQuestion {
  std::string title;
  bool is_for_saving = false;
  std::filesystem::path suggestion;     ///< The folder to start in or, when saving, the suggested file.
  std::vector<std::string> extensions;  ///< When saving, the first is added to a name that has no extension.
  std::function<void(const std::filesystem::path&)> on_answer;
  bool confirms_replacing = true;
};

/// The questions that wait for an answer. The file question is shown after the others.
struct Prompts {
  std::deque<Question> questions;
  std::optional<FileQuestion> file_question;

  bool is_waiting() const { return !questions.empty() || file_question; }

  /// Answers the first question.
  void answer(size_t index);

  /// Answers the file question. If that would replace a file, it asks for confirmation first.
  void answer_with_file(std::filesystem::path path);
};

}  // namespace twinray::viewer
